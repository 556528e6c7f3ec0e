import { cuesOf, isUnknown, mentionsAny, onTopic, type Topic } from './cues.ts';
import type { Field } from './field.ts';
import {
  gapAt,
  indexesOf,
  isIn,
  joined,
  type Scan,
  type Span,
  spanOf,
  startsSentence,
  tagAt,
  textOf,
  wordAt,
} from './scan.ts';
import { fold, stem } from './tokens.ts';
import { patternOf, type Vocabulary } from './words/vocabulary.ts';

/** What a `text` field holds, which decides how much of an answer is the value. */
export type TextKind = 'description' | 'reference' | 'person' | 'place' | 'other';

const KINDS = ['description', 'reference', 'place', 'person'] as const;
const MAX_NAME_WORDS = 6;

/** The kind of a text field, by its name or else its question. */
export function textKindOf({ name, question }: Field, words: Vocabulary): TextKind {
  if (/country/i.test(name)) return 'place';
  const named = KINDS.find((kind) => mentionsAny(name, kind, words));
  const asked = question?.split(/(?<=[.!?])\s+/).at(-1);
  return named ?? (['description', 'person'] as const).find((kind) => mentionsAny(asked, kind, words)) ?? 'other';
}

/** Whether a word starts with a capital that its place in the sentence does not explain. */
export function isCapitalised(scan: Scan, at: number): boolean {
  const capital = /^\p{Lu}/u.test(scan.tokens[at]?.raw ?? '') && wordAt(scan, at) !== 'i';
  return capital && !startsSentence(scan, at) && /\p{Ll}/u.test(scan.text);
}

/** Runs of words that could name a person or a place. `taken` says which tokens are other values. */
export function findNames(scan: Scan, topic: Topic, taken: (at: number) => boolean): Span[] {
  const isName = (at: number) => {
    if (taken(at) || !/^\p{L}[^@]*$/u.test(wordAt(scan, at))) return false;
    const ordinary =
      tagAt(scan, at) === undefined ||
      (/^(?:filler|everyday)$/.test(tagAt(scan, at) ?? '') && scan.phrases[at]?.to === at + 1);
    const inName =
      isCapitalised(scan, at) &&
      ordinary &&
      (tagAt(scan, at) === undefined || !/[,:]/.test(gapAt(scan, at + 1)) || isIn(scan, at - 1, 'preposition'));
    return (
      isUnknown(scan, at, topic) ||
      (inName && !/[:,] *$/.test(tagAt(scan, at) ? gapAt(scan, at) : '') && !gapAt(scan, at + 1).includes(':'))
    );
  };
  const names: Span[] = [];
  for (let from = 0; from < scan.tokens.length; from++) {
    if (!isName(from) || isIn(scan, from, 'title')) continue;
    let to = from + 1;
    for (;;) {
      const region = gapAt(scan, to) === ', ' && /^[A-Z]{2}$/.test(scan.tokens[to]?.raw ?? '') && !taken(to);
      const sameCase = isCapitalised(scan, to) === isCapitalised(scan, to - 1) || startsSentence(scan, to - 1);
      const follows = joined(scan, to) || (/^(?:\. ?| & )$/.test(gapAt(scan, to)) && !startsSentence(scan, to));
      if (region || (follows && isName(to) && sameCase)) to++;
      else if (isIn(scan, to, 'nameJoiner') && joined(scan, to) && isCapitalised(scan, to + 1) && isName(to + 1))
        to += 2;
      else break;
    }
    // In "I want to complain" the word after "to" is a verb.
    const verb =
      wordAt(scan, from - 1) === 'to' &&
      (isIn(scan, from - 2, 'intent') || /^(?:have|going|how|trying)$/.test(wordAt(scan, from - 2)));
    const introduced = isIn(scan, from - 1, 'preposition') && !verb;
    const alone = !joined(scan, from) || taken(from - 1) || tagAt(scan, from - 1) === 'negation';
    const closed =
      !joined(scan, to) ||
      taken(to) ||
      isIn(scan, to, 'preposition') ||
      isIn(scan, to, 'and') ||
      tagAt(scan, to) === 'negation';
    if (to - from <= MAX_NAME_WORDS && (isCapitalised(scan, from) || introduced || (alone && closed)))
      names.push({ from, to });
    from = to - 1;
  }
  return names;
}

/** Order numbers and the like: unbroken runs of characters with a digit in them. */
export function findReferences(scan: Scan): Span[] {
  const chunks = [...scan.folded.matchAll(/[a-z\d]+(?:[-_/.][a-z\d]+)*/g)].filter(
    ([chunk]) => /\d/.test(chunk) && chunk.length > 2,
  );
  return chunks
    .map(({ 0: chunk, index }) => spanOf(scan, index, index + chunk.length))
    .filter((span) => span.to > span.from);
}

