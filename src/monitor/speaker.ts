import { checkGuards, type Guard, type GuardResult, runGuards, runGuardsNow } from '../agents/guards.ts';
import type { ModelUsage } from '../conversation/usage.ts';
import { HeddleError, messageOf } from '../errors.ts';
import { conform } from '../files/shape.ts';
import type { ChatModel } from '../models/model.ts';
import type { Entry } from './recording.ts';
import { isUnfinished, joinChunks, mapTexts, messagesIn, textOf, textsIn, withText } from './texts.ts';
import { disturb, type Turbulence, TurbulenceSchema } from './turbulence.ts';

/** What can be said of, and done to, any monitored agent. */
export interface AgentOptions {
  /** `agent1`, `agent2` and so on, unless given. Agents with one name are one node of the graph. */
  readonly name?: string | undefined;
  /** Its duties, which the judge scores it against. */
  readonly prompt?: string | undefined;
  /** The name of the model behind it, for capability and heterogeneity. */
  readonly model?: string | undefined;
  readonly turbulence?: Turbulence | undefined;
  readonly guards?: readonly Guard[] | undefined;
  /** What to answer in place of a reply that the guards stop. Without it the call throws `GuardError`. */
  readonly fallback?: string | undefined;
}

/** A guard stopped a reply, or could not decide. */
export class GuardError extends HeddleError {
  override readonly name: string = 'GuardError';
  readonly verdict: 'block' | 'failed';
  readonly by: string;

  constructor({ verdict, by, reason }: Extract<GuardResult, { reason: string }>) {
    super(`The guard \`${by}\` ${verdict === 'block' ? 'blocked' : 'could not check'} the reply. ${reason}`);
    this.verdict = verdict;
    this.by = by;
  }
}

/** A run as its agents see it. `recent` is what guards are shown as the chat so far. */
export interface RunScope {
  readonly id: string;
  readonly recent: { readonly from: string; readonly text: string }[];
  readonly introduced: WeakSet<object>;
}

/** What a monitor gives to the agents that it records. Neither `add` nor `report` throws. */
export interface Recorder {
  add(scope: RunScope, entry: Entry): void;
  report(error: unknown): void;
  readonly guardModel: ChatModel | undefined;
  readonly guardTimeoutMs: number | undefined;
}

/** A recorder that also knows which run the calling code is in. */
export interface ScopedRecorder extends Recorder {
  scope(): RunScope;
  within<T>(scope: RunScope, work: () => T): T;
}

const RECENT_MESSAGES = 20;

/** One monitored agent, whatever wraps it. Recording never throws; only guards can stop a reply. */
export class Speaker {
  /** Whether a reply must be whole, and may change, before it is delivered. */
  readonly edits: boolean;
  readonly name: string;
  readonly #recorder: Recorder;
  readonly #options: AgentOptions;
  readonly #context: (() => string) | undefined;

  constructor(recorder: Recorder, options: AgentOptions & { readonly name: string }, context?: () => string) {
    checkGuards(options.guards, { hasModel: recorder.guardModel !== undefined });
    conform(TurbulenceSchema.optional(), options.turbulence, `The turbulence of ${options.name}`);
    this.edits = Boolean(options.guards?.length || options.turbulence?.output);
    this.name = options.name;
    this.#recorder = recorder;
    this.#options = options;
    this.#context = context;
  }

