import { isObject, type Json, own } from '../json.ts';
import type { Reading } from './field.ts';
import { isListMarker } from './numbers.ts';
import {
  type Found,
  gapAt,
  hasCapital,
  hasTag,
  indexesOf,
  isCapitalised,
  isIn,
  type Scan,
  type Span,
  says,
  startsSentence,
  tagAt,
  textOf,
  wordAt,
} from './scan.ts';
import { fold } from './tokens.ts';
import { isCountry, isState } from './words/places.ts';
import { phraseAt } from './words/vocabulary.ts';

/** The parts of an address, in the order in which they are written. */
export const ADDRESS_PARTS = ['street', 'city', 'state', 'zip_code', 'country'] as const;

/** One part of an address in a message. `lead` is the first token of its label, if it has one. */
export interface AddressPart extends Span {
  readonly part: string;
  readonly lead?: number;
}

const POSTCODE = /^(?:\d{4,6}(?:-\d{3,4})?|[a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2}|[a-z]\d[a-z] ?\d[a-z]\d|\d{3}-\d{4})$/;
const MAX_PART_WORDS = 8;

const wordsIn = (scan: Scan, span: Span) =>
  indexesOf(span)
    .map((at) => wordAt(scan, at))
    .join(' ');
const isPostcode = (scan: Scan, span: Span) => POSTCODE.test(fold(textOf(scan, span)));
const isCapital = (scan: Scan, at: number) => hasCapital(scan, at) || /^\d/.test(wordAt(scan, at));

/** Whether a sentence ends before a token. It goes on after the stops in "12 Main St., Springfield" and "P.O. Box 4". */
function endsSentence(scan: Scan, at: number): boolean {
  const gap = gapAt(scan, at);
  if (gap.includes('\n') || isListMarker(scan, at - 1) || !startsSentence(scan, at)) return false;
  const short = isIn(scan, at - 1, 'streetKind') || isIn(scan, at - 1, 'unit') || /^[a-z]$/.test(wordAt(scan, at - 1));
  return !(
    /^\.[, ]*#?$/.test(gap) &&
    (gap !== '. ' || (short && (tagAt(scan, at) === undefined || isIn(scan, at, 'unit'))))
  );
}

/** Whether a span could be the name of a place, and is not a remark. */
function isPlace(scan: Scan, span: Span): boolean {
  const indexes = indexesOf(span);
  if (indexes.length === 0 || indexes.length > MAX_PART_WORDS) return false;
  if (indexes.some((at) => /[@⟦]/.test(wordAt(scan, at)))) return false;
  const isStreet = /^\d/.test(wordAt(scan, span.from)) && indexes.some((at) => isIn(scan, at, 'streetKind'));
  const named = (at: number) => {
    if (
      tagAt(scan, at) === undefined ||
      isIn(scan, at, 'streetKind', 'unit', 'compass') ||
      /^[a-z]$/.test(wordAt(scan, at))
    )
      return true;
    if (isIn(scan, at, 'nameJoiner', 'placeWord'))
      return at < span.to - 1 || !isIn(scan, at, 'determiner', 'preposition') || isState(wordAt(scan, at));
    // "OR" and "ON" are words too, but not in capitals or between a city and its postcode.
    const code = /^[A-Z]{2,3}$/.test(scan.tokens[at]?.raw ?? '') && wordAt(scan, at) !== 'yes';
    if (code || (isState(wordAt(scan, at)) && /^\d{5}/.test(wordAt(scan, at + 1)))) return true;
    const titled = isCapitalised(scan, at) || (hasCapital(scan, at) && isCapitalised(scan, at + 1));
    if (isStreet) return titled || hasTag(scan, at, 'everyday', 'praise');
    return titled && (hasTag(scan, at, 'everyday', 'praise') || (indexes.length > 1 && hasTag(scan, at, 'filler')));
  };
  return indexes.every(named);
}

