import type { Json } from '../../../json.ts';
import { hasTopic, wordsOf } from '../../../routing/words.ts';
import { customerOf, groupBy, type Run, shareOf } from '../../run.ts';
import { type Exchange, holdsWords, type Reader, spaced } from '../../said.ts';
import { type AnswerType, closedSetOf, MAX_OPTIONS, type Sample } from './answers.ts';

/** One time that a question was put. */
export type Asking = { readonly run: Run; readonly exchange: Exchange; readonly stems: ReadonlySet<string> };

/** A sample that a message gave. */
export type Answer = Sample & { readonly exchange: Exchange };

/** One way to read the replies to a question. */
export type Reading = { readonly type: AnswerType; readonly answers: readonly Answer[] };

const FILLER = /^(?:a|an|the|it|is|s|i|you|to|by|on|in|at|of|for|or|and|do|would|like|want|prefer|please|thanks?)$/;
const POLAR = /(?:^|[.,;:] )(?:am|is|are|was|were|do|does|did|has|have|shall|should|would|will|can|may) (?!.*\bor\b)/i;
const NEGATION = /\b(?:no|not|never|nah|nope)\b|n['’]t\b/i;

/** The one value of a type in a reply. Among several numbers, that is the one with a currency sign. */
export function valueIn({ run, exchange: { reply } }: Asking, type: AnswerType, reader: Reader): Json | undefined {
  if (type.name === 'one of') return type.options?.findLast((option) => holdsWords(reply, option));
  if (type.options) return undefined;
  if (type.name === 'text') {
    const marked = reply.match(/[\p{L}\p{N}@._-]{1,100}/gu)?.filter((word) => /[\d@]/.test(word)) ?? [];
    return marked.length === 1 ? marked[0]?.replace(/\.+$/, '') : undefined;
  }
  const priced =
    type.name === 'money' ? /\p{Sc}\s?\d[\d,.]*|\d[\d,.]* ?(?:dollars|euros|pounds)/u.exec(reply)?.[0] : undefined;
  const values = reader.valuesIn(priced ?? reply, type.name, run);
  return values.length === 1 ? values[0] : undefined;
}

/** A reply without its small words and courtesies. */
function gistOf(reply: string): string {
  const words = wordsOf(reply).filter(({ kind, text }) => kind !== 'function' && !/^(?:please|thanks?)$/.test(text));
  return words.length > 3 ? reply : words.map(({ text }) => text).join(' ');
}

/** The few words of which nearly every reply has just one. `admits` says which words may be among them. */
function keywordsOf(askings: readonly Asking[], admits: (word: string, question: string) => boolean) {
  const echoes = askings.map(({ exchange: { question, reply } }) => {
    const words = new Set(spaced(reply).trim().split(' ', 30));
    return [...words].filter((word) => !FILLER.test(word) && admits(word, question));
  });
  const counts = [...groupBy(echoes.flat(), (word) => word)].filter(([, uses]) => uses.length > 2);
  const isTopic = (word: string) => Number(hasTopic(wordsOf(word)));
  const ranked = counts.sort(([a, x], [b, y]) => isTopic(b) - isTopic(a) || y.length - x.length);
  const options: string[] = [];
  for (const [word] of ranked.slice(0, 5 * MAX_OPTIONS)) {
    const having = echoes.filter((words) => words.includes(word));
    const isShared = having.length > 0.9 * echoes.length;
    if (!isShared && !having.some((words) => words.some((other) => options.includes(other)))) options.push(word);
  }
  const covered = shareOf(echoes, (words) => words.some((word) => options.includes(word)));
  return options.length > 1 && options.length <= MAX_OPTIONS && covered >= 0.9 ? options.sort() : undefined;
}

/** The options that a question such as "Standard or express?" names, as far as the replies repeat them. */
export function optionsNamedIn(askings: readonly Asking[]): string[] | undefined {
  return keywordsOf(askings, (word, question) => /\bor\b|,/.test(question) && holdsWords(question, word));
}

/**
 * The yes or no of each reply. A wording that no reader knows, such as "I'll pass", means what the runs that had it
 * went on like. It takes several customers, since a single run would always seem to have answered for what it did.
 */
function stancesIn(askings: readonly Asking[], reader: Reader): (Json | undefined)[] {
  const read = askings.map((asking) => valueIn(asking, { name: 'yes/no' }, reader));
  if (shareOf(askings, ({ exchange }) => POLAR.test(exchange.question)) < 0.8) return read;
  const stances = askings.map(({ exchange }, at) => read[at] ?? (NEGATION.test(exchange.reply) ? false : undefined));
  const sequels = askings.map(({ run, exchange }) =>
    run.calls.flatMap(({ at, tool }) => (at > exchange.at ? tool : [])),
  );
  const tools = [...new Set(sequels.flat())];
  const profileOf = (rows: readonly number[]) =>
    tools.map((tool) => shareOf(rows, (at) => sequels[at]?.includes(tool)));
  const sides = [true, false].map((side) => [...askings.keys()].filter((at) => stances[at] === side));
  if (sides.every(({ length }) => length < 3)) return read;
  const [yes, no] = sides.map((rows) => (rows.length < 3 ? undefined : profileOf(rows)));
  const unread = [...askings.keys()].filter((at) => stances[at] === undefined);
  for (const rows of groupBy(unread, (at) => spaced(askings[at]?.exchange.reply ?? '')).values()) {
    if (new Set(rows.flatMap((at) => askings[at]?.run ?? []).map(customerOf)).size < 3) continue;
    const own = profileOf(rows);
    // Where no reply of one side could be read, whatever is unlike the other side is taken for it.
    const distance = (side?: readonly number[]) =>
      side ? Math.hypot(...side.map((share, at) => share - (own[at] ?? 0))) : 0.6;
    for (const at of rows) stances[at] = distance(yes) <= distance(no);
  }
  // A question such as "Can I have your postcode?" only looks as if it wanted a yes or no.
  return shareOf(read, (value) => value !== undefined) >= 0.1 ? stances : read;
}

/** The ways to read the replies to a question that is no argument. */
export function readingsOf(askings: readonly Asking[], reader: Reader): Reading[] {
  const reading = (type: AnswerType, read = (asking: Asking, _: number) => valueIn(asking, type, reader)) => {
    if (shareOf([...askings.slice(0, 30).entries()], ([at, asking]) => read(asking, at) !== undefined) < 0.7)
      return undefined;
    const answers = askings.flatMap((asking, at) => {
      const value = read(asking, at);
      return value === undefined ? [] : [{ run: asking.run, exchange: asking.exchange, value }];
    });
    return { type, answers };
  };
  const choice = () => {
    const gists = closedSetOf(askings.map(({ run, exchange }) => ({ run, value: gistOf(exchange.reply) })));
    const options = optionsNamedIn(askings) ?? keywordsOf(askings, (word) => !/\d/.test(word));
    // Whole replies keep options of several words, but count two ways of saying one thing as two options.
    if (options && (options.length < (gists?.length ?? Infinity) || gists?.includes('')))
      return reading({ name: 'one of', options });
    if (!gists || gists.includes('')) return undefined;
    return reading({ name: 'one of', options: gists }, ({ exchange }) => gistOf(exchange.reply));
  };
  const stances = stancesIn(askings, reader);
  const priced = shareOf(askings, ({ exchange }) => /\p{Sc}|dollar|euro|pound/iu.test(exchange.reply)) > 0.3;
  const typed =
    reading({ name: 'yes/no' }, (_, at) => stances[at]) ??
    reading({ name: 'date' }) ??
    reading({ name: priced ? 'money' : 'number' }) ??
    choice();
  // A reference or a postcode is of use as a text, to compare with the one on record.
  const text = typed === undefined || typed.type.name === 'number' ? reading({ name: 'text' }) : undefined;
  const isReference = shareOf(text?.answers ?? [], ({ value }) => String(value).length >= 4) > 0.9;
  return [typed ?? [], (isReference && text) || []]
    .flat()
    .filter(({ answers }) => new Set(answers.map(({ value }) => value)).size > 1);
}
