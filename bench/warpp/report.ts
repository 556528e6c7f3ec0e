import { sameJson } from '../../src/json.ts';
import type { Result } from './replay.ts';

const MAX_LISTED = 10;

const count = (value: number) => value.toLocaleString('en-US');
const outOf = (part: number, whole: number) =>
  `${count(part)} of ${count(whole)}${whole > 0 ? ` (${((100 * part) / whole).toFixed(1)}%)` : ''}`;

/** Indented lines that say how often each name occurs, the commonest first. */
function tally(names: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]).map(([name, times]) => `  ${count(times).padStart(5)}  ${name}`);
}

/** The results that have this key and whose calls are not exactly it, in tools, order, values and types. */
export function differingFrom(key: 'reference' | 'expected', results: readonly Result[]): Result[] {
  return results.filter((result) => result.key[key] && !sameJson(result.calls, result.key[key]));
}

function firstDifference({ script, key, calls }: Result): string {
  const wanted = key.reference ?? [];
  const parting = wanted.findIndex((call, at) => !sameJson(call, calls[at] ?? null));
  const at = parting < 0 ? wanted.length : parting;
  const [made, due] = [calls[at], wanted[at]].map((call) => (call ? JSON.stringify(call) : 'nothing'));
  return `  ${script.customer_id} (${script.mode}), call ${at + 1}: made ${made}, wanted ${due}`;
}

function matchWith(key: 'reference' | 'expected', results: readonly Result[]): string[] {
  const scored = results.filter((result) => result.key[key]);
  if (scored.length === 0) return [`Equal to \`${key}\`: not scored, as the rows have none`];
  const differing = differingFrom(key, scored);
  const detail =
    key === 'reference'
      ? differing.slice(0, MAX_LISTED).map(firstDifference)
      : tally(differing.map((result) => result.key.reasons?.join(' + ') || 'no reason in the data'));
  return [`Equal to \`${key}\`: ${outOf(scored.length - differing.length, scored.length)}`, ...detail];
}

/** The figures of a replay, as text. */
export function reportOf(results: readonly Result[]): string {
  const those = (test: (result: Result) => boolean) => outOf(results.filter(test).length, results.length);
  const mean = (of: (result: Result) => number) =>
    (results.reduce((sum, result) => sum + of(result), 0) / Math.max(1, results.length)).toFixed(2);
  const answers = results.flatMap((result) => result.answers);
  const repeated = answers.filter((answer) => answer.again);
  return [
    `Conversations finished: ${those((result) => result.finished)}`,
    ...matchWith('reference', results),
    ...matchWith('expected', results),
    `First message routed right: ${those((result) => result.routing === 'right')}`,
    `  Heddle asked what was meant: ${those((result) => result.routing === 'asked')}`,
    `  Heddle began another workflow: ${those((result) => result.routing === 'wrong')}`,
    `Answers in recorded words: ${outOf(answers.filter((answer) => answer.recorded).length, answers.length)}`,
    `Questions asked again: ${count(repeated.length)}`,
    ...tally(repeated.map((answer) => answer.topic)),
    `Turns a conversation: ${mean((result) => result.turns)}`,
    `Model calls a conversation: ${mean((result) => result.modelCalls)} (${mean((result) => result.modelErrors)} failed)`,
    `Tokens a conversation: ${mean((result) => result.tokens)}`,
  ].join('\n');
}
