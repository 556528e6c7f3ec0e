import { createInterface } from 'node:readline/promises';
import { type Command, Option } from 'commander';
import { HeddleError } from '../../errors.ts';
import { showProgress } from '../../files/progress.ts';
import { loadConfig } from '../../runtime/config-file.ts';
import { type ErasingSettings, erase as eraseAll } from '../../runtime/erasing/erase.ts';
import { copyStore } from '../../store/copy.ts';
import { readLocation } from '../../store/location.ts';
import type { Store, StreamFilter } from '../../store/store.ts';
import { printConversation, printExport, printList } from '../conversations/reading.ts';
import { conversationIn } from '../conversations/stored.ts';
import { projectFolder, wholeNumber, withExamples } from '../options.ts';
import { inert, printJson } from '../output.ts';
import { locationOf, storeOption, withStore } from '../store.ts';

const STATUSES = ['waiting', 'waiting-for-expert', 'handed-off', 'done', 'closed'];

type Printing = { readonly json?: boolean };

const configOf = (command: Command) => () => loadConfig(projectFolder(command));

function withConversations(command: Command, work: (store: Store) => Promise<void>): Promise<void> {
  return withStore(command, configOf(command), work);
}

/** The project's config is not loaded when `--store` is given. */
async function settingsFor(command: Command): Promise<ErasingSettings> {
  return command.optsWithGlobals().store === undefined ? configOf(command)() : { folder: projectFolder(command) };
}

function withFilters(command: Command): Command {
  return command
    .option('--customer <id>', "only this customer's")
    .addOption(new Option('--status <status>', 'only those with this status').choices(STATUSES))
    .option('--workflow <name>', 'only those whose latest workflow is this one')
    .option('--search <text>', 'only those with this text in their id, customer or first words');
}

async function agrees(question: string): Promise<boolean> {
  const input = createInterface({ input: process.stdin, output: process.stderr });
  // Ctrl-C and Ctrl-D reject, and mean no.
  const answer = await input.question(`${question} (yes/no) `).catch(() => '');
  input.close();
  return /^y(es)?$/i.test(answer.trim());
}

async function erase(
  id: string | undefined,
  options: Printing & { customer?: string; yes?: boolean },
  command: Command,
) {
  const { customer, yes, json } = options;
  const target = customer === undefined ? id !== undefined && { stream: id } : id === undefined && { customer };
  if (!target) throw new HeddleError("Say what to erase: either a conversation's id, or --customer ID.", 'usage');
  await withConversations(command, async (store) => {
    if (id !== undefined) await conversationIn(store, id);
    const what = id === undefined ? `everything stored about customer ${customer}` : `conversation ${id}`;
    if (process.stdin.isTTY && !yes && !(await agrees(`Erase ${what}, for good?`))) {
      throw new HeddleError('Nothing was erased.');
    }
    const { streams: erased, warnings } = await eraseAll(store, target, await settingsFor(command));
    for (const warning of warnings) console.error(inert(warning));
    if (json) printJson({ erased });
    else console.log(`Erased ${erased.length} conversation${erased.length === 1 ? '' : 's'}.`);
  });
}

async function copy({ to, json }: Printing & { to: string }, command: Command): Promise<void> {
  // Copying says by itself that a file is missing.
  const from = await locationOf(command, configOf(command), true);
  const { streams, rows } = await copyStore(from, to, showProgress('Copying'));
  const { place } = readLocation(to);
  if (json) return printJson({ to: place, streams, rows });
  console.log(`Copied the store to ${place} (conversations and runs: ${streams}, rows: ${rows}).`);
  console.log('Set `store` in the config to that URL. The SQLite file is unchanged.');
}

/** `heddle conversations`. */
export function define(command: Command): void {
  const list = 'heddle conversations list --status handed-off';
  withExamples(command, list, 'heddle conversations erase --customer 42').addOption(storeOption()).helpCommand(false);
  const add = (name: string, summary: string, example: string) =>
    withExamples(command.command(name, { isDefault: name === 'list' }).description(summary), example);

  withFilters(add('list', 'List conversations, newest first', list))
    .option('--limit <n>', 'the most to list', wholeNumber(), 50)
    .option('--json', 'print them as JSON')
    .action(({ limit, json, ...filter }: Printing & StreamFilter & { limit: number }, called: Command) =>
      withConversations(called, (store) => printList(store, filter, limit, json)),
    );

  add('show', 'Print one conversation', 'heddle conversations show c4f1e07a2b93d5c68e0a1 --explain')
    .argument('<id>', "the conversation's id")
    .option('--explain', 'show each step, call, look-up and decision')
    .option('--json', 'print its whole log as JSON')
    .action((id: string, options: Printing & { explain?: boolean }, called: Command) =>
      withConversations(called, (store) => printConversation(store, id, options)),
    );

  const exportExample = 'heddle conversations export --customer 42 > customer-42.jsonl';
  withFilters(add('export', 'Print conversations with their logs, one JSON line each', exportExample))
    .argument('[ids...]', 'the conversations (default: all that pass the filters)')
    .option('--json', 'has no effect: the output is always JSON Lines')
    .action((ids: string[], filter: StreamFilter, called: Command) =>
      withConversations(called, (store) => printExport(store, ids, filter)),
    );

  add('erase', 'Delete one conversation, or all about a customer', 'heddle conversations erase --customer 42')
    .argument('[id]', "the conversation's id")
    .option('--customer <id>', "this customer's conversations, and the drafts learned from them")
    .option('--yes', 'do not ask first at a terminal')
    .option('--json', 'print the erased ids as JSON')
    .action(erase);

  add('copy', 'Copy a SQLite store to an empty PostgreSQL one', 'heddle conversations copy --to postgres://db/heddle')
    .requiredOption('--to <url>', 'the postgres:// URL')
    .option('--json', 'print the counts as JSON')
    .action(copy);
}
