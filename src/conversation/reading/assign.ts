import { sameJson } from '../../json.ts';
import { valuesOf } from '../../values/choices.ts';
import { cuesOf, mentionsAny, onTopic, type Topic } from '../../values/cues.ts';
import type { Field } from '../../values/field.ts';
import type { Candidate, Mention } from '../../values/mentions.ts';
import {
  gapAt,
  indexesOf,
  isIn,
  joined,
  type Scan,
  type Span,
  startsSentence,
  tagAt,
  wordAt,
} from '../../values/scan.ts';
import { deniesPraise } from '../../values/stance.ts';
import { isCapitalised } from '../../values/text.ts';
import { fold, stem, wordsOf } from '../../values/tokens.ts';
import { patternOf } from '../../values/words/vocabulary.ts';
import type { Situation } from '../commands.ts';

/**
 * What a value in a message is for. An `echo` repeats what is known, a `dropped` one was denied or replaced, a `stray`
 * fits no field, and an `unclear` one fits but cannot be placed safely.
 */
export type Placed = Span &
  (
    | { readonly role: 'answer' | 'correct' | 'later'; readonly candidate: Candidate; readonly cued: boolean }
    | { readonly role: 'echo' | 'dropped' | 'stray' | 'unclear' }
  );

/** How many words before a value are searched for its label. */
const CUE_REACH = 8;

const rejects = patternOf(
  (patterns) => `\\b(${patterns.rejects})(?: (?:on|at|to|for|from|in|the|my|a|al|el|la|las))* ?[^\\w,.]?$`,
);

/** The first token of "not", "instead of" or the like, when it stands before a value. */
function rejectionOf(scan: Scan, mention: Mention, alone: boolean): number | undefined {
  const start = scan.tokens[mention.from]?.start ?? 0;
  const lead = Math.max(0, start - 30);
  const match = rejects(scan.words).exec(scan.folded.slice(lead, start));
  if (!match || (match[1] === 'no' && alone)) return undefined;
  return scan.tokens.findIndex((token) => token.start === lead + match.index);
}

interface Pointed extends Span {
  readonly candidates: readonly Candidate[];
  /** Whether a word of the field's name stands near, or only a word that goes with it. */
  readonly by: 'label' | 'cue' | undefined;
  /** Whether a mere cue led away from a field that is being asked for. */
  readonly diverted: boolean;
}

/** Whether the noun after a number is something that the field counts: "3 nights" is not a number of tickets. */
function fitsNoun(scan: Scan, mention: Mention, { field, sure }: Candidate, question: string | undefined): boolean {
  const at = mention.to;
  const tag = tagAt(scan, at);
  const noun =
    joined(scan, at) &&
    (tag === undefined || tag === 'everyday' || wordAt(scan, at) === 'times') &&
    !isIn(scan, at, 'preposition') &&
    !/^(?:or|o|each|per|every|if|only|total|today|monthly)$/.test(wordAt(scan, at));
  if (sure || !noun || field.type === 'text' || field.choices?.some((choice) => !/^\d+$/.test(choice.label)))
    return true;
  const { cues } = cuesOf(field, scan.words);
  const asked = wordsOf(field.question ?? question ?? '');
  const nouns = [at, at + 1, at + 2].filter(
    (each, step) =>
      step === 0 ||
      (joined(scan, each) && joined(scan, at + 1) && !isIn(scan, at + 1, 'preposition') && !isIn(scan, at, 'duration')),
  );
  const counted = asked
    .slice(asked.findIndex((word) => isCount(word)))
    .slice(0, 3)
    .map(stem);
  if (
    nouns.some(
      (each) =>
        cues.has(stem(wordAt(scan, each))) || (asked.some(isCount) && counted.includes(stem(wordAt(scan, each)))),
    )
  )
    return true;
  const generic = wordsOf(field.name).every(
    (word) => scan.words.sets.generic.has(word) || word === 'number' || word.length === 1,
  );
  return /^(?:integer|number)$/.test(field.type) && generic && counted.length < 3 && !isIn(scan, at, 'duration');
}

const isCount = (word: string) => /^(?:many|cuant[oa]s)$/.test(word);

