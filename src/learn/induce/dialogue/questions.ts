import { wordsOf } from '../../../routing/words.ts';
import { commonest, customerOf, groupBy, type Run, shareOf } from '../../run.ts';
import { exchangesOf, likeness, spaced, stemsOf } from '../../said.ts';
import type { Sources } from '../../sources.ts';
import { type AnswerType, type Sample, sampleOf, schemaOf, typeOf } from './answers.ts';
import { type Answer, type Asking, optionsNamedIn, readingsOf, valueIn } from './replies.ts';
import { nameFrom } from './wording.ts';

/** Something that the agent asks in many runs, on which a fork may depend. */
export interface Question {
  readonly name: string;
  readonly type: AnswerType;
  readonly answers: ReadonlyMap<Run, readonly Answer[]>;
  /** What it costs to describe, in bits. */
  readonly bits: number;
}

const MAX_QUESTIONS = 150;
const NAME_WORDS = 3;

const isAnswer = (sample: Sample): sample is Answer => sample.exchange !== undefined;
const byRun = (answers: readonly Answer[]) => groupBy(answers, ({ run }) => run);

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
    const isWorded = /text|one of/.test(found.name);
    const put = askings.filter((asking) => isWorded && wordings.some((isSame) => isSame(asking)));
    const named = { name: 'one of', options: optionsNamedIn(put) };
    const replies = alike.flatMap((asking) => {
      const { run, exchange } = asking;
      const isShort = exchange.question !== '' && exchange.reply.split(' ').length <= 3;
      const bare = isShort && isWorded ? exchange.reply.replace(/,? (?:please|thanks)\W*$|[.!]$/i, '') : undefined;
      const value = valueIn(asking, found, sources.reader) ?? valueIn(asking, named, sources.reader) ?? bare;
      return value === undefined ? [] : [{ run, exchange, value }];
    });
    const answers = [...given, ...replies];
    const type = isWorded
      ? typeOf(name, answers, schemaOf(sources, all[0]?.call.tool ?? '', name), sources.reader)
      : found;
    return [{ name: nameFrom(name), type, answers: byRun(answers), bits: 0 }];
  });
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

const wordingOf = ({ exchange }: Asking) => spaced(exchange.question.replace(/\S*\d\S*/g, ''));

/** How much of two groups of askings falls under the same keys, from 0 to 1. */
function overlap(a: readonly Asking[], b: readonly Asking[], keyOf: (asking: Asking) => string): number {
  const theirs = groupBy(b, keyOf);
  return [...groupBy(a, keyOf)].reduce(
    (sum, [key, { length }]) => sum + Math.min(length / a.length, (theirs.get(key)?.length ?? 0) / b.length),
    0,
  );
}

/** Wordings of one question need share no word. They stand between the same calls, and no run has two of them. */
function paraphrasesIn(askings: readonly Asking[]): Asking[][] {
  const before = ({ run, exchange }: Asking) => {
    const call = run.calls.findLast(({ at }) => at < exchange.at);
    return `${call?.tool} ${exchangesOf(run).filter(({ at }) => at > (call?.at ?? -1) && at < exchange.at).length}`;
  };
  const after = ({ run, exchange }: Asking) => run.calls.find(({ at }) => at > exchange.at)?.tool ?? '';
  const wordings = [...groupBy(askings, wordingOf).values()].filter(
    (group) => group.length >= 4 && group[0]?.exchange.question,
  );
  const groups: Asking[][] = [];
  for (const wording of wordings.sort((a, b) => b.length - a.length).slice(0, MAX_QUESTIONS)) {
    const runs = new Set(wording.map(({ run }) => run));
    const same = groups.find(
      (group) =>
        !group.some(({ run }) => runs.has(run)) && [before, after].every((key) => overlap(group, wording, key) > 0.6),
    );
    if (same) same.push(...wording);
    else groups.push([...wording]);
  }
  return groups;
}

/** Questions that are no argument. Agents word them in many ways, so each word stands for the questions that have it. */
function fromWords(askings: readonly Asking[], known: readonly Question[], sources: Sources): Question[] {
  const keyed = askings.flatMap((asking) => [wordingOf(asking), ...asking.stems].map((key) => ({ key, asking })));
  const byWord = [...groupBy(keyed, ({ key }) => key).values()].map((group) => group.map(({ asking }) => asking));
  const groups = [...byWord, ...paraphrasesIn(askings)].filter(([first]) => first?.exchange.question);
  const places = new Map(askings.map((asking, at) => [asking, at]));
  const keyOf = (group: readonly Asking[]) => String(group.map((asking) => places.get(asking)).sort());
  const distinct = new Map(groups.map((group) => [keyOf(group), group]));
  const taken = new Set(known.flatMap(({ answers }) => [...answers.values()].flat().map(({ exchange }) => exchange)));
  const candidates = [...distinct.values()].filter(
    (group) => new Set(group.map(({ run }) => customerOf(run))).size >= 4,
  );
  return candidates
    .sort((a, b) => b.length - a.length)
    .slice(0, MAX_QUESTIONS)
    .flatMap((group) => {
      const repeats = group.length / new Set(group.map(({ run }) => run)).size;
      const isTaken = shareOf(group, ({ exchange }) => taken.has(exchange)) > 0.3;
      const sameness = commonest(group, ({ stems }) => [...stems].join()).length / group.length;
      const bits = 3 - sameness + 8 * Math.min(1, repeats - 1);
      return readingsOf(group, sources.reader)
        .filter(({ type }) => type.name === 'yes/no' || !isTaken)
        .map(({ type, answers }) => ({ name: nameOf(answers, sources), type, answers: byRun(answers), bits }));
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