function isLabel(scan: Scan, at: number, field: Field): boolean {
  const { labels, cues } = cuesOf(field, scan.words);
  const root = stem(wordAt(scan, at));
  const noun = KINDS.some((kind) => isIn(scan, at, kind));
  return !isIn(scan, at, 'preposition') && (labels.has(root) || (cues.has(root) && noun));
}

/** Where the value starts if a field's label ends at a token: "city: X", "the city is X", "change the city to X". */
function afterLabel(scan: Scan, at: number, field: Field): number | undefined {
  if (!isLabel(scan, at, field)) return undefined;
  const next = at + (/^(?:code|name|number|address)$/.test(wordAt(scan, at + 1)) && joined(scan, at + 1) ? 2 : 1);
  if (/[:=]/.test(gapAt(scan, next))) return next;
  const changing = wordAt(scan, next) === 'to' && scan.phrases.slice(0, at).some((phrase) => phrase?.tag === 'change');
  if (/^(?:should|would|will)$/.test(wordAt(scan, next)) && wordAt(scan, next + 1) === 'be') return next + 2;
  if (joined(scan, next) && (isIn(scan, next, 'copula') || changing)) return next + 1;
  return /'s$/.test(fold(scan.tokens[next - 1]?.raw ?? '')) && !isLabel(scan, next, field) && isCapitalised(scan, next)
    ? next
    : undefined;
}

function withoutCourtesy(scan: Scan, { from, to }: Span): Span {
  let end = to;
  const polite = (at: number) =>
    tagAt(scan, at) === 'thanks' ||
    /^(?:please|pls|por favor)$/.test(fold(textOf(scan, scan.phrases[at] ?? { from: at, to: at })));
  while (end > from + 1 && polite(end - 1)) end--;
  return { from, to: end };
}

const REMARKS = /^(?:negation|hedge|maybe|wrong|wait|repeat|keep|fix|quit)$/;
const isRemark = (scan: Scan, at: number) => REMARKS.test(tagAt(scan, at) ?? '');

/** Values that follow a text field's label. One ends with its sentence, or where the label of one of `fields` begins. */
export function findLabelled(scan: Scan, field: Field, fields: readonly Field[]): Span[] {
  const kind = textKindOf(field, scan.words);
  const labelSoon = (at: number) =>
    indexesOf({ from: at, to: at + 4 }).some((each) =>
      fields.some((other) => afterLabel(scan, each, other) !== undefined),
    );
  return indexesOf({ from: 0, to: scan.tokens.length }).flatMap((at) => {
    let from = afterLabel(scan, at, field);
    if (from !== undefined && tagAt(scan, from) === 'aside') from = scan.phrases[from]?.to;
    if (from === undefined || from >= scan.tokens.length) return [];
    const ends = (to: number) => {
      const pause = gapAt(scan, to).includes(',') || isIn(scan, to, 'and');
      const goesOn =
        tagAt(scan, isIn(scan, to, 'and') ? to + 1 : to) !== undefined || /^[\d\p{Sc}]/u.test(wordAt(scan, to));
      return (
        startsSentence(scan, to) ||
        (pause && labelSoon(to)) ||
        (kind !== 'description' && ((pause && goesOn) || isRemark(scan, to)))
      );
    };
    let to = from + 1;
    while (to < scan.tokens.length && !ends(to)) to++;
    const span = withoutCourtesy(scan, { from, to });
    return kind === 'description' || isValue(scan, span, kind) ? [span] : [];
  });
}