/** Narrows a value's fields by the words around it, the nearest first. */
function point(scan: Scan, mention: Mention, bounds: Span, situation: Situation, last: boolean): Pointed {
  let candidates = mention.candidates.filter(
    (each) => bounds.to === mention.to || fitsNoun(scan, mention, each, situation.question),
  );
  const before = indexesOf({ from: Math.max(bounds.from, mention.from - CUE_REACH), to: mention.from }).reverse();
  const opening = before.findIndex((at) => startsSentence(scan, at));
  const near = startsSentence(scan, mention.from) ? [] : opening < 0 ? before : before.slice(0, opening + 1);
  const after = indexesOf({ from: mention.to, to: Math.min(bounds.to, mention.to + 4) });
  const pause = after.findIndex((at) => !joined(scan, at) || isIn(scan, at, 'and'));
  const following = after.slice(0, pause < 0 ? undefined : pause).filter((at) => !isIn(scan, at, 'preposition'));
  const counts = following.filter(
    (at) => at === mention.to && (last || candidates.some((each) => /^(?:integer|number)$/.test(each.field.type))),
  );
  const changing = near.some((at) => tagAt(scan, at) === 'change');
  const adjacent = near.find(
    (at) => !isIn(scan, at, 'determiner') && !isIn(scan, at, 'title') && !isIn(scan, at, 'relative'),
  );
  const preposition = adjacent !== undefined && !changing && isIn(scan, adjacent, 'preposition') ? adjacent : undefined;
  const has = ({ field }: Candidate, word: string) => cuesOf(field, scan.words).cues.has(stem(word));
  // "From Dana" is not the recipient, and "to Paris" is not the origin.
  const direction = preposition === undefined ? '' : wordAt(scan, preposition);
  const opposite = direction === 'from' ? 'to' : direction === 'to' ? 'from' : '';
  candidates = candidates.filter((each) => !has(each, opposite) || has(each, direction));
  const asked = () => candidates.some((each) => situation.asking.includes(each.field));
  const wasAsked = asked();
  let by: Pointed['by'];
  for (const at of [...counts, ...near, ...(last ? following : [])]) {
    if (isIn(scan, at, 'preposition') && at !== preposition) continue;
    const pointed = candidates.filter((each) => has(each, wordAt(scan, at)));
    if (pointed.length === 0 || (pointed.length === candidates.length && pointed.length > 1)) continue;
    const labelled =
      at !== preposition && pointed.every(({ field }) => cuesOf(field, scan.words).labels.has(stem(wordAt(scan, at))));
    by = labelled || by === 'label' ? 'label' : 'cue';
    candidates = pointed;
  }
  return { from: mention.from, to: mention.to, candidates, by, diverted: wasAsked && !asked() && by === 'cue' };
}

/** How plainly a message says that it corrects something. */
function markerOf(scan: Scan, free: readonly number[], topic: Topic): 'plain' | 'faint' | undefined {
  const has = (pattern: RegExp) => free.some((at) => pattern.test(tagAt(scan, at) ?? ''));
  const no = has(/^no$/) || free.some((at) => deniesPraise(scan, at));
  const changes = free.some((at) => tagAt(scan, at) === 'change' && !onTopic(scan, at, topic));
  if (changes || has(/^(?:fix|wrong)$/) || ((no || has(/^wait$/)) && has(/^aside$/))) return 'plain';
  return no || has(/^(?:aside|wait)$/) || free.some((at) => tagAt(scan, at) === 'change') ? 'faint' : undefined;
}

