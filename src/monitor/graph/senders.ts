import { detailsOf, type Entry, type Recording, SYSTEM } from '../recording.ts';
import { aliasesOf } from './aliases.ts';
import { argumentTexts, type CallSpan, callSpansOf, holds } from './calls.ts';
import { MIN_QUOTE, mentions, Quotable, spelling } from './quotes.ts';
import { Sayings } from './sayings.ts';

/** A text that reached an agent. `from` is missing where its sender cannot be told. */
export interface Delivery {
  /** The index of the entry at which it arrived, and of the one that it came from. */
  readonly at: number;
  readonly source?: number | undefined;
  readonly from: string | undefined;
  readonly to: string;
  readonly text: string;
  /** Its receiver has replied, though no output shows it. */
  readonly answered?: boolean;
}

type Input = Entry & { type: 'input' };

/** A tool's result could repeat a shorter text by chance, unless that was said during the call. */
const MIN_STORED = 80;
/** How many calls may wait for their results at once. Hand-offs often never get one. */
const MAX_OPEN = 100;

/** Goes through one run, and finds the sender of all that reaches each agent. */
class Tracer {
  readonly deliveries: Delivery[] = [];
  readonly #entries: readonly Entry[];
  readonly #sayings = new Sayings();
  readonly #recorded: ReadonlySet<string>;
  readonly #aliases: ReadonlyMap<string, string>;
  readonly #calls: readonly CallSpan[];
  /** The agents that each call has reached. */
  readonly #reached = new Map<CallSpan, Set<string>>();
  /** Who has had each message of a sender that is not recorded. */
  readonly #audiences = new Map<string, Set<string>>();
  readonly #outputs: Quotable[] = [];
  /** Long arguments of calls that are over, which a tool may have stored for another agent to read. */
  readonly #stored: Quotable[] = [];
  /** Until an agent has spoken or called a tool, all that arrives comes from outside the team. */
  #isStart = true;
  #open: CallSpan[] = [];
  #at = 0;

  constructor(recording: Recording) {
    const acting = recording.entries.flatMap((entry) => (entry.type === 'run' ? [] : entry.agent));
    this.#entries = recording.entries;
    this.#recorded = new Set([SYSTEM, ...acting]);
    this.#aliases = aliasesOf(recording, this.#recorded);
    this.#calls = callSpansOf(recording.entries);
    this.#sayings.add(new Quotable(SYSTEM, detailsOf(recording).task?.trim() ?? '', -1, []));
  }

  run(): void {
    let next = 0;
    for (const [at, entry] of this.#entries.entries()) {
      this.#at = at;
      for (let call = this.#calls[next]; call && call.opened <= at; call = this.#calls[++next]) this.#open.push(call);
      this.#open = this.#open.filter(({ closed = at }) => closed >= at).slice(-MAX_OPEN);
      if (entry.type === 'output' || entry.type === 'call') this.#isStart = false;
      if (entry.type === 'output') this.#output(entry);
      else if (entry.type === 'input') this.#input(entry);
      else if (entry.type === 'agent' && entry.prompt) this.#prompt(entry.agent, entry.prompt);
      else if (entry.type === 'tool') this.#result(this.#open.find(({ closed }) => closed === at));
    }
  }

  #deliver(from: string | undefined, to: string, text: string, source?: number, answered?: boolean): void {
    this.deliveries.push({ at: this.#at, source, from, to, text, answered });
  }

  /** Delivers the sayings that are new to their reader. */
  #read(reader: string, sayings: readonly Quotable[]): void {
    for (const { from, text, at, readers } of sayings) {
      if (!readers.has(reader)) this.#deliver(from, reader, text, at);
      readers.add(reader);
    }
  }

  #output({ agent, text, to = [] }: Entry & { type: 'output' }): void {
    const said = new Quotable(agent, text.trim(), this.#at, to);
    this.#sayings.add(said);
    this.#outputs.push(said);
    for (const receiver of to) this.#deliver(agent, receiver, text, this.#at);
  }

  /** A prompt is mostly fixed, so words that some agent was told before they were said did not come from the speaker. */
  #prompt(agent: string, prompt: string): void {
    const isNews = ({ text, at, readers }: Quotable) =>
      !readers.has(agent) && (text.length < MIN_QUOTE || !this.#sayings.wasTold(text, at));
    const passed = this.#callPassing(prompt, agent);
    if (passed) this.#reach(passed, agent);
    this.#read(agent, this.#sayings.within(this.#without(passed, prompt), agent).filter(isNews));
    this.#sayings.told(prompt, this.#at);
  }

  #input(entry: Input): void {
    const { agent: to, text } = entry;
    const sent = (entry.original ?? text).trim();
    const shown = entry.call === undefined ? undefined : this.#callShown(entry);
    const passed = shown ?? this.#callPassing(sent, to);
    if (passed) {
      this.#reach(passed, to);
      if (!shown) this.#read(to, this.#sayings.within(this.#without(passed, sent), to));
    } else {
      const traced = entry.from === undefined ? this.#byText(entry, sent) : this.#byName(entry, entry.from, sent);
      const call = this.#callBehind(to, traced);
      if (call) this.#reach(call, to, this.#comesWithWords(call, to));
      else if (!traced) this.#fromOutside(entry, sent);
    }
    this.#sayings.told(sent, this.#at);
  }

