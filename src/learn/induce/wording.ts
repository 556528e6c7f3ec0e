import { wordsOf } from '../../values/tokens.ts';
import { commonest, groupBy } from '../run.ts';
import { sentencesOf } from '../said.ts';
import { READING_VERBS } from '../transcripts/catalogue.ts';
import type { Sources } from './draft.ts';
import { fieldsOf } from './features.ts';
import { customersIn, isName, type Trace } from './trace.ts';

const SAMPLE = 60;

/** A name in words. */
export function phraseOf(name: string): string {
  return wordsOf(name)
    .filter((word) => /^[\p{L}\p{N}]+$/u.test(word))
    .join(' ');
}

/** Some words as a name that an expression can hold. */
export function nameFrom(words: string, otherwise = 'value'): string {
  if (isName(words)) return words;
  const name = wordsOf(words)
    .join('_')
    .replace(/\W/g, '')
    .replace(/^_+|_+$/g, '');
  return isName(name) ? name : name === '' ? otherwise : `the_${name}`;
}

/** What a tool gives, as a name: `order` for `get_order`. */
export function nounOf(tool: string): string {
  const [verb = '', ...rest] = wordsOf(tool);
  const noun = rest.join(' ').replace(/^up /, '');
  return READING_VERBS.test(verb) && noun !== '' ? nameFrom(noun) : nameFrom(`${tool} result`);
}

/** For each trace, its sentences with placeholders for the values that its variables hold, if nothing personal is left. */
function templatesOf(traces: readonly Trace[], said: (trace: Trace) => readonly string[], { scrub }: Sources) {
  const some = traces.filter((trace) => said(trace).length > 0).slice(0, SAMPLE);
  const fields = fieldsOf(some).filter(({ source, values }) => /^[\w.]+$/.test(source) && new Set(values).size > 1);
  return some.flatMap((trace, at) => {
    const holding = (test: (value: unknown) => boolean) => fields.find(({ values }) => test(values[at]))?.source;
    const placed = (sentence: string) =>
      sentence.replace(/[{}]/g, '').replace(/[\p{L}\p{N}](?:[\p{L}\p{N}_@.,-]*[\p{L}\p{N}])?/gu, (word) => {
        const number = Number(word.replaceAll(',', ''));
        const source = holding((value) => value === number || (value === word && word.length > 2));
        return source === undefined ? word : `{${source}}`;
      });
    const templates = [...new Set(said(trace).map(placed))].filter((text) => scrub(text, trace.run) === text);
    return templates.map((text) => ({ text, trace }));
  });
}

/** The wording that most of the traces had for one thing, if several customers heard it. */
export function usualWording(
  traces: readonly Trace[],
  said: (trace: Trace) => string | undefined,
  sources: Sources,
): string | undefined {
  const templates = templatesOf(traces, (trace) => [said(trace) ?? ''].filter(Boolean), sources);
  const usual = commonest(templates, ({ text }) => text);
  return customersIn(usual.map(({ trace }) => trace)) > 1 ? usual[0]?.text : undefined;
}

/** What most of these customers were told after the call at `lastOf`. */
export function closingWords(traces: readonly Trace[], lastOf: (trace: Trace) => number, sources: Sources): string {
  const said = (trace: Trace) =>
    trace.run.messages
      .filter(({ from, at }) => from === 'agent' && at > lastOf(trace))
      .slice(-1)
      .flatMap(({ text }) => sentencesOf(text).filter((sentence) => /[.!]$/.test(sentence)));
  const usual = [...groupBy(templatesOf(traces, said, sources), ({ text }) => text)].filter(
    ([, uses]) =>
      uses.length >= 0.6 * Math.min(SAMPLE, traces.length) && customersIn(uses.map(({ trace }) => trace)) > 1,
  );
  return usual.map(([text]) => text).join(' ');
}
