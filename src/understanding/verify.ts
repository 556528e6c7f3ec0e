import type { Command, Situation } from '../conversation/understanding.ts';
import { canonical, isList, isObject, type Json, own } from '../json.ts';
import { blank, fold, LETTER, tokenize } from '../language/text.ts';
import { answersSecretField, secretKindOf } from '../secrets/fields.ts';
import { HANDLES, isHandle } from '../secrets/handles.ts';
import { rolesOf } from '../values/about.ts';
import { readIsoDate } from '../values/calendar.ts';
import { ADDRESS_PARTS, type Field } from '../values/field.ts';
import { findDigitRuns } from '../values/parsers/contact.ts';
import { prepare, type Text } from '../values/parsers/found.ts';
import { allowsConsent, holdsReservation } from './consent.ts';
import { awaitsConsent, type Proposal, type Sources } from './reader.ts';

const SCOPES: Readonly<Record<Situation['scope'], readonly Command['type'][] | undefined>> = {
  all: undefined,
  earlier: ['answer', 'doubt'],
  'open-step': ['cancel', 'person'],
  'handed-off': ['question', 'cancel'],
};

/** What may stand beside a yes. */
const HARMLESS: readonly Command['type'][] = ['small-talk', 'start', 'choose', 'question', 'remark'];

/** Whether a command is of a kind that the situation wants. */
export function inScope({ type }: Command, { scope }: Situation): boolean {
  return SCOPES[scope]?.includes(type) ?? true;
}

function fitsType(field: Field, value: Json, { types }: Situation): boolean {
  if (field.choices) {
    const offered = new Set(field.choices.map((choice) => canonical(choice.value)));
    const picks = field.type === 'some of' ? value : [value];
    return isList(picks) && picks.length > 0 && picks.every((pick) => offered.has(canonical(pick)));
  }
  // Such a value comes only from the type's own `read`.
  if (own(types, field.type)) return true;
  if (secretKindOf(field))
    return (
      typeof value === 'string' &&
      (isHandle(value) ? answersSecretField(value, field) : field.type === 'code' && /^\d{3,10}$/.test(value))
    );
  switch (field.type) {
    case 'yes/no':
      return typeof value === 'boolean';
    case 'number':
      return Number.isFinite(value);
    case 'integer':
      return Number.isSafeInteger(value);
    case 'money':
      return typeof value === 'number' && value >= 0 && Number.isFinite(value);
    case 'date':
      return typeof value === 'string' && readIsoDate(value) !== undefined;
    case 'time':
      return typeof value === 'string' && /^(?:[01]\d|2[0-3]):[0-5]\d$/.test(value);
    case 'address':
      return isObject(value) && ADDRESS_PARTS.every((part) => part === 'line2' || typeof value[part] === 'string');
    default:
      return field.type !== 'one of' && field.type !== 'some of' && typeof value === 'string' && value.trim() !== '';
  }
}

/** Whether some words hold a value's letters and digits in a row, from the start of a word to the end of one. */
function spells(folded: string, value: string): boolean {
  const sought = fold(value).match(new RegExp(`[${LETTER}\\d]`, 'g')) ?? [];
  const apart = `[^${LETTER}\\d]{0,3}`;
  return sought.length <= 320 && new RegExp(`(?<![${LETTER}\\d])${sought.join(apart)}(?![${LETTER}\\d])`).test(folded);
}

/** Whether a value that must be the customer's own stands in their words. Nobody can work out an id. */
function isTheirs(field: Field, value: Json, said: readonly Text[]): boolean {
  const handles = JSON.stringify(value).match(HANDLES) ?? [];
  if (!field.choices && !handles.every((handle) => said.some(({ raw }) => raw.includes(handle)))) return false;
  if (typeof value !== 'string' || field.choices || handles.length > 0) return true;
  return said.some((text) => {
    const { folded, vocabulary } = text;
    const isReference = field.type === 'text' && rolesOf(field, vocabulary).includes('reference');
    if (!isReference && field.type !== 'email' && field.type !== 'phone' && !secretKindOf(field)) return true;
    const spoken = tokenize(folded).filter(
      ({ word }) => field.type === 'email' && vocabulary.table('spokenSign').has(word),
    );
    const unspoken = blank(folded, spoken).replace(/ +/g, ' ');
    const digits = value.replace(/^\+/, '');
    const dialled = findDigitRuns(text).some(
      (run) => run.digits === digits || (field.type === 'phone' && run.digits.replace(/^0+|^011/, '') === digits),
    );
    return dialled || spells(folded, value) || spells(unspoken, value) || spells(folded.replace(/\(0\)/, ''), value);
  });
}

