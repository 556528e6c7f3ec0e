import { onTopic, type Topic } from '../../values/cues.ts';
import { indexesOf, isIn, type Scan, spanOf, tagAt, wordAt } from '../../values/scan.ts';
import { stem } from '../../values/tokens.ts';
import type { Tag } from '../../values/words/language.ts';
import { patternOf } from '../../values/words/vocabulary.ts';
import type { Command, Situation } from '../commands.ts';
import type { Clause } from './clauses.ts';

const person = patternOf((patterns) => `(?:^|\\b)${patterns.person}`);

/** Whether the customer asks for a person, as opposed to telling of one or turning one down. */
export function asksForPerson(scan: Scan, clauses: readonly Clause[]): boolean {
  return clauses.some((clause) => {
    const start = scan.tokens[clause.from]?.start ?? 0;
    const match = person(scan.words).exec(scan.folded.slice(start, scan.tokens[clause.to - 1]?.end));
    if (!match) return false;
    const { from, to } = spanOf(scan, start + match.index, start + match.index + match[0].length);
    const before = indexesOf({ from: Math.max(clause.from, from - 4), to: from });
    const pause = before.findLast((at) => scan.tokens[at + 1]?.gap.includes(',')) ?? -1;
    const denies = (at: number) =>
      /^(?:negation|past)$/.test(tagAt(scan, at) ?? '') || (wordAt(scan, at) === 'no' && at < from - 1);
    if (before.some((at) => at > pause && denies(at))) return false;
    // With no verb, "someone" or "agent" must be all that is said: "someone stole my card" asks for nobody.
    const verbless = !indexesOf({ from, to }).some((at) =>
      /^(?:to|with|me|con|want|need|like|prefer|get|have|quiero|necesito)$/.test(wordAt(scan, at)),
    );
    const others = indexesOf({ from: to, to: clause.to });
    return (
      !verbless || others.every((at) => /^(?:please|pls|now|por|favor|thanks|agent|human)$/.test(wordAt(scan, at)))
    );
  });
}

const COURTESY: readonly Tag[] = ['filler', 'greeting', 'thanks', 'aside'];

function cancels(scan: Scan, indexes: readonly number[], situation: Situation, topic: Topic): boolean {
  const named = indexes.filter((at) => tagAt(scan, at) === undefined || tagAt(scan, at) === 'everyday');
  const stops = indexes.some((at) => tagAt(scan, at) === 'quit');
  const aboutCancelling = topic.has(stem('cancel')) || topic.has(stem('cancelar'));
  // Where the task is about cancelling, only the bare word abandons it: "yes, cancel it" agrees.
  if (aboutCancelling && !stops)
    return (
      indexes.every(
        (at) =>
          (/^(?:cancel|no|wait|aside)$/.test(tagAt(scan, at) ?? '') && wordAt(scan, at).length <= 8) ||
          /^(?:please|just|request|this|the)$/.test(wordAt(scan, at)),
      ) && !indexes.some((at) => /^(?:this|the)$/.test(wordAt(scan, at)) && wordAt(scan, at + 1) !== 'request')
    );
  if (named.length === 0) return true;
  const owned = indexes.some((at) => /^(?:my|our|mi|a|an|un|una)$/.test(wordAt(scan, at)) && named.includes(at + 1));
  return situation.task !== undefined && !owned && named.every((at) => onTopic(scan, at, topic));
}

/** The command of a message that steers the conversation and says nothing else: cancel, keep, wait, repeat or small talk. */
export function readControl(
  scan: Scan,
  indexes: readonly number[],
  situation: Situation,
  topic: Topic,
): Command | undefined {
  const tags = new Set(indexes.map((at) => tagAt(scan, at)));
  const only = (...allowed: (Tag | undefined)[]) =>
    [...tags].every((tag) => allowed.includes(tag) || COURTESY.some((each) => each === tag));
  const known = indexes.every(
    (at) => tagAt(scan, at) !== undefined || onTopic(scan, at, topic) || isIn(scan, at, 'duration'),
  );
  const open = situation.confirming || situation.asking.length > 0;
  if (!known) return undefined;
  if (tags.has('keep') && only('keep', 'quit', 'no', 'yes', 'praise', 'everyday', 'past', 'wait', undefined))
    return { type: 'keep' };
  if (
    (tags.has('cancel') || tags.has('quit')) &&
    only('cancel', 'quit', 'no', 'yes', 'wait', 'fix', 'all', 'goodbye', 'everyday', undefined)
  ) {
    return cancels(scan, indexes, situation, topic) ? { type: 'cancel' } : undefined;
  }
  if (tags.has('wait') && only('wait', 'yes', 'no', 'praise', 'contrast', 'everyday', undefined)) {
    const requests = indexes.filter((at) => tagAt(scan, at) === 'everyday' && !onTopic(scan, at, topic)).length > 2;
    return requests ? undefined : { type: 'wait' };
  }
  const puzzled = scan.tokens.length <= 2 && /^(?:¿?(?:what|sorry|que|como|perdon))\?+$/.test(scan.folded);
  if (
    puzzled ||
    (tags.has('repeat') &&
      indexes.every(
        (at) =>
          /^(?:repeat|filler|no|thanks)$/.test(tagAt(scan, at) ?? '') ||
          /^(?:question|options|pregunta)$/.test(wordAt(scan, at)),
      ))
  )
    return { type: 'repeat' };
  const talk = (kind: 'greeting' | 'thanks' | 'goodbye' | 'acknowledgement'): Command => ({ type: 'small-talk', kind });
  if (
    open
      ? !only('goodbye')
      : !only('goodbye', 'yes', 'praise', 'no', 'all', 'none') &&
        !(tags.has('goodbye') && only('goodbye', 'no', 'all', 'everyday'))
  )
    return undefined;
  const asksSomething = indexes.some(
    (at) => isIn(scan, at, 'intent') || /^(?:help|ayuda|info|information)$/.test(wordAt(scan, at)),
  );
  if (tags.has('goodbye') || (!open && (tags.has('no') || tags.has('none')))) return talk('goodbye');
  if (tags.has('thanks')) return talk('thanks');
  if (asksSomething) return undefined;
  if (tags.has('greeting')) return talk('greeting');
  const nods =
    tags.has('yes') ||
    tags.has('praise') ||
    /^(?:got it|i see|noted|understood|entiendo|entendido)\W*$/.test(scan.folded);
  return nods && !open ? talk('acknowledgement') : undefined;
}
