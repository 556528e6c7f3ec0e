import { type Command, InvalidArgumentError } from 'commander';
import { DEFAULTS, type Experiment, runExperiment } from '../../evaluate/experiments/experiment.ts';
import type { Prices } from '../../evaluate/experiments/meter.ts';
import { METHODS, type Method } from '../../evaluate/experiments/results.ts';
import { showProgress } from '../../files/progress.ts';
import type { Project } from '../../runtime/project.ts';
import { suggest } from '../../suggest.ts';
import { readDuration } from '../../values/duration.ts';
import { names, wholeNumber } from '../options.ts';

/** The options that say how an experiment runs, as commander gives them. */
export type RunOptions = Pick<
  Experiment,
  keyof typeof DEFAULTS | 'maxCost' | 'maxTokens' | 'maxReplyTokens' | 'maxTime'
> & {
  readonly model?: readonly string[];
  readonly method?: readonly Method[];
  readonly customerModel?: string | true;
  readonly judge?: string | true;
  readonly price?: Prices;
};

function methods(text: string, earlier: readonly Method[] = []): Method[] {
  return names(text.toLowerCase() || ',', earlier).map((name) => {
    const method = METHODS.find((each) => each === name);
    if (!method) throw new InvalidArgumentError(`\`${name}\` is not a method. ${suggest(name, METHODS)}`);
    return method;
  });
}

function price(text: string, earlier: Prices = {}): Prices {
  const [, name = '*', input, output] = /^(?:(.+)=)?\$?(\d*\.?\d+)\s*[,/]\s*\$?(\d*\.?\d+)$/.exec(text.trim()) ?? [];
  if (output === undefined) throw new InvalidArgumentError('Give two prices, as in openai/gpt-4o-mini=0.15,0.6.');
  return { ...earlier, [name]: { input: Number(input), output: Number(output) } };
}

function amount(text: string): number {
  const value = /^\$?\d*\.?\d+$/.test(text.trim()) ? Number(text.replace('$', '')) : 0;
  if (value > 0) return value;
  throw new InvalidArgumentError('Give an amount above zero, such as 2.50.');
}

function duration(text: string): number {
  const ms = readDuration(text);
  if (ms) return ms;
  throw new InvalidArgumentError('Give a time such as 10m or 2h.');
}

/** Adds the options of `RunOptions` to a command. */
export function withRunOptions(command: Command): Command {
  return command
    .option(
      '--model <spec>',
      "a model to compare; repeat it for more (default: the project's)",
      (spec, earlier: string[] = []) => [...earlier, spec],
    )
    .option('--method <names>', `some of ${METHODS.join(', ')} (default: all, or exact with no model)`, methods)
    .option('--trials <k>', 'how often to play each customer, for pass^k', wholeNumber(1, 100), DEFAULTS.trials)
    .option('--customer-model [spec]', 'have a model play the customer, in place of the script')
    .option('--judge [spec]', 'have a model mark each personalized workflow from 1 to 5')
    .option('--concurrency <n>', 'conversations at once', wholeNumber(1, 256), DEFAULTS.concurrency)
    .option('--price <[model=]in,out>', 'dollars for a million input and output tokens; repeat it for more', price)
    .option('--max-cost <dollars>', 'stop once this much is spent', amount)
    .option('--max-tokens <n>', 'stop once this many tokens are spent', wholeNumber())
    .option('--max-time <time>', 'start no conversation after this long', duration)
    .option('--max-turns <n>', "the customer's messages in a conversation", wholeNumber(1, 200), DEFAULTS.maxTurns)
    .option(
      '--max-calls <n>',
      "an ungated method's model calls in a conversation",
      wholeNumber(1, 500),
      DEFAULTS.maxCalls,
    )
    .option('--max-reply-tokens <n>', "the length of an agent's reply", wholeNumber());
}

/** Runs an experiment with a progress bar. Ctrl-C ends it in good order, and a second one at once. */
export async function runInterruptibly(
  project: Project,
  { model, method, customerModel: customer, price: prices, ...options }: RunOptions,
  rest: Pick<Experiment, 'profiles' | 'file' | 'real'>,
): ReturnType<typeof runExperiment> {
  const interrupt = new AbortController();
  const stop = () => interrupt.abort();
  process.once('SIGINT', stop).once('SIGTERM', stop);
  try {
    const watching = { signal: interrupt.signal, progress: showProgress('Running') };
    return await runExperiment(project, {
      ...options,
      models: model,
      methods: method,
      customer,
      prices,
      ...rest,
      ...watching,
    });
  } finally {
    process.off('SIGINT', stop).off('SIGTERM', stop);
  }
}
