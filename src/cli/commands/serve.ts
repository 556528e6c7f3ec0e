import { spawn } from 'node:child_process';
import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { messageOf } from '../../errors.ts';
import { type Config, storeOf } from '../../runtime/config.ts';
import { loadConfig } from '../../runtime/config-file.ts';
import { createHeddle, runtimeOf } from '../../runtime/heddle.ts';
import { jsonLog, LEVELS, type LogEntry } from '../../server/log.ts';
import { createServer } from '../../server/server.ts';
import { readLocation } from '../../store/location.ts';
import { formatDiagnostic } from '../../workflow/diagnostic.ts';
import { projectFolder, wholeNumber, withExamples } from '../options.ts';
import { paint } from '../output.ts';
import { storeOption } from '../store.ts';

interface Options {
  readonly host?: string;
  readonly port?: number;
  readonly store?: string;
  readonly model?: string;
  readonly anonymous?: boolean;
  readonly watch?: boolean;
  readonly open?: boolean;
  readonly logLevel?: LogEntry['level'];
  readonly json?: boolean;
}

const SIGNALS = ['SIGINT', 'SIGTERM'] as const;

/** A package manager passes on a Ctrl-C that the terminal has already sent, and that is not a second one. */
const REPEAT_MS = 1000;

function configFor(config: Config, { store, model, anonymous }: Options): Config {
  return {
    ...config,
    store: store === undefined ? config.store : storeOf({ store, folder: resolve() }),
    model: model ?? config.model,
    server: { ...config.server, ...(anonymous && { anonymous }) },
  };
}

function openInBrowser(url: string): void {
  const openers: Partial<Record<NodeJS.Platform, string[]>> = {
    darwin: ['open'],
    win32: ['rundll32', 'url.dll,FileProtocolHandler'],
  };
  const [program = 'xdg-open', ...args] = openers[process.platform] ?? [];
  spawn(program, [...args, url], { stdio: 'ignore', detached: true })
    .on('error', () => console.error('No browser could be opened. Open the link yourself.'))
    .unref();
}

/** Settles at the first signal. A later one ends the process at once. */
function untilStopped(): Promise<void> {
  let first: number | undefined;
  return new Promise((stop) => {
    for (const signal of SIGNALS) {
      process.on(signal, () => {
        first ??= performance.now();
        if (performance.now() - first > REPEAT_MS) process.exit(1);
        stop();
      });
    }
  });
}

async function serve(folder: string, options: Options): Promise<void> {
  const { host, port, watch, open, json, logLevel = process.stderr.isTTY ? 'warn' : 'info' } = options;
  const log = jsonLog(logLevel);
  const config = configFor(await loadConfig(folder), options);
  const heddle = await createHeddle({ ...config, warn: config.warn ?? ((message) => log({ level: 'warn', message })) });
  try {
    const { project, router, knowledge } = runtimeOf(heddle);
    const server = createServer(heddle, { watch, log });
    const url = await server.listen({ host, port });
    const stopped = untilStopped();
    // A key that the operator chose is theirs to keep out of logs.
    const signIn = process.env.HEDDLE_API_KEY?.trim() ? undefined : `${url}/#key=${server.apiKey}`;
    const { place } = readLocation(project.settings.store);
    if (json) console.log(JSON.stringify({ url, signIn, store: place }));
    else {
      const how = signIn ? `Sign in  ${paint('bold', signIn)}` : 'Sign in  with the key in HEDDLE_API_KEY';
      console.log(`Heddle is listening on ${url}\n  ${how}\n  API      ${url}/openapi.json\n  Store    ${place}`);
    }
    for (const found of project.diagnostics) log({ level: 'warn', message: formatDiagnostic(found) });
    Promise.all([router.warm(), knowledge.warm()]).catch((error) => log({ level: 'warn', message: messageOf(error) }));
    if (open) openInBrowser(signIn ?? url);
    // One tool's stray promise must not end every other conversation's turn.
    process.on('unhandledRejection', (error) =>
      log({ level: 'error', message: 'A promise was rejected and not handled.', error: messageOf(error) }),
    );
    await stopped;
    log({ level: 'info', message: 'Shutting down.' });
    await server.close();
  } finally {
    await heddle.close();
  }
  // A project's tools may hold connections of their own open.
  setTimeout(() => process.exit(), REPEAT_MS).unref();
}

/** `heddle serve`. */
export function define(command: Command): void {
  withExamples(
    command,
    'heddle serve --watch --open',
    'HEDDLE_API_KEY=… heddle serve --host 0.0.0.0 --store postgres://heddle@db/heddle',
  )
    .option('--host <address>', 'the address to listen on (default: 127.0.0.1)')
    .option('--port <n>', 'the port; 0 picks a free one (default: 4100)', wholeNumber(0, 65_535))
    .addOption(storeOption())
    .option('--model <spec>', "a model such as openai/gpt-4o-mini, in place of the config's")
    .option('--anonymous', 'let anyone start an unverified conversation')
    .option('--watch', 'reload edited workflows and knowledge; a broken edit leaves the last good ones running')
    .option('--open', 'open the console in a browser')
    .addOption(
      new Option('--log-level <level>', 'the least to log (default: info; at a terminal, warn)').choices(LEVELS),
    )
    .option('--json', 'print the address as JSON')
    .action((options: Options) => serve(projectFolder(command), options));
}
