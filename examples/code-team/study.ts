import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { HeddleError } from 'heddle';
import {
  createChatModel,
  indicatorsCsv,
  indicatorsOf,
  judgeRun,
  parseCsv,
  printPredictor,
  type Recording,
  recordingOf,
  trainPredictor,
} from 'heddle/monitor';
import { runTeam } from 'heddle/team';
import { isSolved } from './marking.ts';
import type { Problem } from './problems.ts';
import { type Assignment, type Model, type ShapeName, teamFor } from './shapes.ts';

/** What to run. Every shape meets every problem, with every pair of models as its authors and its others. */
export interface Study {
  readonly problems: readonly Problem[];
  readonly shapes: readonly ShapeName[];
  readonly models: readonly Model[];
  /** Without one, the runs have no judge scores. */
  readonly judge?: Model | undefined;
  readonly out: string;
  readonly onRun?: (done: number, total: number, id: string, solved: boolean) => void;
}

interface Trial {
  readonly problem: Problem;
  readonly shape: ShapeName;
  readonly assignment: Assignment;
}

/** A recording that `heddle monitor` can read, with its judge's scores. */
type Run = Recording & { readonly judgements: Awaited<ReturnType<typeof judgeRun>> };

async function run(id: string, { problem, shape, assignment }: Trial, judge: Model | undefined): Promise<Run> {
  const chat = await runTeam(teamFor(shape, assignment, problem), problem.task, { name: shape });
  // A model that is down says nothing about the team.
  if (chat.status === 'failed') throw new HeddleError(`${id} failed: ${chat.error} Run this again to go on from here.`);
  const recording = recordingOf(id, chat.events);
  const judgements = judge ? await judgeRun(recording, createChatModel(judge)) : [];
  const outcome = Number(await isSolved(problem, chat));
  return { id, entries: [...recording.entries, { type: 'run', outcome }], judgements };
}

function idOf({ problem, shape, assignment }: Trial, judge: Model | undefined): string {
  const models = createHash('sha256')
    .update(JSON.stringify([assignment, judge]))
    .digest('hex');
  return `${problem.id}-${shape}-${models.slice(0, 6)}`;
}

/** Runs what `out` does not hold yet, and writes each run's indicators to `runs.csv`, whose path it gives. */
export async function runStudy({ problems, shapes, models, judge, out, onRun }: Study): Promise<string> {
  const assignments = models.flatMap((author) => models.map((others) => ({ author, others })));
  const trials = problems.flatMap((problem) =>
    shapes.flatMap((shape) => assignments.map((assignment) => ({ problem, shape, assignment }))),
  );
  mkdirSync(join(out, 'runs'), { recursive: true });
  const rows = [];
  for (const trial of trials) {
    const id = idOf(trial, judge);
    const file = join(out, 'runs', `${id}.json`);
    if (!existsSync(file)) {
      writeFileSync(`${file}.part`, JSON.stringify(await run(id, trial, judge)));
      renameSync(`${file}.part`, file);
    }
    const saved: Run = JSON.parse(readFileSync(file, 'utf8'));
    const indicators = indicatorsOf([saved], { judgements: saved.judgements });
    rows.push(indicators);
    onRun?.(rows.length, trials.length, id, indicators.outcome === 1);
  }
  const labels = ['problem', ...trials.map(({ problem }) => problem.id)];
  const lines = indicatorsCsv(rows).trimEnd().split('\n');
  const csv = join(out, 'runs.csv');
  writeFileSync(csv, lines.map((line, at) => `${labels[at]},${line}\n`).join(''));
  return csv;
}

/** Trains the predictor with whole problems held out, saves it as `file`, and gives how it did on those. */
export function train(csv: string, file: string) {
  const table = parseCsv(readFileSync(csv, 'utf8'), csv);
  const { predictor, report } = trainPredictor(table, { target: 'target_score', group: 'problem' });
  writeFileSync(file, printPredictor(predictor));
  return report;
}
