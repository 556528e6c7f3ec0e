/** Models put the word in quotes or bold, or end it with a full stop. */
const TRAILING = /(?<![\p{L}\p{N}_])[*_`"'[(]{0,4}TERMINATE[\s.!*_`"')\]]{0,8}$/u;
const TAIL_LENGTH = 32;

function trailingIn(text: string): string | undefined {
  return TRAILING.exec(text.trimEnd().slice(-TAIL_LENGTH))?.[0];
}

/** The default termination test: whether a message's last word is TERMINATE. */
export function endsInTerminate(text: string): boolean {
  return trailingIn(text) !== undefined;
}

/** A message without its trailing TERMINATE. */
export function withoutTerminate(text: string): string {
  const word = trailingIn(text);
  return (word === undefined ? text : text.trimEnd().slice(0, -word.length)).trim();
}
