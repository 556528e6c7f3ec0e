import { createHeddle } from 'heddle';
import { onTestFinished } from 'vitest';
import { folderWith } from './folders.ts';

/** A clock that moves only when told to. */
export function manualClock(start = '2027-03-01T12:00:00Z') {
  let time = Date.parse(start);
  return {
    now: () => new Date(time),
    advance(minutes) {
      time += minutes * 60_000;
    },
  };
}

/** A promise that the test settles. */
export function gate() {
  let open;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

/** All that a reply says, as one text. */
export const said = (reply) => reply.messages.map((message) => message.text).join('\n');

/** The names of the fields that a reply asks for. */
export const asked = (reply) => reply.asking?.fields.map((field) => field.name) ?? [];

/** Sends each message in turn, and returns the last reply. */
export async function say(chat, ...texts) {
  let reply;
  for (const text of texts) reply = await chat.send(text);
  return reply;
}

/**
 * A running project, closed when the test ends. `workflows` and `knowledge` are Markdown by name. `calls` records every
 * call of a tool, and `open` starts another Heddle on the same files and store.
 */
export async function project({ workflows = {}, knowledge = {}, tools = {}, ...settings }) {
  const under = (name, files) => Object.entries(files).map(([file, text]) => [`${name}/${file}.md`, text]);
  const folder = folderWith(Object.fromEntries([...under('workflows', workflows), ...under('knowledge', knowledge)]));
  const calls = [];
  const warnings = [];
  const recorded = Object.entries(tools).map(([name, tool]) => {
    const execute = (args, context) => {
      calls.push({ tool: name, args, key: context.idempotencyKey });
      return tool.execute(args, context);
    };
    return [name, { ...tool, execute }];
  });
  const warn = (message) => warnings.push(message);
  const config = {
    folder,
    store: ':memory:',
    embeddings: false,
    tools: Object.fromEntries(recorded),
    warn,
    ...settings,
  };
  const open = async (changes = {}) => {
    const heddle = await createHeddle({ ...config, ...changes });
    onTestFinished(() => heddle.close());
    return heddle;
  };
  const argsOf = (tool) => calls.filter((call) => call.tool === tool).map((call) => call.args);
  return { heddle: await open(), open, config, folder, calls, argsOf, warnings };
}
