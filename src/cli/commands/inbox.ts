import { userInfo } from 'node:os';
import { type Command, Option } from 'commander';
import type { InboxItem } from '../../conversation/request.ts';
import { HeddleError } from '../../errors.ts';
import { conform } from '../../files/shape.ts';
import { settingsOf } from '../../runtime/config.ts';
import { loadConfig } from '../../runtime/config-file.ts';
import { createHeddle } from '../../runtime/heddle.ts';
import type { Inbox } from '../../runtime/inbox.ts';
import { createKey, listKeys, revokeKey } from '../../server/credentials.ts';
import { KeyRequest } from '../../server/schemas.ts';
import { endHandOff } from '../../server/takeover.ts';
import type { Page, Store } from '../../store/store.ts';
import { itemTable, itemText, keyTable } from '../inbox/views.ts';
import { projectFolder, withExamples } from '../options.ts';
import { inert, printJson } from '../output.ts';
import { locationOf, storeOption, withStore } from '../store.ts';

interface Options {
  readonly json?: boolean;
  readonly by?: string;
  readonly team?: readonly string[];
}

const ID = 'c4f1e07a2b93d5c68e0a1-7';

const optionsOf = (command: Command) => command.optsWithGlobals<Options>();

async function withInbox<T>(command: Command, work: (store: Store, now: number) => Promise<T>, creates = false) {
  const config = await loadConfig(projectFolder(command));
  return withStore(command, config, (store) => work(store, settingsOf(config).now()), creates);
}

async function allOf<T>(pageAt: (cursor?: string) => Promise<Page<T>>): Promise<T[]> {
  let page = await pageAt();
  const items = [...page.items];
  while (page.next !== undefined) {
    page = await pageAt(page.next);
    items.push(...page.items);
  }
  return items;
}

function asOf(now: number, item: InboxItem): InboxItem {
  return item.status === 'open' && Date.parse(item.deadline ?? '') <= now ? { ...item, status: 'expired' } : item;
}

async function list(_: unknown, command: Command): Promise<void> {
  const { team: teams, json } = optionsOf(command);
  const items = await withInbox(command, async (store, now) => {
    const stored = await allOf((cursor) => store.requests.list({ status: 'open', teams, cursor, limit: 1000 }));
    return stored.filter((item) => asOf(now, item).status === 'open');
  });
  if (json) printJson(items);
  else if (items.length > 0) console.log(itemTable(items));
  else console.error('Nothing is waiting.');
}

async function show(id: string, { json }: Options, command: Command): Promise<void> {
  await withInbox(command, async (store, now) => {
    const item = await store.requests.get(id);
    if (!item) throw new HeddleError(`There is no request ${id}. \`heddle inbox\` lists the open ones.`, 'not-found');
    if (json) printJson(asOf(now, item));
    else console.log(itemText(asOf(now, item)));
  });
}

function loginName(): string {
  try {
    return userInfo().username;
  } catch {
    throw new HeddleError('This account has no name for the log. Give one with --by NAME.', 'usage');
  }
}

function add(parent: Command, usage: string, summary: string, example: string): Command {
  const command = parent.command(usage, { isDefault: usage === 'list' }).description(summary);
  return withExamples(command.option('--json', 'print the result as JSON'), `heddle inbox ${example}`);
}

function withTeams(command: Command, description: string, required = false): Command {
  const collect = (text: string, before: readonly string[] = []) => [
    ...before,
    ...text.split(',').map((team) => team.trim()),
  ];
  return command.addOption(new Option('--team <team>', description).argParser(collect).makeOptionMandatory(required));
}

type Act = (inbox: Inbox, id: string, words: string, by: string) => Promise<void>;

