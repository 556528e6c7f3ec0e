import { stringsIn } from '../json.ts';
import { splitWords } from '../language/text.ts';
import { wordsOf as matchedWords } from '../routing/words.ts';
import { holdsSecret } from '../secrets/records.ts';
import { customerOf, groupBy, openingOf, type Run } from './run.ts';
import { sentencesOf, stemsOf } from './said.ts';

/** Takes what could be personal out of something that was said in a run. */
export type Scrubber = (text: string, run: Run) => string;

const MAX_EXAMPLES = 20;
const MAX_EXAMPLE_LENGTH = 200;
/** With this many customers, a word that only one of them used is taken to be about that customer. */
export const CROWD = 8;
const INTRODUCTION =
  /\b(?:name(?:'s| is)|this is|speaking|call me|regards|sincerely|me llamo|mi nombre)\b|^\S+ here\b/i;
const DANGLING =
  /^(?:for|of|to|from|on|at|in|with|is|are|am|and|or|by|about|as|the|a|an|my|our|your|this|these|some|it's|i'm|i|number|id)$/i;
const COURTESY = /^(?:please|thanks|now|today)\W*$/i;

/** The words of the short values in a run's calls. Longer ones are a tool's own prose. */
function dataWordsOf({ calls, customerId }: Run): Set<string> {
  const texts = [String(customerId ?? ''), ...calls.flatMap(({ args, result }) => stringsIn([args, result]))];
  return new Set(
    texts.map((text) => splitWords(text.slice(0, 200))).flatMap((words) => (words.length <= 4 ? words : [])),
  );
}

/**
 * A scrubber for these runs. It cuts numbers, addresses, capitalised names, introductions, the values in the run's own
 * calls and words that no other customer's run has. Placeholders in braces stay.
 */
export function scrubberFor(runs: readonly Run[]): Scrubber {
  const users = new Map<string, Set<string>>();
  for (const run of runs) {
    for (const word of new Set(run.messages.flatMap(({ text }) => splitWords(text.slice(0, 2000))))) {
      const some = users.get(word) ?? new Set();
      if (some.size < 2) users.set(word, some.add(customerOf(run)));
    }
  }
  const names = runs.flatMap(({ calls }) => calls.flatMap(({ tool, args }) => [tool, ...Object.keys(args)]));
  const ofTheTrade = new Set([...new Set(names)].flatMap(splitWords));
  const isCrowd = new Set(runs.map(customerOf)).size >= CROWD;
  const data = new WeakMap<Run, Set<string>>();

  function isPersonal(token: string, first: boolean, run: Run): boolean {
    if (/^\P{L}*\{[^{}]+\}\P{L}*$/u.test(token)) return false;
    if (/[\p{N}@⟦•{}]|:\/\/|\w\.\w/u.test(token)) return true;
    const own = data.get(run) ?? dataWordsOf(run);
    data.set(run, own);
    const words = splitWords(token).filter((word) => /\p{L}/u.test(word) && !ofTheTrade.has(word));
    if (words.length === 0 || /^(?:I|OK)\b/.test(token)) return false;
    if (!first && /^\P{L}*\p{Lu}/u.test(token)) return true;
    const kinds = matchedWords(token).map(({ kind }) => kind);
    if (kinds.every((kind) => kind === 'function' || kind === 'common')) return false;
    return words.some((word) => own.has(word) || (isCrowd && (users.get(word)?.size ?? 0) < 2));
  }

  function scrubSentence(sentence: string, run: Run): string {
    // A name or number can go from the middle of a clause. Without a plain word, what is left is no sentence.
    let isBroken = false;
    const clauses = sentence.split(/(?<=[,;:])\s+/).map((clause, index) => {
      if (INTRODUCTION.test(clause) && !/\b(?:want|need|like)\b/i.test(clause)) return '';
      const kept: string[] = [];
      let named = 0;
      let hasGap = false;
      for (const [at, token] of clause.split(/\s+/).entries()) {
        if (named-- <= 0 && !isPersonal(token, index + at === 0, run)) {
          isBroken ||= hasGap && !COURTESY.test(token);
          kept.push(token);
        } else {
          hasGap ||= named < 0 && /^\p{Ll}[\p{L}'’-]*\P{L}*$/u.test(token) && !/\d/.test(token);
          while (DANGLING.test(kept.at(-1) ?? '')) kept.pop();
        }
        if (/\bname(?:'s| is)$/i.test(kept.slice(-2).join(' '))) named = 2;
      }
      return kept.join(' ');
    });
    const text = isBroken ? '' : clauses.filter(Boolean).join(' ');
    return text === '' || text === sentence ? text : text.replace(/[,;:.!?]*$/, /[.!?]$/.exec(sentence)?.[0] ?? '');
  }

  return (text, run) =>
    sentencesOf(text)
      .map((sentence) => scrubSentence(sentence, run))
      .filter(Boolean)
      .join(' ');
}

/** Opening requests to route by: those that needed no scrubbing first, then the commonest, and none much like another. */
export function examplesFrom(runs: readonly Run[], scrub: Scrubber): string[] {
  const openings = runs.map((run) => {
    const opening = openingOf(run).replace(/[{}]/g, '');
    // A query was written for a benchmark, and is nobody's.
    const safe = run.isQuery
      ? sentencesOf(opening)
          .filter((each) => !each.includes('@') && !holdsSecret(each))
          .join(' ')
      : scrub(opening, run);
    const useful = sentencesOf(safe).filter((sentence) => stemsOf(sentence).size > 0);
    const fitting = useful.filter(
      (_, at) => at === 0 || useful.slice(0, at + 1).join(' ').length <= MAX_EXAMPLE_LENGTH * (run.isQuery ? 2 : 1),
    );
    const text = fitting.join(' ').slice(0, MAX_EXAMPLE_LENGTH * 2);
    return { text, whole: text === opening, customer: customerOf(run) };
  });
  const alike = groupBy(openings, ({ text }) => [...stemsOf(text)].sort().join(' '));
  alike.delete('');
  const ranked = [...alike.values()].map((group) => ({
    best: group.find(({ whole }) => whole) ?? group[0],
    customers: new Set(group.map(({ customer }) => customer)).size,
  }));
  ranked.sort((a, b) => Number(b.best?.whole) - Number(a.best?.whole) || b.customers - a.customers);
  return ranked.slice(0, MAX_EXAMPLES).flatMap(({ best }) => best?.text ?? []);
}
