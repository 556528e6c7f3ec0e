import { everyMatch } from '../language/text.ts';
import type { Span } from './found.ts';
import { HANDLES } from './handles.ts';
import { SPELLINGS } from './words.ts';

/** Digits with nothing between them, or one spelt digit. */
export interface Group extends Span {
  readonly digits: string;
}

const SPELT = new Map(
  SPELLINGS.flatMap(({ counting, tens }) => [
    ...counting.split(/\s+/).map((word, at) => [word, String(at)] as const),
    ...tens.split(/\s+/).map((word, at) => [word, `${at + 2}0`] as const),
  ]),
);
const REPEATS = new Map(SPELLINGS.flatMap(({ repeats }) => Object.entries(repeats)));
const OH = new Set(SPELLINGS.flatMap(({ oh }) => oh ?? []));
const PIECES = new RegExp(
  `${HANDLES.source}|\\d+|(?<![a-z])(?:${[...SPELT.keys(), ...REPEATS.keys(), ...OH].join('|')})(?![a-z])`,
  'g',
);

function continues(plain: string, last: Group | undefined, start: number): boolean {
  if (!last || start - last.end > 3) return false;
  const gap = plain.slice(last.end, start);
  return /^[\s.,_/\u200b-]+$/.test(gap) && !/^[.,] .|^\. $/.test(gap) && (gap !== ', ' || last.digits.length === 1);
}

/** Groups of digits, written or spelt out, that follow each other with only separators between them. */
export function runsOf(plain: string): Group[][] {
  const runs: Group[][] = [];
  let repeat: (Span & { readonly times: number }) | undefined;
  for (const { 0: word, index } of everyMatch(PIECES, plain)) {
    const end = index + word.length;
    const { start, times } = repeat?.end === index - 1 ? repeat : { start: index, times: 1 };
    const repeats = REPEATS.get(word);
    repeat = repeats === undefined ? undefined : { start, end, times: repeats };
    const last = runs.at(-1)?.at(-1);
    const run = continues(plain, last, start) ? runs.at(-1) : undefined;
    const exclaims = !run && /^(?:[,.!]| \d\d)/.test(plain.slice(end, end + 3));
    const spelt = OH.has(word) && !exclaims ? '0' : SPELT.get(word);
    const digits = /^\d/.test(word) ? word : spelt;
    if (digits === undefined) continue;
    // "Forty two" is two digits, not three.
    const tens = last && spelt?.length === 1 && /^[2-9]0$/.test(last.digits) && /[a-z]/.test(plain.charAt(last.start));
    if (!run) runs.push([{ start, end, digits: digits.repeat(times) }]);
    else if (tens) run[run.length - 1] = { start: last.start, end, digits: last.digits.charAt(0) + digits };
    else run.push({ start, end, digits: digits.repeat(times) });
  }
  return runs;
}

/** Several groups as one. */
export function joinGroups(groups: readonly Group[]): Group {
  return {
    start: groups[0]?.start ?? 0,
    end: groups.at(-1)?.end ?? 0,
    digits: groups.map((group) => group.digits).join(''),
  };
}
