import { onTopic, topicOf } from '../../values/cues.ts';
import { hasTag, indexesOf, isIn, says, spanOf } from '../../values/scan.ts';
import { wordsOf } from '../../values/tokens.ts';
import { patternOf } from '../../values/words/vocabulary.ts';
import type { Analysis } from './analysis.ts';

const withdrawal = patternOf(
  ({ withdraws, unwanted, goOn, anyMore }) =>
    `^(?:\\w+[,.!]+ *){0,2}(?:${withdraws}|${unwanted} (?:${goOn}|([a-z ]+?))(?: ${anyMore})?)[.! ]*$`,
  'd',
);

/** Whether the customer no longer wants the task itself: "I changed my mind", "I don't want a refund any more". */
export function withdraws({ scan, situation }: Analysis): boolean {
  // These words are also a reason for a return, and a no.
  const answers =
    situation.asking.some(({ type }) => type === 'text' || type === 'yes/no') ||
    (situation.confirming && says(scan, 'no', 'negation'));
  const match = situation.task === undefined || answers ? null : withdrawal(scan.words).exec(scan.folded);
  if (!match) return false;
  const [start, end] = match.indices?.[1] ?? [];
  if (start === undefined || end === undefined) return true;
  // Only the task's verb will do. "I don't want the order" is why somebody asks for a refund.
  const [verb, task] = [wordsOf(situation.task ?? '')[0], situation.task].map((text) =>
    topicOf([text], [], scan.words),
  );
  const words = indexesOf(spanOf(scan, start, end));
  const harmless = (at: number) => hasTag(scan, at, 'filler') || isIn(scan, at, 'determiner');
  return (
    words.some((at) => verb && onTopic(scan, at, verb)) &&
    words.every((at) => harmless(at) || (task && onTopic(scan, at, task)))
  );
}
