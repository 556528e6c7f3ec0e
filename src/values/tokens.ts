/** One word, number, symbol, address or handle of a text. */
export interface Token {
  /** In lower case, without accents or an ending such as `'s`. */
  readonly word: string;
  /** As it was written. */
  readonly raw: string;
  readonly start: number;
  readonly end: number;
  /** What stands between the token before and this one. */
  readonly gap: string;
}

const LOOK_ALIKES: Readonly<Record<string, string>> = {
  '’': "'",
  '‘': "'",
  '´': "'",
  '–': '-',
  '‑': '-',
  '−': '-',
  '…': '…',
};

/** Fractions, and digits that are raised or lowered. */
const RAISED = /[¹²³¼-¾⁰-₉⅐-⅟]/;

function foldCharacter(char: string): string {
  // Folded, "1½" and "2²" would be 11 and 22.
  if (char === 'º' || char === 'ª' || RAISED.test(char)) return char;
  const code = char.charCodeAt(0);
  if (code >= 0x660 && code <= 0x669) return String(code - 0x660);
  return LOOK_ALIKES[char] ?? char.normalize('NFKD').toLowerCase().charAt(0);
}

/** The text in lower case, without accents and with plain digits, quotes and spaces. Every offset stays the same. */
export function fold(text: string): string {
  return text.replace(/[\u0080-\uffff]/g, foldCharacter).toLowerCase();
}

const TOKEN = new RegExp(
  [
    '⟦[a-z]+:\\d+:[a-z]+(?::\\d{4})?⟧',
    "[a-z\\d][\\w.%+'-]{0,63}@[a-z\\d-]{1,63}(?:\\.[a-z\\d-]{1,63}){1,8}",
    '(?<!\\p{Sc})401\\(?k\\b\\)?',
    '\\d+(?:[.,:/-]\\d+)*',
    '[ap]\\. ?m\\b\\.?',
    'check[ _-](?:in|out)(?![a-z]| \\d+ (?:day|week))',
    '(?:usd|eur|gbp|cad|aud|mxn|inr)(?=\\d)',
    "\\p{L}[\\p{L}\\p{M}\\d]*(?:'\\p{L}+)?",
    RAISED.source,
    '[\\p{Sc}%\\p{Extended_Pictographic}]',
  ].join('|'),
  'gu',
);

function wordOf(written: string): string {
  if (written.includes('@')) return written;
  if (written.includes("'")) return written.replace(/'(?:s|ll|d|m|re|ve)$/, '').replace(/n't$/, 'nt');
  if (/^(?:check|401\(?k)/.test(written)) return written.replace(/[ _()-]/g, '');
  return /^[ap]\./.test(written) ? `${written[0]}m` : written;
}

/** The tokens of a text, given its folded form. */
export function tokenize(text: string, folded = fold(text)): Token[] {
  const tokens: Token[] = [];
  let end = 0;
  for (const { 0: written, index: start } of folded.matchAll(TOKEN)) {
    const gap = folded.slice(end, start);
    end = start + written.length;
    tokens.push({ word: wordOf(written), raw: text.slice(start, end), start, end, gap });
  }
  return tokens;
}

/** The words of a text, or of a name written in `snake_case` or `camelCase`. */
export function wordsOf(text: string): string[] {
  return tokenize(text.replace(/([a-z])([A-Z][a-z])/g, '$1 $2')).map((token) => token.word);
}

const ENDING = /(?:ations?|acion|ments?|ings?|ied|ies|ed|ers?|als?|ly|[aei]r(?:l[oae])?|[ae]l[oa]|[aeo]s|[aeos])$/;

function cutEnding(word: string): string {
  if (/\d/.test(word)) return word;
  const cut = word.replace(ENDING, '');
  return (cut.length < 3 ? word.replace(/(?<=...)s$/, '') : cut)
    .replace(/(?<=..)(.)\1$/, '$1')
    .replace(/(?<=....)y$/, '');
}

const MAX_KEPT_STEMS = 10_000;
const stems = new Map<string, string>();

/** What the forms of one word have in common: "cancel" for "cancelling" and "cancellation". */
export function stem(word: string): string {
  let root = stems.get(word);
  if (root === undefined) {
    root = cutEnding(word);
    // Only short words of letters are kept, so nothing that a customer types as a secret lingers here.
    if (stems.size >= MAX_KEPT_STEMS) stems.clear();
    if (/^[a-z]{1,24}$/.test(word)) stems.set(word, root);
  }
  return root;
}
