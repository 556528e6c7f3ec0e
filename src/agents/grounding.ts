import type { Answer } from '../routing/knowledge.ts';
import { stem, tokenize } from '../values/tokens.ts';

/** Words that a rewording may add or drop without changing what is claimed. */
const GLUE = new Set(
  `a an the it its this that these those we our us you your they their is are be will do does and so of to in on at for with
  as by el la los las un una de del en y es son su sus se que`.split(/\s+/),
);

/** Words that limit a claim, so that leaving one out changes it. */
const LIMITS = new Set(
  `no not never cannot cant dont doesnt wont isnt arent without only if unless except until before after up within least
  most may might usually but sin nunca solo si salvo hasta pero`.split(/\s+/),
);

function sentencesOf(text: string): string[][] {
  return text
    .split(/(?<=[.!?])\s+|\n\s*\n|\n\s*[-*]\s/)
    .map((sentence) => tokenize(sentence).flatMap(({ word }) => (GLUE.has(word) ? [] : word)))
    .filter((words) => words.length > 0);
}

function limitsOf(words: readonly string[]): string {
  return words.filter((word) => LIMITS.has(word)).join(' ');
}

/** Whether the words are an unbroken run of the source's, with all its limits. Skipping could pair a subject with another's figure. */
function follows(words: readonly string[], source: readonly string[]): boolean {
  const spaced = (some: readonly string[]) => ` ${some.map(stem).join(' ')} `;
  return spaced(source).includes(spaced(words)) && limitsOf(words) === limitsOf(source);
}

/** Whether each sentence of a model's answer says what a sentence of the passages says, and no more. */
export function isGrounded(answer: string, passages: readonly Pick<Answer, 'text'>[]): boolean {
  const sources = passages.flatMap(({ text }) => sentencesOf(text));
  const sentences = sentencesOf(answer);
  return sentences.length > 0 && sentences.every((words) => sources.some((source) => follows(words, source)));
}
