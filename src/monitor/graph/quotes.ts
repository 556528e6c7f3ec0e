import { wordsOf } from '../texts.ts';

/** A shorter text could be inside another by chance, so it counts only where it is set off as a value. */
export const MIN_QUOTE = 16;
/** The words in a phrase. */
const PHRASE = 5;
/** A part of an output is quoted if an input has this share of its new phrases, and no fewer than `MIN_PHRASES`. */
const QUOTED_SHARE = 0.6;
const MIN_PHRASES = 3;
/** How far from a short text its label is looked for, and how many of its occurrences are tried. */
const [LABEL, OCCURRENCES] = [80, 50];

const AFTER_LABEL = /(?:^|[:：=>\]])[ \t*]*["'`“«]?$/;
const ENDS_VALUE = /^(?:["'`”»]?[ \t*]*(?:$|[.!。](?:\s|$)|[<}\])])|["'],\s*(?:$|["'][\w-]+["']\s*:))/;
const WORD_CHARACTER = /[\p{L}\p{N}_]/u;

/** A text's words, alike whether it stands as written, indented, or escaped inside JSON or a Python string. */
export function spelling(text: string): string {
  const plain = text.replace(/\\(?:u([\da-f]{4})|[nrt])/g, (_, code) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : ' ',
  );
  return ` ${wordsOf(plain).join(' ')} `;
}

/** The words of a name, without the digest that the proxy adds to a role: `askCodeReviewer` has `code reviewer`. */
export function nameWords(name: string): string {
  const parted = name.replace(/-[\da-f]{6}$/, '').replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2');
  return ` ${wordsOf(parted.replaceAll('_', ' ')).join(' ')} `;
}

/** Whether a label or a tool's name names this agent. */
export function mentions(text: string, agent: string): boolean {
  const name = nameWords(agent);
  return name.trim() !== '' && name !== ' agent ' && nameWords(text).includes(name);
}

function phrasesOf(spelt: string): Set<string> {
  const words = spelt.trim().split(' ');
  return new Set(words.slice(PHRASE - 1).map((_, at) => words.slice(at, at + PHRASE).join(' ')));
}

/** Something said, which later texts may quote. Its words are worked out only once one is compared with it. */
export class Quotable {
  readonly from: string;
  readonly text: string;
  /** The index of its entry. */
  readonly at: number;
  readonly readers: Set<string>;
  #spelt: string | undefined;
  #phrases: Set<string> | undefined;
  #parts: string[][] | undefined;

  constructor(from: string, text: string, at: number, readers: readonly string[]) {
    this.from = from;
    this.text = text;
    this.at = at;
    this.readers = new Set([from, ...readers]);
  }

  get spelt(): string {
    this.#spelt ??= spelling(this.text);
    return this.#spelt;
  }

  /** Whether all of it is in a text, of which `spelt` is the spelling. */
  isWhollyIn(text: string, spelt: string): boolean {
    return this.spelt.length >= MIN_QUOTE ? spelt.includes(this.spelt) : text.includes(this.text);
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

/** Those of `recent` that a text quotes: whole, or in part where `inPart` allows it. */
export function quotedIn(text: string, recent: readonly Quotable[], inPart: (said: Quotable) => boolean): Quotable[] {
  if (recent.length === 0) return [];
  let rest = spelling(text);
  const whole = new Set<Quotable>();
  // What a later output repeats of an earlier one came from the later, so each quotation is used up.
  for (const each of recent.toReversed()) {
    if (!each.isWhollyIn(text, rest)) continue;
    whole.add(each);
    if (each.spelt.length >= MIN_QUOTE) rest = rest.replace(each.spelt, ' | ');
  }
  let phrases: Set<string> | undefined;
  return recent.filter((each, at) => {
    if (whole.has(each) || !inPart(each)) return whole.has(each);
    phrases ??= phrasesOf(rest);
    return each.isPartlyIn(phrases, recent.slice(0, at));
  });
}

/** A place where a short text stands as whole words. `label` is what leads up to it. */
export interface Occurrence {
  readonly label: string;
  readonly line: string;
  /** It follows a colon, a tag or the start of a line. */
  readonly opensValue: boolean;
  /** It ends its sentence, line, tag or field. */
  readonly endsValue: boolean;
}

/** Where a short text stands in a longer one, as in "Tester says: FAIL". */
export function occurrencesOf(short: string, text: string): Occurrence[] {
  const found: Occurrence[] = [];
  for (let at = text.lastIndexOf(short), tried = 0; at >= 0 && tried < OCCURRENCES; tried++) {
    const end = at + short.length;
    const lines = text.slice(Math.max(0, at - LABEL), at).split(/\r?\n|\\n/);
    const before = lines.at(-1) ?? '';
    const [after = ''] = text.slice(end, end + LABEL).split(/\r?\n|\\n/, 1);
    if (!WORD_CHARACTER.test(before.slice(-1)) && !WORD_CHARACTER.test(after.slice(0, 1))) {
      const label = lines.findLast((line) => WORD_CHARACTER.test(line)) ?? '';
      const line = before + short + after;
      found.push({ label, line, opensValue: AFTER_LABEL.test(before), endsValue: ENDS_VALUE.test(after) });
    }
    at = at === 0 ? -1 : text.lastIndexOf(short, at - 1);
  }
  return found;
}
