import { sameJson } from '../../json.ts';
import { valuesOf } from '../../values/choices.ts';
import { mentionsAny, onTopic, type Topic } from '../../values/cues.ts';
import type { Field } from '../../values/field.ts';
import type { Candidate, Mention } from '../../values/mentions.ts';
import {
  everyIndex,
  gapAt,
  hasCapital,
  hasTag,
  indexesOf,
  isIn,
  type Scan,
  type Span,
  says,
  wordAt,
} from '../../values/scan.ts';
import { deniesPraise } from '../../values/stance.ts';
import { fold } from '../../values/tokens.ts';
import type { Tag } from '../../values/words/language.ts';
import { patternOf } from '../../values/words/vocabulary.ts';
import type { Situation } from '../commands.ts';
import { type Pointed, point } from './point.ts';

/** A value that is taken for a field: one that is asked for, one that was given, or one that comes later. */
export interface Taken extends Pointed {
  readonly role: 'answer' | 'correct' | 'later';
  readonly candidate: Candidate;
}

/**
 * A value in a message, with what it is for. An `echo` repeats what is known, a `dropped` one was denied or replaced, a
 * `stray` fits no field, and an `unclear` one fits but cannot be placed safely.
 */
export type Placed = Taken | (Pointed & { readonly role: 'echo' | 'dropped' | 'stray' | 'unclear' });

/** Whether a value is taken for a field. */
export function isTaken(value: Placed): value is Taken {
  return 'candidate' in value;
}

/** What is known of a message while its values are placed. */
interface Placing {
  readonly scan: Scan;
  readonly situation: Situation;
  /** How plainly the message says that it corrects an earlier answer. */
  readonly marker: 'plain' | 'faint' | undefined;
  /** The values that were not denied or replaced. */
  readonly standing: readonly Pointed[];
  /** Fields whose earlier answer the message denies. */
  readonly denied: ReadonlySet<Field>;
  readonly filled: Set<Field>;
}

const REJECTION_REACH = 30;
const rejects = patternOf((patterns) => `\\b(${patterns.rejects})(?: ${patterns.beforeValue})* ?[^\\w,.]?$`);

/** The first token of "not", "instead of" or the like, when it stands before a value. */
function rejectionOf(scan: Scan, { from }: Span, alone: boolean): number | undefined {
  const start = scan.tokens[from]?.start ?? 0;
  const lead = Math.max(0, start - REJECTION_REACH);
  const match = rejects(scan.words).exec(scan.folded.slice(lead, start));
  const at = match ? scan.tokens.findIndex((token) => token.start === lead + match.index) : -1;
  return at < 0 || (alone && hasTag(scan, at, 'no')) ? undefined : at;
}

function markerOf(scan: Scan, words: readonly number[], topic: Topic): Placing['marker'] {
  const has = (...tags: Tag[]) => words.some((at) => hasTag(scan, at, ...tags));
  const no = has('no') || words.some((at) => deniesPraise(scan, at));
  const changes = words.some((at) => hasTag(scan, at, 'change') && !onTopic(scan, at, topic));
  if (changes || has('fix', 'wrong') || ((no || has('wait')) && has('aside'))) return 'plain';
  return no || has('aside', 'wait', 'change') ? 'faint' : undefined;
}

function repeats({ given }: Situation, { field, reading }: Candidate): boolean {
  const old = given.find((each) => each === field)?.value;
  const folded = typeof old === 'string' ? fold(old) : undefined;
  return (
    old !== undefined &&
    valuesOf(reading).some((value) => sameJson(value, old) || (typeof value === 'string' && fold(value) === folded))
  );
}

/** Any words could be a text, so an earlier text is replaced only by words that are plainly meant for it. */
function meansText({ scan, situation, marker }: Placing, { sure, field }: Candidate, { by, from }: Pointed): boolean {
  if (sure || by === 'label') return true;
  const named = hasCapital(scan, from) || mentionsAny(field.name, 'reference', scan.words);
  if (by) return named || marker !== undefined;
  const introduced =
    hasTag(scan, from - 1, 'fix', 'aside') || gapAt(scan, from).includes(',') || wordAt(scan, from - 1) === 'it';
  return named && from > 0 && (marker === 'plain' || (situation.confirming && marker !== undefined && introduced));
}

