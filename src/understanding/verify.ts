import { type Command, isYes, type Situation } from '../conversation/understanding.ts';
import { canonical, isList, isObject, type Json, own } from '../json.ts';
import { fold, LETTER } from '../language/text.ts';
import { answersSecretField, secretKindOf } from '../secrets/fields.ts';
import { HANDLES, isHandle } from '../secrets/handles.ts';
import { hasRole } from '../values/about.ts';
import { readIsoDate } from '../values/calendar.ts';
import { ADDRESS_PARTS, type Field } from '../values/field.ts';
import { findDigitRuns } from '../values/parsers/contact.ts';
import { prepare, type Text } from '../values/parsers/found.ts';
import { fieldNamed } from './answers.ts';
import { allowsConsent, holdsReservation } from './consent.ts';
import { awaitsConsent, isChoice, type Proposal, type Sources, textsIn } from './reader.ts';

type ValueFault = (name: string, value: Json, fields: readonly Field[]) => string | undefined;

const SCOPES: Readonly<Record<Situation['scope'], readonly Command['type'][] | undefined>> = {
  all: undefined,
  earlier: ['answer', 'doubt', 'pick', 'none', 'not-offered'],
  postponed: ['start', 'choose', 'question', 'postpone', 'person', 'cancel'],
  'open-step': ['cancel', 'person'],
  'handed-off': ['question', 'cancel'],
};

/** What may stand beside a yes. */
const HARMLESS: readonly Command['type'][] = ['small-talk', 'start', 'choose', 'question', 'remark', 'postpone'];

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
      return !isChoice(field) && typeof value === 'string' && value.trim() !== '';
  }
}

/** Whether some words hold a value's letters and digits in a row, from the start of a word to the end of one. */
function spells(folded: string, value: string): boolean {
  const sought = fold(value).match(new RegExp(`[${LETTER}\\d]`, 'g')) ?? [];
  const apart = `[^${LETTER}\\d]{0,3}`;
  return sought.length <= 320 && new RegExp(`(?<![${LETTER}\\d])${sought.join(apart)}(?![${LETTER}\\d])`).test(folded);
}

/** Whether some words hold an e-mail address sign for sign, typed or spoken. Stray spaces do not count. */
function spellsEmail({ folded, vocabulary }: Text, email: string): boolean {
  const spoken = folded.replace(/ (\p{L}+)(?= )/gu, (word, sign) => vocabulary.table('spokenSign').get(sign) ?? word);
  return [folded, spoken].some((words) => spells(words, email) && words.replaceAll(' ', '').includes(fold(email)));
}

/** Whether a value that must be the customer's own stands in their words. Nobody can work out an id. */
function isTheirs(field: Field, value: Json, said: readonly Text[]): boolean {
  const handles = JSON.stringify(value).match(HANDLES) ?? [];
  if (!field.choices && !handles.every((handle) => said.some(({ raw }) => raw.includes(handle)))) return false;
  if (typeof value !== 'string' || field.choices || handles.length > 0) return true;
  const isReference = field.type === 'text' && hasRole(field, 'reference', said[0]?.setting.locale ?? 'en');
  if (field.type === 'email') return said.some((text) => spellsEmail(text, value));
  if (!isReference && field.type !== 'phone' && !secretKindOf(field)) return true;
  const dials = ({ digits }: { digits: string }) =>
    digits === value || `+${digits.replace(/^(?:011|00)/, '')}` === value;
  return said.some((text) => spells(text.folded.replace('(0)', ''), value) || findDigitRuns(text).some(dials));
}

/** The field that a name such as `size#2` means, if that round is still to come. */
function laterRound(name: string, situation: Situation): Field[] {
  const field = fieldNamed(name, situation);
  return field?.round === 0 ? [field] : [];
}

