import type { Entry } from '../../monitor/recording.ts';
import { type AgentOptions, GuardError, type Recorder, type RunScope, Speaker } from '../../monitor/speaker.ts';
import { WRITTEN } from './chunks.ts';
import { disturbed, type Hearing, type Party } from './hearing.ts';
import { type Completion, isPrompt, type Message, ProxyError, wordsIn } from './wire.ts';

/** How many of a request's messages its guards are shown. */
const HISTORY = 20;

/** What a turn needs besides its own request. */
export interface TurnSetting {
  readonly recorder: Recorder;
  readonly hearing: Hearing;
  readonly party: Party;
  readonly options: AgentOptions;
  /** The model's own name, and its name with its provider's. */
  readonly model: { readonly model: string; readonly name: string };
}

const firstMessage = (completion: Completion | undefined): Message => completion?.choices?.[0]?.message ?? {};

/** One request as its agent's turn: what is recorded of it, and what turbulence and guards make of it. */
export class Turn {
  /** The messages as the model must get them. */
  readonly heard: Message[];
  /** Whether the reply must be whole, and may change, before it is delivered. */
  readonly edits: boolean;
  readonly #setting: TurnSetting;
  readonly #sent: readonly Message[];
  readonly #speaker: Speaker;
  readonly #scope: RunScope;
  readonly #started = performance.now();
  #called = false;

  constructor(setting: TurnSetting, sent: Message[]) {
    const { recorder, hearing, party, options, model } = setting;
    const noise = options.turbulence?.input;
    this.heard = noise ? disturbed(sent, noise) : sent;
    this.#setting = setting;
    this.#sent = sent;
    this.#speaker = new Speaker(recorder, { ...options, name: party.agent });
    this.edits = this.#speaker.edits;
    const recent = this.heard
      .filter((message) => !isPrompt(message))
      .slice(-HISTORY)
      .map((message) => {
        const from = message.name ?? (message.role === 'assistant' ? party.agent : (message.role ?? 'user'));
        return { from, text: wordsIn(message) };
      });
    this.#scope = { id: party.run, recent, introduced: new WeakSet() };
    this.#speaker.safely(() => {
      const prompt = sent.find(isPrompt);
      this.#speaker.join(this.#scope, { prompt: prompt && wordsIn(prompt), model: model.model });
      for (const entry of hearing.entriesFor(party, sent, this.heard)) this.#add(entry);
    });
  }

  /** The completion as it must be delivered: the same object, if nothing changes. Throws `ProxyError` if it is stopped. */
  async edit(draft: Completion): Promise<Completion> {
    this.#modelCalled(draft);
    const choices: NonNullable<Completion['choices']> = [];
    for (const choice of draft.choices ?? []) {
      if (!choice.message)
        throw new ProxyError(502, 'The reply has no `message` to check.', { code: 'upstream_invalid' });
      const { index, finish_reason } = choice;
      const message = await this.#edited(choice.message);
      // Its other fields, such as `logprobs`, would still spell out the draft.
      if (message) choices.push(message === choice.message ? choice : { index, message, finish_reason });
      else {
        const content = this.#setting.options.fallback;
        choices.push({ index, message: { role: 'assistant', content }, finish_reason: 'stop' });
      }
    }
    return choices.every((choice, at) => choice === draft.choices?.[at]) ? draft : { ...draft, choices };
  }

  /** Records the reply. Of several choices, the first counts. */
  replied(delivered: Completion | undefined, draft = delivered): void {
    this.#speaker.safely(() => {
      const { hearing, party, options } = this.#setting;
      this.#modelCalled(delivered);
      hearing.replied(party, firstMessage(delivered));
      const text = wordsIn(firstMessage(delivered));
      const original = options.turbulence?.output && wordsIn(firstMessage(draft));
      if (text !== '') this.#add({ type: 'output', agent: party.agent, text, original, ms: this.#elapsed() });
    });
  }

  /** Records that there was no reply, or only a part of one. */
  failed(error: unknown): void {
    this.#modelCalled(undefined, true);
    this.#speaker.failed(this.#scope, error);
    this.#speaker.safely(() => this.#setting.hearing.failed(this.#setting.party, this.#sent));
  }

  /** Gives `undefined` for a message whose place the fallback takes. */
  async #edited(message: Message): Promise<Message | undefined> {
    const { fallback } = this.#setting.options;
    const changes: Record<string, unknown> = {};
    for (const field of WRITTEN) {
      const before = field === 'content' ? wordsIn(message) : message[field];
      if (typeof before !== 'string' || before === '') continue;
      const after = await this.#speaker.edit(this.#scope, before).catch((error) => {
        if (!(error instanceof GuardError)) throw error;
        const [status, code] = error.verdict === 'block' ? [400, 'content_filter'] : [503, 'guard_failed'];
        throw new ProxyError(status, error.message, { code });
      });
      if (after === before) continue;
      if (after === fallback) return undefined;
      changes[field] = after;
    }
    if (Object.keys(changes).length === 0) return message;
    const { role, content, tool_calls, function_call } = message;
    const written = Object.fromEntries(WRITTEN.map((field) => [field, message[field]]));
    return { role, ...written, content, tool_calls, function_call, ...changes };
  }

  #modelCalled(completion: Completion | undefined, failed = false): void {
    if (this.#called) return;
    this.#called = true;
    const { party, model } = this.#setting;
    const usage = completion?.usage;
    const tokens = { inputTokens: usage?.prompt_tokens ?? 0, outputTokens: usage?.completion_tokens ?? 0 };
    this.#add({ type: 'model', agent: party.agent, model: model.name, ...tokens, failed, ms: this.#elapsed() });
  }

  #elapsed(): number {
    return performance.now() - this.#started;
  }

  #add(entry: Entry): void {
    this.#setting.recorder.add(this.#scope, entry);
  }
}