function asAnswer(
  { scan, situation, standing, filled }: Placing,
  mention: Pointed,
  asked: readonly Candidate[],
): Placed {
  const pool = asked.some(({ sure }) => sure) ? asked.filter(({ sure }) => sure) : asked;
  const unfilled = pool.filter(({ field }) => !filled.has(field));
  const candidate = unfilled[0] ?? (pool.length === 1 ? pool[0] : undefined);
  if (!candidate) return { ...mention, role: 'unclear' };
  // One value for several fields of its type goes to the first only if it is a date or a time, or is all that is said.
  const alike = standing.filter((other) => other.candidates.some(({ field }) => field === candidate.field));
  const ordered = candidate.field.type === 'date' || candidate.field.type === 'time';
  const bare =
    mention.to - mention.from >= scan.tokens.length - 1 &&
    (candidate.field.type !== 'text' || scan.tokens.length === 1);
  // A lone "12" that could be an hour or a count, and is not for the field in front, is neither.
  const mixed =
    bare &&
    candidate.field !== situation.asking[0] &&
    unfilled.some(({ field }) => field.type !== candidate.field.type);
  const guessed = unfilled.length > 1 && alike.length < 2 && (mixed || (!ordered && !bare));
  return guessed ? { ...mention, role: 'unclear' } : { ...mention, role: 'answer', candidate };
}

function place(placing: Placing, mention: Pointed): Placed {
  const { situation, marker, denied } = placing;
  const { candidates, by, diverted } = mention;
  const isGiven = ({ field }: Candidate) => situation.given.some((each) => each === field);
  const isAsked = ({ field }: Candidate) => situation.asking.includes(field);
  const correcting = (candidate: Candidate): Placed =>
    repeats(situation, candidate) && candidate.reading.status === 'read'
      ? { ...mention, role: 'echo' }
      : { ...mention, role: 'correct', candidate };
  const [pinned, alsoPinned] = candidates.filter(({ field }) => denied.has(field));
  if (pinned && !alsoPinned) return correcting(pinned);

  const asked = candidates.filter(isAsked);
  const earlier = candidates.filter(
    (each) => isGiven(each) && (each.field.type !== 'text' || meansText(placing, each, mention)),
  );
  if (asked.length > 0 && !(marker === 'plain' && earlier.length > 0)) {
    // "Make it 80" may answer this question or change the last answer.
    const rival = earlier.some((each) => !repeats(situation, each) && (each.sure || !asked.some(({ sure }) => sure)));
    return marker === 'faint' && rival && !by ? { ...mention, role: 'unclear' } : asAnswer(placing, mention, asked);
  }
  if (candidates.some((each) => repeats(situation, each))) return { ...mention, role: 'echo' };

  const [changed] = earlier;
  if (changed) {
    const besideAnswer = placing.standing.some((other) => other.candidates.some(isAsked));
    const evident = changed.sure || (changed.field.type === 'text' && by !== undefined);
    // Asked for a code, a customer who gives "my number" is saying where it should have gone.
    const redirects = changed.field.type === 'phone' && by !== undefined && situation.asking[0]?.type === 'code';
    const labelled =
      by === 'label' ||
      redirects ||
      (changed.sure && (changed.field.type === 'text' || changed.field.type === 'address'));
    const meant =
      marker !== undefined || (!diverted && (situation.confirming || labelled || (evident && besideAnswer)));
    return earlier.length === 1 && meant ? correcting(changed) : { ...mention, role: 'unclear' };
  }
  const [later, alsoLater] = candidates.filter((each) => !isGiven(each));
  const named = later?.field.type !== 'text' || later.sure || hasCapital(placing.scan, mention.from);
  if (later && !alsoLater && !diverted && named && (later.sure || by))
    return { ...mention, role: 'later', candidate: later };
  return { ...mention, role: diverted ? 'unclear' : 'stray' };
}