/** Why a command cannot be taken, if it cannot. `valueFault` does the same for a value of one of some fields. */
function faultOf(
  command: Command,
  situation: Situation,
  { workflows }: Pick<Sources, 'workflows'>,
  valueFault: ValueFault,
) {
  const { asking, later, waiting = [] } = situation;
  const given = [...situation.given, ...(situation.rounds ?? [])];
  const among = (name: string, fields: readonly Field[], fits = (_: Field): unknown => true) =>
    fields.some((field) => field.name === name && fits(field)) ? undefined : `${name} is not on offer`;
  const open = [...asking, ...given];
  switch (command.type) {
    case 'answer':
      return valueFault(command.name, command.value, [...asking, ...later, ...laterRound(command.name, situation)]);
    case 'drop':
      return waiting.some(({ id }) => id === command.task) ? undefined : 'no such request is waiting';
    case 'correct':
      return valueFault(command.name, command.value, given);
    case 'which-field':
      return command.options.map(({ name, value }) => valueFault(name, value, given)).find(Boolean);
    case 'doubt': {
      const { name, doubt } = command;
      // The options of a choice are the field's own.
      const options = doubt.reason === 'ambiguous' && among(name, open, isChoice) ? doubt.options : [];
      return among(name, open) ?? options.map(({ value }) => valueFault(name, value, open)).find(Boolean);
    }
    case 'reopen':
      return among(command.name, given);
    case 'lacks':
      return among(command.name, asking);
    case 'none':
    case 'not-offered':
      return among(command.name, command.type === 'none' ? asking : open, isChoice);
    case 'start':
    case 'choose': {
      const names = command.type === 'start' ? [command.workflow] : command.workflows;
      return names.every((name) => workflows.has(name)) ? undefined : 'a workflow is not on offer';
    }
    case 'consent':
      return awaitsConsent(situation) ? undefined : 'no consent is asked for';
    default:
      return undefined;
  }
}

/** Whether commands that look harmless may stand for a second thought about a write that is still to come. */
function mayRetract(commands: readonly Command[], text: Text, { asking, correcting, confirming }: Situation): boolean {
  const isText = (name: string) => asking.some((field) => field.name === name && field.type === 'text');
  const describes = commands.some((command) => command.type === 'answer' && isText(command.name));
  const keeps = commands.some(({ type }) => type === 'keep') && !correcting && !confirming;
  return keeps || (describes && holdsReservation(text.folded, text.vocabulary));
}

/** Checks a reader's commands. What fails is set aside, and a yes does not count beside it. */
export function verify(
  proposal: Proposal,
  text: Text,
  situation: Situation,
  sources: Sources,
): Required<Omit<Proposal, 'told'>> {
  const { later, history, setting, agreed, scope } = situation;
  const earlier = history.filter(({ from }) => from === 'customer').map((each) => prepare(each.text, setting));
  // Words that were kept for a question may have a model's note beside them.
  const said = scope === 'earlier' && earlier.length > 0 ? earlier : [text, ...earlier];
  const valueFault: ValueFault = (name, value, fields) => {
    const field = fields.find((each) => each.name === name);
    if (!field) return `${name} is not on offer`;
    if (!fitsType(field, value, situation)) return `the value for ${name} is no ${field.type}`;
    const isOnRecord = () =>
      typeof value === 'string' && !secretKindOf(field) && textsIn(proposal.told).includes(value);
    return isTheirs(field, value, said) || isOnRecord()
      ? undefined
      : `the value for ${name} is not in the customer's words`;
  };
  const setAside = [...(proposal.setAside ?? [])];
  const passes = (type: string, fault: string | false | undefined) => {
    if (fault) setAside.push(`${type}: ${fault}`);
    return !fault;
  };
  const distinct = new Map(proposal.commands.map((command) => [JSON.stringify(command), command]));
  let commands = [...distinct.values()].flatMap((command): Command[] => {
    if (!inScope(command, situation) || !passes(command.type, faultOf(command, situation, sources, valueFault)))
      return [];
    if (command.type !== 'start' || !command.values) return [command];
    const fields = sources.workflows.get(command.workflow)?.fields ?? [];
    const asked = { ...situation, asking: [], given: [], rounds: [], later: fields };
    const values = Object.entries(command.values).filter(([name, value]) =>
      passes('start', valueFault(name, value, [...fields, ...laterRound(name, asked)])),
    );
    return [{ ...command, values: Object.fromEntries(values) }];
  });

  const yes = commands.find(isYes);
  const isForLater = (each: Command) =>
    (each.type === 'answer' || each.type === 'pick') && later.some(({ name }) => name === each.name);
  const isChange = (each: Command) =>
    each.type === 'remark' && situation.given.some(({ name }) => each.fields?.includes(name));
  const isAlone =
    setAside.length === 0 &&
    commands.every((each) => each === yes || (HARMLESS.includes(each.type) && !isChange(each)) || isForLater(each));
  const refusal = () =>
    isAlone
      ? !allowsConsent(text, situation, sources.consent) && 'the message is no plain yes'
      : 'the message does more than agree';
  // A yes that does not count still shows that the customer wants to finish this before their next request.
  if (yes && !passes('consent', refusal()))
    commands = commands.flatMap((command): Command[] =>
      command === yes ? [] : [command.type === 'start' ? { ...command, afterwards: true } : command],
    );
  const isAtStake = agreed !== undefined && scope === 'all' && commands.length > 0;
  if (isAtStake && (setAside.length > 0 || mayRetract(commands, text, situation))) commands.push({ type: 'unclear' });
  return { commands, setAside };
}
