import { own } from '../json.ts';
import { en } from './en/phrases.ts';
import { es } from './es/phrases.ts';

/** The name of something that Heddle itself can tell a customer. */
export type Phrase = keyof typeof en;

/** Heddle's own words in one language. `{name}` stands for a value. */
export type Phrases = Readonly<Record<Phrase, string>>;

/** A project's wording, by language (`es`) or locale (`es-MX`). `*` applies to every locale. */
export type PhraseOverrides = Readonly<Record<string, Partial<Phrases>>>;

const SHIPPED: Readonly<Record<string, Phrases>> = { en, es };

/** The names of all phrases. */
export const PHRASES = Object.keys(en);

/** Whether a name built at run time is that of a phrase. */
export function isPhrase(name: string): name is Phrase {
  return Object.hasOwn(en, name);
}

/** A phrase for a locale, with its values put in as text. English stands in for a missing translation. */
export function phraseFor(
  phrase: Phrase,
  locale: string,
  overrides: PhraseOverrides,
  values: Readonly<Record<string, string>> = {},
): string {
  const language = locale.split('-', 1)[0] ?? locale;
  const text =
    own(overrides, locale)?.[phrase] ??
    own(overrides, language)?.[phrase] ??
    overrides['*']?.[phrase] ??
    (own(SHIPPED, language) ?? en)[phrase];
  return text.replace(/\{(\w+)\}/g, (whole, name: string) => own(values, name) ?? whole);
}
