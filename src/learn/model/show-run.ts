// Runs as a model is shown them: numbered lines, with handles in the place of secrets.
import { isList, isObject, type Json } from '../../json.ts';
import { secretInQuestion } from '../../secrets/fields.ts';
import { maskMessage } from '../../secrets/message.ts';
import { createNumbering } from '../../secrets/numbering.ts';
import { maskData } from '../../secrets/records.ts';
import type { RecordedCall, RecordedMessage, Run } from '../run.ts';
import { namesCustomer } from '../transcripts/identity.ts';

/** How much is shown of each part, in characters. */
interface Room {
  readonly message: number;
  readonly result: number;
}

const DIALOGUE: Room = { message: 600, result: 500 };
const STEPS: Room = { message: 240, result: 900 };
const MAX_ELEMENTS = 3;
const MAX_FIELD_LENGTH = 160;
const WORDS = /⟦[^⟧]*⟧|[\p{L}\p{N}]+/gu;

/** A run with handles for its secrets, and the ways to and from them. */
export interface MaskedRun {
  readonly run: Run;
  mask(value: Json): Json;
  unmask(text: string): string;
}

/** Masks a run whole, before anything is cut: half of a secret could not be told. */
export function maskRun(run: Run): MaskedRun {
  const numbering = createNumbering();
  const { replace } = numbering;
  const known = (text: string) => {
    const handles = new Map(numbering.known().map(([handle, secret]) => [secret.toLowerCase(), handle]));
    return (
      handles.get(text.trim().toLowerCase()) ?? text.replace(WORDS, (word) => handles.get(word.toLowerCase()) ?? word)
    );
  };
  const mask = (value: Json) => maskData(value, { replace, known });
  // An argument's name gives away a secret that a message holds with no sign.
  for (const { args } of run.calls) maskData(args, { replace });
  for (const { type, value } of run.annotation?.answers ?? [])
    if (type === 'secret' && value) replace({ kind: 'secret', value: value.trim() });
  const messages = run.messages.map((message, at) => {
    const before = run.messages[at - 1];
    const asked = before?.from === 'agent' ? secretInQuestion(before.text) : undefined;
    const text = maskMessage(known(message.text), { asked: asked && [asked] }, replace);
    // "It is either 4815 or 1623": a number as long as a code beside it is another try at that code.
    const isTry = (digits: string) => text.includes(`⟦code:${digits.length}:`);
    const hide = (part: string) => (/^\d+$/.test(part) && isTry(part) ? replace({ kind: 'code', value: part }) : part);
    return { ...message, text: text.replace(WORDS, hide) };
  });
  const calls = run.calls.map((call) => {
    const args = mask(call.args);
    return { ...call, args: isObject(args) ? args : {}, result: mask(call.result) };
  });
  const answers = run.annotation?.answers.map((answer) => ({
    ...answer,
    value: answer.value && maskMessage(known(answer.value), {}, replace),
  }));
  const annotation = run.annotation && answers && { ...run.annotation, answers };
  const unmask = (text: string) =>
    numbering.known().reduce((plain, [handle, secret]) => plain.replaceAll(handle, () => secret), text);
  return { run: { ...run, messages, calls, annotation }, mask, unmask };
}

function cut(text: string, length: number): string {
  const line = text.replace(/\s+/g, ' ').trim();
  return line.length > length ? `${line.slice(0, length / 2)}…${line.slice(-length / 2)}` : line;
}

/** A value that keeps its shape, with only the start of each long list and text. */
function abridge(value: Json): Json {
  if (typeof value === 'string') return cut(value, MAX_FIELD_LENGTH);
  if (isObject(value)) return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, abridge(item)]));
  if (!isList(value)) return value;
  const more = value.length > MAX_ELEMENTS ? [`… ${value.length - MAX_ELEMENTS} more`] : [];
  return [...value.slice(0, MAX_ELEMENTS).map(abridge), ...more];
}

function showCall({ tool, args, result, failed }: RecordedCall, room: Room): string {
  const shown = JSON.stringify(typeof result === 'string' ? result : abridge(result));
  const start = shown.length > room.result ? `${shown.slice(0, room.result)}…` : shown;
  return `call ${tool}(${cut(JSON.stringify(args), 4 * room.message)}) ${failed ? 'FAILED' : '->'} ${start}`;
}

const showMessage = ({ from, text }: RecordedMessage, room: Room) => `${from}: ${cut(text, room.message)}`;

function showDate({ time }: Run): string[] {
  return time === undefined ? [] : [`today is ${new Date(time).toISOString().slice(0, 10)}`];
}

/** An account number that the customer gave is an answer like any other, though it was taken to say who they are. */
function showCustomer({ customerId, annotation }: Run): string[] {
  const isAnswer = annotation?.answers.some(({ name, value }) => value === String(customerId) && !namesCustomer(name));
  return customerId === undefined || isAnswer ? [] : [`customer_id is ${JSON.stringify(customerId)}`];
}

const inOrder = (lines: readonly { at: number; text: string }[]) => lines.toSorted((a, b) => a.at - b.at);

/** Every message and call of a masked run, each under its `at`. */
export function showDialogue(run: Run): string {
  const lines = inOrder([
    ...run.messages.map((message) => ({ at: message.at, text: showMessage(message, DIALOGUE) })),
    ...run.calls.map((call) => ({ at: call.at, text: showCall(call, DIALOGUE) })),
  ]);
  return [...showDate(run), ...lines.map(({ at, text }) => `${at}| ${text}`)].join('\n');
}

/** A masked, annotated run as typed steps: the agent's words and calls, and the values that the customer gave. */
export function showSteps(run: Run): string {
  const { request = '', answers = [], ending = 'done' } = run.annotation ?? {};
  const lines = inOrder([
    ...run.messages.flatMap((message) =>
      message.from === 'agent' ? { at: message.at, text: showMessage(message, STEPS) } : [],
    ),
    ...answers.map(({ at, name, type, value }) => ({
      at,
      text: `answer ${name} (${type}) ${value === null ? 'not given' : `= ${cut(value, STEPS.message)}`}`,
    })),
    ...run.calls.map((call) => ({ at: call.at, text: showCall(call, STEPS) })),
  ]);
  const head = [`request: ${request}`, ...showCustomer(run), ...showDate(run)];
  return [...head, ...lines.map(({ text }) => text), `ending: ${ending}`].join('\n');
}
