import { existsSync } from 'node:fs';
import { userInfo } from 'node:os';
import { type Command, Option } from 'commander';
import type { InboxItem } from '../../conversation/request.ts';
import { HeddleError } from '../../errors.ts';
import { conform } from '../../files/shape.ts';
import { type Config, settingsOf, storeOf } from '../../runtime/config.ts';
import { loadConfig } from '../../runtime/config-file.ts';
import { createHeddle } from '../../runtime/heddle.ts';
import type { Inbox } from '../../runtime/inbox.ts';
import { createKey, listKeys, revokeKey } from '../../server/credentials.ts';
import { KeyRequest } from '../../server/schemas.ts';
import { endHandOff } from '../../server/takeover.ts';
import { MEMORY, readLocation } from '../../store/location.ts';
import { openStore } from '../../store/open.ts';
import type { Page, Store } from '../../store/store.ts';
import { itemTable, itemText, keyTable } from '../inbox/views.ts';
import { projectFolder, withExamples } from '../options.ts';
import { inert, printJson } from '../output.ts';

interface Options {
  readonly store?: string;
  readonly json?: boolean;
  readonly by?: string;
  readonly team?: readonly string[];
}

const ID = 'c4f1e07a2b93d5c68e0a1-7';

const optionsOf = (command: Command) => command.optsWithGlobals<Options>();

async function configFor(command: Command, create = false): Promise<Config> {
  const config = await loadConfig(projectFolder(command));
  const { store } = optionsOf(command);
  const location = storeOf(store === undefined ? config : { store });
  const { dialect, place } = readLocation(location);
  const isMissing = dialect === 'sqlite' && !existsSync(place) && !create;
  if (isMissing && store !== undefined)
    throw new HeddleError(`${store} does not exist. Give --store a SQLite file or a postgres:// URL.`, 'not-found');
  // A store that does not exist yet is empty, and stays unmade.
  return { ...config, store: isMissing ? MEMORY : location };
}

/** Opens the store alone, so that looking takes on no conversation's work and needs no sound workflows. */
async function withStore<T>(config: Config, work: (store: Store, now: number) => Promise<T>): Promise<T> {
  const { store: location, now } = settingsOf(config);
  const store = await openStore(location);
  return work(store, now()).finally(() => store.close());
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
  const items = await withStore(await configFor(command), async (store, now) => {
    const stored = await allOf((cursor) => store.requests.list({ status: 'open', teams, cursor, limit: 1000 }));
    return stored.filter((item) => asOf(now, item).status === 'open');
  });
  if (json) printJson(items);
  else if (items.length > 0) console.log(itemTable(items));
  else console.error('Nothing is waiting.');
}

async function show(id: string, { json }: Options, command: Command): Promise<void> {
  await withStore(await configFor(command), async (store, now) => {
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
  const heddle = await createHeddle(await configFor(command));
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
    const found = await withStore(await configFor(command), (store) => allOf((cursor) => listKeys(store, { cursor })));
    if (json) printJson(found);
    else if (found.length > 0) console.log(keyTable(found));
    else console.error(`There are no keys. Make one with \`heddle inbox ${example}\`.`);
  });
  const create = add(keys, 'create <name>', 'Make a key for one person', example);
  withTeams(create, 'a team whose requests they may see; repeat it for more', true).action(
    async (name: string, { team: teams, json }: Options, command: Command) => {
      const request = conform(KeyRequest, { name, teams }, 'The key');
      const made = await withStore(await configFor(command, true), (store, now) => createKey(store, request, now));
      if (json) return printJson(made);
      console.log(made.key);
      console.error(inert(`This is key ${made.id}, for ${made.name} to sign in with. It is not shown again.`));
    },
  );
  add(keys, 'revoke <id>', 'End a key at once', 'keys revoke k3fa81c90de').action(
    async (id: string, { json }: Options, command: Command) => {
      await withStore(await configFor(command), (store) => revokeKey(store, id));
      if (json) printJson({ revoked: id });
      else console.log(`Revoked ${id}.`);
    },
  );
}

/** `heddle inbox`. */
export function define(command: Command): void {
  const store = new Option('--store <location>', "a SQLite file or a postgres:// URL, in place of the config's");
  withExamples(command, 'heddle inbox --team supervisors', `heddle inbox answer ${ID} yes --by sam`)
    .addOption(store.env('HEDDLE_STORE'))
    .helpCommand(false);
  const listing = add(command, 'list', 'List the open requests, oldest first', 'list --team supervisors');
  withTeams(listing, "only this team's; repeat it for more").action(list);
  add(command, 'show <id>', 'Print one request with its context', `show ${ID}`).action(show);
  for (const [usage, summary, words, done, act] of ACTIONS) {
    const action = add(command, usage, summary, [usage.split(' ')[0], ID, words, '--by sam'].filter(Boolean).join(' '));
    action.option('--by <name>', 'who acts, for the log (default: your login name)');
    action.action(() => perform(action, act, done));
  }
  defineKeys(command.command('keys').description("Make, list and revoke people's keys"));
}
