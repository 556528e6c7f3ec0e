import { HeddleError } from '../errors.ts';
import type { Progress } from '../files/progress.ts';
import type { ChatModel } from '../models/model.ts';
import { type Config, settingsOf } from '../runtime/config.ts';
import { parseWorkflow } from '../workflow/parse.ts';
import type { Signatures } from '../workflow/signature.ts';
import type { Workflow } from '../workflow/tree.ts';
import { stepsOf } from '../workflow/walk.ts';
import { type Drafted, type Drafts, holdOut, type Miss, type Split } from './drafts.ts';
import { phraseOf } from './induce/dialogue/wording.ts';
import { draftByInduction } from './induce/learn.ts';
import { findLeftOut } from './left-out.ts';
import { draftWithModel } from './model/learn.ts';
import { scrubberFor } from './privacy.ts';
import { replayAll } from './replay/replay.ts';
import type { Run } from './run.ts';
import { createReader } from './said.ts';
import type { Sources } from './sources.ts';
import { asDeclared, signaturesFor } from './transcripts/catalogue.ts';

/** How to learn. Every setting is optional. */
export interface LearnOptions extends Pick<Config, 'locale' | 'timeZone' | 'currency' | 'now' | 'warn'> {
  /** What is known of the tools. The effect of any other is guessed. */
  readonly tools?: Signatures;
  /** No tool exists but those in `tools`. Calls of others are left out, and their runs count as not reproduced. */
  readonly onlyKnownTools?: boolean;
  /** The share of the customers to keep out of learning, and test on. 0.2 unless given. */
  readonly holdOut?: number;
  /** Reads each dialogue and writes the workflows, as free-form logs need. It is sent the dialogues, without their secrets. */
  readonly model?: ChatModel;
  /** The most dialogues that the model reads. 300 unless given. */
  readonly sample?: number;
  /** With a model, the dialogues to test on. All the others are then learned from. */
  readonly testOn?: readonly Run[];
  readonly progress?: Progress;
}

/** A workflow that has been learned, and how it did. With a model, each of its runs is one request of a dialogue. */
export interface LearnedWorkflow extends Drafted {
  /** How many of the held-out runs the engine reproduces, call for call. */
  readonly reproduced: number;
  /** Where none was held out, how many it reproduces of the runs that it was learned from. */
  readonly reproducedOwn?: number;
  /** The runs that were replayed and not reproduced. */
  readonly missed: readonly Miss[];
  /** What the runs hold and the workflow does not. */
  readonly leftOut: readonly string[];
  /** The lines of the forks that nothing in the runs explains. */
  readonly openConditions: readonly number[];
}

/** What was learned. */
export interface Learned extends Omit<Drafts, 'drafts'> {
  readonly workflows: readonly LearnedWorkflow[];
}

const DEFAULT_SAMPLE = 300;
const ROUTING = /^(?:(?:classify|detect|identify|set) intent|intent \w+|route request)$/;

function openConditionsOf(workflow: Workflow): number[] {
  const branches = stepsOf(workflow).flatMap((step) => (step.kind === 'if' ? step.branches : []));
  return branches.filter(({ prose }) => prose).map(({ at }) => at.line);
}

/** What learning reads messages and words its steps with. */
export function sourcesFor(runs: readonly Run[], options: LearnOptions): Sources {
  const { locale, timeZone, currency, now } = settingsOf({
    locale: options.locale,
    timeZone: options.timeZone,
    currency: options.currency,
    now: options.now,
  });
  const reader = createReader({ locale, timeZone, currency, now: now() });
  return { tools: signaturesFor(runs, options.tools ?? {}), reader, scrub: scrubberFor(runs) };
}

/** The runs without the call by which an agent names the request before anything else. Heddle routes by itself. */
export function withoutRouting(runs: readonly Run[], tools: Signatures): readonly Run[] {
  const routes = (tool: string) => ROUTING.test(phraseOf(tool)) && !Object.hasOwn(tools, tool);
  const firsts = new Set(runs.flatMap(({ calls }) => calls[0]?.tool ?? []).filter(routes));
  return firsts.size === 0
    ? runs
    : runs.map((run) => ({ ...run, calls: run.calls.filter(({ tool }) => !firsts.has(tool)) }));
}