  /** Does a piece of recording, whose faults go to the monitor and never to the agent. */
  safely<T>(work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      this.#recorder.report(error);
      return undefined;
    }
  }

  /** Introduces the agent to a run, the first time. What the options leave out, `seen` may supply, anew for each turn. */
  join(scope: RunScope, seen?: { readonly prompt?: string; readonly model?: string }): void {
    if (scope.introduced.has(this) && (this.#options.prompt ?? !seen?.prompt)) return;
    scope.introduced.add(this);
    const { prompt = seen?.prompt, model = seen?.model } = this.#options;
    this.#recorder.add(scope, { type: 'agent', agent: this.name, prompt, model });
  }

  /** Records an input, and returns it as the agent must receive it. */
  hear(scope: RunScope, value: unknown): unknown {
    const noise = this.#options.turbulence?.input;
    const heard = (noise && this.safely(() => mapTexts(value, (text) => disturb(text, noise)))) ?? value;
    this.safely(() => {
      const originals = heard === value ? [] : messagesIn(value, this.name);
      for (const [at, { text, from }] of messagesIn(heard, this.name).entries()) {
        this.#recorder.add(scope, { type: 'input', agent: this.name, text, from, original: originals[at]?.text });
        if (scope.recent.at(-1)?.text !== text) this.#remember(scope, from ?? 'user', text);
      }
    });
    return heard;
  }

  /** Records a reply as it was delivered. `started` is from `performance.now()`. */
  said(scope: RunScope, value: unknown, started: number): void {
    const context = this.#context && this.safely(this.#context);
    this.safely(() => {
      const text = textOf(value);
      this.#recorder.add(scope, { type: 'output', agent: this.name, text, context, ms: performance.now() - started });
      this.#remember(scope, this.name, text);
    });
  }

  failed(scope: RunScope, error: unknown): void {
    this.safely(() => this.#recorder.add(scope, { type: 'error', agent: this.name, text: messageOf(error) }));
  }

  /** A reply as it must be delivered: disturbed, and then guarded. */
  async edit(scope: RunScope, value: unknown): Promise<unknown> {
    const reply = this.#draft(value);
    const { guards = [] } = this.#options;
    const texts: string[] = [];
    for (const text of guards.length > 0 ? textsIn(reply, true) : []) {
      texts.push(text && this.#settle(scope, text, await runGuards(guards, text, this.#setting(scope))));
    }
    return guards.length > 0 ? mapTexts(reply, () => texts.shift() ?? '', true) : reply;
  }

  /** `edit` for a method that is not asynchronous. */
  editNow(scope: RunScope, value: unknown): unknown {
    const reply = this.#draft(value);
    const { guards = [] } = this.#options;
    const check = (text: string) => text && this.#settle(scope, text, runGuardsNow(guards, text, this.#setting(scope)));
    return guards.length > 0 ? mapTexts(reply, check, true) : reply;
  }

  /** The whole text of a stream that is to be edited. */
  draftOf(chunks: readonly unknown[]): string {
    const text = joinChunks(chunks);
    if (text !== '' || !this.#options.guards?.length || textsIn(chunks).length > 0 || chunks.length === 0) return text;
    const reason = 'It cannot find the text in the stream. Yield strings, or objects with `text` or `content`.';
    throw new GuardError({ verdict: 'failed', by: 'guards', reason });
  }

  /** The chunks to deliver, once their text has been edited. */
  chunksFor(chunks: readonly unknown[], text: unknown): readonly unknown[] {
    return text === joinChunks(chunks) ? chunks : withText(chunks, String(text));
  }

  /** A reply as the guards are to see it. One that they cannot see whole is not delivered. */
  #draft(value: unknown): unknown {
    if (this.#options.guards?.length && isUnfinished(value)) {
      const reason =
        'The result holds a stream or a promise. Return that itself, or guard the model with `monitor.middleware`.';
      throw new GuardError({ verdict: 'failed', by: 'guards', reason });
    }
    const noise = this.#options.turbulence?.output;
    return noise ? mapTexts(value, (text) => disturb(text, noise)) : value;
  }

  #remember({ recent }: RunScope, from: string, text: string): void {
    if (recent.push({ from, text }) > RECENT_MESSAGES) recent.shift();
  }

  #setting(scope: RunScope) {
    const onUsage = ({ model, inputTokens, outputTokens, ms, error }: ModelUsage) => {
      const usage = { model, inputTokens, outputTokens, ms, failed: error !== undefined };
      this.#recorder.add(scope, { type: 'model', agent: this.name, role: 'guard', ...usage });
    };
    const { guardModel: model, guardTimeoutMs: timeoutMs } = this.#recorder;
    return { history: [...scope.recent], model, timeoutMs, onUsage };
  }

  #settle(scope: RunScope, before: string, result: GuardResult): string {
    if (result.verdict === 'pass') return before;
    const { verdict, by } = result;
    const change =
      verdict === 'edit' ? { after: result.text } : { reason: result.reason, fallback: this.#options.fallback };
    this.#recorder.add(scope, { type: 'edit', agent: this.name, verdict, by, before, ...change });
    if (verdict === 'edit') return result.text;
    if (this.#options.fallback === undefined) throw new GuardError(result);
    return this.#options.fallback;
  }
}
