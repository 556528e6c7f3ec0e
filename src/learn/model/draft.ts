import type { Diagnostic } from '../../workflow/tree.ts';
import { type Material, type Written, writeWorkflow } from '../prose/author.ts';
import type { Draft } from '../prose/draft.ts';
import type { PolicyOptions } from '../prose/options.ts';
import type { Task } from '../prose/plan.ts';
import { type Replayed, replayAll } from '../replay/replay.ts';
import { customerOf, groupBy, type Run } from '../run.ts';
import type { Sources } from '../sources.ts';
import { checkConsent } from './consent.ts';
import { maskRun, showSteps } from './show-run.ts';

/** How much of the runs one request holds, in characters: of the typical ones, and of those that a draft missed. */
const ROOM_FOR_RUNS = 12_000;
const ROOM_FOR_MISSES = 7000;
const MAX_REPLAYED = 100;
const PERSONAL_TYPES = new Set(['text', 'description', 'email', 'phone', 'address']);

const ADVICE = `# Writing from transcripts
There is no policy. You are shown typical requests for the task as typed steps, and a count of all. Write the procedure that the agents were following. Your draft is then replayed against every request, with each customer's recorded answers, and must make the recorded writes with the recorded arguments. Its reads may differ, but only those that an agent made for that customer have a result. A task with no write must make the recorded reads. Where this differs from the advice above, it holds:
- Name each asked value exactly as the answers do, and ask in the order in which the agents usually did, in their words where those are good.
- Ask for what customers gave, an id included, if no tool in the transcripts finds it from customer_id.
- Pick the type that gives a value in the form that the recorded arguments have: date gives YYYY-MM-DD and time HH:MM, so use text or one of where they differ. A number that only names something, such as an account's, is text. Use one of only for a set that the tools list or that is plainly complete, such as weekdays. Ask for a PIN as code, and a password or security answer as secret.
- A customer with no answer says that they do not know, which fails the Ask. Where agents then went another way, or did without the value, give the Ask an "If it fails:". Pass a value that may be missing as \`x == null ? null : x\`, or write a Call for each case.
- Test only fields and values that the results show. A result that reports a refusal is no failure: test it, and tell the customer.
- Get all consent before the first write. Each Confirm shows every value and fee that the writes after it use, except secrets.
- End by giving the customer their answer, from the result's fields. If a result is long, or text of no fixed shape, end with an open step that names it, such as: Answer the customer's request from \`result\`.
- Where requests ended handed-off, Hand off to \`support\`.
- Agents make mistakes, and customers wander. Follow what most did, and add no branch for one odd case.
- Write no customer's name, number or words into the file.`;

const pathOf = ({ calls, annotation }: Run) =>
  [
    ...calls.map(
      ({ tool, args, failed }) => `${tool}(${Object.keys(args).sort().join(', ')})${failed ? ' FAILED' : ''}`,
    ),
    annotation?.ending,
  ].join(' > ');

/** One item of each group, then a second of each, and so on. The largest group comes first. */
function inTurns<T>(items: readonly T[], keyOf: (item: T) => unknown): T[] {
  const groups = [...groupBy(items, keyOf).values()].sort((a, b) => b.length - a.length);
  return groups
    .flatMap((group) => group.map((item, turn) => ({ item, turn })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ item }) => item);
}

/** The first of some texts, as many as there is room for, and at least one. */
function fitting(texts: readonly string[], room: number): string[] {
  let used = 0;
  return texts
    .map((text) => text.slice(0, room))
    .filter((text) => {
      used += text.length;
      return used <= room;
    });
}