  #byText({ agent: to, text }: Input, sent: string): boolean {
    const source = this.#sayings.sourceOf(sent, to);
    if (source) {
      this.#deliver(source.from, to, text, source.at);
      for (const { readers } of [source, ...this.#tasksIn(source.from, sent)]) readers.add(to);
      return true;
    }
    if (this.#sayings.equalTo(sent).length > 0 || this.#isStart) return false;
    const quoted = this.#sayings.within(sent, to);
    this.#read(to, quoted);
    return quoted.length > 0;
  }

  #byName({ agent: to, text }: Input, name: string, sent: string): true {
    const from = this.#aliases.get(name) ?? name;
    // An agent's own message under a name that the proxy did not know it by.
    if (from === to && name !== to) return true;
    // Some frameworks put one name, such as `user`, on all that the program passes from agent to agent.
    const passedOn = this.#recorded.has(from) ? [] : this.#sayings.within(sent, to);
    const news = passedOn.filter((each) => each.from !== SYSTEM && !each.readers.has(to));
    if (news.length > 0) {
      this.#read(to, news);
      return true;
    }
    const source = this.#sayings.equalTo(sent).findLast((each) => each.from === from);
    for (const each of [source, ...this.#tasksIn(from, sent)]) each?.readers.add(to);
    if (!this.#recorded.has(from)) this.#answerBy(from, sent, to);
    this.#deliver(from, to, text, source?.at);
    // A task that its sender names is not from `system` as well.
    if (!source) for (const each of this.#sayings.equalTo(sent)) each.readers.add(to);
    return true;
  }

  #tasksIn(from: string, sent: string): Quotable[] {
    return from === SYSTEM ? this.#sayings.wholeWithin(sent).filter((each) => each.from === SYSTEM) : [];
  }

  #fromOutside({ agent: to, text }: Input, sent: string): void {
    if (!this.#isStart) {
      this.#deliver(undefined, to, text);
      return;
    }
    for (const { readers } of this.#tasksIn(SYSTEM, sent)) readers.add(to);
    this.#sayings.add(new Quotable(SYSTEM, sent, -1, [to]));
    this.#deliver(SYSTEM, to, text);
  }

  /** A sender that is not recorded, such as a person or a code runner, is taken to answer the latest output. */
  #answerBy(sender: string, sent: string, to: string): void {
    const key = JSON.stringify([sender, sent]);
    const audience = this.#audiences.get(key);
    if (audience && !audience.has(to)) {
      audience.add(to);
      return;
    }
    this.#audiences.set(key, new Set([to]));
    const latest = this.#outputs.at(-1);
    if (latest) this.#deliver(latest.from, sender, latest.text, latest.at, true);
  }

  #reach(call: CallSpan, agent: string, isDelivered = false): void {
    const reached = this.#reached.get(call) ?? new Set();
    if (!reached.has(agent) && !isDelivered)
      this.#deliver(call.agent, agent, `${call.tool} ${call.args}`, call.closed ?? call.opened);
    this.#reached.set(call, reached.add(agent));
  }

  /** Whether the caller also says something to the agent in this turn. A hand-off with words of its own is one message. */
  #comesWithWords({ agent: caller }: CallSpan, agent: string): boolean {
    for (let at = this.#at, entry = this.#entries[at]; entry?.type === 'input'; entry = this.#entries[++at]) {
      const from = this.#aliases.get(entry.from ?? '') ?? entry.from;
      if (entry.agent === agent && from === caller && entry.call === undefined) return true;
    }
    return false;
  }

  #callShown({ call, from }: Input): CallSpan | undefined {
    return this.#calls.findLast(({ id, agent, opened }) => id === call && agent === from && opened < this.#at);
  }

