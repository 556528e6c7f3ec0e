import { onTopic, type Topic } from '../../values/cues.ts';
import { gapAt, hasTag, indexesOf, isIn, joined, type Scan, says, spanOf, wordAt } from '../../values/scan.ts';
import { stem } from '../../values/tokens.ts';
import type { Tag } from '../../values/words/language.ts';
import { patternOf } from '../../values/words/vocabulary.ts';
import type { Command } from '../commands.ts';
import { type Analysis, wordsAround } from './analysis.ts';
import { isTaken } from './assign.ts';
import type { Clause } from './clauses.ts';
import { withdraws } from './withdrawal.ts';

/** How many words before a request for a person are searched for a denial of it. */
const DENIAL_REACH = 4;

const person = patternOf(
  (patterns) => `(?:^|\\b)(?:${patterns.reach}|(?:^(?:please |just )?|, (?=[a-z ]+ please))()) ?${patterns.person}\\b`,
);
const pause = patternOf((patterns) => `^\\W*(?:\\w+\\W+)?${patterns.pause}(?:\\W+\\w+){0,2}\\W*$`);
const puzzled = patternOf((patterns) => `^¿?${patterns.puzzled}\\?+$`);
const lacking = patternOf((patterns) => `\\b${patterns.lacking}\\b`);
const undelivered = patternOf((patterns) => `\\b(?:${patterns.undelivered})\\b`);
const progress = patternOf((patterns) => `^\\W*(?:\\w+[,?!.]+ *)?(?:${patterns.progress})(?: yet| please)?\\W*$`);

/** Whether the customer asks for a person, as opposed to telling of one or turning one down. */
export function asksForPerson(scan: Scan, clauses: readonly Clause[]): boolean {
  return clauses.some((clause) => {
    const start = scan.tokens[clause.from]?.start ?? 0;
    const match = person(scan.words).exec(scan.folded.slice(start, scan.tokens[clause.to - 1]?.end));
    if (!match) return false;
    const { from, to } = spanOf(scan, start + match.index, start + match.index + match[0].length);
    const before = indexesOf({ from: Math.max(clause.from, from - DENIAL_REACH), to: from });
    const comma = before.findLast((at) => gapAt(scan, at + 1).includes(',')) ?? -1;
    if (
      before.some(
        (at) =>
          at > comma &&
          (hasTag(scan, at, 'negation', 'past') || (hasTag(scan, at, 'no') && isIn(scan, at + 1, 'intent'))),
      )
    )
      return false;
    // With no verb, the person must be all that is said: "someone stole my card" asks for nobody.
    const closes = (at: number) =>
      isIn(scan, at, 'please') ||
      hasTag(scan, at, 'thanks') ||
      wordAt(scan, at) === wordAt(scan, to - 1) ||
      wordAt(scan, at) === 'now';
    return match[1] === undefined || indexesOf({ from: to, to: clause.to }).every(closes);
  });
}

/** Whether the task or its question is itself about cancelling something. */
export function isAboutCancelling(topic: Topic): boolean {
  return topic.has(stem('cancel'));
}

function abandons({ scan, situation, topic }: Analysis, words: readonly number[]): boolean {
  // Where the task is about cancelling, only the bare word abandons it: "yes, cancel it" agrees.
  if (isAboutCancelling(topic) && !says(scan, 'quit')) {
    const bare = (at: number) =>
      hasTag(scan, at, 'no', 'wait', 'aside') ||
      isIn(scan, at, 'please', 'adverb') ||
      /^cancel(?:ar?|e)?$/.test(wordAt(scan, at));
    const ofRequest = wordAt(scan, scan.tokens.length - 1) === 'request' && !says(scan, 'yes');
    return ofRequest || words.every(bare);
  }
  const named = words.filter((at) => hasTag(scan, at, undefined, 'everyday') && !isIn(scan, at, 'adverb'));
  const another = named.some((at) => isIn(scan, at - 1, 'possessive', 'article'));
  return (
    named.length === 0 || (situation.task !== undefined && !another && named.every((at) => onTopic(scan, at, topic)))
  );
}

/** A test of whether some words are only courtesy and phrases with the given tags. */
function onlyOf(scan: Scan, words: readonly number[]) {
  return (...tags: readonly (Tag | undefined)[]) =>
    words.every((at) => hasTag(scan, at, 'filler', 'greeting', 'thanks', 'aside', ...tags));
}