/** Gives each value of a message its role, and lists the tokens that denied a value. */
export function assign(
  scan: Scan,
  mentions: readonly Mention[],
  situation: Situation,
  topic: Topic,
): { placed: Placed[]; denials: number[] } {
  const { asking, given, confirming } = situation;
  const free = indexesOf({ from: 0, to: scan.tokens.length }).filter(
    (at) => !mentions.some(({ from, to }) => at >= from && at < to),
  );
  const marker = markerOf(scan, free, topic);
  const pointed = mentions.map((mention, at) => {
    const bounds = { from: mentions[at - 1]?.to ?? 0, to: mentions[at + 1]?.from ?? scan.tokens.length };
    return point(scan, mention, bounds, situation, at === mentions.length - 1);
  });
  const old = (field: Field) => given.find((each) => each === field);
  const repeats = ({ field, reading }: Candidate) => {
    const value = old(field)?.value;
    const same = (each: unknown) =>
      typeof each === 'string' && typeof value === 'string' ? fold(each) === fold(value) : false;
    return value !== undefined && valuesOf(reading).some((each) => same(each) || sameJson(each, value));
  };
  const placed = new Map<number, Placed>();
  const put = (at: number, role: 'echo' | 'dropped' | 'stray' | 'unclear') =>
    placed.set(at, { from: mentions[at]?.from ?? 0, to: mentions[at]?.to ?? 0, role });
  const denials: number[] = [];
  const replaced = new Set<Field>();
  const related = (a: Mention | undefined, b: Mention | undefined) =>
    a?.candidates.some((x) => b?.candidates.some((y) => x.field === y.field));

  for (const [at, mention] of mentions.entries()) {
    const next = mentions[at + 1];
    const denial = rejectionOf(scan, mention, mentions.length === 1);
    const between = indexesOf({ from: mention.to, to: next?.from ?? 0 });
    const retracted =
      related(mention, next) &&
      between.some(
        (each) => /^(?:no|fix|aside|wait)$/.test(tagAt(scan, each) ?? '') || wordAt(scan, each) === 'sorry',
      ) &&
      next &&
      rejectionOf(scan, next, false) === undefined;
    const changedFrom =
      marker &&
      related(mention, next) &&
      between.length <= 2 &&
      /^(?:to|a|por)$/.test(wordAt(scan, mention.to)) &&
      mention.candidates.some(repeats) &&
      free.some((each) => tagAt(scan, each) === 'change');
    if (denial === undefined && !retracted && !changedFrom) continue;
    put(at, 'dropped');
    if (denial !== undefined) denials.push(...indexesOf({ from: denial, to: mention.from }));
    for (const candidate of mention.candidates.filter(repeats)) replaced.add(candidate.field);
  }

  const rethought = [...placed.keys()].some((at) => !mentions[at]?.candidates.some(repeats));
  const filled = new Set<Field>();
  const open = [...pointed.entries()].filter(([at]) => !placed.has(at));
  const answers = open.some(([, each]) => each.candidates.some(({ field }) => asking.includes(field)));
  const place = (mention: Pointed): [Candidate, 'answer' | 'correct' | 'later'] | 'echo' | 'stray' | 'unclear' => {
    const { candidates, by } = mention;
    const pinned = candidates.filter(({ field }) => replaced.has(field));
    if (pinned[0] && pinned.length === 1) return [pinned[0], 'correct'];
    const asked = candidates.filter(({ field }) => asking.includes(field));
    const earlier = candidates.filter(
      (each) => old(each.field) && (each.field.type !== 'text' || meansText(each, mention)),
    );
    const corrects = marker === 'plain' && !rethought && earlier.length > 0;
    if (asked.length > 0 && !corrects) {
      const rival = earlier.some((each) => !repeats(each) && (each.sure || !asked.some(({ sure }) => sure)));
      if (marker === 'faint' && rival && !rethought && !by) return 'unclear';
      const sure = asked.filter((each) => each.sure);
      const pool = sure.length > 0 ? sure : asked;
      const unfilled = pool.filter(({ field }) => !filled.has(field));
      const alike = open.filter(([, other]) =>
        other.candidates.some(({ field }) => field === unfilled[0]?.field),
      ).length;
      const guessed =
        unfilled.length > 1 && alike < 2 && free.length > 1 && !/^(?:date|time)$/.test(unfilled[0]?.field.type ?? '');
      const pick = unfilled[0] ?? pool[0];
      return pick && !guessed ? [pick, 'answer'] : 'unclear';
    }
    if (candidates.some(repeats)) return 'echo';
    const [only] = earlier;
    if (only) {
      const meant =
        confirming ||
        marker ||
        by === 'label' ||
        (only.sure && (answers || only.field.type === 'text' || only.field.type === 'address'));
      if (earlier.length === 1 && meant && !(mention.diverted && !marker)) return [only, 'correct'];
      return 'unclear';
    }
    const later = candidates.filter(({ field }) => !old(field));
    if (later[0] && later.length === 1 && !mention.diverted && (later[0].sure || by)) return [later[0], 'later'];
    return candidates.length > 0 && (mention.diverted || candidates.some(({ field }) => old(field)))
      ? 'unclear'
      : 'stray';
  };
  // Any words could be a text, so an earlier text is replaced only by words that are plainly meant for it.
  const meansText = ({ sure, field }: Candidate, { by, from }: Pointed) => {
    const named = isCapitalised(scan, from) || mentionsAny(field.name, 'reference', scan.words);
    const introduced =
      tagAt(scan, from - 1) === 'fix' || tagAt(scan, from - 1) === 'aside' || gapAt(scan, from).includes(',');
    return (
      sure ||
      by === 'label' ||
      (by && (marker || confirming) && (named || marker)) ||
      (named && (confirming ? (marker && introduced) || marker === 'plain' : marker === 'plain'))
    );
  };
  // Values with a cue go first, so that the others can take the fields that are left.
  for (const [at, mention] of open.toSorted(
    ([, a], [, b]) => Number(a.candidates.length > 1) - Number(b.candidates.length > 1),
  )) {
    const result = place(mention);
    if (typeof result === 'string') put(at, result);
    else {
      const [candidate, role] = result;
      filled.add(candidate.field);
      if (role === 'correct' && repeats(candidate) && candidate.reading.status === 'read') put(at, 'echo');
      else placed.set(at, { from: mention.from, to: mention.to, role, candidate, cued: mention.by !== undefined });
    }
  }
  return { placed: [...placed.values()].sort((a, b) => a.from - b.from), denials };
}
