import { askingSentence, cuesOf, mentionsAny, onTopic, type Topic } from './cues.ts';
import type { Field } from './field.ts';
import { isName, isPlaceholder, isReference } from './names.ts';
import {
  everyIndex,
  gapAt,
  hasCapital,
  hasTag,
  indexesOf,
  isCapitalised,
  isIn,
  joined,
  type Scan,
  type Span,
  says,
  spanOf,
  startsSentence,
  textOf,
  wordAt,
} from './scan.ts';
import { fold, stem } from './tokens.ts';
import { patternOf, type Vocabulary } from './words/vocabulary.ts';

/** What a `text` field holds, which decides how much of an answer is the value. */
export type TextKind = 'description' | 'reference' | 'person' | 'place' | 'other';

const KINDS = ['description', 'reference', 'place', 'person'] as const;
/** How many words may stand between a comma and the next field's label. */
const LABEL_REACH = 4;
const MAX_SIGNS = 4;

/** The kind of a text field, by its name or else its question. */
export function textKindOf({ name, question }: Field, words: Vocabulary): TextKind {
  const named = KINDS.find((kind) => mentionsAny(name, kind, words));
  if (named === 'reference' && mentionsAny(name, 'place', words)) return 'place';
  const asked = askingSentence(question);
  if (mentionsAny(asked, 'description', words) && named === undefined) return 'description';
  // The name of a product or an account may be any words at all.
  const thing =
    named === 'person' && /(?:product|item|file|plan|project|company|business|user|drug|nick)[_ -]?name/i.test(name);
  return thing ? 'other' : (named ?? (mentionsAny(asked, 'person', words) ? 'person' : 'other'));
}

function isLabel(scan: Scan, at: number, field: Field): boolean {
  const { labels, cues } = cuesOf(field, scan.words);
  const root = stem(wordAt(scan, at));
  return !isIn(scan, at, 'preposition') && (labels.has(root) || (cues.has(root) && isIn(scan, at, ...KINDS)));
}

/** Where the value starts if a field's label ends at a token: "city: X", "the city is X", "change the city to X". */
function afterLabel(scan: Scan, at: number, field: Field): number | undefined {
  if (!isLabel(scan, at, field)) return undefined;
  const longer =
    joined(scan, at + 1) && (isIn(scan, at + 1, 'reference', 'person') || wordAt(scan, at + 1) === 'address');
  const next = at + (longer ? 2 : 1);
  if (/[:=]/.test(gapAt(scan, next))) return next;
  if (isIn(scan, next, 'modal') && isIn(scan, next + 1, 'copula')) return next + 2;
  const changing = isIn(scan, next, 'toward') && says(scan, 'change');
  if (joined(scan, next) && (isIn(scan, next, 'copula') || changing)) return next + 1;
  const contracted = /'s$/.test(fold(scan.tokens[next - 1]?.raw ?? ''));
  return contracted && !isLabel(scan, next, field) && isCapitalised(scan, next) ? next : undefined;
}

function withoutCourtesy(scan: Scan, { from, to }: Span): Span {
  let end = to;
  while (end > from + 1 && (hasTag(scan, end - 1, 'thanks') || isIn(scan, end - 1, 'please'))) end--;
  return { from, to: end };
}

const isRemark = (scan: Scan, at: number) =>
  hasTag(scan, at, 'negation', 'hedge', 'maybe', 'wrong', 'wait', 'repeat', 'keep', 'fix', 'quit');

function isValue(scan: Scan, span: Span, kind: TextKind): boolean {
  const indexes = indexesOf(span);
  // "OR" and "ME" are states.
  if (kind === 'place' && /^[A-Z]{2}$/.test(textOf(scan, span)) && !hasTag(scan, span.from, 'no')) return true;
  if (indexes.length === 0 || indexes.some((at) => isRemark(scan, at) && !isCapitalised(scan, at))) return false;
  if (isPlaceholder(scan, span)) return false;
  if (kind === 'reference') return isReference(scan, span);
  if (kind !== 'other') return isName(scan, span);
  const demands = (at: number) =>
    (isIn(scan, at, 'intent') && isIn(scan, at + 1, 'toward', 'paperwork')) ||
    hasTag(scan, at, 'cancel') ||
    (hasTag(scan, at, 'request', 'change') && isIn(scan, at + 1, 'possessive'));
  return (
    !indexes.some(demands) &&
    !indexes.every((at) => hasTag(scan, at, 'yes', 'no', 'filler', 'thanks', 'greeting', 'goodbye', 'aside'))
  );
}

