import { asksAboutPast, cuesOf, isUnknown, mentionsAny, onTopic, type Topic } from '../../values/cues.ts';
import { isListMarker } from '../../values/numbers.ts';
import { indexesOf, isIn, joined, type Scan, type Span, tagAt, wordAt } from '../../values/scan.ts';
import { deniesPraise } from '../../values/stance.ts';
import { stem } from '../../values/tokens.ts';
import type { Situation } from '../commands.ts';
import type { Placed } from './assign.ts';
import type { Clause } from './clauses.ts';

/** How many unlisted words may stand beside an answer whose form leaves no doubt of its type, such as "$50". */
const MAX_UNKNOWN_WORDS = 3;
const SELF_EVIDENT = /^(?:money|number|integer|date|time|phone|email|code|address)$/;

/** A message whose values have been placed. */
export interface Analysis {
  readonly scan: Scan;
  readonly situation: Situation;
  readonly topic: Topic;
  readonly placed: readonly Placed[];
  /** Tokens that are values, or that deny one. */
  readonly used: ReadonlySet<number>;
}

/** A clause is `trusted`, or is a `separate` matter that leaves the others standing, or makes the whole message `unsafe`. */
export type Trust = 'trusted' | 'separate' | 'unsafe';

/** The tokens of a span that are not values. */
export function wordsAround({ scan, used }: Analysis, span: Span): number[] {
  return indexesOf(span).filter((at) => !used.has(at) && !isListMarker(scan, at));
}

/** The nearest token before a value that is not an article or the like. */
function leadOf(scan: Scan, { from }: Span): number {
  let at = from - 1;
  while (
    at >= 0 &&
    (isIn(scan, at, 'determiner') || /^(?:next|this|about|around|only|just|like)$/.test(wordAt(scan, at)))
  )
    at--;
  return at;
}

/** Whether the words beside a value make it a limit, or the value of something else: "over $50", "my rent is $900". */
export function isQualified(analysis: Analysis, value: Placed): boolean {
  const { scan, topic, used } = analysis;
  const lead = leadOf(scan, value);
  const bounds = (at: number) => tagAt(scan, at) === 'bound' && !used.has(at) && !onTopic(scan, at, topic);
  const trailing =
    joined(scan, value.to) &&
    bounds(value.to) &&
    !/^(?:after|before|over|under|times|up)$/.test(wordAt(scan, value.to));
  const moves = joined(scan, value.to) && tagAt(scan, value.to) === 'other';
  const by =
    wordAt(scan, lead) === 'by' &&
    'candidate' in value &&
    value.candidate.field.type !== 'date' &&
    value.candidate.field.type !== 'one of';
  if (bounds(lead) || trailing || moves || by) return true;
  const foreign = (at: number) => !used.has(at) && isUnknown(scan, at, topic) && !isCue(analysis, at);
  const linked = isIn(scan, lead, 'copula') || /^(?:of|de)$/.test(wordAt(scan, lead));
  return linked && foreign(lead - 1);
}

function isCue({ scan, situation }: Analysis, at: number): boolean {
  const root = stem(wordAt(scan, at));
  return [...situation.asking, ...situation.given, ...situation.later].some((field) =>
    cuesOf(field, scan.words).cues.has(root),
  );
}

/** Whether the words around a clause's values are harmless framing. */
export function trustOf(analysis: Analysis, clause: Clause): Trust {
  const { scan, situation, topic } = analysis;
  const values = analysis.placed.filter(({ from }) => from >= clause.from && from < clause.to);
  const taken = values.filter((value) => 'candidate' in value);
  const words = wordsAround(analysis, clause);
  const tagged = (pattern: RegExp) => words.filter((at) => pattern.test(tagAt(scan, at) ?? ''));
  const offTopic = (pattern: RegExp) =>
    tagged(pattern).filter((at) => !onTopic(scan, at, topic) && !isCue(analysis, at));
  const lastValue = analysis.placed.findLast((value) => 'candidate' in value)?.from ?? 0;
  if (clause.mood === 'question') return tagged(/^(?:wait|fix)$/).some((at) => at > lastValue) ? 'unsafe' : 'separate';

  const corrects = analysis.placed.some(({ role }) => role === 'correct' || role === 'dropped');
  const takesBack = tagged(/^(?:no|wait|quit|keep|wrong)$/).some(
    (at) => at > lastValue && !(corrects && tagAt(scan, at) === 'wrong'),
  );
  const denies = tagged(/^negation$/).some((at) => !(deniesPraise(scan, at) && at < lastValue));
  if (
    takesBack ||
    denies ||
    tagged(/^(?:hedge|quit|repeat)$/).length > 0 ||
    values.some(({ role }) => role === 'unclear')
  )
    return 'unsafe';

  const strays = values.filter(({ role }) => role === 'stray').length;
  const unknown =
    words.filter((at) => isUnknown(scan, at, topic) && !isCue(analysis, at)).length +
    strays +
    offTopic(/^(?:bound|other)$/).length;
  const requests = offTopic(/^(?:request|cancel)$/).length > 0;
  if (taken.length === 0) {
    const wants =
      words.some((at) => isIn(scan, at, 'intent') || isIn(scan, at, 'also')) &&
      offTopic(/^(?:everyday|change)$/).length > 1;
    if (unknown === 0 && !requests && !wants)
      return tagged(/^maybe$/).length > 0 && clause.from > lastValue ? 'unsafe' : 'trusted';
    const qualifies = tagged(/^(?:contrast|fix|aside|bound|other)$/).length > 0 || strays > 0;
    return qualifies && clause.from > lastValue ? 'unsafe' : 'separate';
  }

  const question = situation.question ?? situation.asking[0]?.question;
  const reminisces =
    !corrects &&
    tagged(/^past$/).some(
      (at) => !/^(?:planning|thinking|hoping|wondering|going)$/.test(wordAt(scan, at + 1)) && !onTopic(scan, at, topic),
    ) &&
    mentionsAny(question, 'intent', scan.words) &&
    !asksAboutPast(question, scan.words);
  const unsure = tagged(/^maybe$/).length > 0 && taken.some(({ candidate }) => candidate.field.type === 'money');
  const secret = taken.every(({ candidate }) => /^(?:code|phone|email)$/.test(candidate.field.type));
  if (requests || unsure || (reminisces && !secret) || taken.some((value) => isQualified(analysis, value)))
    return 'unsafe';
  const evident = taken.every(
    ({ role, candidate, cued }) =>
      role !== 'correct' && SELF_EVIDENT.test(candidate.field.type) && (candidate.sure || cued),
  );
  const allowed = !evident ? 0 : clause.mood === 'proposal' ? 1 : MAX_UNKNOWN_WORDS;
  // A date beside the count that was asked for is no reason to doubt the count.
  return unknown - (corrects ? 0 : strays) <= allowed && unknown <= MAX_UNKNOWN_WORDS + 1 ? 'trusted' : 'unsafe';
}
