import type { Entry } from '../../monitor/recording.ts';
import { type AgentOptions, GuardError, type Recorder, type RunScope, Speaker } from '../../monitor/speaker.ts';
import type { Said } from './api.ts';
import type { Hearing, Party } from './hearing.ts';
import { isPrompt, type Message, ProxyError, wordsIn } from './wire.ts';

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

/** One request as its agent's turn: what is recorded of it, and what turbulence and guards make of its reply. */
export class Turn {
  /** Whether the reply must be whole, and may change, before it is delivered. */
  readonly edits: boolean;
  readonly model: string;
  readonly fallback: string;
  readonly #setting: TurnSetting;
  readonly #sent: readonly Message[];
  readonly #speaker: Speaker;
  readonly #scope: RunScope;
  readonly #started = performance.now();
  #draft: Said | undefined;
  #called = false;

  /** `heard` is `sent` after any turbulence. */
  constructor(setting: TurnSetting, sent: readonly Message[], heard: readonly Message[]) {
    const { recorder, hearing, party, options, model } = setting;
    this.#setting = setting;
    this.#sent = sent;
    this.#speaker = new Speaker(recorder, { ...options, name: party.agent });
    this.edits = this.#speaker.edits;
    this.model = model.name;
    this.fallback = options.fallback ?? '';
    const recent = heard
      .filter((message) => !isPrompt(message))
      .slice(-HISTORY)
      .map((message) => {
        const from = message.name ?? (message.role === 'assistant' ? party.agent : (message.role ?? 'user'));
        return { from, text: wordsIn(message) };
      });
    this.#scope = { id: party.run, recent, introduced: new WeakSet() };
    this.#speaker.safely(() => {
      const prompt = sent.filter(isPrompt).map(wordsIn).join('\n\n') || undefined;
      this.#speaker.join(this.#scope, { prompt, model: model.model });
      for (const entry of hearing.entriesFor(party, sent, heard)) this.#add(entry);
    });
  }

  /** Notes the reply as the model gave it, which is paid for whatever the guards make of it. */
  drafted(draft: Said): void {
    this.#draft = draft;
    this.#modelCalled(draft);
  }

  /** A text of the reply as it may be delivered: `undefined` for the fallback. Throws `ProxyError` if it is stopped. */
  async edit(before: string): Promise<string | undefined> {
    const after = await this.#speaker.edit(this.#scope, before).catch((error) => {
      if (!(error instanceof GuardError)) throw error;
      const [status, code] = error.verdict === 'block' ? [400, 'content_filter'] : [503, 'guard_failed'];
      throw new ProxyError(status, error.message, { code });
    });
    return after !== before && after === this.#setting.options.fallback ? undefined : String(after);
  }

  /** Records the reply as it was delivered. */
  replied(said: Said): void {
    this.#speaker.safely(() => {
      const { hearing, party, options } = this.#setting;
      this.#modelCalled(said);
      const text = wordsIn(said.message);
      const original = options.turbulence?.output && wordsIn((this.#draft ?? said).message);
      if (text !== '') this.#add({ type: 'output', agent: party.agent, text, original, ms: this.#elapsed() });
      for (const call of hearing.replied(party, said)) this.#add(call);
    });
  }

  /** Records that there was no reply, or only a part of one. */
  failed(error: unknown): void {
    this.#modelCalled(undefined);
    this.#speaker.failed(this.#scope, error);
    this.#speaker.safely(() => this.#setting.hearing.failed(this.#setting.party, this.#sent));
  }

  #modelCalled(said: Said | undefined): void {
    if (this.#called) return;
    this.#called = true;
    const { party, model } = this.#setting;
    const tokens = { inputTokens: said?.inputTokens ?? 0, outputTokens: said?.outputTokens ?? 0 };
    this.#add({ type: 'model', agent: party.agent, model: model.name, ...tokens, failed: !said, ms: this.#elapsed() });
  }

  #elapsed(): number {
    return performance.now() - this.#started;
  }

  #add(entry: Entry): void {
    this.#setting.recorder.add(this.#scope, entry);
  }
}
