import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Conversation, createHeddle, type Heddle, type Reply, tool } from 'heddle';
import { z } from 'zod';
import { isList, isObject, type Json } from '../../src/json.ts';
import type { Case } from './cases.ts';

/**
 * - `right`: all that the message gave was taken, and nothing else.
 * - `asked again`: something had to be asked for again.
 * - `misread`: a false value was taken, and shown for confirmation before the write.
 * - `written wrong`: a false value was written unseen, or consent was false.
 */
export const OUTCOMES = ['right', 'asked again', 'misread', 'written wrong'] as const;
export type Result = { readonly outcome: (typeof OUTCOMES)[number]; readonly note?: string };

const Kept = z.object({ customer_id: z.string(), intent: z.string(), values: z.record(z.string(), z.json()) });
type Kept = z.infer<typeof Kept>;

/** What the customer says to a question that the message did not answer. */
const STAND_INS: Readonly<Record<string, string>> = {
  date: '2031-07-09',
  time: '03:17',
  integer: '17',
  money: '613',
  text: 'Qwerty',
  'yes/no': 'no',
};
const MAX_TURNS = 20;

const letters = (value: Json) =>
  String(value)
    .toLowerCase()
    .replace(/^(?:the|my) |\.$/g, '')
    .replace(/[^\p{L}\p{N}@.]/gu, '');

/** Case and punctuation do not count, nor the parts of an object that a label leaves out. */
function matches(label: Json, value: Json | undefined): boolean {
  if (value === undefined) return false;
  if (isList(label))
    return isList(value) && label.length === value.length && label.every((each) => value.includes(each));
  if (isObject(label))
    return isObject(value) && Object.entries(label).every(([part, each]) => matches(each, value[part]));
  return typeof label === 'number' ? label === value : letters(label) === letters(value);
}

/** A value as a customer would type it, leaving no doubt about a time's half of the day. */
function typed(value: string | number | boolean): string {
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  const [, hour, minute] = /^(\d\d):(\d\d)$/.exec(String(value)) ?? [];
  return hour ? `${Number(hour) % 12 || 12}:${minute} ${Number(hour) < 12 ? 'am' : 'pm'}` : String(value);
}

/** Answers each further question of the workflow, and agrees to each confirmation, until the write. */
async function finish(chat: Conversation, first: Reply, { workflows }: Case, isDone: () => boolean) {
  const asked = new Set<string>();
  let confirmed = false;
  let reply = first;
  for (let turn = 0; turn < MAX_TURNS && !isDone(); turn++) {
    const field = reply.asking?.fields[0];
    const isOwn = Object.values(workflows).some((text) => text.includes(`\`${field?.name}\``));
    const answer = field?.type === 'confirm' ? 'yes' : field && isOwn && (field.choices?.[0] ?? STAND_INS[field.type]);
    if (!field || !answer) break;
    if (field.type === 'confirm') confirmed = true;
    else asked.add(field.name);
    reply = await chat.send(answer);
  }
  return { asked, confirmed };
}

function judge(each: Case, kept: Kept | undefined, { asked, confirmed }: Awaited<ReturnType<typeof finish>>): Result {
  const mistake = confirmed ? 'misread' : 'written wrong';
  if (!kept)
    return Object.keys(each.values).length > 0 || each.kind === 'opening'
      ? { outcome: 'asked again', note: 'no write' }
      : { outcome: 'right' };
  if (kept.intent !== each.intent) return { outcome: mistake, note: `started ${kept.intent}` };
  const isLabelled = (name: string) =>
    !asked.has(name) && each.values[name]?.some((label) => matches(label, kept.values[name]));
  const isFromMessage = ([name, value]: [string, Json]) =>
    !asked.has(name) && !matches(each.given?.[name] ?? null, value);
  const falses = Object.entries(kept.values).filter((entry) => isFromMessage(entry) && !isLabelled(entry[0]));
  if (falses.length > 0) return { outcome: mistake, note: JSON.stringify(Object.fromEntries(falses)) };
  const missed = Object.keys(each.values).filter((name) => name in kept.values && !isLabelled(name));
  return missed.length > 0 ? { outcome: 'asked again', note: `missed ${missed.join(', ')}` } : { outcome: 'right' };
}

/** Plays cases through the public API, with their workflows written under `folder`. */
export function createPlayer(folder: string, model: string | undefined) {
  const writes = new Map<string, Kept>();
  const keep = tool({
    description: 'Keeps the values',
    inputSchema: Kept,
    customer: 'customer_id',
    execute: (kept) => void writes.set(kept.customer_id, kept),
  });
  const projects = new Map<string, Promise<Heddle>>();
  const projectFor = ({ workflows, now, locale, timeZone, currency }: Case) => {
    const key = JSON.stringify([workflows, now, locale, timeZone, currency]);
    const known = projects.get(key);
    if (known) return known;
    const own = mkdtempSync(join(folder, 'case-'));
    for (const [name, text] of Object.entries(workflows)) writeFileSync(join(own, `${name}.md`), text);
    const made = createHeddle({
      workflows: own,
      store: ':memory:',
      tools: { keep },
      now: () => new Date(now),
      locale,
      timeZone,
      currency,
      model,
      warn() {},
    });
    projects.set(key, made);
    return made;
  };

  async function play(each: Case): Promise<Result> {
    const chat = await (await projectFor(each)).start({ customerId: each.id, verified: true, workflow: each.start });
    for (const value of Object.values(each.given ?? {})) await chat.send(typed(value));
    if (each.given && (await chat.latest()).asking?.fields[0]?.type !== 'confirm')
      return { outcome: 'asked again', note: 'the plain answers did not reach the confirmation' };
    const reply = await chat.send(each.message);
    const isDone = () => writes.has(each.id);
    if (each.kind.startsWith('yes')) return { outcome: isDone() ? 'right' : 'asked again' };
    if (each.given && isDone()) return { outcome: 'written wrong', note: 'taken as consent' };
    const rest = await finish(chat, reply, each, isDone);
    return judge(each, writes.get(each.id), rest);
  }

  return {
    play,
    async close() {
      for (const project of projects.values()) await (await project).close();
    },
  };
}
