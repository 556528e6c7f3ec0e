import { wordsOf } from './texts.ts';

/** A shorter output could be inside an input by chance. */
export const MIN_QUOTE = 16;
/** The words in a phrase. */
const PHRASE = 5;
/** A part of an output is quoted if an input has this share of its new phrases, and no fewer than `MIN_PHRASES`. */
const QUOTED_SHARE = 0.6;
const MIN_PHRASES = 3;

/** A text's words, alike whether it stands as written, indented, or escaped inside JSON or a Python string. */
function spelling(text: string): string {
  const plain = text.replace(/\\(?:u([\da-f]{4})|[nrt])/g, (_, code) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : ' ',
  );
  return ` ${wordsOf(plain).join(' ')} `;
}

function phrasesOf(spelt: string): Set<string> {
  const words = spelt.trim().split(' ');
  return new Set(words.slice(PHRASE - 1).map((_, at) => words.slice(at, at + PHRASE).join(' ')));
}

/** An output that later inputs may quote. Its words are worked out only once one is compared with it. */
export class Quotable {
  readonly from: string;
  readonly text: string;
  readonly readers: Set<string>;
  #spelt: string | undefined;
  #phrases: Set<string> | undefined;
  #parts: string[][] | undefined;

  constructor(from: string, text: string, readers: readonly string[]) {
    this.from = from;
    this.text = text;
    this.readers = new Set(readers);
  }

  get spelt(): string {
    this.#spelt ??= spelling(this.text);
    return this.#spelt;
  }

  /** Whether most of what it was the first to say is among these phrases: in all of it, or in one block of code. */
  isPartlyIn(phrases: ReadonlySet<string>, earlier: readonly Quotable[]): boolean {
    const isNew = (phrase: string) => !earlier.some((each) => each.#allPhrases().has(phrase));
    const blocks = () => this.text.split('```').filter((_, at) => at % 2 === 1);
    this.#parts ??= [this.#allPhrases(), ...blocks().map((block) => phrasesOf(spelling(block)))].map((part) =>
      [...part].filter(isNew),
    );
    return this.#parts.some(
      (part) =>
        part.filter((phrase) => phrases.has(phrase)).length >= Math.max(MIN_PHRASES, part.length * QUOTED_SHARE),
    );
  }

  #allPhrases(): Set<string> {
    this.#phrases ??= phrasesOf(this.spelt);
    return this.#phrases;
  }
}

/** The outputs that an input quotes, and that `reader` has not had yet. Those of `onlyWhole` must be quoted whole. */
export function quotedIn(input: string, recent: readonly Quotable[], reader: string, onlyWhole: string): Quotable[] {
  if (recent.every(({ readers }) => readers.has(reader))) return [];
  let rest = spelling(input);
  const whole = new Set<Quotable>();
  // What a later output repeats of an earlier one came from the later, so each quotation is used up.
  for (const each of recent.toReversed()) {
    const hasWords = each.spelt.length >= MIN_QUOTE;
    if (!(hasWords ? rest.includes(each.spelt) : input.includes(each.text))) continue;
    whole.add(each);
    if (hasWords) rest = rest.replace(each.spelt, ' | ');
  }
  let phrases: Set<string> | undefined;
  return recent.filter((each, at) => {
    if (each.readers.has(reader)) return false;
    if (whole.has(each) || each.from === onlyWhole) return whole.has(each);
    phrases ??= phrasesOf(rest);
    return each.isPartlyIn(phrases, recent.slice(0, at));
  });
}
