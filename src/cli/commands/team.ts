import type { Command } from 'commander';
import type { LogEvent } from '../../conversation/log.ts';
import { HeddleError } from '../../errors.ts';
import { isList, isObject } from '../../json.ts';
import { type Config, storeOf } from '../../runtime/config.ts';
import { loadConfig } from '../../runtime/config-file.ts';
import { createHeddle, type Heddle, runtimeOf } from '../../runtime/heddle.ts';
import { MEMORY } from '../../store/location.ts';
import { suggest } from '../../suggest.ts';
import { type ChatResult, resumeChat, startChat } from '../../team/chat.ts';
import { TERMINAL } from '../../team/members.ts';
import { CONSULT, rosterOf } from '../../team/roster.ts';
import type { Reason } from '../../team/state.ts';
import { commandLine } from '../next-command.ts';
import { projectFolder, withExamples } from '../options.ts';
import { inert, paint, printJson } from '../output.ts';

interface Options {
  readonly message?: string;
  readonly resume?: string;
  readonly as?: readonly string[];
  readonly model?: string;
  readonly json?: boolean;
}

const ENDINGS: Partial<Record<Reason, string>> = {
  exit: 'a person left',
  limit: 'it reached its limit of replies',
  quiet: 'nobody had more to say',
  stopped: 'a member stopped replying',
  rounds: 'the last round is over',
};

function teamNamed({ teams = {} }: Config, name: string | undefined): string {
  const names = Object.keys(teams).filter((each) => each !== CONSULT || each === name);
  const chosen = name ?? (names.length === 1 ? names[0] : undefined);
  if (chosen !== undefined && names.includes(chosen)) return chosen;
  if (names.length === 0)
    throw new HeddleError(
      "The config has no teams. Add `teams: { NAME: team({ … }) }`, with `team` from 'heddle/team'.",
    );
  const fault =
    name === undefined ? `Name a team: ${names.join(', ')}.` : `There is no team \`${name}\`. ${suggest(name, names)}`;
  throw new HeddleError(fault, 'usage');
}

function checkInboxes(heddle: Heddle, wanted: readonly string[]): void {
  const members = [...rosterOf(runtimeOf(heddle)).casts.values()].flatMap(({ plan }) => plan.members);
  const inboxes = new Set(members.flatMap((member) => (member.kind === 'person' && member.inbox) || []));
  const unknown = wanted.find((name) => !inboxes.has(name));
  if (unknown === undefined) return;
  throw new HeddleError(`--as: nobody answers through the inbox \`${unknown}\`. ${suggest(unknown, inboxes)}`, 'usage');
}

/** An event as a heading and a text. Those of a nested chat are indented. */
function shown({ type, from, data, parent }: LogEvent): string | undefined {
  if (!isObject(data)) return undefined;
  const part = (heading: string, text: unknown) => {
    const lines = [paint('bold', inert(heading)), ...inert(String(text).trimEnd()).split('\n'), ''];
    return lines.map((line) => (parent === undefined ? line : `  │ ${line}`.trimEnd())).join('\n');
  };
  if (type === 'message')
    return part(isList(data.to) && data.to.length > 0 ? `${from} to ${data.to.join(', ')}` : from, data.text);
  if (type === 'tool.requested') return part(`${from} calls ${data.tool}`, JSON.stringify(data.args));
  if (type !== 'tool.called') return undefined;
  if (data.status !== 'ok') return part(`${data.tool} gave an error`, data.error);
  return part(`${data.tool} returns`, typeof data.result === 'string' ? data.result : JSON.stringify(data.result));
}

function report({ id, status, reason, error }: ChatResult, config: Config, folder: string): void {
  if (status === 'failed') throw new HeddleError(inert(`The chat failed. ${error}`), 'unavailable');
  if (reason) console.error(`The chat is over${ENDINGS[reason] ? `: ${ENDINGS[reason]}` : ''}.`);
  else if (storeOf(config) === MEMORY) console.error('The chat was not finished, and its store was in memory.');
  else console.error(`The chat is saved. To go on with it: ${commandLine(`team --resume ${id}`, folder)}`);
}

async function run(folder: string, name: string | undefined, options: Options): Promise<void> {
  const { message, resume, as: teams = [], model, json } = options;
  if (resume !== undefined && name !== undefined)
    throw new HeddleError("A stored chat has its team already. Leave out the team's name.", 'usage');
  const config = await loadConfig(folder);
  const team = resume === undefined ? teamNamed(config, name) : '';
  const heddle = await createHeddle({ ...config, model: model ?? config.model });
  const left = new AbortController();
  const leave = () => {
    console.error('\nLeaving once the turn under way is saved. Ctrl-C again stops at once.');
    left.abort();
  };
  process.once('SIGINT', leave).once('SIGTERM', leave);
  try {
    checkInboxes(heddle, teams);
    if (resume === undefined && (message ?? rosterOf(runtimeOf(heddle)).named(team).plan.message) === undefined)
      throw new HeddleError(`The team \`${team}\` needs a first message. Give it with --message.`, 'usage');
    const chat = await (resume === undefined ? startChat(heddle, team, message) : resumeChat(heddle, resume));
    if (resume !== undefined && message !== undefined) await chat.send(message);
    console.error(`Team chat ${chat.id}\n`);
    const onEvent = (event: LogEvent) => {
      const text = shown(event);
      if (text !== undefined) (json ? console.error : console.log)(text);
      const inbox = event.type === 'request.opened' && isObject(event.data) ? String(event.data.team) : TERMINAL;
      if (inbox === TERMINAL || teams.includes(inbox)) return;
      console.error(inert(`Waiting for ${event.from}, in the inbox of ${inbox}: ${commandLine('inbox', folder)}\n`));
    };
    const result = await chat.finish({ teams, onEvent, signal: left.signal });
    if (json) printJson(result);
    report(result, config, folder);
  } finally {
    await heddle.close();
    process.off('SIGINT', leave).off('SIGTERM', leave);
  }
}

/** `heddle team`. */
export function define(command: Command): void {
  withExamples(
    command
      .argument('[team]', "one of the config's `teams`; needed only if there are several")
      .option('-m, --message <text>', 'the first message, or with --resume the next one')
      .option('--resume <id>', 'go on with a stored chat')
      .option('--as <inbox>', "answer here for this inbox's people too; repeatable", (name, names: string[] = []) => [
        ...names,
        name,
      ])
      .option('--model <spec>', "a chat model to use in place of the config's")
      .option('--json', 'print the result as JSON, and the chat on standard error')
      .addHelpText(
        'after',
        '\nEach line of input answers one question. An empty line lets your proxy go on, and `exit` ends the chat.\nCtrl-C or the end of the input leaves it saved.',
      ),
    'heddle team --message "How many primes are below 1,000?"',
    'heddle team homework --as maths --model openai/gpt-4o-mini',
  ).action((name: string | undefined, options: Options) =>
    // An open input would keep the process alive.
    run(projectFolder(command), name, options).finally(() => process.stdin.destroy()),
  );
}
