import { withoutRound } from '../../conversation/task.ts';
import type { Command } from '../../conversation/understanding.ts';
import { fold } from '../../language/text.ts';
import type { Choice, Field, Reading } from '../../values/field.ts';
import { optionsWithIds } from '../../values/options.ts';
import { oneOf, possibleValues, prepare, read, type Text, UNREAD } from '../../values/parsers/found.ts';
import { asValue } from '../../values/parsers/positions.ts';
import { showAnswer } from '../../values/show.ts';
import { commandsFor, fieldNamed } from '../answers.ts';
import { isChoice } from '../reader.ts';
import type { ReplyCommand } from './instructions.ts';
import { optionsShown, type Shown } from './prompt.ts';
import { readModelValue } from './values.ts';

/** What a model was shown, and what of its reply cannot be used. */
export type Decoding = Shown & { readonly setAside: string[] };

/** A quote if the customer has said it, and else the whole message: a model puts no words in a customer's mouth. */
export function ownQuote(quote: string | undefined, { text, situation }: Shown): string {
  const sought = fold(prepare(quote ?? '', text.setting).raw);
  const earlier = situation.history.flatMap((each) =>
    each.from === 'customer' ? prepare(each.text, text.setting) : [],
  );
  const said = sought === '' ? undefined : [text, ...earlier].find(({ folded }) => folded.includes(sought));
  const start = said?.folded.indexOf(sought) ?? 0;
  return said ? said.raw.slice(start, start + sought.length) : text.raw;
}

function idsIn(value: string): string[] {
  return value.split('|').flatMap((id) => id.trim() || []);
}

/** The options that a command names by number, label or id. One that is not on offer is `undefined`. */
function optionsNamed({ value = '', options }: ReplyCommand, field: Field, text: Text): (Choice | undefined)[] {
  const shown = optionsShown(field, text);
  if (options?.length) return options.map((number) => shown[number - 1]);
  const labelled = shown.filter(({ label }) => fold(label) === fold(value));
  return labelled.length > 0 ? labelled : (optionsWithIds(field.choices ?? [], idsIn(value)) ?? []);
}

/** The readings that a `set` or a `maybe` gives a field. Several options of a `one of` are one reading each. */
function readingsOf(command: ReplyCommand, field: Field, { text, situation }: Shown): Reading[] {
  const { value = '', options, quote = '' } = command;
  if (!field.choices && (value !== '' || !options?.length))
    return [readModelValue(value, quote, field, text, situation)];
  const picks = optionsNamed(command, field, text);
  const values = picks.flatMap((pick) => (pick ? [pick.value] : []));
  if (values.length === 0 || values.length < picks.length) return [UNREAD];
  return field.type === 'some of' ? [read(asValue(field, values))] : values.map(read);
}

/** Whether a field may get other options than it has: it is still to come, or another change will bring it again. */
function awaitsOptions(field: Field, all: readonly ReplyCommand[], shown: Shown): boolean {
  const changesOther = (other: ReplyCommand) =>
    other.do === 'set' && decodeSet(other, [], { ...shown, setAside: [] }).some(({ type }) => type === 'correct');
  return isChoice(field) && (!field.choices || all.some(changesOther));
}

/** A `set`, among `all` the commands for the same task. */
export function decodeSet(command: ReplyCommand, all: readonly ReplyCommand[], decoding: Decoding): Command[] {
  const field = fieldNamed(command.name, decoding.situation);
  const readings = field && (field.choices || !isChoice(field)) ? readingsOf(command, field, decoding) : [UNREAD];
  if (field && readings.every(({ status }) => status !== 'unread'))
    return readings.flatMap((each) => commandsFor(field, each, decoding.situation));
  const ids = idsIn(command.value ?? '');
  if (field && ids.length > 0 && awaitsOptions(field, all, decoding)) return [{ type: 'pick', name: field.name, ids }];
  decoding.setAside.push(
    field ? `set: the value for ${field.name} is no ${field.type} on offer` : 'set: no such field is on offer',
  );
  return [];
}

/** A `later`: the customer's words, and what the model has worked out that they refer to. */
export function decodeLater({ name, quote, value }: ReplyCommand, shown: Shown): Extract<Command, { type: 'remark' }> {
  const field = fieldNamed(name && withoutRound(name), shown.situation);
  const words = quote === undefined && value ? value : `${ownQuote(quote, shown)}${value ? ` (${value})` : ''}`;
  return { type: 'remark', text: words, ...(field && { fields: [field.name] }) };
}

/** Several readings of one field are a doubt. One value for several answered fields asks which is meant. */
export function decodeMaybes(maybes: readonly ReplyCommand[], decoding: Decoding): Command[] {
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