/** Values that follow a text field's label. One ends with its sentence, or where the label of one of `fields` begins. */
export function findLabelled(scan: Scan, field: Field, fields: readonly Field[]): Span[] {
  const kind = textKindOf(field, scan.words);
  const labelFollows = (from: number) =>
    indexesOf({ from, to: from + LABEL_REACH }).some((at) =>
      fields.some((other) => afterLabel(scan, at, other) !== undefined),
    );
  const endsAt = (at: number) => {
    const pause = gapAt(scan, at).includes(',') || isIn(scan, at, 'and');
    if (startsSentence(scan, at) || (pause && labelFollows(at))) return true;
    const next = isIn(scan, at, 'and') ? at + 1 : at;
    const goesOn =
      !hasCapital(scan, next) && (!hasTag(scan, next, undefined) || /^[\d\p{Sc}]/u.test(wordAt(scan, next)));
    return kind !== 'description' && ((pause && goesOn) || isRemark(scan, at));
  };
  const spans: Span[] = [];
  for (const at of everyIndex(scan)) {
    const start = at < (spans.at(-1)?.to ?? 0) ? undefined : afterLabel(scan, at, field);
    const from = start !== undefined && hasTag(scan, start, 'aside') ? scan.phrases[start]?.to : start;
    if (from === undefined || from >= scan.tokens.length) continue;
    let to = from + 1;
    while (to < scan.tokens.length && !endsAt(to)) to++;
    const span = withoutCourtesy(scan, { from, to });
    if (kind === 'description' || isValue(scan, span, kind)) spans.push(span);
  }
  return spans;
}

/** The customer's spelling of a value, with the signs that touch it. Quotes and the like go only as a pair around it all. */
function spelling(scan: Scan, span: Span): string {
  const opening = /[("'`*+@[{<“_]*$/.exec(gapAt(scan, span.from).slice(-MAX_SIGNS))?.[0];
  const closing = /^[)"'`*+#\]}>”_]*/.exec(gapAt(scan, span.to))?.[0];
  const written = `${opening}${textOf(scan, span)}${closing}`;
  const [, ...inner] = /^(?:"([^"]+)"|“([^”]+)”|'([^']+)'|`([^`]+)`|\*+([^*]+)\*+|\(([^()]+)\))$/.exec(written) ?? [];
  return inner.find((each) => each !== undefined) ?? written;
}

function readDescription(scan: Scan, statement: Span): string | undefined {
  const { from, to } = statement;
  if (indexesOf(statement).every((at) => hasTag(scan, at, 'yes', 'filler', 'thanks', 'greeting'))) return undefined;
  const closing = /^[.!?)"”]*/.exec(gapAt(scan, to))?.[0].length ?? 0;
  const end = to === scan.tokens.length ? undefined : (scan.tokens[to - 1]?.end ?? 0) + closing;
  return scan.text.slice(from === 0 ? 0 : scan.tokens[from]?.start, end).trim();
}

const frame = patternOf((patterns) => `^(?:${patterns.frame}|(${patterns.introduction}))(?:[ :]+|$)`);

/** A statement as the answer to a text field: a description whole, and anything else without its frame. */
export function readText(scan: Scan, statement: Span, field: Field, topic: Topic): string | undefined {
  const kind = textKindOf(field, scan.words);
  if (kind === 'description') return readDescription(scan, statement);
  const framing = (at: number) =>
    !isRemark(scan, at) &&
    (hasTag(scan, at, 'yes', 'praise', 'filler', 'everyday', 'greeting', 'thanks') ||
      onTopic(scan, at, topic) ||
      isLabel(scan, at, field));
  const labelled = findLabelled(scan, field, []).find(({ from }) =>
    indexesOf({ from: statement.from, to: from }).every(framing),
  );
  if (labelled) return withoutCourtesy(scan, statement).to <= labelled.to ? spelling(scan, labelled) : undefined;
  let { from } = statement;
  for (let phrase = scan.phrases[from]; phrase && phrase.to < statement.to; phrase = scan.phrases[from]) {
    if (!hasTag(scan, from, 'yes', 'filler', 'greeting', 'thanks', 'praise') || !/[,.!]/.test(gapAt(scan, phrase.to)))
      break;
    from = phrase.to;
  }
  const start = scan.tokens[from]?.start ?? 0;
  const [framed = '', introduction] = frame(scan.words).exec(scan.folded.slice(start)) ?? [];
  const span = withoutCourtesy(scan, { from: spanOf(scan, start + framed.length, 0).from, to: statement.to });
  // "This is Dana" gives a name, and "this is ridiculous" does not.
  if (introduction !== undefined && !hasCapital(scan, span.from)) return undefined;
  return isValue(scan, span, kind) ? spelling(scan, span) : undefined;
}
