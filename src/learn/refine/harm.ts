import type { Replayed } from '../replay/replay.ts';
import { holdsWords, sentencesOf } from '../said.ts';

/** One run's replay without a change and with it. */
export interface Pair {
  readonly was: Replayed;
  readonly is: Replayed;
}

/** How many runs a change must mend for each that it breaks. A slip of the agent's may have fitted the old steps. */
const MENDED_PER_BROKEN = 5;

function statementsIn({ events }: Replayed): string[] {
  const said = events.flatMap(({ type, from, data }) => (type === 'message' && from !== 'customer' ? data.text : []));
  return said.flatMap(sentencesOf).filter((sentence) => /\p{L}.*[.!]$/u.test(sentence));
}

const countRepeats = (sentences: readonly string[]) => sentences.length - new Set(sentences).size;

/** Whether a customer is no longer told something: one whose calls were right, or whose own agent did say it. */
function isSilenced({ was, is }: Pair): boolean {
  const now = statementsIn(is);
  const wasTold = (sentence: string) =>
    was.run.messages.some(({ from, text }) => from === 'agent' && holdsWords(text, sentence));
  return statementsIn(was).some((sentence) => !now.includes(sentence) && (!was.difference || wasTold(sentence)));
}

/**
 * What a change does to customers that the count of reproduced runs does not show, if anything. `isRelieved` are the runs
 * that it is meant to end differently.
 */
export function findHarm(pairs: readonly Pair[], isRelieved: (pair: Pair) => boolean): string | undefined {
  const count = (test: (pair: Pair) => unknown) => pairs.filter(test).length;
  const broken = count(({ was, is }) => is.difference && !was.difference);
  if (broken * MENDED_PER_BROKEN > count(({ was, is }) => was.difference && !is.difference))
    return `It breaks ${broken} runs that are reproduced now`;
  const silenced = count((pair) => !pair.is.difference && !isRelieved(pair) && isSilenced(pair));
  if (silenced > 0) return `${silenced} customers would no longer be told something that they are told now`;
  const repeating = count(({ was, is }) => countRepeats(statementsIn(is)) > countRepeats(statementsIn(was)));
  return repeating > 0 ? `${repeating} customers would be told the same thing twice` : undefined;
}
