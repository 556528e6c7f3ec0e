import { asksAboutPast, isUnknown, mentionsAny } from '../../values/cues.ts';
import { hasTag, isCapitalised, isIn, joined, type Scan, wordAt } from '../../values/scan.ts';
import { deniesPraise } from '../../values/stance.ts';
import type { Tag } from '../../values/words/language.ts';
import { type Analysis, wordsAround } from './analysis.ts';
import { isTaken, type Taken } from './assign.ts';
import type { Clause } from './clauses.ts';
import { belongs, CONTACT, isQualified, leadOf } from './qualifiers.ts';

/** How many unlisted words may name things beside an answer whose form leaves no doubt of its type: "$50 for groceries". */
const MAX_UNKNOWN_WORDS = 3;
const SELF_EVIDENT = new Set([...CONTACT, 'money', 'number', 'integer', 'date', 'time', 'address']);

const isContact = ({ candidate }: Taken) => CONTACT.has(candidate.field.type);

/** A clause is `trusted`, or is a `separate` matter that leaves the others standing, or makes the whole message `unsafe`. */
export type Trust = 'trusted' | 'separate' | 'unsafe';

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
