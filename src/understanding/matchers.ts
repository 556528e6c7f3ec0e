import type { Act } from '../language/language.ts';
import { LANGUAGES, remembering, vocabularyFor } from '../language/vocabulary.ts';
import type { EmbeddingsOptions } from '../models/embeddings/embeddings.ts';
import { createMatcher, type Matcher } from '../routing/matcher.ts';

/** The matchers of each language's example sentences. */
export interface Matchers {
  for(locale: string): Matcher<Act>;
  close(): Promise<void>;
}

/** Matchers that are made as their languages are met. They share the router's embedding model. */
export function createMatchers(options: EmbeddingsOptions): Matchers {
  const made: Matcher<Act>[] = [];
  const matcherFor = remembering((code: string) => {
    const matcher = createMatcher({ ...options, examples: vocabularyFor(code).examples });
    made.push(matcher);
    return matcher;
  });
  return {
    for(locale) {
      const { code } = vocabularyFor(locale);
      return matcherFor(Object.hasOwn(LANGUAGES, code) ? code : 'en');
    },
    close: async () => void (await Promise.all(made.map((matcher) => matcher.close()))),
  };
}
