import { onTopic, type Topic } from './cues.ts';
import { gapAt, isIn, joined, type Scan, startsSentence, tagAt, wordAt } from './scan.ts';
import { fold, stem, wordsOf } from './tokens.ts';
import { patternOf } from './words/vocabulary.ts';

/** The question that a yes or a no would answer. */
export interface Proposal {
  readonly question: string | undefined;
  readonly topic: Topic;
  /** For consent: even everyday words must come from the question or its task. */
  readonly strict: boolean;
}

const echo = patternOf((patterns) => `^${patterns.echo}[.! ]*$`);
const offer = patternOf((patterns) => `(?:^¿?|\\b)${patterns.offer} ?(?:please |que |go ahead and )?(\\p{L}+)`, 'gu');

/** Whether a negation is aimed at a word of agreement, as in "that's not quite right". */
export function deniesPraise(scan: Scan, at: number): boolean {
  let next = at + 1;
  while (tagAt(scan, next) === 'filler' && joined(scan, next)) next++;
  return tagAt(scan, at) === 'negation' && joined(scan, next) && /^(?:praise|yes)$/.test(tagAt(scan, next) ?? '');
}

/** "Send it" and "I'd like to book it" agree, when that is the very thing that the question offers to do. */
function repeatsOffer(scan: Scan, indexes: readonly number[], question: string | undefined): boolean {
  const sentence =
    fold(question ?? '')
      .split(/(?<=[.!?])\s+/)
      .findLast((each) => each.includes('?')) ?? '';
  if (wordsOf(sentence).some((word) => scan.words.sets.or.has(word))) return false;
  const verbs = [...sentence.matchAll(offer(scan.words))]
    .map(([, verb = '']) => verb)
    .filter((verb) => scan.words.tags.get(verb) !== 'filler');
  const first = indexes.find((at) => tagAt(scan, at) !== 'filler');
  const steers = indexes.some((at) => first !== undefined && at > first && isIn(scan, at, 'preposition'));
  const named = isIn(scan, (first ?? 0) - 1, 'determiner') || isIn(scan, (first ?? 0) - 1, 'copula');
  return first !== undefined && !steers && !named && verbs.some((verb) => stem(verb) === stem(wordAt(scan, first)));
}

/**
 * Whether some tokens say yes or no, and nothing more. A condition, a hedge, a question mark, both answers at once, or a
 * single word that cannot be accounted for leaves it open.
 */
export function readStance(
  scan: Scan,
  indexes: readonly number[],
  { question, topic, strict }: Proposal,
): boolean | undefined {
  if (indexes.length === scan.tokens.length && echo(scan.words).test(scan.folded)) return true;
  const said = { yes: false, plainYes: false, no: false, negations: 0, everyday: false, topical: false };
  let denied = -1;
  for (const at of indexes) {
    const tag = tagAt(scan, at);
    const topical = onTopic(scan, at, topic);
    if (gapAt(scan, at + 1).includes('?') || /[\u0300-\u036f\u{1F44E}]/u.test(gapAt(scan, at))) return undefined;
    if (startsSentence(scan, at) || gapAt(scan, at).includes(',')) denied = -1;
    const phrase = scan.phrases[at];
    if (phrase && phrase.from < at) continue;
    if (tag === 'yes' || tag === 'praise') {
      const describes =
        tag === 'praise' &&
        isIn(scan, at - 1, 'determiner') &&
        !/^(?:that|this)$/.test(wordAt(scan, at - 1)) &&
        joined(scan, at);
      if (denied < 0 && !describes) said.yes = true;
      if (denied < 0 && tag === 'yes') said.plainYes = true;
    } else if (tag === 'no' || tag === 'wrong') {
      if (tag === 'wrong' && denied >= 0) return undefined;
      said.no = true;
      // Spanish negates with the word for "no": "no está bien".
      if (joined(scan, at + 1) && scan.words.sets.intent.has('quiere') && phrase?.to === at + 1) denied = at;
    } else if (tag === 'negation') {
      if (denied >= 0 && tagAt(scan, denied) === 'negation') return undefined;
      said.negations++;
      denied = at;
    } else if (tag === 'everyday') said.everyday ||= !topical;
    else if (
      tag === undefined ||
      /^(?:request|change|cancel|past)$/.test(tag) ||
      (!strict && /^(?:other|bound)$/.test(tag))
    ) {
      if (!topical && !(tag === 'past' && !strict)) return undefined;
      said.topical = true;
    } else if (!/^(?:filler|greeting|thanks|goodbye|all|aside|none)$/.test(tag) && !(tag === 'fix' && said.no))
      return undefined;
    if (tag === 'none' && !said.no) return undefined;
  }
  const refuses = said.no || said.negations > 0;
  if (said.everyday && (strict || !(said.no || said.plainYes || said.yes))) return undefined;
  if (refuses) return said.yes || (!said.no && said.negations > 1) ? undefined : false;
  return said.yes || repeatsOffer(scan, indexes, question) ? true : undefined;
}
