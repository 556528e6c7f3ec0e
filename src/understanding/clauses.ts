import { isBlank, type Span } from '../language/text.ts';
import type { Vocabulary } from '../language/vocabulary.ts';
import type { Text } from '../values/parsers/found.ts';

/** A `wish` asks for something to be done, and a `question` for something to be told. */
export type Mood = 'statement' | 'wish' | 'question';

/** A sentence, or a part of one that opens a wish or a question of its own. */
export interface Clause extends Span {
  readonly folded: string;
  readonly mood: Mood;
}

/** A stop ends a sentence, unless it is that of "St.", "p.m." or an initial. */
const SENTENCE_END =
  /(?:[!?;…]+|(?<!\b\p{Lu}(?:\p{Ll}|rs)?|\.\p{L})\.+|(?<=\.m)\.(?= \p{Lu})|(?<=\b(?:No|Ok|Hi|Sí|Si))\.+)(?= |$)|\n/gu;

/** Some folded words without those that only open them: "oh, and also". */
function afterOpeners(folded: string, vocabulary: Vocabulary): string {
  const openers = vocabulary.words('courtesy', 'link', 'opener').spans(folded);
  let from = 0;
  for (const { start, end } of openers) if (isBlank(folded.slice(from, start))) from = end;
  return folded.slice(from).replace(/^[\s,.!]+/, '');
}

function moodOf(folded: string, vocabulary: Vocabulary): Mood {
  const words = afterOpeners(folded, vocabulary);
  const opens = (set: 'wish' | 'order' | 'question' | 'proposal') => vocabulary.words(set).opening(words);
  if (opens('proposal')) return 'wish';
  const [asks, wishes] = [opens('question'), opens('wish')];
  // "Can you tell me" is longer than "can you", and "how do I" than "how".
  if (wishes && (!asks || wishes.end >= asks.end)) return 'wish';
  return asks || /^¿|\?\W*$/.test(words) ? 'question' : opens('order') ? 'wish' : 'statement';
}

/** The clauses of a text, in order. */
export function splitClauses({ raw, folded, vocabulary }: Text): Clause[] {
  const ends = [...raw.matchAll(SENTENCE_END)].map(({ 0: mark, index }) => index + mark.length);
  const joints = [
    ...[...folded.matchAll(/,| - |¿/g)].map(({ index }) => index),
    ...vocabulary
      .words('link')
      .spans(folded)
      .map(({ start }) => start),
  ];
  const opensClause = (at: number) => {
    const words = afterOpeners(folded.slice(at, at + 120).replace(/^ - /, ''), vocabulary);
    return (
      words.startsWith('¿') || vocabulary.words('wish', 'order', 'question', 'proposal').opening(words) !== undefined
    );
  };
  const clauses: Clause[] = [];
  let start = 0;
  for (const end of [...ends, ...joints.filter(opensClause), raw.length].sort((a, b) => a - b)) {
    const words = folded.slice(start, end);
    const isSentence = ends.includes(end) || end === raw.length;
    // An opener stays with what it opens.
    if (isBlank(isSentence ? words : vocabulary.words('link', 'opener').remove(words))) continue;
    const lead = /^[\s,-]*(?<!-)/.exec(words)?.[0].length ?? 0;
    clauses.push({ start: start + lead, end, folded: words.slice(lead), mood: moodOf(words, vocabulary) });
    start = end;
  }
  return clauses;
}
