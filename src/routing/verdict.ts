import type { WordComparison } from './lexical.ts';
import { hasTopic, isLoneTopic, type Word } from './words.ts';

/** `clear`: start the first workflow. `close`: ask the customer or a model. `none`: nothing fits. */
export type Verdict = 'clear' | 'close' | 'none';

/** What is known of a request and of the best workflow for it. */
interface Evidence {
  readonly request: readonly Word[];
  /** It asks for something to be done. */
  readonly hasVerb: boolean;
  readonly byWords: WordComparison;
  /** The workflow's name, description and examples. */
  readonly phrases: readonly (readonly Word[])[];
  /** Those of the runner-up. */
  readonly rivalPhrases: readonly (readonly Word[])[];
  readonly best: number;
  readonly runnerUp: number;
  /** The share that embeddings had in the scores. */
  readonly embeddingShare: number;
  /** How many texts the router holds. */
  readonly texts: number;
}

/** What unrelated texts score by chance, by words and by embeddings. */
const CHANCE = { words: 0.09, embeddings: 0.225 };
/** Chance matches grow by this share each time that the router grows tenfold. */
const CHANCE_GROWTH = 0.12;
/** A score that needs no other support. */
const STRONG = 0.43;
/** A weaker score must be this far above chance. */
const LEAD = 0.07;
/** It must also share two topic words, or this much of either side: "book a hotel" is not "book a flight". */
const OVERLAP = 0.6;
/** A runner-up with this share of the best score makes the call close. */
const CLOSE = 0.7;
/** A smaller share does for a lone topic that both have, as in "my flight", unless it nearly equals an example. */
const VAGUE = { close: 0.3, below: 0.8 };

/** Whether the best workflow can be trusted. */
export function verdictOf(evidence: Evidence): Verdict {
  const { request, hasVerb, byWords, phrases, rivalPhrases, best, runnerUp, embeddingShare, texts } = evidence;
  const base = CHANCE.words + embeddingShare * (CHANCE.embeddings - CHANCE.words);
  const chance = base * (1 + CHANCE_GROWTH * Math.log10(texts));
  if (best < chance) return 'none';
  if (best < STRONG) {
    const words = phrases.flat();
    const [shared, weak] = [byWords.shares(words), best < chance + LEAD];
    const onlySmallWords = shared === 0 && (embeddingShare === 0 || (weak && !hasTopic(request)));
    if (onlySmallWords && (weak || phrases.every(hasTopic))) return 'none';
    const overlaps =
      shared >= 2 ||
      byWords.explainedBy(words) >= OVERLAP ||
      phrases.some((phrase) => byWords.mentions(phrase) >= OVERLAP);
    if (weak || !overlaps) return 'close';
  }
  const vague = best < VAGUE.below && !hasVerb && isLoneTopic(request) && byWords.shares(rivalPhrases.flat()) > 0;
  return runnerUp < best * (vague ? VAGUE.close : CLOSE) ? 'clear' : 'close';
}
