import { readFileSync } from 'node:fs';
import { Command, CommanderError } from 'commander';
import { isHeddleError } from '../errors.ts';

/** Each command is `commands/<name>.ts`, which exports `define(command)`. Only the one that was called is loaded. */
const COMMANDS = {
  'Write:': {
    init: 'Create a small working project',
    check: 'Find mistakes in the workflows and the config',
    show: 'Print a workflow as an outline or a Mermaid diagram',
    personalize: 'Show a workflow cut down to one customer, and why',
    import: 'Turn a policy, a procedure or a Dify app into workflows',
    export: 'Write a workflow as a Dify app',
  },
  'Run:': {
    chat: 'Talk to the project in the terminal',
    serve: 'Serve the HTTP API, the console and the chat widget',
    inbox: 'List and answer what waits for a person',
    team: 'Run a chat between assistants and people',
    conversations: 'List, show, export, copy or erase stored conversations',
  },
  'Prove:': {
    test: 'Run the scenario tests, with branch coverage',
    eval: 'Compare models and methods on the project',
  },
  'Improve:': {
    monitor: 'Score recorded runs, and predict their success',
    learn: 'Learn and refine workflows from transcripts',
    route: 'Rank the workflows for a request, or measure routing',
  },
} as const;

/** The program, with the commands that `wanted` accepts defined in full. */
export async function createProgram(wanted: (name: string) => boolean): Promise<Command> {
  const { version } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));
  const program = new Command('heddle')
    .description('Runs written procedures as conversations, personalized to each customer.')
    .version(version)
    .option('--project <dir>', "the project's folder", '.')
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError('Add --help to see how to call it.')
    .addHelpText('after', '\nExample:\n  heddle init my-agent && heddle chat --project my-agent')
    .exitOverride();
  for (const [group, commands] of Object.entries(COMMANDS)) {
    for (const [name, summary] of Object.entries(commands)) {
      const command = program.command(name).description(summary).helpGroup(group);
      if (!wanted(name)) continue;
      const module: { define(command: Command): void } = await import(`./commands/${name}.ts`);
      module.define(command);
    }
  }
  return program.helpCommand(false);
}

/** Runs one command line and sets the exit code: 1 for a failed check or run, 2 for a wrong call. */
export async function run(args: readonly string[]): Promise<void> {
  const called = args.find((arg, index) => !arg.startsWith('-') && args[index - 1] !== '--project');
  try {
    const program = await createProgram((name) => name === called);
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
    else if (isHeddleError(error)) {
      console.error(error.message);
      process.exitCode = error.code === 'usage' ? 2 : 1;
    } else throw error;
  }
}
