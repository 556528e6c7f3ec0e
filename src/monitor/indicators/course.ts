import { type Entry, entriesOf, isStep, type Recording } from '../recording.ts';
import { countWordTokens } from '../texts.ts';

/** What the columns start with that give the step of a tool's first call, and how often one step followed another. */
export const [FIRST, THEN] = ['first_', 'then_'];

/** Of a long run, only this many characters before a step are searched for where its arguments came from. */
const MAX_SEARCHED = 100_000;
const NUMBER = /\d[\d,.]*\d/g;
const EMPTY_RESULT = /^(?:\[\s*\]|\{\s*\}|null|none|""|)$/i;

/** The values among a call's arguments, in lower case. A missing one is empty. */
function valuesIn(args: string | undefined): string[] {
  const values: string[] = [];
  try {
    JSON.parse(args ?? '', (_, value) => {
      if (value === null || typeof value === 'string' || typeof value === 'number')
        values.push(String(value ?? '').toLowerCase());
      return value;
    });
  } catch {
    // Arguments that are not JSON have no values to tell apart.
  }
  return values;
}

/** What an entry makes known to later steps. */
function newsIn(entry: Entry): string | undefined {
  if (entry.type === 'tool') return entry.result;
  if (entry.type === 'run') return entry.task;
  if (entry.type === 'agent') return entry.prompt;
  return 'text' in entry ? entry.text : undefined;
}

/** In which order a run's steps came, by column name. A step goes by its tool, or else by its agent. */
export function orderOf(recording: Recording): [string, number][] {
  const columns = new Map<string, number>();
  let before = 'start';
  for (const [at, step] of recording.entries.filter(isStep).entries()) {
    const name = step.type === 'tool' ? step.tool : step.agent;
    const pair = `${THEN}${before}>${name}`;
    if (step.type === 'tool' && !columns.has(FIRST + name)) columns.set(FIRST + name, at + 1);
    columns.set(pair, (columns.get(pair) ?? 0) + 1);
    before = name;
  }
  return [...columns];
}

/** What a run's steps held, by column name. An argument or a number is unsourced if nothing before it has it. */
export function contentOf(recording: Recording): Record<string, number> {
  let known = '';
  const numbers = new Set<string>();
  const counts = { arguments: 0, unsourced_arguments: 0, empty_arguments: 0, unsourced_numbers: 0 };
  for (const entry of recording.entries) {
    if (entry.type === 'tool') {
      const values = valuesIn(entry.args);
      counts.arguments += values.length;
      counts.empty_arguments += values.filter((value) => value === '').length;
      counts.unsourced_arguments += values.filter((value) => !known.includes(value)).length;
    }
    const news = newsIn(entry)?.toLowerCase() ?? '';
    const before = numbers.size;
    for (const number of news.match(NUMBER) ?? []) numbers.add(number.replace(/,|\.0+$/g, ''));
    if (entry.type === 'output') counts.unsourced_numbers += numbers.size - before;
    known = `${known}\n${news}`.slice(-MAX_SEARCHED);
  }
  const results = entriesOf(recording, 'tool').map(({ result }) => result?.trim() ?? '');
  return {
    ...counts,
    questions: entriesOf(recording, 'output').filter(({ text }) => /[?？؟]/.test(text)).length,
    empty_results: results.filter((result) => EMPTY_RESULT.test(result)).length,
    result_tokens: results.reduce((sum, result) => sum + countWordTokens(result), 0),
  };
}
