import { SYSTEM } from '../recording.ts';
import { MIN_QUOTE, mentions, type Occurrence, occurrencesOf, type Quotable, quotedIn } from './quotes.ts';

/** How many of the latest outputs, long and short each, are looked for inside a text that equals none. */
const QUOTABLE = 30;

function keep(recent: Quotable[], said: Quotable): void {
  if (recent.push(said) > QUOTABLE) recent.shift();
}

/** The one author of several like texts, if one can be told: that of the last, if it only passed on the others. */
function soleSource(alike: readonly Quotable[]): Quotable | undefined {
  const last = alike.at(-1);
  return last && alike.every(({ readers }) => readers.has(last.from)) ? last : undefined;
}

/** All that has been said so far in a run, and who has read it. */
export class Sayings {
  readonly #byText = new Map<string, Quotable[]>();
  readonly #long: Quotable[] = [];
  readonly #short: Quotable[] = [];
  readonly #latest = new Map<string, Quotable>();
  /** What agents were told, in order. */
  readonly #told: { readonly at: number; readonly text: string }[] = [];

  add(said: Quotable): void {
    const { text, from } = said;
    if (text === '') return;
    if (!this.#byText.get(text)?.push(said)) this.#byText.set(text, [said]);
    keep(text.length >= MIN_QUOTE ? this.#long : this.#short, said);
    this.#latest.set(from, said);
  }

  /** Notes a prompt or an input, whose words are from then on not news. */
  told(text: string, at: number): void {
    this.#told.push({ at, text });
  }

  /** Whether any agent was told these words before this entry: at the start of the run, or lately. */
  wasTold(words: string, before: number): boolean {
    const end = this.#told.findLastIndex(({ at }) => at < before) + 1;
    const searched = [
      ...this.#told.slice(0, Math.min(end, QUOTABLE)),
      ...this.#told.slice(Math.max(QUOTABLE, end - QUOTABLE), end),
    ];
    return searched.some(({ text }) => text.includes(words));
  }

  /** Every saying of exactly this text, in order. */
  equalTo(text: string): readonly Quotable[] {
    return this.#byText.get(text) ?? [];
  }

  /** The saying that a text is, unless two agents said it apart and either could be meant. */
  sourceOf(text: string, reader: string): Quotable | undefined {
    const alike = this.equalTo(text).slice(-QUOTABLE);
    const unread = alike.filter(({ readers }) => !readers.has(reader));
    // One that was followed by another of the same agent is less likely to be passed on now.
    const current = unread.filter((each) => this.#latest.get(each.from) === each);
    return unread.length === 0 ? alike.at(-1) : soleSource(current.length > 0 ? current : unread);
  }

  /** The sayings inside a text, in order, whether or not `reader` has had them before. */
  within(text: string, reader: string): Quotable[] {
    const long = quotedIn(text, this.#long, ({ from }) => from !== SYSTEM);
    const rest = long.reduce((left, each) => left.replaceAll(each.text, '\n'), text);
    return [...long, ...this.#shortWithin(rest, reader)].sort((a, b) => a.at - b.at);
  }

  /** The long sayings that are whole inside a text. */
  wholeWithin(text: string): Quotable[] {
    return quotedIn(text, this.#long, () => false);
  }

  #shortWithin(text: string, reader: string): Quotable[] {
    const others = this.#short.filter(({ from }) => from !== reader);
    return [...new Set(others.map((each) => each.text))].flatMap((short) => {
      const alike = others.filter((each) => each.text === short);
      const firstSaid = this.equalTo(short)[0]?.at ?? 0;
      // A line that is older than the saying belongs to a template, such as "Answer: FAIL".
      const places = occurrencesOf(short, text).filter(
        ({ line }) => line.trim() === short || !this.wasTold(line, firstSaid),
      );
      return [...new Set(places.flatMap((place) => this.#saidAt(place, alike) ?? []))];
    });
  }

  #saidAt({ label, opensValue, endsValue }: Occurrence, alike: readonly Quotable[]): Quotable | undefined {
    const named = alike.filter(({ from }) => mentions(label, from));
    if (named.length > 0) return opensValue || endsValue ? soleSource(named) : undefined;
    const current = alike.filter((each) => this.#latest.get(each.from) === each);
    const isOld = (said: Quotable) => this.wasTold(`${label}\n${said.text}`, said.at);
    const source = opensValue && endsValue ? soleSource(current) : undefined;
    return source && !isOld(source) ? source : undefined;
  }
}
