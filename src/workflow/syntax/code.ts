const CLOSERS: Readonly<Record<string, string>> = {
  '"': '"',
  "'": "'",
  '“': '”“"',
  '”': '”"',
  '„': '“”',
  '‘': "’'",
  '’': "’'",
};

/** Whether a character opens a string in an expression. */
function opensString(char: string): boolean {
  return Object.hasOwn(CLOSERS, char);
}

/** The offset just past the string that opens at `start`, or the text's length if it never closes. */
function stringEnd(text: string, start: number): number {
  const quote = text.charAt(start);
  const triple = quote.repeat(3);
  const long = text.startsWith(triple, start);
  const raw = /(?:^|\W)r$/i.test(text.slice(Math.max(0, start - 2), start));
  for (let index = start + (long ? 3 : 1); index < text.length; index++) {
    const char = text.charAt(index);
    if (char === '\\' && !raw) index++;
    else if (long ? text.startsWith(triple, index) : CLOSERS[quote]?.includes(char)) return index + (long ? 3 : 1);
  }
  return text.length;
}

/** The offset of the first of `stops` that is outside all strings and brackets of an expression, or -1. */
export function findOutside(text: string, from: number, stops: string): number {
  let depth = 0;
  for (let index = from; index < text.length; index++) {
    const char = text.charAt(index);
    if (depth === 0 && stops.includes(char)) return index;
    if (char === '\\') index++;
    else if (opensString(char)) index = stringEnd(text, index) - 1;
    else if ('([{'.includes(char)) depth++;
    else if (')]}'.includes(char) && depth > 0) depth--;
  }
  return -1;
}

/** An expression's source, with its strings and the code between them each passed through a function. */
export function mapCode(source: string, change: { code(text: string): string; string(text: string): string }): string {
  let [result, from] = ['', 0];
  for (let index = 0; index < source.length; index++) {
    if (!opensString(source.charAt(index))) continue;
    const end = stringEnd(source, index);
    result += change.code(source.slice(from, index)) + change.string(source.slice(index, end));
    [from, index] = [end, end - 1];
  }
  return result + change.code(source.slice(from));
}

/** Undoes what a word processor does to an expression, moving no column. The contents of strings stay as they are. */
export function straighten(source: string): string {
  if (!/[^ -~]/.test(source)) return source;
  return mapCode(source, {
    code: (text) => text.replace(/\s/g, ' ').replace(/[–−]/g, '-'),
    string: (text) => {
      const quote = /^[“”„]/.test(text) ? '"' : /^[‘’]/.test(text) ? "'" : undefined;
      const closed = text.length > 1 && CLOSERS[text.charAt(0)]?.includes(text.slice(-1));
      return quote && closed ? quote + text.slice(1, -1) + quote : text;
    },
  });
}

/** The code span that opens at `start`: where its contents begin and end, and where it ends. */
export function codeSpanAt(text: string, start: number): { from: number; to: number; end: number } | undefined {
  const runs = /`+/g;
  runs.lastIndex = start;
  const length = runs.exec(text)?.[0].length ?? 0;
  for (let run = runs.exec(text); run; run = runs.exec(text))
    if (run[0].length === length) return { from: start + length, to: run.index, end: run.index + length };
  return undefined;
}

/** Text as a code span, whatever backticks it holds. */
export function codeSpan(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const [fence, pad] = ['`'.repeat(longest + 1), longest > 0 ? ' ' : ''];
  return fence + pad + text + pad + fence;
}
