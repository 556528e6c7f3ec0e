import type { Situation } from '../../conversation/understanding.ts';
import { isObject, type Json, own } from '../../json.ts';
import type { Answer } from '../../routing/knowledge.ts';
import { clockNow, isoOf, spellDay, todayOf } from '../../values/calendar.ts';
import { ADDRESS_PARTS, type Choice, type Field } from '../../values/field.ts';
import { optionsPicked } from '../../values/options.ts';
import type { Text } from '../../values/parsers/found.ts';
import { findTerms, indexOptions } from '../../values/parsers/terms.ts';
import { awaitsConsent, isChoice, type Startable } from '../reader.ts';

/** The most options of one field that a model is shown, and the most characters of any one text. */
const MAX_OPTIONS = 100;
const MAX_LENGTH = { line: 240, agent: 400, customer: 1200, question: 1200 };
const MAX_DONE = 12;
/** The options of an answered field are shown on request if their labels are longer than this. */
const MAX_ANSWERED_OPTIONS = 400;

/** How a model writes a value of a type. */
const FORMS: Readonly<Record<string, string>> = {
  date: 'YYYY-MM-DD',
  time: 'HH:MM',
  currency: 'ISO code',
  address: 'street|line 2|city|state|zip|country, unknown parts empty',
};

/** A workflow as a model is shown it. Only the nearest have their fields whole. */
export interface Offered {
  readonly workflow: Startable;
  readonly examples: readonly string[];
  readonly fields: 'none' | 'names' | 'whole';
}

/** What a model is shown beside the situation. */
export interface Shown {
  readonly text: Text;
  readonly situation: Situation;
  readonly offered: readonly Offered[];
  readonly passages: readonly Answer[];
  /** A line for each look-up, and for each of the customer's records. */
  readonly lookUps: readonly string[];
  readonly records: readonly string[];
}

type Valued = Field & { readonly value?: Json };

/** Users' text as a JSON string, so that it cannot pass for a line of the prompt. */
const quoted = (text: string, most = MAX_LENGTH.line) =>
  JSON.stringify(text.length > most ? `${text.slice(0, most)}…` : text);

const pickedIn = (field: Valued) => (field.value === undefined ? [] : optionsPicked(field, field.value));

/** A field's options as a model is shown them. Those that the customer saw keep their numbers. Of a long list, the nearest to the message follow. */
export function optionsShown(field: Valued, text: Text): readonly Choice[] {
  const { listed = [], choices = [] } = field;
  const seen = new Set(listed.map(({ label, value }) => JSON.stringify([label, value])));
  const isNew = ({ label, value }: Choice) => !seen.has(JSON.stringify([label, value]));
  if (choices.length <= MAX_OPTIONS) return [...listed, ...choices.filter(isNew)];
  const picked = pickedIn(field);
  const { byTerm } = indexOptions(choices, text);
  const having = findTerms(text).flatMap(({ keys }) => keys.flatMap((key) => byTerm.get(key) ?? []));
  const nearness = (choice: Choice, at: number) =>
    having.reduce((sum, options) => sum + (options.has(at) ? 1 / options.size : 0), picked.includes(choice) ? 1000 : 0);
  const ranked = choices.map((choice, at) => ({ choice, near: nearness(choice, at) })).sort((a, b) => b.near - a.near);
  return [
    ...listed,
    ...ranked
      .map(({ choice }) => choice)
      .filter(isNew)
      .slice(0, MAX_OPTIONS),
  ];
}

function describeValue(value: Json, type: string): string {
  if (type === 'address' && isObject(value)) return quoted(ADDRESS_PARTS.map((part) => value[part] ?? '').join('|'));
  return typeof value === 'boolean'
    ? value
      ? 'yes'
      : 'no'
    : quoted(typeof value === 'string' ? value : JSON.stringify(value));
}

function kindOf(field: Field, { types }: Situation): string {
  const hint = own(types, field.type)?.hint;
  const later = isChoice(field) && !field.choices ? ', options come later' : '';
  const form = hint ? undefined : own(FORMS, field.type);
  return `${field.type}${form ? ` as ${form}` : ''}${later}${field.round === 0 ? ', in a loop' : field.round ? `, round ${field.round}` : ''}${hint ? `: ${hint}` : ''}`;
}

const numbered = (options: readonly Choice[]) => options.map(({ label }, at) => `${at + 1}=${quoted(label)}`);

