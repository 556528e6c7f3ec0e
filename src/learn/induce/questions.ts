import type { Json } from '../../json.ts';
import { wordsOf } from '../../library/words.ts';
import { commonest, customerOf, groupBy, type Run, shareOf } from '../run.ts';
import { type Exchange, exchangesOf, holdsWords, likeness, type Reader, spaced, stemsOf } from '../said.ts';
import { type AnswerType, closedSetOf, type Sample, sampleOf, schemaOf, typeOf } from './answers.ts';
import type { Sources } from './draft.ts';
import { nameFrom } from './wording.ts';

/** A sample that a message gave. */
export type Answer = Sample & { readonly exchange: Exchange };

/** Something that the agent asks in many runs, on which a fork may depend. */
export interface Question {
  readonly name: string;
  readonly type: AnswerType;
  readonly answers: ReadonlyMap<Run, readonly Answer[]>;
  /** What it costs to describe, in bits. */
  readonly bits: number;
}

type Asking = { readonly run: Run; readonly exchange: Exchange; readonly stems: ReadonlySet<string> };

const MAX_QUESTIONS = 150;
const NAME_WORDS = 3;

const isAnswer = (sample: Sample): sample is Answer => sample.exchange !== undefined;
const byRun = (answers: readonly Answer[]) => groupBy(answers, ({ run }) => run);

