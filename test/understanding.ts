import { expect, it } from 'vitest';
import { createKnowledge } from '../src/routing/knowledge.ts';
import { createRouter } from '../src/routing/router.ts';
import { createMatchers } from '../src/understanding/matchers.ts';
import { understand } from '../src/understanding/understand.ts';

// A Tuesday.
export const setting = { locale: 'en-US', timeZone: 'UTC', currency: 'USD', now: Date.parse('2027-02-09T15:00:00Z') };
export const idle = {
  scope: 'all',
  history: [],
  asking: [],
  confirming: false,
  given: [],
  later: [],
  setting,
  types: {},
};
export const field = (name, type, value) => ({ name, type, ...(value === undefined ? {} : { value }) });
export const oneOf = (name, ...labels) => ({
  name,
  type: 'one of',
  choices: labels.map((label) => ({ label, value: label })),
});
export const task = (subject) => ({ workflow: subject.split(/[:.]/)[0].replaceAll(' ', '_'), subject });
export const transfer = { ...idle, task: task('send_money: Send money to someone') };
export const given = [
  field('recipient', 'text', 'Dana'),
  field('amount', 'money', 50),
  field('date', 'date', '2027-02-12'),
];

const WORKFLOWS = [
  {
    name: 'send_money',
    description: 'Send money to someone',
    examples: ['Send 20 to a friend', 'I want to make a transfer'],
    fields: [
      field('amount', 'money'),
      field('recipient', 'text'),
      field('date', 'date'),
      oneOf('account', 'checking', 'savings'),
    ],
  },
  {
    name: 'update_address',
    description: 'Change your address',
    examples: ['I have moved'],
    fields: [field('address', 'address')],
  },
  {
    name: 'book_flight',
    description: 'Book a flight',
    examples: [],
    fields: [field('origin', 'text'), field('destination', 'text')],
  },
  { name: 'show_transactions', description: 'Show your recent transactions', examples: [], fields: [] },
  {
    name: 'return_item',
    description: 'Return an item',
    examples: ['I want to return something'],
    fields: [field('order', 'one of')],
  },
];
const FEES =
  '# Fees\n\n## Is there a fee?\n\nTransfers are free.\n\n## When are you open?\n\nWe are open from 9 to 5.\n';

/** What a small bank's messages are read with. Nearness goes by words. */
export const sources = {
  workflows: new Map(WORKFLOWS.map((workflow) => [workflow.name, workflow])),
  router: createRouter({ entries: WORKFLOWS, embeddings: false }),
  knowledge: createKnowledge({ documents: [{ file: 'fees.md', text: FEES }], embeddings: false }),
  matcherFor: createMatchers({ embeddings: false }).for,
  consent: 'two-keys',
};

/** A model that gives these commands, or what a function makes of the request. It keeps its requests. */
export function replying(commands) {
  const requests = [];
  const object = async (request) => {
    requests.push(request);
    return request.schema.parse({ commands: typeof commands === 'function' ? commands(request) : commands });
  };
  return { name: 'scripted', object, requests };
}

const shown = (value) => (typeof value === 'object' ? Object.values(value).map(shown).join('|') : value);

function describeCommand({ type, name, value, granted, kind, workflow, workflows, values = {}, options }) {
  if (type === 'answer' || type === 'correct') return `${name}${type === 'answer' ? '=' : ':='}${shown(value)}`;
  if (type === 'consent') return granted ? 'YES' : 'NO';
  if (type === 'start') return [type, workflow, ...Object.entries(values).map((entry) => entry.join('='))].join(' ');
  return kind ?? [type, name ?? workflows ?? options?.map((option) => option.name) ?? []].flat().join(' ');
}

/** A message's commands in a line, with `name=value` for an answer and `name:=value` for a correction. */
export async function heard(text, situation, others = {}) {
  const { commands } = await understand(text, situation, { ...sources, ...others });
  return commands.map(describeCommand).join(', ');
}

const inTask = (situation) =>
  situation.asking.length > 0 || situation.confirming ? { task: task('help'), ...situation } : situation;

/** Each message and its commands, with no model. */
export function hears(situation, rows) {
  it.each(Object.entries(rows))('takes %j as %j', async (text, expected) =>
    expect((await heard(text, inTask(situation))).split(', ').sort()).toEqual(expected.split(', ').sort()),
  );
}

/** Messages that give no value, no consent and no end of the task, with no model. */
export function leaves(situation, texts) {
  it.each(texts)('acts on nothing in %j', async (text) =>
    expect(await heard(text, inTask(situation))).not.toMatch(/^\w+:?=|, \w+:?=|YES|\bcancel\b|person/),
  );
}

/** What a message gives one field with no model: its value, `{ doubt }` with the options, or undefined. */
export async function answerTo(text, asked, types = {}) {
  const { commands } = await understand(text, { ...transfer, asking: [asked], types }, sources);
  const [{ value, doubt } = {}] = commands;
  return doubt ? { doubt: doubt.options.map((option) => option.value) } : value;
}

export const answers = (asked, rows) =>
  it.each(rows)('reads %j as %j', async (text, value) => expect(await answerTo(text, asked)).toEqual(value));
