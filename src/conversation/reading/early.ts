import type { Json } from '../../json.ts';
import { cuesOf } from '../../values/cues.ts';
import type { Field, Setting, ValueTypes } from '../../values/field.ts';
import { combine } from '../../values/read.ts';
import {
  gapAt,
  hasTag,
  indexesOf,
  isCapitalised,
  isIn,
  joined,
  MAX_READ_LENGTH,
  type Scan,
  says,
  textOf,
  wordAt,
} from '../../values/scan.ts';
import { textKindOf } from '../../values/text.ts';
import { fold, stem } from '../../values/tokens.ts';
import { isCountry } from '../../values/words/places.ts';
import { type Analysis, analyse, wordsAround } from './analysis.ts';
import { isTaken, type Taken } from './assign.ts';
import { followsHeadCount } from './point.ts';
import { isQualified } from './qualifiers.ts';

/** Stands where a value was taken out, so that the words on either side of it stay apart. */
const GAP = '…';

function isLabelled(scan: Scan, { from, to, candidate }: Taken): boolean {
  const { labels } = cuesOf(candidate.field, scan.words);
  return [from - 2, from - 1, to].some((at) => labels.has(stem(wordAt(scan, at))) && !isIn(scan, at, 'preposition'));
}

function isPlainName(scan: Scan, value: Taken): boolean {
  const { from, to, by, candidate } = value;
  const kind = textKindOf(candidate.field, scan.words);
  if (candidate.sure || kind === 'reference') return candidate.sure || isLabelled(scan, value);
  const describes =
    /['’]s$/.test(scan.tokens[to - 1]?.raw ?? '') ||
    (isIn(scan, from - 1, 'determiner') && !isIn(scan, from - 1, 'preposition'));
  if (!by || describes || (kind === 'person' && isCountry(fold(textOf(scan, value))))) return false;
  // Without capitals, only "send 50 to dana" has a name for certain.
  const afterAmount = /\d/.test(wordAt(scan, from - 2)) || gapAt(scan, from - 1).includes(GAP);
  const ends = !joined(scan, to) || isIn(scan, to, 'preposition') || scan.words.tables.dates.has(wordAt(scan, to));
  return (
    isCapitalised(scan, from) ||
    (afterAmount && ends && isIn(scan, from - 1, 'toward') && !isIn(scan, to, 'determiner'))
  );
}

/** Whether words could be nothing else than a new value of their field. */
function isUnmistakable({ scan, placed }: Analysis, value: Taken): boolean {
  const { from, by, candidate, candidates } = value;
  const { field, sure } = candidate;
  if (field.type === 'text') return isPlainName(scan, value);
  const rivals = candidates.filter((each) => each !== candidate && (each.sure || (!sure && field.type !== 'money')));
  if (rivals.length > 0) return false;
  if (field.choices) return sure || by !== undefined;
  // "My $50 bill", "my appointment on Friday" and "from Friday" tell of what is there already.
  const lead = isIn(scan, from - 1, 'dayArticle') ? from - 2 : from - 1;
  const moves = says(scan, 'change', 'cancel') || scan.tokens.some(({ word }) => word === 'reschedule');
  const existing =
    isIn(scan, from - 1, 'possessive') ||
    (moves && !isIn(scan, lead, 'toward')) ||
    (isIn(scan, lead, 'away') && joined(scan, lead + 1) && !by);
  // "Today" is as often about the conversation as about the task.
  const casual =
    scan.words.tables.dates.get(wordAt(scan, from)) === 'R0' &&
    placed.length === 1 &&
    !isIn(scan, lead, 'preposition') &&
    !scan.text.includes(GAP);
  if (existing || casual) return false;
  const party =
    field.type === 'integer' && cuesOf(field, scan.words).cues.has('person') && followsHeadCount(scan, from);
  if (
    party &&
    (!joined(scan, value.to) ||
      isIn(scan, value.to, 'preposition') ||
      scan.words.tables.dates.get(wordAt(scan, value.to))?.match(/^[WR]/))
  )
    return true;
  if (sure || field.type !== 'money') return sure || by !== undefined;
  const paid =
    isIn(scan, from - 1, 'pays') ||
    (isIn(scan, from - 2, 'pays') && (isCapitalised(scan, from - 1) || isIn(scan, from - 1, 'self')));
  return paid || isLabelled(scan, value);
}

/** Whether a date or a time is that of something of the customer's own: "my flight lands at 6pm", but not "my date is Friday". */
function timesSomethingElse(scan: Scan, { from, candidate: { field } }: Taken): boolean {
  if (field.type !== 'date' && field.type !== 'time') return false;
  let start = from;
  while (joined(scan, start) && !isIn(scan, start - 1, 'and')) start--;
  const { cues } = cuesOf(field, scan.words);
  const named = indexesOf({ from: start, to: from }).some(
    (at) => isIn(scan, at, 'intent') || (!isIn(scan, at, 'preposition') && cues.has(stem(wordAt(scan, at)))),
  );
  return isIn(scan, start, 'possessive') && !named;
}

/** Whether the clause around a value asks for it, and does not deny it, doubt it, tell of it or give a range. */
function isWanted(analysis: Analysis, value: Taken): boolean {
  const { scan, clauses, placed } = analysis;
  const clause = clauses.find(({ from, to }) => value.from >= from && value.from < to);
  const doubtful = wordsAround(analysis, clause).some((at) =>
    hasTag(scan, at, 'negation', 'hedge', 'maybe', 'past', 'wrong'),
  );
  const amounts = placed.filter(({ candidates }) => candidates.some(({ field }) => field === value.candidate.field));
  const ranged = value.candidate.field.type === 'money' && amounts.length > 1;
  const alternative = [value.from - 1, value.to].some((at) => isIn(scan, at, 'or'));
  return !doubtful && !ranged && !alternative && !timesSomethingElse(scan, value) && !isQualified(analysis, value);
}

/**
 * A field's value in the request that opened its task, and the request without it. It is found only where it is
 * unmistakable, given the `others` that the workflow asks for. A yes, a no and a code are never taken early.
 */
export function readEarly(
  text: string,
  field: Field,
  others: readonly Field[],
  setting: Setting,
  types: ValueTypes,
): { value: Json; rest: string } | undefined {
  const takesEarly = ({ type }: Field) => type !== 'yes/no' && type !== 'code';
  if (!takesEarly(field) || text.length > MAX_READ_LENGTH) return undefined;
  const asking = [field, ...others.filter((other) => other.name !== field.name && takesEarly(other))];
  const analysis = analyse(text, { asking, confirming: false, given: [], later: [], setting, types }, false);
  const values = analysis.placed
    .filter(isTaken)
    .filter((value) => value.candidate.field === field && isUnmistakable(analysis, value));
  const reading = combine(
    field,
    values.map(({ candidate }) => candidate.reading),
  );
  if (reading.status !== 'read' || !values.every((value) => isWanted(analysis, value))) return undefined;
  const { tokens } = analysis.scan;
  const rest = values.reduceRight(
    (left, { from, to }) => left.slice(0, tokens[from]?.start) + GAP + left.slice(tokens[to - 1]?.end),
    text,
  );
  return { value: reading.value, rest };
}
