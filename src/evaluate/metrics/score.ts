import { z } from 'zod';
import { type ComparedCall, readSequence, roundHalfEven, type SequenceEntry } from './sequence.ts';

/** The most entries in either sequence of a run. Comparing their order takes the product of their lengths. */
export const MAX_SEQUENCE_ENTRIES = 2000;

/** What an agent did, and what it should have done. */
export interface Run {
  readonly generated: readonly SequenceEntry[];
  readonly ground_truth: readonly SequenceEntry[];
}

const Entries = z
  .array(
    z.union(
      [z.string(), z.object({ tool: z.string(), args: z.record(z.string(), z.json()).optional() })],
      'expected text such as "tool: name(a=1)", or { "tool": …, "args": … }',
    ),
  )
  .max(MAX_SEQUENCE_ENTRIES);

/** Checks a run that comes from a file. */
export const RunSchema: z.ZodType<Run> = z.object({ generated: Entries, ground_truth: Entries });

/** The sequence metrics of the WARPP paper, under its names. All but the first are percentages with two decimals. */
export type RunScores = {
  readonly exact_match: boolean;
  readonly agent_match_any_order: number;
  readonly agent_match_order: number;
  readonly lcs_tools: number;
  readonly tool_precision: number;
  readonly tool_recall: number;
  readonly tool_f1: number;
  readonly fulfill_tool_precision: number;
  readonly fulfill_tool_recall: number;
  readonly fulfill_tool_f1: number;
  readonly param_match: number;
};

const BEFORE_FULFILMENT = ['orchestratoragent', 'authenticatoragent'];
const AUTHENTICATION_TOOLS = ['send_verification_text', 'code_verifier'];

const share = (part: number, whole: number) => (whole === 0 ? 0 : part / whole);
const percent = (fraction: number) => roundHalfEven(fraction * 10_000) / 100;
const namesOf = (calls: readonly ComparedCall[]) => calls.map(({ tool }) => tool);

/** The paper's single agent also authenticates, so there the tool's name tells the two apart. */
function fulfilling(calls: readonly ComparedCall[], authentication: readonly string[]): ComparedCall[] {
  const names = authentication.map((name) => name.toLowerCase());
  return calls.filter(({ agent, tool }) =>
    agent === 'reactagent' ? !names.includes(tool.toLowerCase()) : !BEFORE_FULFILMENT.includes(agent),
  );
}

function longestCommon(a: readonly string[], b: readonly string[]): number {
  let above = new Uint32Array(b.length + 1);
  for (const name of a) {
    const row = new Uint32Array(b.length + 1);
    b.forEach((other, at) => {
      row[at + 1] = name === other ? (above[at] ?? 0) + 1 : Math.max(above[at + 1] ?? 0, row[at] ?? 0);
    });
    above = row;
  }
  return above[b.length] ?? 0;
}

/** Precision, recall and F1 on the multisets of tool names. */
function overlap(made: readonly ComparedCall[], wanted: readonly ComparedCall[]) {
  const left = new Map<string, number>();
  for (const { tool } of wanted) left.set(tool, (left.get(tool) ?? 0) + 1);
  let hits = 0;
  for (const { tool } of made) {
    const count = left.get(tool) ?? 0;
    if (count > 0) hits++;
    left.set(tool, count - 1);
  }
  const [precision, recall] = [share(hits, made.length), share(hits, wanted.length)];
  const f1 = share(2 * precision * recall, precision + recall);
  return { precision: percent(precision), recall: percent(recall), f1: percent(f1) };
}

/** Each wanted call is scored by the same-named call that shares the most arguments with it. */
function argumentShare(made: readonly ComparedCall[], wanted: readonly ComparedCall[]): number {
  const given = made.map(({ tool, pairs }) => ({ tool, pairs: new Set(pairs) }));
  let [found, total] = [0, 0];
  for (const { tool, pairs } of wanted) {
    const rivals = given.filter((call) => call.tool === tool);
    found += Math.max(0, ...rivals.map((call) => pairs.filter((pair) => call.pairs.has(pair)).length));
    total += pairs.length;
  }
  return share(found, total);
}

/** How runs are compared. */
export interface Scoring {
  readonly paper?: boolean;
  /** The tools with which a single agent verifies a customer. The paper's two unless given. */
  readonly authentication?: readonly string[];
}

/** The metrics that are a share of nothing in this run, since there was nothing to do and nothing was done. */
export function vacuousMetrics(run: Run, { authentication = AUTHENTICATION_TOOLS }: Scoring = {}): (keyof RunScores)[] {
  const wanted = readSequence(run.ground_truth, false).calls;
  const calls = [...readSequence(run.generated, false).calls, ...wanted];
  const names: (keyof RunScores)[] = [];
  if (calls.length === 0) names.push('lcs_tools', 'tool_precision', 'tool_recall', 'tool_f1');
  if (fulfilling(calls, authentication).length === 0)
    names.push('fulfill_tool_precision', 'fulfill_tool_recall', 'fulfill_tool_f1');
  if (wanted.every(({ pairs }) => pairs.length === 0)) names.push('param_match');
  return names;
}

/**
 * Scores a run against its ground truth. Arguments must be equal, in any order; with `paper` they are compared as the
 * paper does, which ignores letter case and rounds amounts to integers. A share of nothing is 0.
 */
export function scoreRun(run: Run, { paper = false, authentication = AUTHENTICATION_TOOLS }: Scoring = {}): RunScores {
  const made = readSequence(run.generated, paper);
  const wanted = readSequence(run.ground_truth, paper);
  const agents = (found: (agent: string, at: number) => boolean) =>
    percent(share(wanted.agents.filter(found).length, wanted.agents.length));
  const all = overlap(made.calls, wanted.calls);
  const fulfilment = overlap(fulfilling(made.calls, authentication), fulfilling(wanted.calls, authentication));
  return {
    exact_match: made.keys.length === wanted.keys.length && made.keys.every((key, at) => key === wanted.keys[at]),
    agent_match_any_order: agents((agent) => made.agents.includes(agent)),
    agent_match_order: agents((agent, at) => made.agents[at] === agent),
    lcs_tools: percent(share(longestCommon(namesOf(made.calls), namesOf(wanted.calls)), wanted.calls.length)),
    tool_precision: all.precision,
    tool_recall: all.recall,
    tool_f1: all.f1,
    fulfill_tool_precision: fulfilment.precision,
    fulfill_tool_recall: fulfilment.recall,
    fulfill_tool_f1: fulfilment.f1,
    param_match: percent(argumentShare(made.calls, wanted.calls)),
  };
}
