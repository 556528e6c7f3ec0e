import type { Command, Situation } from '../../conversation/understanding.ts';
import { fold } from '../../language/text.ts';
import type { Answer } from '../../routing/knowledge.ts';
import type { Field, Reading } from '../../values/field.ts';
import { oneOf, possibleValues, prepare, read, type Text, UNREAD } from '../../values/parsers/found.ts';
import { asValue } from '../../values/parsers/positions.ts';
import { showAnswer } from '../../values/show.ts';
import { menu } from '../acts.ts';
import { commandsFor, fieldNamed } from '../answers.ts';
import { startWith } from '../local/requests.ts';
import { atRequest, awaitsConsent, type Proposal, type Sources } from '../reader.ts';
import { type Offered, optionsShown, type ReplyCommand } from './prompt.ts';
import { readModelValue } from './values.ts';

/** What a model was shown. */
interface Shown {
  readonly text: Text;
  readonly situation: Situation;
  readonly sources: Sources;
  readonly offered: readonly Offered[];
  readonly passages: readonly Answer[];
}

type Decoding = Shown & { readonly setAside: string[] };

/** A quote if it stands in the message, and else the whole message: a model puts no words in a customer's mouth. */
function ownQuote(quote: string | undefined, { raw, folded, setting }: Text): string {
  const sought = fold(prepare(quote ?? '', setting).raw);
  const start = folded.indexOf(sought);
  return sought !== '' && start >= 0 ? raw.slice(start, start + sought.length) : raw;
}

/** The readings that a `set` or a `maybe` gives a field. Several options of a `one of` are one reading each. */
function readingsOf(
  { value = '', options, quote = '' }: ReplyCommand,
  field: Field,
  { text, situation }: Shown,
): Reading[] {
  const shown = optionsShown(field, text);
  const labelled = shown.filter(({ label }) => fold(label) === fold(value));
  const picks = options?.length ? options.map((number) => shown[number - 1]) : field.choices && labelled;
  if (!picks || (!field.choices && value !== '')) return [readModelValue(value, quote, field, text, situation)];
  const values = picks.flatMap((pick) => (pick ? [pick.value] : []));
  if (values.length === 0 || values.length < picks.length) return [UNREAD];
  return field.type === 'some of' ? [read(asValue(field, values))] : values.map(read);
}

function decodeSet(command: ReplyCommand, decoding: Decoding): Command[] {
  const field = fieldNamed(command.name, decoding.situation);
  const readings = field ? readingsOf(command, field, decoding) : [];
  if (field && readings.every(({ status }) => status !== 'unread'))
    return readings.flatMap((each) => commandsFor(field, each, decoding.situation));
  decoding.setAside.push(
    field ? `set: the value for ${field.name} is no ${field.type} on offer` : 'set: no such field is on offer',
  );
  return [];
}

/** Several readings of one field are a doubt. One value for several answered fields asks which is meant. */
function decodeMaybes(maybes: readonly ReplyCommand[], decoding: Decoding): Command[] {
  const { situation, offered, text } = decoding;
  const names = [...new Set(maybes.map(({ name }) => name))];
  const workflows = names.flatMap(
    (name) => offered.find(({ workflow }) => workflow.name === name)?.workflow.name ?? [],
  );
  const commands = names.flatMap((name) => {
    const field = fieldNamed(name, situation);
    if (!field) return [];
    const single = field.type === 'some of' ? { ...field, type: 'one of' } : field;
    const values = maybes
      .filter((each) => each.name === name)
      .flatMap((each) => readingsOf(each, single, decoding).flatMap(possibleValues));
    const reading = oneOf(values.map((value) => ({ label: showAnswer(single, value, situation.setting), value })));
    return commandsFor(
      field,
      reading.status === 'read' && field.choices ? read(asValue(field, values)) : reading,
      situation,
    );
  });
  const corrections = commands.flatMap((command) =>
    command.type === 'correct' ? { name: command.name, value: command.value } : [],
  );
  // A value that may be for either of two open questions answers neither.
  const settled: Command[] =
    corrections.length > 1
      ? [{ type: 'which-field', options: corrections }]
      : commands.length > 1
        ? commands.filter(({ type }) => type === 'doubt')
        : commands;
  const unsettled: Command[] =
    maybes.length > 0 && settled.length + workflows.length === 0 ? [{ type: 'unclear' }] : [];
  return [
    ...settled,
    ...unsettled,
    ...(workflows.length > 0 ? [{ type: 'choose', workflows, text: text.raw } as const] : []),
  ];
}

