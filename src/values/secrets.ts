import type { SecretKind } from '../secrets/handles.ts';
import { GROUPED_PHONE } from './contact.ts';
import { fold } from './tokens.ts';
import { patternOf, type Vocabulary, vocabularyOf } from './words/vocabulary.ts';

/** How `maskSecrets` finds and replaces secrets. */
export interface Masking {
  /** Whether a code has been asked for, so that any run of digits of a code's length is one. */
  readonly expectingCode: boolean;
  /** Keeps a secret, and returns what stands in its place. */
  readonly handle: (kind: SecretKind, digits: string) => string;
}

const CODE_DIGITS = { min: 3, max: 10 };
const CARD_DIGITS = { min: 13, max: 19 };
/** How many characters around a number are searched for a word that makes it a code. */
const CUE_REACH = 60;

/** Digits with nothing between them, or one spelt digit. */
interface Group {
  readonly start: number;
  readonly end: number;
  readonly digits: string;
}

interface Secret extends Group {
  readonly kind: SecretKind;
}

// A secret must not slip through because it was sent in another language than the conversation's.
const allWords = () => vocabularyOf('es');

/** Groups of digits that follow each other with only separators between them. */
function runsOf(folded: string): Group[][] {
  const { sets, tables } = allWords();
  const runs: Group[][] = [];
  let times = 1;
  let start: number | undefined;
  for (const { 0: word, index } of folded.matchAll(/⟦[a-z]+:\d+:[a-z]+(?::\d{4})?⟧|\d+|[a-z]+/g)) {
    const last = runs.at(-1)?.at(-1);
    start ??= index;
    const gap = last && start - last.end <= 3 ? folded.slice(last.end, start) : 'far';
    const follows =
      /^(?:[\s.,_/\u200b-]+)$/.test(gap) && !/^[.,] .|^\. $/.test(gap) && (gap !== ', ' || last?.digits.length === 1);
    const repeats = tables.repeats.get(word);
    if (repeats !== undefined) {
      times = Number(repeats);
      continue;
    }
    const exclaims = !follows && /^(?:[,.!]| \d\d)/.test(folded.slice(index + word.length, index + word.length + 3));
    const zero = sets.oh.has(word) && !exclaims ? '0' : undefined;
    const spelt = zero ?? (sets.article.has(word) ? undefined : tables.numbers.get(word));
    const digits = /^\d/.test(word) ? word : spelt;
    if (digits !== undefined) {
      const end = index + word.length;
      const run = follows ? runs.at(-1) : undefined;
      // "Forty two" is two digits, not three.
      const tens =
        run && last && spelt?.length === 1 && /^[2-9]0$/.test(last.digits) && /[a-z]/.test(folded.charAt(last.start));
      if (tens) run[run.length - 1] = { start: last.start, end, digits: last.digits.charAt(0) + digits };
      else if (run) run.push({ start, end, digits: digits.repeat(times) });
      else runs.push([{ start, end, digits: digits.repeat(times) }]);
    }
    [times, start] = [1, undefined];
  }
  return runs;
}

function joinGroups(groups: readonly Group[]): Group {
  return {
    start: groups[0]?.start ?? 0,
    end: groups.at(-1)?.end ?? 0,
    digits: groups.map((group) => group.digits).join(''),
  };
}

function passesLuhn(digits: string): boolean {
  let sum = 0;
  for (let at = 0; at < digits.length; at++) {
    const value = Number(digits[digits.length - 1 - at]) * (at % 2 === 1 ? 2 : 1);
    sum += value > 9 ? value - 9 : value;
  }
  return sum % 10 === 0;
}

const cardCue = patternOf(({ card, is }) => `${card}(?: ${is})?[: ]+$`);

/** How many groups from `first` on make a card number. An expiry date or a code may follow it in the same run. */
function cardLength(run: readonly Group[], first: number, folded: string): number {
  let digits = '';
  let best = 0;
  const lead = run[first];
  if (!lead || folded[lead.start - 1] === '+') return 0;
  // The security code may be typed straight after the number.
  if (/^[2-6]\d{18}$/.test(lead.digits) && passesLuhn(lead.digits.slice(0, /^3[47]/.test(lead.digits) ? 15 : 16)))
    return 1;
  for (let at = first; at < run.length && digits.length < CARD_DIGITS.max; at++) {
    digits += run[at]?.digits;
    if (digits.length < CARD_DIGITS.min || digits.length > CARD_DIGITS.max) continue;
    const whole = first === 0 && at === run.length - 1;
    const grouped = at === first || (lead.digits.length === 4 && (run[first + 1]?.digits.length ?? 0) >= 4);
    // A mistyped card number gives away nearly all of the real one.
    const named = whole && cardCue(allWords()).test(folded.slice(Math.max(0, lead.start - CUE_REACH), lead.start));
    const issued = /^[2-6]/.test(digits) || digits.length === 15 || digits.length === 16;
    if (!named && !((whole || grouped) && issued && passesLuhn(digits))) continue;
    best = at - first + 1;
    if (digits.length === 16) break;
  }
  return best;
}

const cue = ({ secret, notSecret }: Vocabulary['patterns']) =>
  `(?<!\\b${notSecret}[ -]?)\\b${secret}\\b(?! (?:del? )?${notSecret}\\b)`;