/** Whether the next value takes this one's place: "50, I mean 80", "change it from 50 to 80". */
function isReplaced(scan: Scan, situation: Situation, mention: Mention, next: Mention | undefined): boolean {
  if (!next?.candidates.some(({ field }) => mention.candidates.some((each) => each.field === field))) return false;
  const between = indexesOf({ from: mention.to, to: next.from });
  const retracts = between.some((at) => hasTag(scan, at, 'no', 'fix', 'aside', 'wait') || isIn(scan, at, 'apology'));
  if (retracts) return rejectionOf(scan, next, false) === undefined;
  return (
    says(scan, 'change') &&
    between.length <= 2 &&
    isIn(scan, mention.to, 'toward') &&
    mention.candidates.some((each) => repeats(situation, each))
  );
}

/**
 * Whether the denial of one value may reach the next as well: "not 2 and 3", "any day except Monday, Friday". After
 * a mere "not", a comma leads to the value that is wanted, unless the answer is a list.
 */
function sharesDenial(scan: Scan, denial: number, mention: Mention, next: Mention): boolean {
  const shared = next.candidates.filter(({ field }) => mention.candidates.some((each) => each.field === field));
  const between = indexesOf({ from: mention.to, to: next.from });
  if (shared.length === 0 || between.some((at) => hasTag(scan, at, 'contrast', 'fix', 'aside'))) return false;
  if (isIn(scan, mention.to, 'and', 'or') || shared.some(({ field }) => field.type === 'some of')) return true;
  return isIn(scan, denial, 'excepting');
}

/** Gives each value of a message its role, and lists the tokens that deny a value. */
export function assign(
  scan: Scan,
  mentions: readonly Mention[],
  situation: Situation,
  topic: Topic,
): { placed: Placed[]; denials: number[] } {
  const denials: number[] = [];
  const dropped: Placed[] = [];
  const standing: Pointed[] = [];
  const unclear: Placed[] = [];
  let denied: { readonly denial: number; readonly mention: Mention } | undefined;
  for (const [at, mention] of mentions.entries()) {
    const next = mentions[at + 1];
    const pointed = point(
      scan,
      mention,
      { from: mentions[at - 1]?.to ?? 0, to: next?.from ?? scan.tokens.length },
      situation,
    );
    const denial = rejectionOf(scan, mention, mentions.length === 1);
    if (denial !== undefined) denials.push(...indexesOf({ from: denial, to: mention.from }));
    if (denial !== undefined || isReplaced(scan, situation, mention, next))
      dropped.push({ ...pointed, role: 'dropped' });
    else if (denied && sharesDenial(scan, denied.denial, denied.mention, mention))
      unclear.push({ ...pointed, role: 'unclear' });
    else standing.push(pointed);
    if (denial !== undefined) denied = { denial, mention };
  }
  const old = dropped.map(({ candidates }) => candidates.filter((each) => repeats(situation, each)));
  const words = everyIndex(scan).filter((at) => !mentions.some(({ from, to }) => at >= from && at < to));
  // In "Tuesday, I mean Friday" the customer corrects this message, and not an earlier one.
  const rethinks = situation.asking.length > 0 && old.some((fields) => fields.length === 0);
  const marker = rethinks ? undefined : markerOf(scan, words, topic);
  const placing = {
    scan,
    situation,
    marker,
    standing,
    denied: new Set(old.flat().map(({ field }) => field)),
    filled: new Set<Field>(),
  };
  // Values with one field go first, so that the others can take the fields that are left.
  const placed = standing
    .toSorted((a, b) => Number(a.candidates.length > 1) - Number(b.candidates.length > 1))
    .map((mention) => {
      const value = place(placing, mention);
      if (isTaken(value)) placing.filled.add(value.candidate.field);
      return value;
    });
  // Words that might have been a name, and "one" as in "I need one", are only words when no field takes them.
  const isValue = ({ role, from }: Placed) =>
    role !== 'stray' ||
    !(
      isIn(scan, from, 'standIn') ||
      mentions.some(
        (each) =>
          each.from === from &&
          each.candidates.length > 0 &&
          each.candidates.every(({ field, sure }) => field.type === 'text' && !sure),
      )
    );
  return { placed: [...dropped, ...unclear, ...placed.filter(isValue)].sort((a, b) => a.from - b.from), denials };
}