/** Checks a reader's commands. What fails is set aside, and a yes does not count beside it. */
export function verify(
  proposal: Proposal,
  text: Text,
  situation: Situation,
  sources: Pick<Sources, 'workflows' | 'consent'>,
): Required<Proposal> {
  const { asking, given, later, history, setting } = situation;
  const said = [
    text,
    ...history.filter(({ from }) => from === 'customer').map((message) => prepare(message.text, setting)),
  ];
  const setAside = [...(proposal.setAside ?? [])];

  const valueFault = (name: string, value: Json, fields: readonly Field[]) => {
    const field = fields.find((each) => each.name === name);
    if (!field) return `${name} is not on offer`;
    if (!fitsType(field, value, situation)) return `the value for ${name} is no ${field.type}`;
    return isTheirs(field, value, said) ? undefined : `the value for ${name} is not in the customer's words`;
  };
  const unknown = (name: string, fields: readonly Field[]) =>
    fields.some((each) => each.name === name) ? undefined : `${name} is not on offer`;
  const faultOf = (command: Command): string | undefined => {
    switch (command.type) {
      case 'answer':
        return valueFault(command.name, command.value, [...asking, ...later]);
      case 'correct':
        return valueFault(command.name, command.value, given);
      case 'which-field':
        return command.options.map(({ name, value }) => valueFault(name, value, given)).find(Boolean);
      case 'doubt': {
        const { name, doubt } = command;
        const fields = [...asking, ...given].map((field) =>
          field.type === 'some of' ? { ...field, type: 'one of' } : field,
        );
        // The options of a choice are the field's own.
        const options =
          doubt.reason === 'ambiguous' && !fields.find((each) => each.name === name)?.choices ? doubt.options : [];
        return unknown(name, fields) ?? options.map(({ value }) => valueFault(name, value, fields)).find(Boolean);
      }
      case 'reopen':
        return unknown(command.name, given);
      case 'lacks':
        return unknown(command.name, asking);
      case 'none':
        return unknown(
          command.name,
          asking.filter(({ choices }) => choices),
        );
      case 'not-offered':
        return unknown(
          command.name,
          [...asking, ...given].filter(({ choices }) => choices),
        );
      case 'start':
        return sources.workflows.has(command.workflow) ? undefined : `${command.workflow} is not on offer`;
      case 'choose':
        return command.workflows.every((name) => sources.workflows.has(name))
          ? undefined
          : 'a workflow is not on offer';
      case 'consent':
        return awaitsConsent(situation) ? undefined : 'no consent is asked for';
      default:
        return undefined;
    }
  };
  const passes = (type: string, fault: string | undefined) => {
    if (fault) setAside.push(`${type}: ${fault}`);
    return fault === undefined;
  };
  const withOwnValues = (command: Command): Command => {
    if (command.type !== 'start' || !command.values) return command;
    const fields = sources.workflows.get(command.workflow)?.fields ?? [];
    const values = Object.entries(command.values).filter(([name, value]) =>
      passes('start', valueFault(name, value, fields)),
    );
    return { ...command, values: Object.fromEntries(values) };
  };

  const distinct = [...new Map(proposal.commands.map((command) => [JSON.stringify(command), command])).values()];
  const commands = distinct
    .filter((command) => inScope(command, situation) && passes(command.type, faultOf(command)))
    .map(withOwnValues);
  const yes = commands.find((command) => command.type === 'consent' && command.granted);
  const qualified = () =>
    setAside.length > 0 ||
    commands.some(
      (each) =>
        each !== yes && !HARMLESS.includes(each.type) && !(each.type === 'answer' && !unknown(each.name, later)),
    );
  const refusal =
    yes &&
    (qualified()
      ? 'the message does more than agree'
      : allowsConsent(text, situation, sources.consent)
        ? undefined
        : 'the message is no plain yes');
  const kept = passes('consent', refusal) ? commands : commands.filter((command) => command !== yes);
  // What was set aside may have been a second thought, and so may words that were taken as a text.
  const isText = (command: Command) =>
    command.type === 'answer' && asking.some(({ name, type }) => name === command.name && type === 'text');
  const mayRetract =
    setAside.length > 0 ||
    (kept.some(isText) && holdsReservation(text.folded, text.vocabulary)) ||
    (kept.some(({ type }) => type === 'keep') && !situation.correcting && !situation.confirming);
  const doubtful = situation.agreed !== undefined && situation.scope === 'all' && kept.length > 0 && mayRetract;
  return { commands: doubtful ? [...kept, { type: 'unclear' }] : kept, setAside };
}