/** The one value of a type in a reply. Among several numbers, that is the one with a currency sign. */
function valueIn({ run, exchange: { reply } }: Asking, type: AnswerType, reader: Reader): Json | undefined {
  if (type.name === 'one of') return type.options?.findLast((option) => holdsWords(reply, option));
  if (type.options || type.name === 'text') return undefined;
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

/** Tells whether this question is being put. One made of small words alone, such as "How many?", must have the same words. */
function samenessTo(question: string): (asking: Asking) => boolean {
  const [usual, words] = [stemsOf(question), spaced(question)];
  return ({ stems, exchange }) =>
    usual.size > 0 ? likeness(usual, stems) > 0.7 : stems.size === 0 && spaced(exchange.question) === words;
}

/** A question for each argument that customers give. Its answer is also read in the runs that never pass it to a tool. */
function fromArguments(runs: readonly Run[], askings: readonly Asking[], sources: Sources): Question[] {
  const uses = runs.flatMap((run) =>
    run.calls.flatMap((call) => Object.keys(call.args).map((name) => ({ run, call, name }))),
  );
  return [...groupBy(uses, ({ name }) => name)].flatMap(([name, all]) => {
    const samples = all.map(({ run, call }) => sampleOf(run, call, name, sources.reader));
    const given = samples.filter(isAnswer);
    if (given.length < 0.6 * samples.length || name === 'customer_id') return [];
    const found = typeOf(name, given, schemaOf(sources, all[0]?.call.tool ?? '', name), sources.reader);
    if (found.name === 'code') return [];
    const wordings = [...new Set(given.map(({ exchange }) => exchange.question))].slice(0, 20).map(samenessTo);
    const answered = byRun(given);
    const alike = askings.filter((asking) => !answered.has(asking.run) && wordings.some((isSame) => isSame(asking)));
    const replies = alike.flatMap((asking) => {
      const { run, exchange } = asking;
      const isShort = exchange.question !== '' && exchange.reply.split(' ').length <= 3;
      const bare = isShort && /text|one of/.test(found.name) ? exchange.reply.replace(/[.!]$/, '') : undefined;
      const value = valueIn(asking, found, sources.reader) ?? bare;
      return value === undefined ? [] : [{ run, exchange, value }];
    });
    const answers = [...given, ...replies];
    const type = /text|one of/.test(found.name)
      ? typeOf(name, answers, schemaOf(sources, all[0]?.call.tool ?? '', name), sources.reader)
      : found;
    return [{ name: nameFrom(name), type, answers: byRun(answers), bits: 0 }];
  });
}

function answersTo(askings: readonly Asking[], reader: Reader): { type: AnswerType; answers: Answer[] } | undefined {
  const options = closedSetOf(askings.map(({ run, exchange }) => ({ run, value: gistOf(exchange.reply) })));
  const priced = shareOf(askings, ({ exchange }) => /\p{Sc}/u.test(exchange.reply)) > 0.5;
  const types: AnswerType[] = [{ name: 'yes/no' }, { name: 'date' }, { name: priced ? 'money' : 'number' }];
  for (const type of options && !options.includes('') ? [...types, { name: 'one of', options }] : types) {
    const read = (asking: Asking) => (type.options ? gistOf(asking.exchange.reply) : valueIn(asking, type, reader));
    if (shareOf(askings.slice(0, 30), (asking) => read(asking) !== undefined) < 0.7) continue;
    const answers = askings.flatMap((asking) => {
      const value = read(asking);
      return value === undefined ? [] : [{ run: asking.run, exchange: asking.exchange, value }];
    });
    return new Set(answers.map(({ value }) => value)).size > 1 ? { type, answers } : undefined;
  }
  return undefined;
}

/** The boolean argument that repeats these answers, or else the words that most wordings of the question share. */
function nameOf(answers: readonly Answer[], { scrub }: Sources): string {
  const passed = answers.flatMap(({ run, exchange, value }) =>
    run.calls
      .filter(({ at }) => at > exchange.at)
      .flatMap(({ args }) => Object.entries(args).filter(([, given]) => typeof given === 'boolean'))
      .map(([name, given]) => ({ name, given, agrees: given === value })),
  );
  for (const [name, uses] of groupBy(passed, (use) => use.name)) {
    const sides = [true, false].map((side) => uses.filter(({ given }) => given === side));
    if (sides.every((side) => shareOf(side, ({ agrees }) => agrees) >= 0.8)) return nameFrom(name);
  }
  const [usual] = commonest(answers, ({ exchange }) => exchange.question);
  const words = wordsOf(usual ? scrub(usual.exchange.question, usual.run) : '');
  const topics = words.filter(({ kind }) => kind === 'topic');
  const named = topics.length > 0 ? topics : words.filter(({ kind }) => kind === 'common');
  return nameFrom(
    named
      .slice(-NAME_WORDS)
      .map(({ text }) => text)
      .join(' '),
    'answer',
  );
}

/** Questions that are no argument. Agents word them in many ways, so each word stands for the questions that have it. */
function fromWords(askings: readonly Asking[], known: readonly Question[], sources: Sources): Question[] {
  const keyed = askings.flatMap((asking, at) =>
    [spaced(asking.exchange.question.replace(/\S*\d\S*/g, '')), ...asking.stems].map((key) => ({ key, at, asking })),
  );
  const groups = [...groupBy(keyed, ({ key }) => key).values()].filter(([first]) => first?.asking.exchange.question);
  const distinct = new Map(
    groups.map((group) => [group.map(({ at }) => at).join(), group.map(({ asking }) => asking)]),
  );
  const taken = new Set(known.flatMap(({ answers }) => [...answers.values()].flat().map(({ exchange }) => exchange)));
  const candidates = [...distinct.values()].filter(
    (group) => new Set(group.map(({ run }) => customerOf(run))).size >= 4,
  );
  return candidates
    .sort((a, b) => b.length - a.length)
    .slice(0, MAX_QUESTIONS)
    .flatMap((group) => {
      const repeats = group.length / new Set(group.map(({ run }) => run)).size;
      const found = answersTo(group, sources.reader);
      if (!found) return [];
      if (found.type.name !== 'yes/no' && shareOf(group, ({ exchange }) => taken.has(exchange)) > 0.3) return [];
      const sameness = commonest(group, ({ stems }) => [...stems].join()).length / group.length;
      const bits = 3 - sameness + 8 * Math.min(1, repeats - 1);
      return [{ name: nameOf(found.answers, sources), type: found.type, answers: byRun(found.answers), bits }];
    });
}

/** The questions that were put in these runs, with each run's answers. */
export function questionsIn(runs: readonly Run[], sources: Sources): Question[] {
  const askings = runs.flatMap((run) =>
    exchangesOf(run).map((exchange) => ({ run, exchange, stems: stemsOf(exchange.question) })),
  );
  const known = fromArguments(runs, askings, sources);
  return [...known, ...fromWords(askings, known, sources)];
}
