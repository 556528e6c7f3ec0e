import { asksAboutPast, cuesOf, isUnknown, mentionsAny, onTopic } from '../../values/cues.ts';
import {
  everyIndex,
  gapAt,
  hasTag,
  isCapitalised,
  isIn,
  joined,
  type Scan,
  type Span,
  wordAt,
} from '../../values/scan.ts';
import { deniesPraise } from '../../values/stance.ts';
import { stem } from '../../values/tokens.ts';
import type { Tag } from '../../values/words/language.ts';
import { type Analysis, wordsAround } from './analysis.ts';
import { isTaken, type Placed, type Taken } from './assign.ts';
import type { Clause } from './clauses.ts';

/** How many unlisted words may name things beside an answer whose form leaves no doubt of its type: "$50 for groceries". */
const MAX_UNKNOWN_WORDS = 3;
const CONTACT = new Set(['phone', 'email', 'code']);
const SELF_EVIDENT = new Set([...CONTACT, 'money', 'number', 'integer', 'date', 'time', 'address']);

const isContact = ({ candidate }: Taken) => CONTACT.has(candidate.field.type);

/** A clause is `trusted`, or is a `separate` matter that leaves the others standing, or makes the whole message `unsafe`. */
export type Trust = 'trusted' | 'separate' | 'unsafe';