/** The usage, the summary, an example of the words after the id, what is said afterwards, and the deed. */
const ACTIONS: readonly (readonly [string, string, string, string, Act])[] = [
  ['claim <id>', 'Take a request', '', 'Claimed', (inbox, id, _, by) => inbox.claim(id, { by })],
  ['release <id>', 'Give a claimed request up', '', 'Released', (inbox, id, _, by) => inbox.release(id, { by })],
  [
    'answer <id> <value...>',
    'Answer a question or an approval; the conversation goes on at once',
    'yes',
    'Answered',
    (inbox, id, value, by) => inbox.answer(id, value, { by }),
  ],
  [
    'decline <id> [reason...]',
    'Refuse to answer',
    '"Not for this team"',
    'Declined',
    (inbox, id, reason, by) => inbox.decline(id, { reason, by }),
  ],
  [
    'write <id> <text...>',
    "Write to a hand-off's customer",
    '"I am looking into it."',
    'Wrote to the customer of',
    (inbox, id, text, by) => inbox.write(id, text, { by }),
  ],
  [
    'hand-back <id> [message...]',
    'End a hand-off, and let Heddle go on',
    '"That is sorted."',
    'Handed back',
    (inbox, id, message, by) => endHandOff(inbox, id, { message, by, close: false }),
  ],
  [
    'close <id> [message...]',
    'End a hand-off and its conversation',
    '"Goodbye."',
    'Closed',
    (inbox, id, message, by) => endHandOff(inbox, id, { message, by, close: true }),
  ],
];

async function perform(command: Command, act: Act, done: string): Promise<void> {
  const [id = '', ...words] = command.args;
  const { by = loginName(), json } = optionsOf(command);
  const config = await loadConfig(projectFolder(command));
  const heddle = await createHeddle({ ...config, store: await locationOf(command, config) });
  try {
    await act(heddle.inbox, id, words.join(' '), by);
    if (json) printJson(await heddle.inbox.get(id));
    else console.log(inert(`${done} ${id} as ${by}.`));
  } finally {
    await heddle.close();
  }
}

function defineKeys(keys: Command): void {
  const example = 'keys create sam --team supervisors';
  withExamples(keys, `heddle inbox ${example}`).helpCommand(false);
  add(keys, 'list', 'List the keys', 'keys list').action(async ({ json }: Options, command: Command) => {
    const found = await withInbox(command, (store) => allOf((cursor) => listKeys(store, { cursor })));
    if (json) printJson(found);
    else if (found.length > 0) console.log(keyTable(found));
    else console.error(`There are no keys. Make one with \`heddle inbox ${example}\`.`);
  });
  const create = add(keys, 'create <name>', 'Make a key for one expert', example);
  withTeams(create, 'a team whose requests they may see; repeat it for more', true).action(
    async (name: string, { team: teams, json }: Options, command: Command) => {
      const request = conform(KeyRequest, { name, teams }, 'The key');
      const made = await withInbox(command, (store, now) => createKey(store, request, now), true);
      if (json) return printJson(made);
      console.log(made.key);
      console.error(inert(`This is key ${made.id}, for ${made.name} to sign in with. It is not shown again.`));
    },
  );
  add(keys, 'revoke <id>', 'End a key at once', 'keys revoke k3fa81c90de').action(
    async (id: string, { json }: Options, command: Command) => {
      await withInbox(command, (store) => revokeKey(store, id));
      if (json) printJson({ revoked: id });
      else console.log(`Revoked ${id}.`);
    },
  );
}

/** `heddle inbox`. */
export function define(command: Command): void {
  withExamples(command, 'heddle inbox --team supervisors', `heddle inbox answer ${ID} yes --by sam`)
    .addOption(storeOption())
    .helpCommand(false);
  const listing = add(command, 'list', 'List the open requests, oldest first', 'list --team supervisors');
  withTeams(listing, "only this team's; repeat it for more").action(list);
  add(command, 'show <id>', 'Print one request with its context', `show ${ID}`).action(show);
  for (const [usage, summary, words, done, act] of ACTIONS) {
    const action = add(command, usage, summary, [usage.split(' ')[0], ID, words, '--by sam'].filter(Boolean).join(' '));
    action.option('--by <name>', 'who acts, for the log (default: your login name)');
    action.action(() => perform(action, act, done));
  }
  defineKeys(command.command('keys').description("Make, list and revoke experts' keys"));
}
