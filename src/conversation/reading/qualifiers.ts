import { cuesOf, isUnknown, onTopic } from '../../values/cues.ts';
import { everyIndex, gapAt, hasTag, isIn, joined, type Scan, type Span, wordAt } from '../../values/scan.ts';
import { stem } from '../../values/tokens.ts';
import type { Analysis } from './analysis.ts';
import { isTaken, type Placed, type Taken } from './assign.ts';

/** The types whose values are ways to reach or to prove somebody. */
export const CONTACT = new Set(['phone', 'email', 'code']);

/** The nearest token before another that is not an article or the like. */
export function leadOf(scan: Scan, from: number): number {
  let at = from - 1;
  while (
    at >= 0 &&
    isIn(scan, at, 'determiner', 'adverb') &&
    !isIn(scan, at, 'preposition') &&
    !hasTag(scan, at, 'bound')
  )
    at--;
  return at;
}

/** Whether a token is a word of the topic, or one that points to a field. */
export function belongs({ scan, situation, topic }: Analysis, at: number): boolean {
  const root = stem(wordAt(scan, at));
  const fields = [...situation.asking, ...situation.given, ...situation.later];
  return onTopic(scan, at, topic) || fields.some((field) => cuesOf(field, scan.words).cues.has(root));
}

/** Whether a value is named only to rule it out: "any day but Friday", "I work on Friday", "Friday is out". */
function isRuledOut({ scan, placed }: Analysis, lead: number, to: number): boolean {
  const excepts =
    hasTag(scan, lead, 'contrast') &&
    !hasTag(scan, lead - 1, 'yes', 'no', 'praise') &&
    !placed.some((value) => value.to <= lead);
  const absent = (at: number) =>
    isIn(scan, at, 'absent') && (isIn(scan, at - 1, 'self', 'copula') || wordAt(scan, at - 1) === 'am');
  return (
    excepts ||
    [lead, lead - 1, to + 1].some(absent) ||
    (isIn(scan, to, 'copula') && isIn(scan, to + 1, 'besides') && joined(scan, to + 2))
  );
}

/** Whether a date is not all that is said: "Friday week", "a week tomorrow", "a month from Friday", "the last Friday of the month", "every Friday", "the second Friday". */
function isPartOfDate({ scan, used, topic }: Analysis, { from, to }: Span, lead: number): boolean {
  const shifts = (at: number) =>
    !used.has(at) &&
    scan.words.sets.period.has(wordAt(scan, at).replace(/s$/, '')) &&
    (at === to ||
      (at === from - 1 && joined(scan, from)) ||
      isIn(scan, at - 1, 'adverb', 'last') ||
      (at === lead - 1 && isIn(scan, lead, 'away')) ||
      (at === to + 2 && isIn(scan, to, 'of')));
  const recurs = isIn(scan, from - 1, 'apiece') && !onTopic(scan, from - 1, topic);
  const nth =
    joined(scan, from) &&
    !used.has(from - 1) &&
    (isIn(scan, from - 1, 'ordinalSuffix') || scan.words.tables.ordinals.has(wordAt(scan, from - 1)));
  const ofWeekday = scan.words.tables.dates.get(wordAt(scan, from))?.[0] === 'W';
  return (
    recurs ||
    (nth && ofWeekday) ||
    everyIndex(scan).some(shifts) ||
    (isIn(scan, to, 'relation') && isIn(scan, to + 1, 'adverb'))
  );
}

/** Whether a number is not all of a quantity: ">50", "50+", "1 1/2", "fifty fifty". */
function isPartOfNumber({ scan, placed }: Analysis, { from, to, candidate }: Taken): boolean {
  const signed = /(?<![-=])[<>≤≥]=? ?$/.test(gapAt(scan, from)) || /^\+/.test(gapAt(scan, to));
  const runsOn = (value: Placed) => value.from === to && isTaken(value) && value.candidate.field === candidate.field;
  return signed || (joined(scan, to) && (/^\d\/\d\d?$/.test(wordAt(scan, to)) || placed.some(runsOn)));
}