function isValue(scan: Scan, span: Span, kind: TextKind): boolean {
  const indexes = indexesOf(span);
  const capital = (at: number) => /^\p{Lu}/u.test(scan.tokens[at]?.raw ?? '') && wordAt(scan, at) !== 'i';
  if (kind === 'place' && /^[A-Z]{2}$/.test(textOf(scan, span)) && (span.from > 0 || tagAt(scan, 0) !== 'no'))
    return true;
  if (indexes.length === 0 || indexes.some((at) => isRemark(scan, at) && !isCapitalised(scan, at))) return false;
  if (kind === 'reference')
    return (
      indexes.every(
        (at) =>
          /\d/.test(wordAt(scan, at)) ||
          !/\p{Ll}/u.test(scan.tokens[at]?.raw ?? '') ||
          [at, at + 1].some(
            (each) => each > span.from && each < span.to && gapAt(scan, each) !== ' ' && joined(scan, each),
          ),
      ) &&
      tagAt(scan, span.from) !== 'no' &&
      tagAt(scan, span.from) !== 'yes'
    );
  if (kind === 'other') {
    const demands = indexes.some(
      (at) => (isIn(scan, at, 'intent') && wordAt(scan, at + 1) === 'to') || tagAt(scan, at) === 'cancel',
    );
    return (
      !demands && indexes.some((at) => !/^(?:yes|no|filler|thanks|greeting|goodbye|aside)$/.test(tagAt(scan, at) ?? ''))
    );
  }
  const ordinary = (at: number) => /^(?:filler|everyday|request|praise)$/.test(tagAt(scan, at) ?? '');
  const inner = (at: number) =>
    at > span.from && at < span.to - 1 && (isIn(scan, at, 'nameJoiner') || isIn(scan, at, 'and'));
  const named = (at: number) => {
    if (!/^\p{L}[^@]*$/u.test(wordAt(scan, at))) return false;
    if (
      tagAt(scan, at) === undefined ||
      inner(at) ||
      (at === span.from && indexes.length > 1 && /^(?:my|mi|the|new)$/.test(wordAt(scan, at)))
    )
      return true;
    if (indexes.length === 1)
      return capital(at) && (tagAt(scan, at) === 'everyday' || /^(?:will|may)$/.test(wordAt(scan, at)));
    const titled = indexes.every((each) => capital(each) || inner(each)) && /\p{Ll}/u.test(scan.text);
    return (
      (titled && ordinary(at) && !/^(?:to|from|send|pay|its?|for)$/.test(wordAt(scan, at))) ||
      isIn(scan, at, 'relative') ||
      wordAt(scan, at) === 'city'
    );
  };
  const mixed =
    indexes.slice(1).some((at) => isCapitalised(scan, at)) &&
    indexes.some((at) => !capital(at) && !inner(at) && !isIn(scan, at, 'nameJoiner'));
  return (
    indexes.length <= MAX_NAME_WORDS &&
    !mixed &&
    indexes.every(named) &&
    !indexes.slice(1).some((at) => startsSentence(scan, at))
  );
}

const frame = patternOf(({ frame: words }) => `^${words}(?:[ :]+|$)`);

/** The customer's spelling of a value, with the brackets and signs that belong to it. */
function spelling(scan: Scan, span: Span): string {
  const written = textOf(scan, span);
  const closing =
    written.lastIndexOf('(') > written.lastIndexOf(')') ? ')' : (/^\++/.exec(gapAt(scan, span.to))?.[0] ?? '');
  return (gapAt(scan, span.from).endsWith('+') ? '+' : '') + written + closing;
}

/** A statement as the answer to a text field: a description whole, and anything else without its frame. */
export function readText(scan: Scan, statement: Span, field: Field, topic: Topic): string | undefined {
  const kind = textKindOf(field, scan.words);
  const indexes = indexesOf(statement);
  const lead = (span: Span) => indexes.filter((at) => at < span.from);
  const harmless = (at: number) =>
    /^(?:yes|praise|filler|everyday|greeting|thanks)$/.test(tagAt(scan, at) ?? '') ||
    onTopic(scan, at, topic) ||
    (tagAt(scan, at) === undefined && isLabel(scan, at, field));
  const labelled = findLabelled(scan, field, []).find((span) =>
    lead(span).every((at) => harmless(at) && !isRemark(scan, at)),
  );
  if (kind === 'description') {
    const empty = indexes.every((at) => /^(?:yes|filler|thanks|greeting|hedge)$/.test(tagAt(scan, at) ?? ''));
    const start = statement.from === 0 ? 0 : scan.tokens[statement.from]?.start;
    const end =
      (scan.tokens[statement.to - 1]?.end ?? 0) + (/^[.!?)"”]*/.exec(gapAt(scan, statement.to))?.[0].length ?? 0);
    if (
      labelled &&
      /^(?:reason|motivo|message|note|memo)$/.test(wordAt(scan, labelled.from - 2)) &&
      labelled.to === statement.to
    )
      return spelling(scan, labelled);
    return empty ? undefined : scan.text.slice(start, end).trim();
  }
  if (labelled) return withoutCourtesy(scan, statement).to <= labelled.to ? spelling(scan, labelled) : undefined;
  let { from } = statement;
  for (let phrase = scan.phrases[from]; phrase && phrase.to < statement.to; phrase = scan.phrases[from]) {
    if (!/^(?:yes|filler|greeting|thanks|praise)$/.test(phrase.tag) || !/[,.!]/.test(gapAt(scan, phrase.to))) break;
    from = phrase.to;
  }
  const start = scan.tokens[from]?.start ?? 0;
  const framed = frame(scan.words).exec(scan.folded.slice(start))?.[0].length ?? 0;
  const span = withoutCourtesy(scan, { from: spanOf(scan, start + framed, 0).from, to: statement.to });
  return isValue(scan, span, kind) ? spelling(scan, span) : undefined;
}
