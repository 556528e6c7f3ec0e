import { expect, it } from 'vitest';
import { readMessage } from '../src/conversation/reading/message.ts';

// A Tuesday.
export const setting = { locale: 'en-US', timeZone: 'UTC', currency: 'USD', now: Date.parse('2027-02-09T15:00:00Z') };
export const idle = { asking: [], confirming: false, given: [], later: [], setting, types: {} };
export const field = (name, type, value) => ({ name, type, ...(value === undefined ? {} : { value }) });
export const oneOf = (name, ...labels) => ({
  name,
  type: 'one of',
  choices: labels.map((label) => ({ label, value: label })),
});

function describeCommand({ type, name, value, granted, kind }) {
  if (type === 'answer' || type === 'correct')
    return `${name}${type === 'answer' ? '=' : ':='}${typeof value === 'object' ? Object.values(value).join('|') : value}`;
  if (type === 'consent') return granted ? 'YES' : 'NO';
  return kind ?? (name ? `${type} ${name}` : type);
}

/** Each message and its commands, with `name=value` for an answer, `name:=value` for a correction, and the rest in brackets. */
export function hears(situation, rows) {
  it.each(Object.entries(rows))('takes %j as %j', (text, expected) => {
    const { commands, rest } = readMessage(text, situation);
    expect([...commands.map(describeCommand), ...(rest ? [`[${rest}]`] : [])].join(', ')).toBe(expected);
  });
}

export function leaves(situation, texts) {
  it.each(texts)('acts on nothing in %j', (text) =>
    expect(readMessage(text, situation)).toEqual({ commands: [], rest: text }),
  );
}

export const transfer = { ...idle, task: 'send_money: Send money to someone' };
export const given = [
  field('recipient', 'text', 'Dana'),
  field('amount', 'money', 50),
  field('date', 'date', '2027-02-12'),
];