  /** The calls of others that wait for their results: those that have reached nobody first, and then the latest. */
  #waiting(agent: string): CallSpan[] {
    const others = this.#open.filter((call) => call.agent !== agent).reverse();
    return others.sort((a, b) => Number(this.#reached.has(a)) - Number(this.#reached.has(b)));
  }

  /** The call whose argument is this text, or is in it. */
  #callPassing(text: string, agent: string): CallSpan | undefined {
    const waiting = this.#waiting(agent);
    const spelt = waiting.length > 0 ? spelling(text) : '';
    const isIn = (value: string) => value === text || (value.length >= MIN_QUOTE && spelt.includes(spelling(value)));
    return waiting.find((call) => {
      const value = argumentTexts(call).find((each) => isIn(each) && spelling(each).trim() !== '');
      if (value === undefined) return false;
      // Words that the caller was itself given may have come to this agent by another way.
      const isOld = this.#sayings.wasTold(value, call.opened) || this.#sayings.equalTo(value).length > 0;
      return !isOld || mentions(call.tool, agent) || this.#returns(call, agent);
    });
  }

  #without(call: CallSpan | undefined, text: string): string {
    return call ? argumentTexts(call).reduce((left, value) => left.replaceAll(value, '\n'), text) : text;
  }

  /** The call that an agent works for, when no argument shows it. A hand-off names its receiver and gets no result. */
  #callBehind(agent: string, traced: boolean): CallSpan | undefined {
    return this.#waiting(agent).find((call) => {
      const named = mentions(call.tool, agent);
      if (traced) return named && call.closed === undefined;
      const isSpent = call.closed === undefined && this.#reached.has(call);
      return !isSpent && (named || this.#returns(call, agent));
    });
  }

  /** Whether an output that this agent has yet to give is in the call's result. */
  #returns({ closed = 0, result = '' }: CallSpan, agent: string): boolean {
    const coming = this.#entries.slice(this.#at, closed);
    return coming.some((entry) => entry.type === 'output' && entry.agent === agent && holds(result, entry.text.trim()));
  }

  /** A result brings back what the agents inside the call said, or what another agent had a tool store. */
  #result(call: CallSpan | undefined): void {
    if (!call) return;
    const { agent, opened, result = '' } = call;
    const during = this.#outputs.slice(this.#outputs.findLastIndex(({ at }) => at <= opened) + 1);
    const inside = during.filter(({ from }) => from !== agent);
    const last = inside.at(-1);
    const returned = inside.filter(({ text }) => holds(result, text));
    // What the last one said may hold, or be, what an earlier one said.
    const own = returned.filter((each, at) => !returned.slice(at + 1).some(({ text }) => text.includes(each.text)));
    const reworded = own.length === 0 && last && this.#reached.get(call)?.has(last.from) ? [last] : [];
    this.#read(agent, [...own, ...reworded]);
    if (returned.length === 0 && result.length >= MIN_STORED) this.#readStored(agent, result);
    if (this.#recorded.size <= 2 || this.#reached.has(call)) return;
    for (const text of argumentTexts(call).slice(1))
      if (text.length >= MIN_STORED && !this.#sayings.wasTold(text, opened))
        this.#stored.push(new Quotable(agent, text, this.#at, []));
  }

  #readStored(agent: string, result: string): void {
    const isNews = ({ text, readers }: Quotable) => text.length >= MIN_STORED && !readers.has(agent);
    const unread = [...this.#stored.slice(-MAX_OPEN), ...this.#outputs.slice(-MAX_OPEN)].filter(isNews);
    const spelt = unread.length > 0 ? spelling(result) : '';
    this.#read(
      agent,
      unread.filter((each) => each.isWhollyIn(result, spelt)),
    );
  }
}

/** All that reached each agent of a run, in order. The task counts as an output of `system`. */
export function traceMessages(recording: Recording): Delivery[] {
  const tracer = new Tracer(recording);
  tracer.run();
  return tracer.deliveries;
}