/** The command of a message that steers the conversation and says nothing else: keep, cancel, wait or repeat. */
export function readSteering(analysis: Analysis): Command | undefined {
  const { scan, topic, placed, clauses } = analysis;
  if (pause(scan.words).test(scan.folded)) return { type: 'wait' };
  if (puzzled(scan.words).test(scan.folded)) return { type: 'repeat' };
  const words = wordsAround(analysis);
  const only = onlyOf(scan, words);
  if (placed.some(({ role }) => role !== 'echo')) return undefined;
  if (withdraws(analysis)) return { type: 'cancel' };
  const repeats = (at: number) => hasTag(scan, at, 'repeat', 'filler', 'no', 'thanks') || isIn(scan, at, 'asked');
  if (says(scan, 'repeat') && words.every(repeats)) return { type: 'repeat' };
  // "Can you cancel?" asks for it, and "what if I cancel?" only asks about it.
  const wonders = clauses.some(({ mood, from }) => mood === 'question' && !isIn(scan, from, 'modal'));
  if (
    wonders ||
    !words.every((at) => !hasTag(scan, at, undefined) || onTopic(scan, at, topic) || isIn(scan, at, 'duration'))
  )
    return undefined;
  if (says(scan, 'keep') && only('keep', 'quit', 'no', 'yes', 'praise', 'everyday', 'past', 'wait', undefined))
    return { type: 'keep' };
  // "Cancel the refund" names the task, whatever other matter that word may belong to.
  const apart = words.filter(
    (at) =>
      !(
        hasTag(scan, at, 'request') &&
        onTopic(scan, at, topic) &&
        !isAboutCancelling(topic) &&
        isIn(scan, at - 1, 'dayArticle', 'demonstrative')
      ),
  );
  if (
    says(scan, 'cancel', 'quit') &&
    onlyOf(scan, apart)('cancel', 'quit', 'no', 'yes', 'wait', 'fix', 'all', 'goodbye', 'everyday', undefined)
  ) {
    return abandons(analysis, words) ? { type: 'cancel' } : undefined;
  }
  const wants = words.some((at) => isIn(scan, at, 'intent') && hasTag(scan, at, 'filler'));
  const goesOn =
    words.filter((at) => hasTag(scan, at, 'everyday') && !onTopic(scan, at, topic)).length > (wants ? 1 : 2);
  return says(scan, 'wait') && !goesOn && only('wait', 'yes', 'no', 'praise', 'contrast', 'everyday', undefined)
    ? { type: 'wait' }
    : undefined;
}

/** A message that is only a greeting, thanks or a goodbye. With nothing asked, so is a yes, a no or "any news?". */
export function readSmallTalk(analysis: Analysis): Command | undefined {
  const { scan, situation, placed } = analysis;
  const words = wordsAround(analysis);
  const only = onlyOf(scan, words);
  const open = situation.confirming || situation.asking.length > 0;
  const waiting = !open && situation.task !== undefined;
  if (waiting && progress(scan.words).test(scan.folded)) return { type: 'small-talk', kind: 'acknowledgement' };
  const leaves = says(scan, 'goodbye') && only('goodbye', 'no', 'all', 'everyday');
  if (placed.length > 0 || !(open ? only('goodbye') : leaves || only('goodbye', 'yes', 'praise', 'no', 'all', 'none')))
    return undefined;
  if (says(scan, 'goodbye') || (!open && says(scan, 'no', 'none'))) return { type: 'small-talk', kind: 'goodbye' };
  const thankedFor = (at: number) =>
    says(scan, 'thanks') &&
    [1, 2, 3].some((step) => isIn(scan, at - step, 'purpose') || hasTag(scan, at - step, 'thanks'));
  if (
    words.some(
      (at) =>
        isIn(scan, at, 'intent') || (isIn(scan, at, 'paperwork') && !(thankedFor(at) && at === scan.tokens.length - 1)),
    )
  )
    return undefined;
  if (says(scan, 'thanks', 'greeting'))
    return { type: 'small-talk', kind: says(scan, 'thanks') ? 'thanks' : 'greeting' };
  const nods = says(scan, 'yes', 'praise') || (words.length <= 2 && words.some((at) => isIn(scan, at, 'heard')));
  return nods && !open ? { type: 'small-talk', kind: 'acknowledgement' } : undefined;
}

/** That the customer cannot give what is asked for. A message that holds a value or a question is more than that. */
export function readLack({ scan, situation, placed, clauses }: Analysis): Command | undefined {
  const [field] = situation.asking;
  // A code that never came is lacking too, also in the form of a question: "can you resend it?".
  if (field?.type === 'code' && placed.length === 0 && undelivered(scan.words).test(scan.folded))
    return says(scan, 'wait') ? undefined : { type: 'lacks', name: field.name };
  if (!field || field.type === 'yes/no' || !lacking(scan.words).test(scan.folded)) return undefined;
  const more =
    placed.some((value) => isTaken(value) && value.candidate.field.name === field.name) ||
    clauses.some(({ mood }) => mood === 'question');
  return more || says(scan, 'wait', 'request') ? undefined : { type: 'lacks', name: field.name };
}

/** The "hold on" that opens a longer message, or the thanks or goodbye that ends one, for when nothing else comes of it. */
export function readParting(scan: Scan): Command | undefined {
  if (says(scan, 'request', 'contrast') || scan.text.includes('?')) return undefined;
  if (
    hasTag(scan, 0, 'wait') &&
    !joined(scan, scan.phrases[0]?.to ?? 0) &&
    !/\d/.test(scan.text) &&
    !says(scan, 'fix', 'wrong', 'change', 'no')
  )
    return { type: 'wait' };
  const kind = says(scan, 'goodbye') ? 'goodbye' : says(scan, 'thanks') ? 'thanks' : undefined;
  return kind && { type: 'small-talk', kind };
}

const lackingOther = patternOf(
  (patterns) =>
    `(?:[,.;]+ +|[,.;]* (?:but|pero) )(?:\\w+ ){0,2}?${patterns.lacking} (?:my|the|mi|el|la) ([a-z ]+?)(?: though)?\\W*$`,
);

/** The answer in "85731890, but I forgot my PIN": what comes before a remark that a secret or a later value is lacking. */
export function beforeLack({ scan, situation }: Analysis): string | undefined {
  const match = lackingOther(scan.words).exec(scan.folded);
  const lacked = match?.[1]?.replaceAll(' ', '_');
  if (!match || lacked === undefined || situation.asking.some(({ type }) => type === 'code')) return undefined;
  const other =
    /^(?:pin|password|passcode|clave)(?:_|$)/.test(lacked) || situation.later.some(({ name }) => name === lacked);
  return other ? scan.text.slice(0, match.index) : undefined;
}
