import { isObject } from '../json.ts';

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}`;
const WORD = String.raw`[${UNSPACED}]|(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}_]){1,100}`;
const WORDS = new RegExp(WORD, 'gu');
const TOKENS = new RegExp(String.raw`${WORD}|\S`, 'gu');
/** Where messages and the chunks of streams usually keep their words. */
const TEXT_FIELDS = ['content', 'text', 'delta', 'textDelta', 'message', 'choices'];
/** What a message says about itself. */
const LABELS = new Set(['role', 'type', 'id', 'name', 'model', 'object', 'finish_reason', 'finishReason']);
const MAX_DEPTH = 32;

/**
 * Whether this is a result like that of the AI SDK's `streamText`. Merely reading its `text` or `content` would start
 * its stream, and make a promise that nobody handles.
 */
export function hasTextStream(value: unknown): value is { readonly textStream: unknown } {
  return typeof value === 'object' && value !== null && 'textStream' in value;
}

/** Whether a value holds words that are still to come, in a promise, a stream or the body of a response. */
export function isUnfinished(value: unknown, seen = new Set<unknown>()): boolean {
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value) || seen.has(value)) return false;
  if (hasTextStream(value) || value instanceof Response || Symbol.asyncIterator in value) return true;
  if (typeof Reflect.get(value, 'then') === 'function') return true;
  seen.add(value);
  return Object.values(value).some((item) => isUnfinished(item, seen));
}

/** A text's words in lower case. Chinese and Japanese characters are a word each. */
export function wordsOf(text: string): string[] {
  return text.toLowerCase().match(WORDS) ?? [];
}

/** Words and punctuation marks, which is what the paper counts as tokens. */
export function countWordTokens(text: string): number {
  return text.match(TOKENS)?.length ?? 0;
}

/**
 * A value with its words changed: a string, the items of a list, or a message's `content` or the like. With
 * `everywhere`, every string but a message's labels. What does not change is not copied.
 */
export function mapTexts(value: unknown, change: (text: string) => string, everywhere = false, depth = 0): unknown {
  if (typeof value === 'string') return change(value);
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value) || hasTextStream(value)) return value;
  if (depth > MAX_DEPTH) throw new Error(`The value is nested more than ${MAX_DEPTH} deep.`);
  if (Array.isArray(value)) {
    const items = value.map((item) => mapTexts(item, change, everywhere, depth + 1));
    return items.some((item, at) => item !== value[at]) ? items : value;
  }
  const field = TEXT_FIELDS.find((key) => Reflect.get(value, key) != null);
  let copy: object | undefined;
  const others = everywhere ? Object.keys(value).filter((key) => key !== field && !(field && LABELS.has(key))) : [];
  for (const key of field ? [field, ...others] : others) {
    const before: unknown = Reflect.get(value, key);
    const after = mapTexts(before, change, everywhere, depth + 1);
    if (Object.is(after, before)) continue;
    copy ??= Object.setPrototypeOf({ ...value }, Object.getPrototypeOf(value));
    Object.defineProperty(copy, key, { value: after, enumerable: true, writable: true, configurable: true });
  }
  return copy ?? value;
}

/** The strings that `mapTexts` would change, in its order. */
export function textsIn(value: unknown, everywhere = false): string[] {
  const texts: string[] = [];
  const collect = (text: string) => {
    texts.push(text);
    return text;
  };
  mapTexts(value, collect, everywhere);
  return texts;
}

/** Any value as JSON text, or as itself if it is a string. A part that holds itself is left out. */
export function jsonText(value: unknown): string {
  if (typeof value === 'string') return value;
  const holders: unknown[] = [];
  function plain(this: unknown, _key: string, item: unknown): unknown {
    if (typeof item !== 'object' || item === null) return typeof item === 'bigint' ? String(item) : item;
    holders.length = holders.lastIndexOf(this) + 1;
    // An agent's memory often points back at the agent.
    if (holders.includes(item) || hasTextStream(item)) return undefined;
    holders.push(item);
    return item;
  }
  return JSON.stringify(value, plain) ?? '';
}

/** What is recorded of a value: its words, or else its JSON. */
export function textOf(value: unknown): string {
  if (typeof value === 'string') return value;
  const texts = textsIn(value);
  return texts.length > 0 ? texts.join('\n') : jsonText(value ?? undefined);
}

/** The text that a stream's chunks add up to. */
export function joinChunks(chunks: readonly unknown[]): string {
  const bytes = chunks.filter((chunk) => chunk instanceof Uint8Array);
  return bytes.length > 0 ? Buffer.concat(bytes).toString() : textsIn(chunks).join('');
}

/** Chunks that add up to another text, which the first chunk with words carries whole. */
export function withText(chunks: readonly unknown[], text: string): unknown[] {
  if (chunks.some((chunk) => chunk instanceof Uint8Array)) return [Buffer.from(text)];
  const rest = [text];
  return chunks.map((chunk) => mapTexts(chunk, () => rest.pop() ?? '')).filter((chunk) => chunk !== '');
}

/**
 * What an input tells an agent. A list gives one message for each item, and a whole chat gives only what came after
 * the agent's last turn. `from` is a message's `name`, by which a shared history tells whose turn each was.
 */
export function messagesIn(value: unknown, agent: string): { text: string; from?: string }[] {
  if (!Array.isArray(value)) return value === undefined ? [] : [{ text: textOf(value) }];
  const messages = value.map((item: unknown) => {
    const { role, name } = isObject(item) ? item : { role: undefined, name: undefined };
    return { item, role, from: role && typeof name === 'string' ? name : '' };
  });
  const turn = messages.findLastIndex(
    ({ role, from }) => role === 'assistant' && (from === '' || from.toLowerCase() === agent.toLowerCase()),
  );
  return messages
    .slice(turn + 1)
    .filter(({ role }) => !['system', 'developer', 'tool'].includes(String(role)))
    .map(({ item, from }) => ({ text: textOf(item), ...(from && { from }) }));
}