const cueBefore = patternOf((patterns) => `${cue(patterns)}([^\\d⟧]*)$`);
const cueAfter = patternOf(
  (patterns) =>
    `^[ ,]*(?:${patterns.is} )?(?:(?!${patterns.retyped} )[a-z-]+ ){0,2}${cue(patterns)}(?! ?(?:${patterns.is}\\b|:))`,
);
const direct = patternOf(({ is }) => `^[\\s:=#"'-]*(?:number )?${is}?[\\s:="'-]*$`);
const refersBack = patternOf((patterns) => `^[^.!?\\n]*$|[.!?\\n]\\s*${patterns.refersBack}?[\\s:,]*$`);
/** "The code never came, and my phone is …" and "send the code to my phone …" give another number. */
const otherNumber = patternOf(
  ({ otherNumber: noun, is }) => `\\b${noun}\\b(?!.*\\b${is}\\b)|(?:[,.]|\\b(?:and|y)) \\w+ ${noun}\\b`,
);
const retyped = patternOf((patterns) => `^[ ,.]*(?:${patterns.retyped}[ ,.]+){0,3}$`);

function isCued(folded: string, { start, end, digits }: Group): boolean {
  const words = allWords();
  const before = folded.slice(Math.max(0, start - CUE_REACH), start);
  const after = folded.slice(end, end + CUE_REACH);
  const unit = /^ ?(\p{Sc}|[a-z]+)/u.exec(after)?.[1] ?? '';
  if (/[\p{Sc}+] ?$/u.test(before) || words.tables.currencies.get(unit) !== undefined) return false;
  if (/^\d{4}-\d\d-\d\d$|^\d\d?\/\d\d?\/\d+$|^\d+[.,]\d\d$/.test(folded.slice(start, end))) return false;
  const between = cueBefore(words).exec(before)?.[1];
  if (between === undefined) return cueAfter(words).test(after);
  if (direct(words).test(between)) return true;
  return digits.length < CODE_DIGITS.max && refersBack(words).test(between) && !otherNumber(words).test(between);
}

/** The groups of a run, with those that are too short for a code joined to their short neighbours. */
function piecesOf(groups: readonly Group[]): Group[] {
  const pieces: Group[][] = [];
  const short = (group: Group | undefined) => group !== undefined && group.digits.length < CODE_DIGITS.min;
  for (const [at, group] of groups.entries()) {
    if (short(group) && short(groups[at - 1])) pieces.at(-1)?.push(group);
    else pieces.push([group]);
  }
  return pieces.map(joinGroups);
}

function codesIn(groups: readonly Group[], folded: string, expectingCode: boolean): Group[] {
  const fits = ({ digits }: Group) => digits.length >= CODE_DIGITS.min && digits.length <= CODE_DIGITS.max;
  const whole = joinGroups(groups);
  // A code that was typed twice makes one run that is too long.
  const candidates = whole.digits.length > CODE_DIGITS.max ? piecesOf(groups) : [whole];
  if (expectingCode) return candidates.filter(fits);
  const plausible = candidates.length === 1 || (groups[0]?.digits.length ?? 0) >= 4;
  return fits(candidates[0] ?? whole) && plausible && isCued(folded, candidates[0] ?? whole)
    ? candidates.filter(fits)
    : [];
}

const DIALLED = '\\(?\\d(?:[ ().-]{0,2}\\d)';
const phones = patternOf(
  ({ phone }) =>
    `(?:\\+${DIALLED}{8,12}|(?<!\\d[ .-]?)${GROUPED_PHONE}|\\b(?:${phone})\\b(?:(?!code|codigo|pin)[a-z' ,.:!]){0,24}?${DIALLED}{8,10})(?![ .-]?\\d)`,
  'g',
);

/** Where a text gives a phone number as such. A customer who is asked for a code may be correcting where it went. */
function phonesIn(folded: string): (readonly [start: number, end: number])[] {
  return [...folded.matchAll(phones(allWords()))].map(({ 0: match, index }) => [index, index + match.length]);
}

const EITHER = /^,? (?:or|o|u)(?: maybe| quizas)? $/;

/** The text with a handle in place of each card number, one-time code and PIN. Handles already there are left alone. */
export function maskSecrets(text: string, { expectingCode, handle }: Masking): string {
  const folded = fold(text);
  const secrets: Secret[] = [];
  const runs = runsOf(folded);
  const dialled = expectingCode && runs.length > 0 ? phonesIn(folded) : [];
  for (const [index, run] of runs.entries()) {
    let loose = 0;
    const takeCodes = (to: number, afterCard: boolean) => {
      const groups = run.slice(loose, to);
      const last = secrets.at(-1);
      // In "from 1234 to 5678" and "1234, sorry, 1243" the second number is a code because the first is.
      const { start, end, digits } = joinGroups(groups);
      const again =
        last?.kind === 'code' &&
        last.digits.length === digits.length &&
        start - last.end < CUE_REACH &&
        retyped(allWords()).test(folded.slice(last.end, start));
      // In "1234 or 5678 for the PIN" the cue belongs to both.
      const [other] = runs[index + 1] ?? [];
      const either =
        other?.digits.length === digits.length && EITHER.test(folded.slice(end, other.start)) && isCued(folded, other);
      const codes = afterCard ? groups.filter((group) => group.digits.length === 3) : [];
      const expected = expectingCode && !dialled.some(([from, to]) => from <= start && end <= to);
      for (const code of codes.length > 0 ? codes : codesIn(groups, folded, expected || again || either))
        secrets.push({ ...code, kind: 'code' });
    };
    for (let at = 0; at < run.length; at++) {
      const length = cardLength(run, at, folded);
      if (length === 0) continue;
      takeCodes(at, loose > 0);
      secrets.push({ ...joinGroups(run.slice(at, at + length)), kind: 'card' });
      loose = at + length;
      at = loose - 1;
    }
    takeCodes(run.length, loose > 0);
  }
  let masked = '';
  let copied = 0;
  for (const { start, end, kind, digits } of secrets) {
    masked += text.slice(copied, start) + handle(kind, digits);
    copied = end;
  }
  return masked + text.slice(copied);
}