/** Whether the words around a choice point to something else: "extra small" is not "small", and "Dana's brother" not Dana. */
function isNextToChoice({ scan, used }: Analysis, { from, to }: Span, lead: number): boolean {
  const graded = joined(scan, from) && hasTag(scan, from - 1, 'bound') && !used.has(from - 1);
  const owns = /['’]s$/i.test(scan.tokens[to - 1]?.raw ?? '') && isIn(scan, to, 'relative');
  return graded || owns || (isIn(scan, lead, 'of') && isIn(scan, lead - 1, 'relative'));
}

/** Whether a slip of the finger may have cut a piece off an e-mail address: "john smith@example.com", "a@example.co,uk". */
function isBrokenAddress({ scan, used, topic }: Analysis, { from, to }: Span): boolean {
  const loose = (at: number) => !used.has(at) && isUnknown(scan, at, topic);
  const before =
    /^[.,]? ?$/.test(gapAt(scan, from)) && loose(from - 1) && !wordAt(scan, from).includes(wordAt(scan, from - 1));
  const after =
    /^(?:,| ?\. ?)$/.test(gapAt(scan, to)) && /^[a-z]{2,3}$/.test(wordAt(scan, to)) && to === scan.tokens.length - 1;
  return before || (after && (loose(to) || gapAt(scan, to) === ','));
}

/** Whether the words beside a value make it a limit, a part, or the value of something else: "over $50", "my rent is $900". */
export function isQualified(analysis: Analysis, value: Taken): boolean {
  const { from, to, candidate, role } = value;
  const { scan, topic, used, placed } = analysis;
  const { type } = candidate.field;
  const lead = leadOf(scan, from);
  const bounds = (at: number) => hasTag(scan, at, 'bound') && !used.has(at) && !onTopic(scan, at, topic);
  const trailing =
    joined(scan, to) &&
    (hasTag(scan, to, 'other') || (bounds(to) && !(isIn(scan, to, 'relation') && joined(scan, to + 1))));
  if (bounds(lead) || trailing || isRuledOut(analysis, lead, to)) return true;
  if (isIn(scan, to, 'apiece') && !joined(scan, to + 1) && !onTopic(scan, to, topic)) return true;
  // "No onions" is not a wish for them. At a `Confirm`, "no savings" may be a correction with no comma.
  const without = joined(scan, from) && isIn(scan, from - 1, 'zero') && candidate.sure;
  if (without && (type === 'some of' || (type === 'one of' && role !== 'correct'))) return true;
  if (candidate.field.choices && isNextToChoice(analysis, { from, to }, lead)) return true;
  if (type === 'email' && isBrokenAddress(analysis, { from, to })) return true;
  if (type === 'date' && isPartOfDate(analysis, { from, to }, lead)) return true;
  // "3 pm EST" is by another clock than the conversation's.
  if (type === 'time' && joined(scan, to) && !used.has(to) && isUnknown(scan, to, topic)) return true;
  const counts = type === 'integer' || type === 'number';
  if ((counts || type === 'money') && (isIn(scan, lead, 'by') || isPartOfNumber(analysis, value))) return true;
  const earlier = placed.findLast((other) => other.to <= lead);
  // "20 out of 80" is 20, and "20 by card and 20 in cash" is 40.
  const whole = isIn(scan, lead, 'of') && earlier !== undefined && lead - earlier.to < 2 && earlier.role === 'stray';
  const added =
    isIn(scan, lead, 'and') && earlier !== undefined && isTaken(earlier) && earlier.candidate.field === candidate.field;
  if ((counts || type === 'money') && (whole || added)) return true;
  if (type === 'money' && isIn(scan, lead, 'holds') && !onTopic(scan, lead, topic)) return true;
  // "Me and 2 friends" are three.
  if (counts && isIn(scan, lead, 'and') && earlier === undefined) return true;
  const owner = lead - 1;
  const foreign =
    !used.has(owner) &&
    !belongs(analysis, owner) &&
    (isUnknown(scan, owner, topic) || (type === 'money' && isIn(scan, owner, 'reference')));
  return isIn(scan, lead, 'copula', 'of') && foreign && !CONTACT.has(type);
}
