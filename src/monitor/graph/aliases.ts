import { type Recording, SYSTEM } from '../recording.ts';
import { MIN_QUOTE, nameWords } from './quotes.ts';

/**
 * The recorded agents behind the names on messages. A name is an agent's if it has the same words, or if its first
 * message and all its long ones were that agent's outputs.
 */
export function aliasesOf({ entries }: Recording, recorded: ReadonlySet<string>): Map<string, string> {
  const authors = new Map<string, string>();
  const carried = new Map<string, { readonly authors: Set<string | undefined>; hasLong: boolean }>();
  for (const entry of entries) {
    if (entry.type === 'output') authors.set(entry.text.trim(), entry.agent);
    if (entry.type !== 'input' || entry.from === undefined || recorded.has(entry.from)) continue;
    const sent = (entry.original ?? entry.text).trim();
    const known = carried.get(entry.from) ?? { authors: new Set([authors.get(sent)]), hasLong: false };
    carried.set(entry.from, known);
    if (sent.length < MIN_QUOTE) continue;
    known.authors.add(authors.get(sent));
    known.hasLong = true;
  }
  const aliases = new Map<string, string>();
  for (const [name, { authors: behind, hasLong }] of carried) {
    const alike = [...recorded].filter((agent) => agent !== SYSTEM && nameWords(agent) === nameWords(name));
    const [agent, ...others] = alike.length === 1 ? alike : hasLong ? behind : [];
    if (agent !== undefined && others.length === 0) aliases.set(name, agent);
  }
  return aliases;
}
