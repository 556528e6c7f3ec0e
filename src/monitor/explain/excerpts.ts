import type { Step } from './steps.ts';

/** What a step's number, agent and sources take, and the least of its text that is worth showing. */
const [OVERHEAD, LEAST] = [45, 60];
/** A line this long that an earlier step has is left out of a shortened one. */
const REPEATED_LINE = 30;
/** The share of a shortened text that is taken from its start. */
const HEAD = 0.7;
const MAX_ADDRESS = 60;

/** A text of at most so many characters, with its middle left out. */
export function shortened(text: string, most: number): string {
  if (text.length <= most) return text;
  const head = most < 4 * LEAST ? most : Math.round(most * HEAD);
  return `${text.slice(0, head)} […] ${text.slice(text.length - (most - head))}`.replace(/\p{Cs}/gu, '');
}

function wordsOf({ text, call, told, errors }: Step, task: string): string {
  const heard = told.filter((each) => each.trim() !== task).map((each) => `(Was told: ${shortened(each, 1000)})\n`);
  const done = call ? `Calls ${call.tool}(${call.args}), which ${call.failed ? 'fails' : 'gives'}: ${text}` : text;
  return [...heard, done, ...errors.map((error) => `\n(Error in ${error})`)].join('');
}

/** Each text without what says least: long addresses, runs of spaces, and lines that came before. */
function condensed(texts: readonly string[]): string[] {
  const seen = new Set<string>();
  return texts.map((text) => {
    const lines = text
      .replace(/https?:\/\/[^\s)"']+/g, (url) => (url.length > MAX_ADDRESS ? `${url.slice(0, MAX_ADDRESS)}…` : url))
      .split('\n')
      .map((line) => line.replace(/\s+/g, ' ').trim())
      .filter((line) => /[\p{L}\p{N}]/u.test(line));
    const fresh = lines.filter((line, at) => at === 0 || line.length < REPEATED_LINE || !seen.has(line));
    for (const line of lines) seen.add(line);
    return fresh.join('\n');
  });
}

/** The largest allowance for which the texts fit, when each may have its weight times that. */
function allowance(lengths: readonly number[], weights: readonly number[], room: number): number {
  const used = (each: number) =>
    lengths.reduce((sum, length, at) => sum + Math.min(length, each * (weights[at] ?? 1)), 0);
  let [low, high] = [0, 4 * room];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (used(middle) <= room) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Steps as a model is shown them, one on each line. `whole` says that nothing was left out. */
export interface Excerpt {
  readonly text: string;
  readonly whole: boolean;
}

function lineOf({ number, agent, uses, isNote }: Step, text: string): string {
  const about = isNote ? ' to itself' : uses.length > 0 ? ` after reading ${uses.slice(-5).join(',')}` : '';
  return `${number} ${JSON.stringify(agent)}${about}: ${JSON.stringify(text)}`;
}

/** Steps within `room` characters. Long ones are shortened first, and one with twice the weight may be twice as long. */
export function excerptOf(all: readonly Step[], task: string, room: number, weightOf: (step: Step) => number): Excerpt {
  const inFull = all.map((step) => lineOf(step, wordsOf(step, task))).join('\n');
  if (inFull.length <= room) return { text: inFull, whole: true };
  // Of a very long run, only the start and the end have room.
  const half = Math.floor(room / (OVERHEAD + LEAST) / 2);
  const steps = all.length > 2 * half ? [...all.slice(0, half), ...all.slice(-half)] : all;
  const texts = condensed(steps.map((step) => wordsOf(step, task)));
  const weights = steps.map(weightOf);
  const lengths = texts.map(({ length }) => length);
  let text = '';
  // Quoting adds characters, by how many is known only afterwards.
  for (let left = room - steps.length * OVERHEAD; text === '' || (text.length > room && left > 0); ) {
    const each = allowance(lengths, weights, left);
    text = steps.map((step, at) => lineOf(step, shortened(texts[at] ?? '', each * (weights[at] ?? 1)))).join('\n');
    left -= Math.max(200, text.length - room);
  }
  return { text, whole: false };
}
