import { askingSentence, cuesOf, mentionsAny, onTopic, type Topic } from './cues.ts';
import type { Field } from './field.ts';
import {
  everyIndex,
  type Found,
  gapAt,
  hasCapital,
  hasTag,
  isIn,
  joined,
  type Scan,
  startsSentence,
  tagAt,
  wordAt,
} from './scan.ts';
import { fold, stem, wordsOf } from './tokens.ts';
import { patternOf } from './words/vocabulary.ts';

/** The question that a yes or a no would answer. */
export interface Proposal {
  readonly question: string | undefined;
  readonly topic: Topic;
  /** For consent: even everyday words must come from the question or its task. */
  readonly strict: boolean;
}

/** How many unlisted words a yes or a no that is not consent may have. */
const MAX_UNKNOWN_WORDS = 2;

const echo = patternOf((patterns) => `^${patterns.echo}[.! ]*$`);
const demurs = patternOf((patterns) => `^${patterns.demurs}(?:,? (?:thanks|thank you|gracias))?[.! ]*$`);
const volunteers = patternOf((patterns) => `\\b${patterns.volunteers}\\b`);
const takesOver = patternOf((patterns) => `^(?:(?:ok|okay|vale),? )?${patterns.takesOver}[.! ]*$`);
const offer = patternOf((patterns) => `(?:^¿?|\\b)${patterns.offer} ?(?:please |que |go ahead and )?(\\p{L}+)`, 'gu');

/** Whether a negation is aimed at a word of agreement, as in "that's not very good". */
export function deniesPraise(scan: Scan, at: number): boolean {
  let next = at + 1;
  while (hasTag(scan, next, 'filler') && joined(scan, next)) next++;
  return hasTag(scan, at, 'negation') && joined(scan, next) && hasTag(scan, next, 'praise', 'yes');
}

/** "Send it" and "I'd like a payment plan" agree, when that is the very thing that the question offers. */
function repeatsOffer(scan: Scan, indexes: readonly number[], { question, topic, strict }: Proposal): boolean {
  const sentence = fold(askingSentence(question));
  const first = indexes.find((at) => !hasTag(scan, at, 'filler'));
  if (first === undefined || mentionsAny(sentence, 'or', scan.words)) return false;
  if (indexes.some((at) => at > first && isIn(scan, at, 'preposition'))) return false;
  if (isIn(scan, first - 1, 'determiner', 'copula')) {
    const wanted = isIn(scan, first - 2, 'intent') && isIn(scan, first - 1, 'article') && onTopic(scan, first, topic);
    return !strict && wanted && mentionsAny(sentence, 'intent', scan.words);
  }
  const verbs = [...sentence.matchAll(offer(scan.words))].map(([, verb = '']) => verb);
  return verbs.some((verb) => scan.words.tags.get(verb) !== 'filler' && stem(verb) === stem(wordAt(scan, first)));
}

/** Whether listed words that are harmless elsewhere qualify a yes here: "send it again", "I need the details". */
function unsettles(scan: Scan, at: number, topic: Topic): boolean {
  const after = (...sets: Parameters<typeof isIn>[2][]) => [1, 2, 3].some((step) => isIn(scan, at - step, ...sets));
  if (isIn(scan, at, 'unsettling')) return !onTopic(scan, at, topic);
  // "Confirm the fee" asks what it is. "I confirm the fee" agrees to it.
  const asksToConfirm = isIn(scan, at - 2, 'confirms') && !hasTag(scan, at - 2, 'yes');
  if (asksToConfirm && isIn(scan, at - 1, 'determiner') && isIn(scan, at, 'particulars')) return true;
  if (isIn(scan, at, 'paperwork'))
    return after('intent') && !hasTag(scan, at - 2, 'praise', 'yes') && !isIn(scan, at - 1, 'preposition');
  if (hasTag(scan, at, 'all'))
    return joined(scan, at) && hasTag(scan, at - 1, undefined, 'everyday', 'cancel', 'request');
  return (
    hasTag(scan, at, 'request') &&
    hasTag(scan, at - 2, 'cancel') &&
    isIn(scan, at - 1, 'determiner') &&
    !joined(scan, at + 1)
  );
}

/** Whether a token turns the question's direction round: "to checking", where it said "from checking". */
function reverses(scan: Scan, at: number, question: string | undefined): boolean {
  if (!isIn(scan, at, 'toward', 'away')) return false;
  const { toward, away, determiner } = scan.words.sets;
  const place = wordAt(scan, at + (isIn(scan, at + 1, 'determiner') ? 2 : 1));
  const asked = wordsOf(question ?? '').filter((word) => !determiner.has(word));
  const leads = asked.filter((_, index) => asked[index + 1] === place);
  const [same, opposite] = isIn(scan, at, 'toward') ? [toward, away] : [away, toward];
  return leads.some((word) => opposite.has(word)) && !leads.some((word) => same.has(word));
}

/** Whether a message in words of agreement may well turn the offer down: "I am fine", or "I'll do it" after "Shall I …?". */
function mayDecline({ words, folded }: Scan, question: string | undefined): boolean {
  const said = folded.trim();
  return (
    demurs(words).test(said) || (takesOver(words).test(said) && volunteers(words).test(fold(askingSentence(question))))
  );
}

