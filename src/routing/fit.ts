// Nearness finds a passage on the subject of a question. These rules ask whether it also answers that question.
import { asksWhat, isAmong, namesKind, says, type Word, wordList } from './words.ts';

/** A passage in words. `own` is its heading and text, and `whole` has the headings above them too. */
interface PassageWords {
  readonly heading: readonly Word[];
  readonly own: readonly Word[];
  readonly whole: readonly Word[];
}

/** What is left of a passage's score when it is about another kind of thing, by how many ideas it shares with the question. */
const ANOTHER_KIND = { oneIdea: 0.65, more: 0.78 };
const determiners = wordList('determiners');

/** The words that name things. The first word after "I", "to" or "how" is left out, as it is seldom a noun. */
function nounsIn(words: readonly Word[]): Word[] {
  return words.filter((word, at) => {
    const before = words[at - 1];
    return namesKind(word) && (before?.kind !== 'function' || determiners.has(before.text));
  });
}

/** Marks down a passage when it and the question each name what the other does not: "late fee", "cancellation fee". */
function fitOfKind(asked: readonly Word[], { heading, whole }: PassageWords): number {
  const shared = asked.filter((word) => word.kind === 'topic' && isAmong(word, whole));
  const ideas = shared.filter((word, at) => !isAmong(word, shared.slice(0, at))).length;
  const questionHasMore = nounsIn(asked).some((word) => !isAmong(word, whole));
  const headingHasMore = heading.some((word) => namesKind(word) && !isAmong(word, asked));
  if (ideas === 0 || !questionHasMore || !headingHasMore) return 1;
  return ideas === 1 ? ANOTHER_KIND.oneIdea : ANOTHER_KIND.more;
}

/**
 * How well a passage suits a question, from 0 to 1. "How long" needs a time, and "Why do you need my number?" is no reply
 * to "what is your number?".
 */
export function fitOf(asked: readonly Word[], passage: PassageWords): number {
  const { heading, own } = passage;
  if (says(asked, 'howLong') && !says(own, 'duration')) return 0.5;
  if (says(heading, 'why') && !says(asked, 'why')) return asksWhat(asked) ? 0.5 : 0.7;
  return fitOfKind(asked, passage);
}
