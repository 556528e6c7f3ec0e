// The words in which a learned workflow asks for consent.
import { own } from '../../../json.ts';
import { splitWords } from '../../../language/text.ts';
import { capitalised } from '../../../words.ts';
import { commonest } from '../../run.ts';
import { sentencesOf } from '../../said.ts';
import type { Sources } from '../../sources.ts';
import { type Call, isRead } from '../draft.ts';
import { customersIn, rateOf, type Trace } from '../trace.ts';
import { isMoney } from './answers.ts';
import { CONSENT, listed, phraseOf, usualWording } from './wording.ts';

/** An argument as a customer is told it. */
export type Detail = { readonly name: string; readonly source: string; readonly shown: string };

const COST = /\p{Sc}|\b(?:fee|charge|cost|penalty)/iu;
const VERB =
  /^(?:add|apply|approve|block|book|cancel|change|charge|close|create|delete|file|freeze|initiate|issue|make|notify|open|order|pay|place|process|refund|remove|renew|replace|request|reserve|reset|run|save|schedule|send|set|start|submit|update|upgrade|waive)$/;

/** The arguments of a call that a customer can be shown. `asked` are the variables that hold answers. */
export function listDetails({ tool, args }: Call, asked: readonly string[], traces: readonly Trace[]): Detail[] {
  const calls = traces.flatMap(({ run }) => run.calls);
  const hasCurrencies = calls.some((call) => Object.keys(call.args).some((name) => /currency/i.test(name)));
  return args.flatMap(([argument, source]): Detail[] => {
    if (/^(?:customer_id|true|false|null|"")$/.test(source)) return [];
    // No text can hold an object or an escape, so the answers within it are shown.
    if (/[{}\\']|^\[/.test(source))
      return asked.flatMap((each) =>
        isRead(each, source) ? { name: phraseOf(each), source: each, shown: `{${each}}` } : [],
      );
    const name = phraseOf(argument);
    if (/^"[^"]*"$/.test(source)) return [{ name, source, shown: source.slice(1, -1) }];
    const values = calls.flatMap((call) => (call.tool === tool ? [own(call.args, argument)] : []));
    const isPrice = isMoney(name) && !hasCurrencies && values.every((value) => typeof value === 'number');
    const expression = source.replaceAll('"', "'");
    return [{ name, source, shown: isPrice ? `{money(${expression})}` : `{${expression}}` }];
  });
}

/** The sentence on its cost that nearly every agent said, when they asked whether to make a write. */
export function findTerms(tool: string, traces: readonly Trace[], sources: Sources): string | undefined {
  const callOf = ({ run }: Trace) => run.calls.find((call) => call.tool === tool);
  const said = (trace: Trace) => {
    const before = trace.run.messages.filter(({ from, at }) => from === 'agent' && at < (callOf(trace)?.at ?? 0));
    const asking = before.findLast(({ text }) => text.endsWith('?') && CONSENT.test(text) && COST.test(text));
    const sentence = sentencesOf(asking?.text ?? '').find((each) => COST.test(each));
    const statement = sentence?.replace(/[,;:] [^,;:]*\?$/, '.');
    return statement?.endsWith('?') ? undefined : statement;
  };
  const calling = traces.filter(callOf);
  if (rateOf(calling, said) < 0.8) return undefined;
  // A price that several customers heard alike is nobody's own. One that varies, and that no result gives, can only be mentioned.
  const hearing = calling.filter(said);
  const alike = [said, (trace: Trace) => sources.scrub(said(trace) ?? '', trace.run)].flatMap((wording) => {
    const same = commonest(hearing, wording);
    return same[0] && same.length >= 0.8 * hearing.length && customersIn(same) > 1 ? (wording(same[0]) ?? []) : [];
  });
  return usualWording(calling, said, sources) ?? (alike[0]?.replace(/[{}]/g, '') || undefined);
}

/** What a write does, such as "update the email to {email}", and the details that those words leave out. */
function describeWrite(tool: string, details: readonly Detail[]): { action: string; rest: Detail[] } {
  const [verb = '', ...object] = splitWords(tool);
  const noun = phraseOf(object.join(' '));
  const action = VERB.test(verb) ? `${verb}${noun && ` the ${noun}`}` : `go ahead with the ${phraseOf(tool)}`;
  const bare = (words: string) => words.replace(/^new | (?:address|number)$/g, '');
  const changed = /^(?:change|set|update)$/.test(verb)
    ? details.find(({ name }) => bare(name) === bare(noun))
    : undefined;
  const main = changed ?? details.find(({ name }) => isMoney(name) && (name === 'amount' || noun.endsWith(name)));
  const link = changed ? ' to' : isMoney(noun) ? ' of' : action === verb ? '' : ' for';
  return { action: main ? `${action}${link} ${main.shown}` : action, rest: details.filter((each) => each !== main) };
}

/** The terms, the values and the question: "The reason is {reason}. Shall I cancel the plan?" */
export function wordConfirm(
  writes: readonly { readonly tool: string; readonly details: readonly Detail[] }[],
  terms: readonly string[],
): string {
  const parts = writes.map(({ tool, details }) => describeWrite(tool, details));
  const facts = new Map(parts.flatMap(({ rest }) => rest.map(({ name, shown }) => [shown, `the ${name} is ${shown}`])));
  const question = `Shall I ${listed([...new Set(parts.map(({ action }) => action))])}?`;
  return [...terms, ...(facts.size > 0 ? [`${capitalised(listed([...facts.values()]))}.`] : []), question].join(' ');
}
