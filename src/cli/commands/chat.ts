import { type Command, Option } from 'commander';
import { HeddleError } from '../../errors.ts';
import { type Config, storeOf } from '../../runtime/config.ts';
import { loadConfig } from '../../runtime/config-file.ts';
import { createHeddle, runtimeOf } from '../../runtime/heddle.ts';
import { hasVerification } from '../../runtime/project.ts';
import { MEMORY } from '../../store/location.ts';
import { type Messages, pipedMessages, play } from '../chat/scripted.ts';
import { talk } from '../chat/terminal.ts';
import { jsonView, textView } from '../chat/views.ts';
import { welcome } from '../chat/welcome.ts';
import { customerIdOf } from '../customer-id.ts';
import { commandLine } from '../next-command.ts';
import { projectFolder, withExamples } from '../options.ts';
import { inert, paint } from '../output.ts';

interface Options {
  readonly customer?: string;
  readonly verified?: boolean;
  readonly workflow?: string;
  readonly resume?: string;
  readonly explain?: boolean;
  readonly model?: string;
  readonly json?: boolean;
  readonly sample?: boolean;
}

/** Who talks, and where their messages come from. Without `messages` a person types them. */
interface Plan {
  readonly config: Config;
  readonly customer?: string;
  readonly messages?: Messages;
  readonly isSample?: boolean;
}

async function planFor(
  config: Config,
  { customer, verified, workflow, resume, json, sample: demo }: Options,
): Promise<Plan> {
  const samples = (config.samples ?? []).filter((each) => customer === undefined || `${each.customerId}` === customer);
  if (process.stdin.isTTY && !json) {
    console.log(`${welcome(resume ? [] : samples)}${paint('dim', 'Ctrl-D leaves.')}\n`);
    return { config, customer };
  }
  const messages = await pipedMessages(!demo);
  if (messages || verified || workflow || resume) return { config, customer, messages: messages ?? [] };

  const sample = samples.find(({ says }) => says?.length);
  if (!sample?.says) {
    throw new HeddleError(
      'There is no terminal, no input and no sample to play. Pipe in one message a line, or add `samples` to the config.',
      'usage',
    );
  }
  console.error(
    inert(`No terminal and no input, so this is the sample conversation of customer ${sample.customerId}.\n`),
  );
  return {
    config: { ...config, store: MEMORY },
    customer: String(sample.customerId),
    messages: sample.says,
    isSample: true,
  };
}

async function chat(folder: string, options: Options): Promise<void> {
  const { workflow, resume, explain = false, model, json } = options;
  if (options.verified && options.customer === undefined) {
    throw new HeddleError('--verified says that a customer is already proved. Name them with --customer ID.', 'usage');
  }
  const { config, customer, messages, isSample } = await planFor(await loadConfig(folder), options);
  const heddle = await createHeddle({ ...config, model: model ?? config.model });
  try {
    const { project, store, versions } = runtimeOf(heddle);
    const customerId = customer === undefined ? undefined : customerIdOf(project, customer);
    // Where nothing can verify a sample, it stands for a customer who has signed in.
    const verified = options.verified ?? (isSample && !hasVerification(project));
    const session = {
      chat: await (resume === undefined ? heddle.start({ customerId, verified, workflow }) : heddle.resume(resume)),
      store,
      view: json ? jsonView(explain) : textView(explain ? versions : undefined),
    };
    await (messages ? play(session, messages) : talk(session, commandLine('inbox', folder)));
    if (storeOf(config) !== MEMORY && !json && (await session.chat.latest()).status !== 'closed') {
      console.error(`\nTo go on with this conversation: ${commandLine(`chat --resume ${session.chat.id}`, folder)}`);
    }
  } finally {
    await heddle.close();
  }
}

/** `heddle chat`. */
export function define(command: Command): void {
  const resume = new Option('--resume <id>', 'go on with a stored conversation');
  withExamples(
    command
      .option('--customer <id>', 'who the customer claims to be')
      .option('--verified', 'take that claim as proved')
      .option('--workflow <name>', 'start this workflow, without routing')
      .addOption(resume.conflicts(['customer', 'verified', 'workflow']))
      .option('--explain', 'show each step, call, look-up and decision')
      .option('--model <spec>', "a chat model to use in place of the config's")
      .option('--sample', 'with no terminal, play the sample without waiting for input')
      .option('--json', 'print each reply as one line of JSON')
      .addHelpText(
        'after',
        "\nEach line of piped input is a message. With no terminal and no input, the config's first sample is played.",
      ),
    'heddle chat --customer 42 --explain',
    "printf 'Where is my order?\\n' | heddle chat --customer 42 --verified --json",
  ).action((options: Options) =>
    // An open input would keep the process alive after an error.
    chat(projectFolder(command), options).finally(() => process.stdin.destroy()),
  );
}
