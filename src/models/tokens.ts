let tokenizer: Promise<typeof import('gpt-tokenizer/encoding/o200k_base')> | undefined;

/** Merging is quadratic in the length of an unbroken run, so longer runs are counted in pieces. */
const LONG_RUN = /(\S{256}|\s{256})/;

/** The tokens in a text, by GPT-4o's tokenizer. For other models it is an estimate. */
export async function countTokens(text: string): Promise<number> {
  tokenizer ??= import('gpt-tokenizer/encoding/o200k_base');
  const { countTokens: count } = await tokenizer;
  const plain = { disallowedSpecial: new Set<string>() };
  return text.split(LONG_RUN).reduce((sum, piece) => sum + count(piece, plain), 0);
}
