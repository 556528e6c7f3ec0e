import type { Router, RouterEntry } from '../../src/routing/router.ts';

const K1 = 1.5;
const B = 0.75;

const tokensOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** The baseline: Okapi BM25 on the lower-cased words of the same texts, with no stemming. It never declines. */
export function bm25Router(entries: readonly RouterEntry[]): Pick<Router, 'route' | 'warm'> {
  const documents = entries.map((entry) => tokensOf([entry.name, entry.description, ...entry.examples].join(' ')));
  const usualLength = documents.flat().length / documents.length;
  const counts = new Map<string, Map<number, number>>();
  for (const [at, tokens] of documents.entries()) {
    for (const token of tokens) {
      const found = counts.get(token) ?? new Map<number, number>();
      counts.set(token, found.set(at, (found.get(at) ?? 0) + 1));
    }
  }
  return {
    warm: async () => {},
    async route(text) {
      const scores = new Map<number, number>();
      for (const found of tokensOf(text).flatMap((token) => counts.get(token) ?? [])) {
        const rarity = Math.log(1 + (documents.length - found.size + 0.5) / (found.size + 0.5));
        for (const [at, count] of found) {
          const damping = K1 * (1 - B + (B * (documents[at]?.length ?? 0)) / usualLength);
          scores.set(at, (scores.get(at) ?? 0) + (rarity * count * (K1 + 1)) / (count + damping));
        }
      }
      const best = [...scores].sort((a, b) => b[1] - a[1]).slice(0, 10);
      return {
        ranking: best.map(([at, score]) => ({ workflow: entries[at]?.name ?? '', score, examples: [] })),
        verdict: 'clear',
      };
    },
  };
}
