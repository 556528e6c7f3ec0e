import { splitWords } from '../../../language/text.ts';
import { CROWD } from '../../privacy.ts';
import { commonest, groupBy } from '../../run.ts';
import { sentencesOf } from '../../said.ts';
import type { Sources } from '../../sources.ts';
import { READING_VERBS } from '../../transcripts/catalogue.ts';
import { fieldsOf } from '../conditions/features.ts';
import { customersIn, isName, type Trace } from '../trace.ts';

const SAMPLE = 60;

/** The words of a question that asks for consent. */
export const CONSENT =
  /\b(?:shall I|should I|proceed|go ahead|confirm|are you sure|do you (?:agree|accept)|(?:is|would) that (?:be )?(?:ok|okay|all ?right|fine|acceptable))\b/i;

/** A name in words. */
export function phraseOf(name: string): string {
  return splitWords(name)
    .filter((word) => /^[\p{L}\p{N}]+$/u.test(word))
    .join(' ');
}

/** ToolBench's `API_for_TOOL` in words, without the tool. */
export function apiPhraseOf(name: string): string {
  return phraseOf(name.replace(/(?<=.)_for_(?!.*_for_).*/, ''));
}

/** "a, b and c". */
export function listed(parts: readonly string[]): string {
  return parts.length > 1 ? `${parts.slice(0, -1).join(', ')} and ${parts.at(-1)}` : parts.join('');
}

/** Some words as a name that an expression can hold. */
export function nameFrom(words: string, otherwise = 'value'): string {
  if (isName(words)) return words;
  const name = splitWords(words)
    .join('_')
    .replace(/\W/g, '')
    .replace(/^_+|_+$/g, '');
  return isName(name) ? name : name === '' ? otherwise : `the_${name}`;
}

/** What a tool gives, as a name: `order` for `get_order`. */
export function nounOf(tool: string): string {
  const [verb = '', ...rest] = splitWords(tool);
  const noun = rest.join(' ').replace(/^(?:up|of|for) /, '');
  return READING_VERBS.test(verb) && noun !== '' ? nameFrom(noun) : nameFrom(`${tool} result`);
}

/** For each trace, its sentences with placeholders for the values that its variables hold, and whether nothing personal is left. */
function templatesOf(traces: readonly Trace[], said: (trace: Trace) => readonly string[], { scrub }: Sources) {
  const some = traces.filter((trace) => said(trace).length > 0).slice(0, SAMPLE);
  const fields = fieldsOf(some).filter(({ source, values }) => /^[\w.]+$/.test(source) && new Set(values).size > 1);
  const templates = some.flatMap((trace, at) => {
    const holding = (test: (value: unknown) => boolean) => fields.find(({ values }) => test(values[at]))?.source;
    const placed = (sentence: string) =>
      sentence.replace(/[{}]/g, '').replace(/[\p{L}\p{N}](?:[\p{L}\p{N}_@.,-]*[\p{L}\p{N}])?/gu, (word) => {
        const number = Number(word.replaceAll(',', ''));
        const source = holding((value) => value === number || (value === word && word.length > 2));
        return source === undefined ? word : `{${source}}`;
      });
    return [...new Set(said(trace).map(placed))].map((text) => ({ text, trace, scrubbed: scrub(text, trace.run) }));
  });
  // A number or name that every customer hears alike, such as a fee, is part of the script.
  const scripted = [...groupBy(templates, ({ scrubbed }) => scrubbed).values()].filter(
    (uses) =>
      uses.length >= some.length / 4 &&
      uses.every(({ text }) => text === uses[0]?.text) &&
      customersIn(uses.map(({ trace }) => trace)) >= CROWD,
  );
  const kept = new Set(scripted.flat());
  return templates.map((each) => ({ ...each, isSafe: each.scrubbed === each.text || kept.has(each) }));
}

/** The wording that most of the traces had for one thing, if several customers heard it. */
export function usualWording(
  traces: readonly Trace[],
  said: (trace: Trace) => string | undefined,
  sources: Sources,
): string | undefined {
  const templates = templatesOf(traces, (trace) => [said(trace) ?? ''].filter(Boolean), sources);
  const safe = templates.filter(({ isSafe }) => isSafe);
  // A question that always names something of the customer's own is still better with that cut out than a made-up one.
  const cut = templates.map((each) => ({ ...each, text: each.scrubbed })).filter(({ text }) => / .*\?$/.test(text));
  const usual = [safe, cut].map((some) => commonest(some, ({ text }) => text));
  return usual.find((uses) => customersIn(uses.map(({ trace }) => trace)) > 1)?.[0]?.text;
}

/** What most of these customers were told after the call at `lastOf`. */
export function closingWords(traces: readonly Trace[], lastOf: (trace: Trace) => number, sources: Sources): string {
  const said = (trace: Trace) =>
    trace.run.messages
      .filter(({ from, at }) => from === 'agent' && at > lastOf(trace))
      .slice(-1)
      .filter(({ text }) => !(text.endsWith('?') && CONSENT.test(sentencesOf(text).at(-1) ?? '')))
      .flatMap(({ text }) => sentencesOf(text).filter((sentence) => /[.!]$/.test(sentence)));
  const safe = templatesOf(traces, said, sources).filter(({ isSafe }) => isSafe);
  const usual = [...groupBy(safe, ({ text }) => text)].filter(
    ([, uses]) =>
      uses.length >= 0.6 * Math.min(SAMPLE, traces.length) && customersIn(uses.map(({ trace }) => trace)) > 1,
  );
  return usual.map(([text]) => text).join(' ');
}
