import type { InboxItem } from '../../conversation/request.ts';
import { isList, isObject } from '../../json.ts';
import type { KeyInfo } from '../../server/schemas.ts';
import { inert, paint, table } from '../output.ts';

const QUESTION_LENGTH = 60;

const minuteOf = (time?: string) => time?.slice(0, 16).replace('T', ' ') ?? '';

function shortened(text: string): string {
  const characters = [...text];
  return characters.length > QUESTION_LENGTH ? `${characters.slice(0, QUESTION_LENGTH - 1).join('')}…` : text;
}

/** Requests, one a line. */
export function itemTable(items: readonly InboxItem[]): string {
  const rows = items.map(({ id, kind, team, deadline, claimedBy = '', question }) => {
    return [id, kind, team, minuteOf(deadline), claimedBy, shortened(question)];
  });
  return table(['Id', 'Kind', 'Team', 'Deadline (UTC)', 'Claimed by', 'Question'], rows);
}

/** One request, with all that its expert needs to answer it. */
export function itemText(item: InboxItem): string {
  const { id, kind, team, status, question, summary, choices, context, answer, answeredBy } = item;
  const facts = [
    ['Answer with', kind !== 'hand-off' && [item.type, choices?.map(({ label }) => label).join(', ')].join(' ').trim()],
    ['Opened', `${minuteOf(item.createdAt)} UTC`],
    ['Deadline', item.deadline && `${minuteOf(item.deadline)} UTC`],
    ['Claimed by', item.claimedBy],
    [status === 'declined' ? 'Declined by' : 'Answered by', answeredBy && `${answeredBy}: ${JSON.stringify(answer)}`],
    ['Conversation', item.conversationId],
  ].flatMap(([label, value]) => (value ? `${String(label).padEnd(14)}${value}` : []));
  const messages = (isList(context.messages) ? context.messages : [])
    .filter(isObject)
    .map(({ from, text }) => `  ${from}: ${String(text).replaceAll('\n', '\n    ')}`);
  const parts = [question, facts.join('\n'), summary, messages.join('\n')].filter(Boolean);
  return `${paint('bold', inert([id, kind, team, status].join(' · ')))}\n\n${inert(parts.join('\n\n'))}`;
}

/** People's keys, one a line. */
export function keyTable(keys: readonly KeyInfo[]): string {
  const rows = keys.map(({ id, name, teams, createdAt }) => [id, name, teams.join(', '), minuteOf(createdAt)]);
  return table(['Id', 'Name', 'Teams', 'Created (UTC)'], rows);
}