/** What one phrase adds to a stance. `open` rules out both a yes and a no. */
type Sign = 'yes' | 'nod' | 'praise' | 'no' | 'negation' | 'everyday' | 'unknown' | 'goodbye' | 'harmless' | 'open';

function signOf(scan: Scan, at: number, { topic, strict, question }: Proposal): Sign {
  const tag = tagAt(scan, at);
  const topical = onTopic(scan, at, topic) && (scan.phrases[at]?.to ?? at + 1) === at + 1;
  if (/[?❓]/.test(gapAt(scan, at + 1)) || unsettles(scan, at, topic) || reverses(scan, at, question)) return 'open';
  switch (tag) {
    case 'yes':
    case 'praise':
      if (
        tag === 'praise' &&
        joined(scan, at) &&
        isIn(scan, at - 1, 'determiner') &&
        !isIn(scan, at - 1, 'demonstrative')
      )
        return 'harmless';
      return isIn(scan, at, 'nod') ? 'nod' : tag;
    case 'no':
    case 'wrong':
      return 'no';
    case 'negation':
    case 'goodbye':
      return tag;
    case 'everyday': {
      const judges = isIn(scan, at, 'toward') && hasTag(scan, at - 1, 'praise', 'yes') && joined(scan, at);
      return topical || judges ? 'harmless' : 'everyday';
    }
    case undefined:
      return topical ? 'harmless' : hasCapital(scan, at) || !/^\p{L}+$/u.test(wordAt(scan, at)) ? 'open' : 'unknown';
    case 'request':
    case 'change':
    case 'cancel':
      return topical ? 'harmless' : 'open';
    case 'past':
      return topical ? 'harmless' : 'everyday';
    case 'other':
    case 'bound':
      return topical && !strict ? 'harmless' : 'open';
    case 'fix':
    case 'none':
      return hasTag(scan, 0, 'no') && !joined(scan, scan.phrases[at]?.to ?? 0) ? 'harmless' : 'open';
    default:
      return hasTag(scan, at, 'filler', 'greeting', 'thanks', 'all', 'aside') ? 'harmless' : 'open';
  }
}

/**
 * Whether some tokens say yes or no, and nothing more. A condition, a hedge, a question mark or both answers at once leaves
 * it open, and so, for consent, does a single word that cannot be accounted for.
 */
export function readStance(scan: Scan, indexes: readonly number[], proposal: Proposal): boolean | undefined {
  if (mayDecline(scan, proposal.question)) return undefined;
  if (indexes.length === scan.tokens.length && echo(scan.words).test(scan.folded)) return true;
  const signs: Sign[] = [];
  const unknown: number[] = [];
  let negated = false;
  for (const at of indexes) {
    if (startsSentence(scan, at) || gapAt(scan, at).includes(',')) negated = false;
    const sign = (scan.phrases[at]?.from ?? at) === at ? signOf(scan, at, proposal) : 'harmless';
    const asks = gapAt(scan, at + 1).includes('?');
    if (sign === 'open' || asks || (negated && (sign === 'negation' || sign === 'no'))) return undefined;
    if (!(negated && (sign === 'yes' || sign === 'nod' || sign === 'praise'))) signs.push(sign);
    if (sign === 'unknown') unknown.push(at);
    negated ||= sign === 'negation';
  }
  const has = (...some: Sign[]) => signs.some((sign) => some.includes(sign));
  const opening = signs[0];
  if (has('everyday', 'unknown') && (proposal.strict || unknown.length > MAX_UNKNOWN_WORDS)) return undefined;
  if (has('no', 'negation')) {
    // "No, that's fine" declines an offer, but might correct a summary.
    const agrees = has('yes') || (has('nod', 'praise') && (proposal.strict || opening !== 'no'));
    const plain = opening === 'no' && !joined(scan, scan.phrases[indexes[0] ?? 0]?.to ?? 0);
    return agrees || (has('unknown') && !plain) || (has('everyday') && !has('no')) ? undefined : false;
  }
  // Beside a yes, an unlisted word may only name the thing agreed to: "my hospital bill".
  const names = (at: number) =>
    [1, 2].some((step) => isIn(scan, at - step, 'possessive') || wordAt(scan, at - step) === 'the');
  if (has('unknown') && !(opening === 'yes' && unknown.every(names))) return undefined;
  // "Ok, I see" and "right..." only follow along.
  const muses =
    indexes.some((at) => isIn(scan, at, 'heard') && isIn(scan, at - 1, 'self')) ||
    (indexes.length === 1 && /(?:\.\.|…)\s*$/.test(scan.folded));
  if (proposal.strict && muses && !has('yes', 'praise')) return undefined;
  if (has('yes', 'praise') || (has('nod') && !has('goodbye'))) return true;
  return !has('everyday', 'goodbye') && repeatsOffer(scan, indexes, proposal) ? true : undefined;
}

/** The answers to a yes/no field that stands among others, and so needs its label: "gift: yes". */
export function findLabelledStance(scan: Scan, field: Field): Found[] {
  const { labels } = cuesOf(field, scan.words);
  return everyIndex(scan)
    .filter(
      (at) => hasTag(scan, at, 'yes', 'no') && /[:=]/.test(gapAt(scan, at)) && labels.has(stem(wordAt(scan, at - 1))),
    )
    .map((from) => ({
      from,
      to: scan.phrases[from]?.to ?? from + 1,
      reading: { status: 'read', value: hasTag(scan, from, 'yes') },
      sure: true,
    }));
}