/** The runs with only the calls and fields that a workflow could have. */
function prepare(given: readonly Run[], { tools = {}, onlyKnownTools }: LearnOptions): Run[] {
  const exists = ({ tool }: { tool: string }) => !onlyKnownTools || Object.hasOwn(tools, tool);
  return withoutRouting(given, tools).map((run) => ({
    ...asDeclared({ ...run, calls: run.calls.filter(exists) }, tools),
    omitted: run.calls.filter((call) => !exists(call)),
  }));
}

/** The dialogues that a model is to read. */
function sampleDialogues(runs: readonly Run[], share: number, options: LearnOptions): Split {
  const { sample = DEFAULT_SAMPLE, testOn, warn } = options;
  const { learnedFrom, heldOut } = holdOut(runs, testOn ? 0 : share, Infinity);
  if (runs.length > sample) warn?.(`The model reads ${sample} of the ${runs.length} dialogues.`);
  const tested = heldOut.slice(0, Math.floor((heldOut.length * sample) / runs.length));
  return {
    learnedFrom: learnedFrom.slice(0, sample - tested.length),
    heldOut: testOn ? prepare(testOn, options) : tested,
  };
}

async function testDraft(
  draft: Drafted,
  sources: Sources,
  onReplay: (share: number) => void,
): Promise<LearnedWorkflow> {
  const { learnedFrom, heldOut } = draft.runs;
  const tested = heldOut.length > 0 ? heldOut : learnedFrom;
  const replays = await replayAll(draft, tested, sources, (done) => onReplay(done / tested.length));
  const missed = replays.flatMap(({ run, difference }) => (difference ? { place: run.place, reason: difference } : []));
  const right = tested.length - missed.length;
  const workflow = parseWorkflow(draft.text);
  return {
    ...draft,
    ...(heldOut.length > 0 ? { reproduced: right } : { reproduced: 0, reproducedOwn: right }),
    missed,
    leftOut: findLeftOut(workflow, learnedFrom, sources.scrub),
    openConditions: openConditionsOf(workflow),
  };
}

/**
 * Learns a workflow for each task in some runs, and replays the runs that were held out through the engine.
 *
 * @example
 * const { runs } = await readTranscripts(['transcripts.jsonl']);
 * const { workflows } = await learnWorkflows(runs);
 */
export async function learnWorkflows(given: readonly Run[], options: LearnOptions = {}): Promise<Learned> {
  const { holdOut: share = 0.2, model, warn } = options;
  if (!(share >= 0 && share < 1))
    throw new HeddleError('`holdOut` must be a share from 0 up to 1, such as 0.2.', 'usage');
  if (options.testOn && !model) throw new HeddleError('`testOn` needs a `model`. Use `holdOut` without one.', 'usage');
  const runs = prepare(given, options);
  const sources = sourcesFor(runs, options);
  const progress: Progress = (done, total, note) => options.progress?.((0.8 * done) / total, 1, note);
  const dated = (run: Run) => ({ ...run, time: run.time ?? sources.reader.setting.now });
  const { drafts, unused, tools } = model
    ? await draftWithModel(sampleDialogues(runs, share, options), sources, {
        model,
        known: options.tools ?? {},
        progress,
        warn,
      })
    : draftByInduction(runs.map(dated), sources, { share, progress, warn });
  const workflows: LearnedWorkflow[] = [];
  for (const [at, draft] of drafts.entries()) {
    const onReplay = (done: number) => options.progress?.(0.8 + (0.19 * (at + done)) / drafts.length, 1, 'replaying');
    workflows.push(await testDraft(draft, { ...sources, tools }, onReplay));
  }
  options.progress?.(1, 1);
  return { workflows, unused, tools };
}
