import { once } from 'node:events';
import { fromLog } from '../../conversation/events.ts';
import { createVersions } from '../../runtime/catalogue.ts';
import type { Store, StreamFilter, StreamInfo } from '../../store/store.ts';
import { textView } from '../chat/views.ts';
import { inert, paint, printJson, table } from '../output.ts';
import { conversationIn, conversationsIn, summaryOf } from './stored.ts';

const TITLE_LENGTH = 40;

const minuteOf = (time: number) => new Date(time).toISOString().slice(0, 16).replace('T', ' ');

/** Prints the newest conversations that pass a filter. */
export async function printList(store: Store, filter: StreamFilter, limit: number, json = false): Promise<void> {
  const found: StreamInfo[] = [];
  for await (const info of conversationsIn(store, filter)) {
    if (found.length === limit) {
      console.error(`These are the newest ${limit}. Raise --limit to see more.`);
      break;
    }
    found.push(info);
  }
  if (json) return printJson(found.map(summaryOf));
  if (found.length === 0) return console.error('No conversations were found.');
  const rows = found.map(({ id, createdAt, customer = '', status, workflow = '', title = '' }) => {
    return [id, minuteOf(createdAt), customer, status, workflow, [...title].slice(0, TITLE_LENGTH).join('')];
  });
  console.log(table(['Id', 'Started (UTC)', 'Customer', 'Status', 'Workflow', 'First words'], rows));
}

/** Prints one conversation: its messages, with `explain` the work behind them too, or with `json` its whole log. */
export async function printConversation(
  store: Store,
  id: string,
  { explain, json }: { readonly explain?: boolean; readonly json?: boolean },
): Promise<void> {
  const info = await conversationIn(store, id);
  const events = fromLog(await store.events(id));
  if (json) return printJson({ ...summaryOf(info), events });
  const facts = [id, `${minuteOf(info.createdAt)} UTC`, info.customer && `customer ${info.customer}`, info.status];
  console.log(`${paint('bold', inert(facts.filter(Boolean).join(' · ')))}\n`);
  const view = textView(explain ? createVersions(store) : undefined);
  for (const event of events) for (const line of await view(event)) console.log(line);
}

/** Prints conversations as JSON Lines, each with its whole log: those named, or else all that pass the filter. */
export async function printExport(store: Store, ids: readonly string[], filter: StreamFilter): Promise<void> {
  const named = await Promise.all(ids.map((id) => conversationIn(store, id)));
  let count = 0;
  for await (const info of ids.length > 0 ? named : conversationsIn(store, filter)) {
    const line = JSON.stringify({ ...summaryOf(info), events: await store.events(info.id) });
    if (!process.stdout.write(`${line}\n`)) await once(process.stdout, 'drain');
    count++;
  }
  console.error(`Exported ${count} conversation${count === 1 ? '' : 's'}.`);
}