/** A field with all that there is to know of it. */
export function describeField(field: Valued, { text, situation }: Pick<Shown, 'text' | 'situation'>): string {
  const options = optionsShown(field, text);
  const picked = pickedIn(field).map((option) => options.indexOf(option) + 1);
  const known = field.value ?? (field.type === 'address' ? field.partial : undefined);
  return [
    `- ${field.name} (${kindOf(field, situation)})`,
    field.question && field.question !== situation.question && quoted(field.question),
    ...numbered(options),
    known !== undefined && `now ${field.choices ? picked.join(',') : describeValue(known, field.type)}`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** Whether an answered field is shown by its value alone. Most messages do not change it. */
function isFolded({ choices = [] }: Valued, { scope }: Situation): boolean {
  const length = choices.reduce((sum, { label }) => sum + label.length, 0);
  return length > (scope === 'earlier' ? 0 : MAX_ANSWERED_OPTIONS);
}

function describeAnswered(field: Valued, shown: Shown): string {
  if (!isFolded(field, shown.situation)) return describeField(field, shown);
  const labels = pickedIn(field).map(({ label }) => quoted(label));
  const about = field.round && field.question ? ` ${quoted(field.question)}` : '';
  return `- ${field.name} (${kindOf(field, shown.situation)})${about} now ${labels.join(', ')}`;
}

function describeWorkflow({ workflow, examples, fields }: Offered, shown: Shown): string[] {
  const { name, description, title = '' } = workflow;
  const such = examples.length > 0 ? ` e.g. ${examples.map((each) => quoted(each)).join(' ')}` : '';
  const briefly = (field: Field) => {
    const question = field.type === 'yes/no' && field.question ? [quoted(field.question)] : [];
    const kind = kindOf(field, shown.situation).replace(', options come later', ' …');
    return `${field.name} (${[kind, ...question, ...numbered(optionsShown(field, shown.text))].join(' ')})`;
  };
  return [
    `- ${name}: ${quoted(description ?? title)}${such}`,
    ...(fields === 'whole' ? workflow.fields.map((field) => `  ${describeField(field, shown)}`) : []),
    ...(fields === 'names' && workflow.fields.length > 0 ? [`  ${workflow.fields.map(briefly).join(', ')}`] : []),
  ];
}

/** The messages before this one. Words that are read for one question need only the customer's last few. */
function describeHistory({ history, question, scope }: Situation): string[] {
  const recent =
    scope === 'earlier'
      ? history.filter(({ from }) => from === 'customer').slice(-2)
      : history.filter(({ text }, at) => at < history.length - 1 || !question || !text.endsWith(question));
  return recent.map(({ from, text }) =>
    from === 'customer' ? `customer: ${quoted(text, MAX_LENGTH.customer)}` : `agent: ${quoted(text, MAX_LENGTH.agent)}`,
  );
}

function describeNow({ setting }: Situation): string {
  const [today, minutes] = [todayOf(setting), clockNow(setting)];
  const clock = `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, '0')}`;
  return `Now: ${spellDay(today, 'en-US')} (${isoOf(today)}) ${clock} ${setting.timeZone}. Locale ${setting.locale}, currency ${setting.currency}.`;
}

const section = (title: string, lines: readonly string[]) => (lines.length > 0 ? [title, ...lines] : []);

/** What the customer has asked for beside the open task, and what has been done. */
function describeRequests({ done = [], waiting = [], postponed = [] }: Situation): string[] {
  return [
    ...section(
      'Done:',
      done.slice(-MAX_DONE).map((words) => `- ${quoted(words, MAX_LENGTH.agent)}`),
    ),
    ...section(
      'Waiting, to be done next:',
      waiting.map(({ workflow, request, ids }, at) => `${at + 1}=${workflow} ${quoted(ids.join('|') || request)}`),
    ),
    ...section(
      'Already held:',
      postponed.map((words) => `- ${quoted(words)}`),
    ),
  ];
}

/** The part of the prompt that tells of one message. What changes least comes first. */
export function describeTurn(shown: Shown): string {
  const { text, situation, offered, passages, lookUps, records } = shown;
  const { question, asking, given, rounds = [], later, task, agreed, correcting, scope } = situation;
  const fields = (some: readonly Field[]) => some.map((field) => describeField(field, shown));
  const answered = [...rounds, ...given];
  const canLook = scope === 'all' && task && answered.some((field) => isFolded(field, situation));
  return [
    ...section(
      'Workflows:',
      offered.flatMap((each) => describeWorkflow(each, shown)),
    ),
    ...section('Look-ups:', lookUps),
    ...section('Records:', records),
    ...section(
      'Passages:',
      passages.map(
        ({ heading = '', text: words }, at) => `${at + 1}=${quoted(`${heading} ${words}`.trim(), MAX_LENGTH.agent)}`,
      ),
    ),
    describeNow(situation),
    ...(scope === 'earlier' ? [] : describeRequests(situation)),
    task ? `Open task: ${task.workflow}` : 'No task is open.',
    ...section(
      task ? 'Answered:' : 'Answered in the last task, and too late to change:',
      answered.map((field) => describeAnswered(field, shown)),
    ),
    ...(canLook ? ['To see the other options of an answered field, give only {"do":"look","name":field}.'] : []),
    ...section('Later:', fields(later)),
    ...section('Conversation:', describeHistory(situation)),
    ...(agreed === undefined ? [] : [`Agreed, and not done yet: ${quoted(agreed, MAX_LENGTH.question)}`]),
    // A choice's options are listed with its field.
    ...(question === undefined
      ? []
      : [
          `${awaitsConsent(situation) ? 'Request for consent' : 'Question'}: ${quoted(question.replace(/\n\d+\. .*/g, ''), MAX_LENGTH.question)}`,
        ]),
    ...section(correcting ? 'Asked again, to correct it:' : 'Asked:', fields(asking)),
    `Message: ${JSON.stringify(text.raw)}`,
  ].join('\n');
}