function labelAt(scan: Scan, lead: number): { part: string; lead: number; from: number } | undefined {
  const label = phraseAt(scan.words.tables.addressLabels, scan.tokens, lead);
  if (!label) return undefined;
  const { value: part, to } = label;
  if (/[:=]| - /.test(gapAt(scan, to)) || /'s$/.test(fold(scan.tokens[to - 1]?.raw ?? '')))
    return { part, lead, from: to };
  const changing = isIn(scan, to, 'toward') && says(scan, 'change');
  if (isIn(scan, to, 'copula') || changing) return { part, lead, from: to + 1 };
  if (isIn(scan, to, 'modal') && isIn(scan, to + 1, 'copula')) return { part, lead, from: to + 2 };
  const opens = lead === 0 || /[,\n]/.test(gapAt(scan, lead)) || part === 'zip_code';
  const valued = gapAt(scan, to) === ' ' && isCapital(scan, to) && (part !== 'street' || /^\d/.test(wordAt(scan, to)));
  return opens && valued && (part === 'zip_code' || !isCapital(scan, lead)) ? { part, lead, from: to } : undefined;
}

function labelledParts(scan: Scan): AddressPart[] {
  const parts: AddressPart[] = [];
  for (let at = 0; at < scan.tokens.length; at++) {
    const label = labelAt(scan, at);
    if (!label) continue;
    const from = label.from + (tagAt(scan, label.from) === 'aside' ? 1 : 0);
    let to = from + 1;
    const ends = (next: number) =>
      endsSentence(scan, next) ||
      gapAt(scan, next).includes('\n') ||
      (/[,(]/.test(gapAt(scan, next)) && !isIn(scan, next, 'unit')) ||
      labelAt(scan, next) !== undefined ||
      (!isCapital(scan, next) && !isIn(scan, next, 'nameJoiner') && !isPlace(scan, { from, to: next + 1 }));
    while (to < scan.tokens.length && !ends(to)) to++;
    const span = { from, to };
    const fits =
      label.part === 'zip_code'
        ? /\d/.test(textOf(scan, span))
        : isPlace(scan, span) ||
          (label.part === 'state' && (tagAt(scan, from) === 'none' || isState(wordsIn(scan, span))));
    if (!fits || from >= scan.tokens.length || labelAt(scan, from)) continue;
    parts.push({ part: label.part, lead: label.lead, ...span });
    at = to - 1;
  }
  return parts;
}

/** The pieces between commas and line ends, from a token to the end of its sentence or the first remark. */
function piecesFrom(scan: Scan, start: number, limit: number): Span[] {
  const pieces: Span[] = [];
  let from = start;
  for (let at = start + 1; at <= limit; at++) {
    const link =
      !hasCapital(scan, at) &&
      (isIn(scan, at, 'within', 'please', 'and') || hasTag(scan, at, 'thanks', 'negation')) &&
      gapAt(scan, at) === ' ' &&
      !/^\d/.test(wordAt(scan, at + 1));
    const over = at === limit || endsSentence(scan, at);
    if (!over && !link && !/[,\n]/.test(gapAt(scan, at))) continue;
    const piece = { from: isListMarker(scan, from) ? from + 1 : from, to: at };
    if (!isPlace(scan, { from: piece.from, to: Math.min(piece.to, piece.from + MAX_PART_WORDS) })) break;
    pieces.push(piece);
    if (over || (link && !isIn(scan, at, 'within'))) break;
    from = link ? ++at : at;
  }
  return pieces;
}

/** Takes the longest ending of a piece that passes a test. */
function ending(piece: Span, test: (span: Span) => boolean, keep = 0): Span | undefined {
  const starts = indexesOf({ from: Math.max(piece.from + keep, piece.to - 4), to: piece.to });
  return starts.map((from) => ({ from, to: piece.to })).find(test);
}

/** The state in a piece that may hold the city too: "Salem OR". A name alone, such as "New York", is the city. */
function stateIn(scan: Scan, piece: Span, beforeCode: boolean, wanted: readonly string[]): Span | undefined {
  const test = (span: Span) => isState(wordsIn(scan, span));
  const short = wordAt(scan, piece.to - 1).length === 2;
  if (test(piece)) return short || !wanted.includes('city') ? piece : undefined;
  return beforeCode || short ? ending(piece, test, 1) : undefined;
}

/** Names the pieces after the street: a country and a postcode by their form, and the others by their order. */
function placeParts(scan: Scan, pieces: readonly Span[], wanted: readonly string[]): AddressPart[] | undefined {
  const parts: AddressPart[] = [];
  const names: Span[] = [];
  const has = (part: string) => parts.some((each) => each.part === part);
  for (const [index, whole] of [...pieces.entries()].reverse()) {
    let piece = whole;
    const take = (part: string, span: Span | undefined) => {
      if (!span || has(part)) return;
      parts.push({ part, ...span });
      piece = span.from === piece.from ? { from: span.to, to: piece.to } : { from: piece.from, to: span.from };
    };
    const afterCode = (span: Span) =>
      span.from === piece.from || /\d/.test(textOf(scan, { from: piece.from, to: span.from }));
    if (index === pieces.length - 1)
      take(
        'country',
        ending(piece, (span) => afterCode(span) && isCountry(wordsIn(scan, span))),
      );
    take(
      'zip_code',
      ending(piece, (span) => isPostcode(scan, span)),
    );
    if (piece.to > piece.from && isPostcode(scan, { from: piece.from, to: piece.from + 1 }))
      take('zip_code', { from: piece.from, to: piece.from + 1 });
    if (index === 0 && names.length === 0 && wanted.includes('state'))
      take('state', stateIn(scan, piece, has('zip_code'), wanted));
    if (piece.to > piece.from) names.unshift(piece);
  }
  const free = wanted.filter((part) => part !== 'street' && part !== 'zip_code' && !has(part));
  if (names.length > free.length || names.some((name) => /\d/.test(textOf(scan, name)))) return undefined;
  return [...parts, ...names.map((name, at) => ({ part: free[at] ?? '', ...name }))];
}

function streetStart(scan: Scan, limit: number): number | undefined {
  return indexesOf({ from: 0, to: limit - 1 }).find((at) => {
    if (isListMarker(scan, at)) return false;
    if (/^(?:po box|p o box)/.test(wordsIn(scan, { from: at, to: at + 3 }))) return true;
    const leads = isIn(scan, at, 'unit', 'streetLead');
    if (leads)
      return (
        gapAt(scan, at + 1).length <= 2 &&
        /\d/.test(textOf(scan, { from: at, to: Math.min(limit, at + 6) })) &&
        isCapital(scan, at + 1)
      );
    const numbered =
      /^\d{1,6}(?:[-/]\d+)?$/.test(wordAt(scan, at)) &&
      /^ ?$/.test(gapAt(scan, at + 1)) &&
      !/\p{Sc}/u.test(wordAt(scan, at - 1));
    return (
      numbered &&
      (isCapital(scan, at + 1) || hasTag(scan, at + 1, undefined, 'everyday') || isIn(scan, at + 1, 'compass'))
    );
  });
}

function lineParts(scan: Scan, limit: number): AddressPart[] {
  const start = streetStart(scan, limit);
  const [first, ...others] = start === undefined ? [] : piecesFrom(scan, start, limit);
  if (!first) return [];
  let street = first;
  // "Flat 2, 10 High St", "10 High St, Apt 2" and "Calle Mayor, 5" are each one street.
  const belongs = (piece: Span) =>
    isIn(scan, piece.from, 'unit') || gapAt(scan, piece.from).endsWith('#') || /^\d{1,3}\b/.test(textOf(scan, piece));
  while (others[0] && belongs(others[0])) street = { from: street.from, to: others.shift()?.to ?? street.to };
  const kind = indexesOf(street).find(
    (at) => at > street.from + 1 && isIn(scan, at, 'streetKind') && !isIn(scan, at + 1, 'streetKind'),
  );
  if (kind !== undefined && /^\d/.test(wordAt(scan, street.from))) {
    let to = kind + 1;
    while (
      to < street.to &&
      (isIn(scan, to, 'unit') || isIn(scan, to, 'compass') || /^(?:[a-z]|[a-z]?\d{1,4})$/.test(wordAt(scan, to)))
    )
      to++;
    if (to < street.to) others.unshift({ from: to, to: street.to });
    street = { from: street.from, to };
  }
  const marked = indexesOf(street).some((at) => isIn(scan, at, 'streetKind'));
  const rest = placeParts(scan, others, ADDRESS_PARTS);
  const runsOn =
    kind === undefined &&
    indexesOf(street)
      .slice(2)
      .some((at) => /^\d{5}/.test(wordAt(scan, at)));
  return rest && !runsOn && (marked || rest.length >= 2) ? [{ part: 'street', ...street }, ...rest] : [];
}

/** A bare answer to a question for some missing parts: "Fairview", or "it's NC, 28202". */
function bareParts(scan: Scan, missing: readonly string[]): AddressPart[] {
  const all = { from: 0, to: scan.tokens.length };
  const stateless =
    all.to <= 2 &&
    indexesOf(all).every((at) => hasTag(scan, at, 'none', 'no') || wordAt(scan, at) === 'state') &&
    says(scan, 'none', 'no');
  if (missing[0] === 'state' && stateless) return [{ part: 'state', from: all.to, to: all.to, lead: 0 }];
  const begins = (at: number) =>
    !hasTag(scan, at, 'filler', 'yes', 'everyday') ||
    (!isIn(scan, at, 'determiner') && wordAt(scan, at).length > 1 && isPlace(scan, { from: at, to: at + 1 }));
  const start = indexesOf(all).find(begins);
  // After "I", only a capital shows that a word is a name.
  if (
    start !== undefined &&
    !isCapital(scan, start) &&
    indexesOf({ from: 0, to: start }).some((at) => isIn(scan, at, 'self'))
  )
    return [];
  const pieces = start === undefined ? [] : piecesFrom(scan, start, all.to);
  const parts = placeParts(scan, pieces, missing) ?? [];
  const unnamed =
    missing.length === ADDRESS_PARTS.length && !parts.some(({ part }) => part === 'zip_code' || part === 'state');
  return unnamed || parts.some(({ part }) => !missing.includes(part)) ? [] : parts;
}

/** The parts of an address in a message: labelled, in one line, or, for those that are `missing`, bare. */
export function findAddressParts(scan: Scan, missing: readonly string[]): AddressPart[] {
  const labelled = labelledParts(scan);
  const [first] = labelled;
  // "The street address is 1 Main St, Fairview, NC" labels a whole line.
  const limit =
    first?.part === 'street' ? (labelled[1]?.lead ?? scan.tokens.length) : (first?.lead ?? scan.tokens.length);
  const line = lineParts(scan, limit);
  const parts =
    first?.part === 'street' && line.length < 2
      ? labelled
      : [...line, ...labelled.filter(({ part }) => line.length === 0 || part !== 'street')];
  if (new Set(parts.map(({ part }) => part)).size < parts.length) return [];
  return parts.length > 0 || missing.length === 0 ? parts : bareParts(scan, missing);
}

/** A part in the customer's spelling, with the last stop of "U.S.A.". */
export function spellingOf(scan: Scan, part: Span): string {
  const written = textOf(scan, part);
  if (tagAt(scan, part.from) === 'none') return '';
  return /\.\p{L}$/u.test(written) && gapAt(scan, part.to).startsWith('.') ? `${written}.` : written;
}

/** The address of a message, added to what is `known`. While parts are missing it is a doubt that carries the others. */
export function findAddress(scan: Scan, known: Json | undefined, asked: boolean): Found[] {
  const before = (part: string) => (isObject(known) ? own(known, part) : undefined);
  const parts = findAddressParts(scan, asked ? ADDRESS_PARTS.filter((part) => before(part) === undefined) : []);
  if (parts.length === 0) return [];
  const span = {
    from: Math.min(...parts.map((part) => part.lead ?? part.from)),
    to: Math.max(...parts.map((part) => part.to)),
  };
  const inPart = (at: number) => parts.some((part) => at >= (part.lead ?? part.from) && at < part.to);
  const between = indexesOf(span).filter(
    (at) => !inPart(at) && !isListMarker(scan, at) && !scan.words.tables.addressLabels.has(wordAt(scan, at)),
  );
  if (between.some((at) => !hasTag(scan, at, 'filler', 'everyday'))) return [];
  // A new street in a new city is another address, and keeps nothing of the old one.
  const fresh =
    before('street') !== undefined && ['street', 'city'].every((part) => parts.some((each) => each.part === part));
  const entries = ADDRESS_PARTS.flatMap((name) => {
    const part = parts.find((each) => each.part === name);
    const value = part ? spellingOf(scan, part) : fresh ? undefined : before(name);
    return value === undefined ? [] : [[name, value] as const];
  });
  const value = Object.fromEntries(entries);
  const missing = ADDRESS_PARTS.filter((part) => !(part in value));
  const reading: Reading =
    missing.length === 0
      ? { status: 'read', value }
      : { status: 'doubt', doubt: { reason: 'incomplete', missing, partial: value } };
  return [{ ...span, reading, sure: true }];
}
