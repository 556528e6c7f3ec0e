import { asksAboutPast, cuesOf, isUnknown, mentionsAny, onTopic } from '../../values/cues.ts';
import { hasCapital, hasTag, isIn, joined, type Scan, wordAt } from '../../values/scan.ts';
import { deniesPraise } from '../../values/stance.ts';
import { stem } from '../../values/tokens.ts';
import type { Tag } from '../../values/words/language.ts';
import { type Analysis, wordsAround } from './analysis.ts';
import { isTaken, type Taken } from './assign.ts';
import type { Clause } from './clauses.ts';

/** How many unlisted words may stand beside an answer whose form leaves no doubt of its type, such as "March 3". */
const MAX_UNKNOWN_WORDS = 3;
const SELF_EVIDENT = new Set(['money', 'number', 'integer', 'date', 'time', 'phone', 'email', 'code', 'address']);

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

/** Whether the words beside a value make it a limit, a part, or the value of something else: "over $50", "my rent is $900". */
export function isQualified(analysis: Analysis, { from, to, candidate }: Taken): boolean {
  const { scan, topic, used, placed } = analysis;
  const { type } = candidate.field;
  const lead = leadOf(scan, from);
  const bounds = (at: number) => hasTag(scan, at, 'bound') && !used.has(at) && !onTopic(scan, at, topic);
  const trailing =
    joined(scan, to) &&
    (hasTag(scan, to, 'other') || (bounds(to) && !(isIn(scan, to, 'relation') && joined(scan, to + 1))));
  if (bounds(lead) || trailing) return true;
  const counts = type === 'integer' || type === 'number';
  if ((counts || type === 'money') && isIn(scan, lead, 'by')) return true;
  if (type === 'money' && isIn(scan, lead, 'holds') && !onTopic(scan, lead, topic)) return true;
  // "Me and 2 friends" are three.
  if (counts && isIn(scan, lead, 'and') && !placed.some((value) => value.to <= lead)) return true;
  const owner = lead - 1;
  const foreign =
    !used.has(owner) &&
    !belongs(analysis, owner) &&
    (isUnknown(scan, owner, topic) || (type === 'money' && isIn(scan, owner, 'reference')));
  return isIn(scan, lead, 'copula', 'of') && foreign && !/^(?:phone|email|code)$/.test(type);
}

/** Whether a token says what or whom an amount is for: "for groceries", "to Dana Lee". */
function saysPurpose(scan: Scan, at: number): boolean {
  const lead = leadOf(scan, at);
  return (
    isIn(scan, lead, 'purpose') ||
    hasCapital(scan, at) ||
    (lead === at - 1 && hasTag(scan, lead, undefined) && isIn(scan, leadOf(scan, lead), 'purpose'))
  );
}

/** Whether the words around a clause's values are harmless framing. */
export function trustOf(analysis: Analysis, clause: Clause): Trust {
  const { scan, situation, topic, placed } = analysis;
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
  const denies = tagged('negation').some((at) => !(deniesPraise(scan, at) && at < lastValue));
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

  const types = taken.map(({ candidate }) => candidate.field.type);
  const question = situation.question ?? situation.asking[0]?.question;
  const wantsPlan =
    mentionsAny(question, 'intent', scan.words) &&
    !asksAboutPast(question, scan.words) &&
    !types.every((type) => /^(?:code|phone|email)$/.test(type));
  const reminisces =
    wantsPlan &&
    !corrects &&
    tagged('past').some((at) => !isIn(scan, at + 1, 'trying') && !isIn(scan, at + 1, 'intent'));
  const adds =
    corrects && words.some((at) => isIn(scan, at, 'also')) && situation.asking.length === 0 && !situation.confirming;
  if (requests || reminisces || adds || taken.some((value) => isQualified(analysis, value))) return 'unsafe';
  if (types.includes('money') && (tagged('maybe').length > 0 || !unknown.every((at) => saysPurpose(scan, at))))
    return 'unsafe';
  const evident = taken.every(
    ({ role, candidate, by }) =>
      role === 'later' || (role === 'answer' && SELF_EVIDENT.has(candidate.field.type) && (candidate.sure || by)),
  );
  const lenient = evident && (clause.mood === 'statement' || /^[a-z]/i.test(scan.folded));
  // A date beside the count that was asked for is no reason to doubt the count.
  return unknown.length + (corrects ? strays : 0) <= (lenient ? MAX_UNKNOWN_WORDS : 0) ? 'trusted' : 'unsafe';
}