/** How often each path was taken, and a few runs of each, the shortest first. */
function describeRuns(runs: readonly Run[]): string {
  const paths = [...groupBy(runs, pathOf)].sort(([, a], [, b]) => b.length - a.length);
  const counts = fitting(
    paths.map(([path, { length }]) => `${length} × ${path}`),
    ROOM_FOR_RUNS / 6,
  );
  const plainest = runs.toSorted((a, b) => a.messages.length - b.messages.length);
  const typical = inTurns(plainest, pathOf)
    .slice(0, 30)
    .map((run) => showSteps(maskRun(run).run));
  return [`Paths of all ${runs.length} requests:\n${counts.join('\n')}`, ...fitting(typical, ROOM_FOR_RUNS)].join(
    '\n\n',
  );
}

function describeMiss({ run, made, events }: Replayed): string {
  const masked = maskRun(run);
  const calls = made.map(({ tool, args }) => `${tool}(${JSON.stringify(masked.mask(args))})`).join(', ');
  const said = events.findLast(({ type, from }) => type === 'message' && from !== 'customer');
  const last = said?.type === 'message' ? ` It last said: ${String(masked.mask(said.data.text)).slice(0, 200)}` : '';
  return `\n${showSteps({ ...masked.run, messages: [] })}\nThe workflow called ${calls.slice(0, 600) || 'nothing'}.${last}\n`;
}

/** A warning for each run that was not reproduced. The first of each kind come first, and show their run. */
function reportMisses(replays: readonly Replayed[], file?: string): Diagnostic[] {
  const missed = inTurns(
    replays.filter(({ difference }) => difference),
    ({ difference }) => difference,
  );
  const details = fitting(missed.slice(0, 10).map(describeMiss), ROOM_FOR_MISSES);
  const lead = `Replay missed ${missed.length} of ${replays.length} requests. Mend what the procedure lacks, and leave a miss that is the agent's or customer's own oddity. `;
  return missed.map(({ difference }, at) => {
    const message = `${at === 0 ? lead : ''}In one, ${difference}.${details[at] ?? ''}`;
    return { line: 1, column: 1, file, severity: 'warning', code: 'replay', message };
  });
}

/** An error for each line that holds a name, number or sentence which only one or two customers gave. */
function checkPrivacy({ text, workflow }: Draft, runs: readonly Run[]): Diagnostic[] {
  const given = runs.flatMap((run) =>
    (run.annotation?.answers ?? []).flatMap(({ type, value }) =>
      PERSONAL_TYPES.has(type) && value && /\S \p{Lu}|\d{4}|@|(?: \S+){5}/u.test(value) ? { value, run } : [],
    ),
  );
  const rare = [...groupBy(given, ({ value }) => value)].flatMap(([value, uses]) =>
    new Set(uses.map(({ run }) => customerOf(run))).size < 3 ? value : [],
  );
  const message = "This line holds one customer's own words or details. Write it without them.";
  return text
    .split('\n')
    .flatMap((line, at) =>
      rare.some((value) => line.includes(value))
        ? { line: at + 1, column: 1, file: workflow.file, severity: 'error', code: 'personal', message }
        : [],
    );
}

/** Has a model write a task's workflow from its annotated runs, and repair it by what replaying them finds. */
export function draftFromRuns(
  task: Task,
  runs: readonly Run[],
  sources: Sources,
  options: PolicyOptions,
  watch: Parameters<typeof writeWorkflow>[4],
): Promise<Written> {
  const review: Material['review'] = async (draft) => {
    const unsafe = [...checkConsent(draft.workflow, sources.tools), ...checkPrivacy(draft, runs)];
    const replays = await replayAll({ name: task.name, text: draft.text }, runs.slice(0, MAX_REPLAYED), sources);
    const last = draft.workflow.sections.findLast(({ role }) => role === 'main')?.steps.at(-1);
    // The advice asks for this open step.
    const found = draft.faults.filter(
      ({ code, line }) => code !== 'import' || last?.kind !== 'open' || line !== last.at.line,
    );
    return [...found, ...unsafe, ...reportMisses(replays, draft.workflow.file)];
  };
  const material = { kind: 'transcripts', text: describeRuns(runs), advice: ADVICE, review } as const;
  return writeWorkflow(material, task, { tasks: [task], rules: [], knowledge: [] }, options, watch);
}