/** The nearest token before another that is not an article or the like. */
function leadOf(scan: Scan, from: number): number {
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
function belongs({ scan, situation, topic }: Analysis, at: number): boolean {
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

/** Whether an unlisted word only names a thing or a person: "for groceries", "to Dana Lee", and unless `narrow`, "a massage". */
function namesThing(scan: Scan, at: number, narrow: boolean): boolean {
  const word = wordAt(scan, at);
  const { dates, numbers, ordinals, scales } = scan.words.tables;
  if (/^\d{1,2}$/.test(word) || numbers.has(word)) {
    // "For 2 nights" and "3 people" count something else, but "2 days from Friday" moves the date.
    const counts =
      joined(scan, at + 1) && hasTag(scan, at + 1, undefined, 'everyday') && !dates.has(wordAt(scan, at + 1));
    return !narrow && (counts || (wordAt(scan, at - 1) === 'for' && !isIn(scan, at + 1, 'preposition')));
  }
  if (
    !hasTag(scan, at, undefined) ||
    [dates, ordinals, scales].some((table) => table.has(word)) ||
    !/^\p{L}/u.test(word)
  )
    return false;
  const introduced = (each: number) =>
    isIn(scan, leadOf(scan, each), 'purpose') || (!narrow && isIn(scan, each - 1, 'determiner'));
  // "2 premium tickets".
  const describesCount =
    !narrow && joined(scan, at + 1) && (/^\d+$/.test(wordAt(scan, at - 1)) || numbers.has(wordAt(scan, at - 1)));
  return (
    describesCount ||
    isCapitalised(scan, at) ||
    introduced(at) ||
    (joined(scan, at) && hasTag(scan, at - 1, undefined, 'everyday') && introduced(at - 1))
  );
}

/** After a task, "send $80 to Sam too" is a new request and no correction. */
function tellsOfAnother({ scan, situation }: Analysis, words: readonly number[]): boolean {
  return situation.asking.length === 0 && !situation.confirming && words.some((at) => isIn(scan, at, 'besides'));
}

/** Whether a clause gives its values as what the question asks, with no more `unknown` words than their type can bear. */
function isFraming(
  analysis: Analysis,
  taken: readonly Taken[],
  words: readonly number[],
  unknown: readonly number[],
): boolean {
  const { scan, situation } = analysis;
  if (taken.every((value) => isContact(value) && value.role === 'answer')) return unknown.length <= MAX_UNKNOWN_WORDS;
  const question = situation.question ?? situation.asking[0]?.question;
  const looksBack = asksAboutPast(question, scan.words);
  const answers = taken.some(({ role }) => role === 'answer');
  const tellsOfPast = words.some((at) => hasTag(scan, at, 'past') && !isIn(scan, at + 1, 'trying', 'intent'));
  if (answers && tellsOfPast && !looksBack && mentionsAny(question, 'intent', scan.words)) return false;
  const money = taken.some(({ candidate }) => candidate.field.type === 'money');
  if (money && words.some((at) => hasTag(scan, at, 'maybe'))) return false;
  if (unknown.length === 0) return true;
  const evident = taken.every(
    ({ role, candidate, by }) =>
      role === 'later' || (role === 'answer' && SELF_EVIDENT.has(candidate.field.type) && (candidate.sure || by)),
  );
  if (!evident || unknown.length > MAX_UNKNOWN_WORDS || scan.folded.startsWith('¿')) return false;
  // "I have a meeting on Friday" tells of something else, and "I want a massage on Friday" does not.
  const tells =
    words.some((at) => isIn(scan, at, 'holds') && isIn(scan, at - 1, 'pronoun')) &&
    !words.some((at) => isIn(scan, at, 'intent', 'modal'));
  return (looksBack && tellsOfPast && !money) || unknown.every((at) => namesThing(scan, at, money || tells));
}

/** Whether the words around a clause's values are harmless framing. */
export function trustOf(analysis: Analysis, clause: Clause): Trust {
  const { scan, topic, placed } = analysis;
  const values = placed.filter(({ from }) => from >= clause.from && from < clause.to);
  const taken = values.filter(isTaken);
  const words = wordsAround(analysis, clause);
  const tagged = (...tags: Tag[]) => words.filter((at) => hasTag(scan, at, ...tags));
  const offTopic = (...tags: Tag[]) => tagged(...tags).filter((at) => !belongs(analysis, at));
  const lastValue = placed.findLast(isTaken)?.from ?? 0;
  if (clause.mood === 'question') return tagged('wait', 'fix').some((at) => at > lastValue) ? 'unsafe' : 'separate';

  const corrects = placed.some(({ role }) => role === 'correct' || role === 'dropped');
  const takesBack =
    tagged('no', 'wait', 'keep').some((at) => at > lastValue) ||
    (!corrects && tagged('wrong').some((at) => at > lastValue));
  // What went before a code or a phone number, such as "it didn't arrive", casts no doubt on it.
  const bygone = clause.to <= lastValue && placed.filter(isTaken).every(isContact);
  const denies = !bygone && tagged('negation').some((at) => !(deniesPraise(scan, at) && at < lastValue));
  if (
    takesBack ||
    denies ||
    tagged('hedge', 'quit', 'repeat').length > 0 ||
    values.some(({ role }) => role === 'unclear')
  )
    return 'unsafe';

  const strays = values.filter(({ role }) => role === 'stray').length;
  const unknown = [
    ...words.filter((at) => isUnknown(scan, at, topic) && !belongs(analysis, at)),
    ...offTopic('bound', 'other'),
  ];
  const requests = offTopic('request', 'cancel').length > 0;
  if (taken.length === 0) {
    const follows = clause.from > lastValue;
    const wants = words.some((at) => isIn(scan, at, 'intent', 'also')) && offTopic('everyday', 'change').length > 1;
    if (unknown.length + strays === 0 && !requests && !wants)
      return follows && tagged('maybe').length > 0 ? 'unsafe' : 'trusted';
    return follows && (strays > 0 || tagged('contrast', 'fix', 'aside', 'bound').length > 0) ? 'unsafe' : 'separate';
  }

  const asksOwnMatter = requests || (corrects && tellsOfAnother(analysis, words));
  const qualified = taken.some((value) => isQualified(analysis, value));
  return !asksOwnMatter && !qualified && isFraming(analysis, taken, words, unknown) && !(corrects && strays > 0)
    ? 'trusted'
    : 'unsafe';
}