function decodeStart(
  start: ReplyCommand,
  own: readonly ReplyCommand[],
  isAlone: boolean,
  decoding: Decoding,
): Command[] {
  const { text, situation, offered } = decoding;
  const { workflow, withFields } = offered.find((each) => each.workflow.name === start.name) ?? {};
  if (!workflow) {
    decoding.setAside.push('start: no such workflow is on offer');
    return [];
  }
  const words = isAlone ? text.raw : ownQuote(start.quote, text);
  const local = startWith(workflow, prepare(words, situation.setting), situation);
  if (!withFields) return [local];
  const asked = { ...decoding, situation: atRequest(workflow, situation) };
  const answers = own.filter((each) => each.do === 'set').flatMap((each) => decodeSet(each, asked));
  const values = Object.fromEntries(
    answers.flatMap((each) => (each.type === 'answer' ? [[each.name, each.value]] : [])),
  );
  const remarks = new Set(own.filter((each) => each.do === 'later').map(({ quote }) => ownQuote(quote, text)));
  const { remark: _, ...rest } = local;
  return [{ ...rest, values, ...(remarks.size > 0 && { remark: [...remarks].join(' ') }) }];
}

function decodeOne(command: ReplyCommand, decoding: Decoding): Command[] {
  const { situation, text, passages, sources } = decoding;
  const name = command.name ?? situation.asking[0]?.name ?? '';
  switch (command.do) {
    case 'set':
      return decodeSet(command, decoding);
    case 'yes':
    case 'no': {
      const field = awaitsConsent(situation) ? undefined : situation.asking.find(({ type }) => type === 'yes/no');
      const granted = command.do === 'yes';
      if (field) return [{ type: 'answer', name: field.name, value: granted }];
      return awaitsConsent(situation) ? [{ type: 'consent', granted }] : [];
    }
    case 'reopen':
    case 'lacks':
    case 'none':
      return [{ type: command.do, name }];
    case 'unlisted':
      return [{ type: 'not-offered', name }];
    case 'later':
      return [{ type: 'remark', text: ownQuote(command.quote, text) }];
    case 'question':
      return [{ type: 'question', answer: passages[(command.options?.[0] ?? 0) - 1]?.text ?? null }];
    case 'menu':
      return [menu(sources)];
    case 'greeting':
    case 'thanks':
    case 'goodbye':
    case 'acknowledgement':
    case 'patience':
      return [{ type: 'small-talk', kind: command.do }];
    case 'maybe':
    case 'start':
      return [];
    default:
      return [{ type: command.do }];
  }
}

/** A model's reply as commands. They have yet to be verified. */
export function decode(reply: readonly ReplyCommand[], shown: Shown): Proposal {
  const decoding: Decoding = { ...shown, setAside: [] };
  const starts = reply.filter((command) => command.do === 'start');
  // What follows a start is its own if it is named so, or if the open task has no use for it.
  const ownerOf = (command: ReplyCommand, at: number) => {
    if (!['set', 'later', 'maybe'].includes(command.do)) return undefined;
    const before = starts.filter((start) => reply.indexOf(start) < at);
    const isNamed = (start: ReplyCommand) => command.name?.startsWith(`${start.name}.`);
    const isWorkflow = command.do === 'maybe' && shown.sources.workflows.has(command.name ?? '');
    return (
      before.findLast(isNamed) ??
      starts.find(isNamed) ??
      (isWorkflow || fieldNamed(command.name, shown.situation) ? undefined : before.at(-1))
    );
  };
  const owners = reply.map(ownerOf);
  const free = reply.filter((_, at) => !owners[at]);
  const commands = free.flatMap((command) => {
    if (command.do !== 'start') return decodeOne(command, decoding);
    const own = reply
      .filter((_, at) => owners[at] === command)
      .map((each) => ({ ...each, name: each.name?.replace(`${command.name}.`, '') }));
    return decodeStart(command, own, free.length === 1, decoding);
  });
  const all = [
    ...commands,
    ...decodeMaybes(
      free.filter((command) => command.do === 'maybe'),
      decoding,
    ),
  ];
  return { commands: all.every(({ type }) => type === 'unclear') ? [] : all, setAside: decoding.setAside };
}
