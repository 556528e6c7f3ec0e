import { type Json, sameJson } from '../json.ts';
import { isUnknown, onTopic, type Topic } from './cues.ts';
import type { Setting, ValueType } from './field.ts';
import {
  type Found,
  gapAt,
  hasCapital,
  indexesOf,
  isCapitalised,
  isIn,
  joined,
  type Scan,
  type Span,
  startsSentence,
  tagAt,
  textOf,
  wordAt,
} from './scan.ts';

/** The most tokens in a part of an answer that a project's type is tried on. */
const MAX_PART_TOKENS = 6;

/** What a project's type makes of some words. It is shown arbitrary words, so throwing counts as not reading them. */
export function tryType(type: ValueType, text: string, setting: Setting): Json | undefined {
  try {
    return type.read(text, setting) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Takes in a name that only explains the value: "Logan Airport (BOS)" and "BOS (Boston)". */
function withGloss(scan: Scan, span: Span): Span {
  let { from, to } = span;
  const inName = (at: number) => hasCapital(scan, at) || isIn(scan, at, 'nameJoiner');
  if (gapAt(scan, from).endsWith('(') && gapAt(scan, to).startsWith(')')) {
    const linked = (at: number) =>
      at === span.from || (/^[ .,/-]+$/.test(gapAt(scan, at)) && !startsSentence(scan, at));
    while (from > 0 && linked(from) && inName(from - 1) && (from > 1 || tagAt(scan, 0) === undefined)) from--;
  } else if (gapAt(scan, to).endsWith('(')) {
    let end = to + 1;
    while (end < scan.tokens.length && !gapAt(scan, end).includes(')')) end++;
    if (indexesOf({ from: to, to: end }).every(inName)) to = end;
  }
  return { from, to };
}

/** Every part of a message that a project's type reads. Common words are not offered to it, or "the" would be an airport. */
export function findProjectValues(scan: Scan, type: ValueType, topic: Topic): Found[] {
  const shouted = (at: number) => /^\p{Lu}{2,}$/u.test(scan.tokens[at]?.raw ?? '') && /\p{Ll}/u.test(scan.text);
  const telling = (at: number) =>
    (tagAt(scan, at) === undefined && !onTopic(scan, at, topic)) ||
    shouted(at) ||
    isCapitalised(scan, at) ||
    /\d/.test(textOf(scan, { from: at, to: at + 1 }));
  // "San" is not read out of "San Diego".
  const cutsName = (inside: number, outside: number) =>
    joined(scan, Math.max(inside, outside)) &&
    !shouted(inside) &&
    hasCapital(scan, inside) === hasCapital(scan, outside) &&
    !scan.words.tables.dates.has(wordAt(scan, outside)) &&
    isUnknown(scan, outside, topic) &&
    /^\p{L}+$/u.test(
      textOf(scan, { from: Math.min(inside, outside), to: Math.max(inside, outside) + 1 }).replace(/[ -]/, ''),
    );
  const parts: (Span & { value: Json })[] = [];
  for (let size = 1; size <= MAX_PART_TOKENS; size++) {
    for (let from = 0; from + size <= scan.tokens.length; from++) {
      const span = { from, to: from + size };
      const indexes = indexesOf(span);
      if (!indexes.some(telling) || indexes.slice(1).some((at) => startsSentence(scan, at))) continue;
      const value = tryType(type, textOf(scan, span), scan.setting);
      if (value === undefined) continue;
      const inside = parts.filter((part) => part.from >= from && part.to <= span.to);
      const edges = [from, span.to - 1].every((at) => telling(at) || inside.length === 0);
      const repeats =
        inside.some((part) => sameJson(part.value, value)) && !indexes.every((at) => isCapitalised(scan, at));
      if (edges && !repeats) parts.push({ ...span, value });
    }
  }
  const whole = parts.filter((part) => {
    const beside = (at: number) =>
      parts.some((other) => at >= other.from && at < other.to && (other.to <= part.from || other.from >= part.to));
    return (
      (!cutsName(part.from, part.from - 1) || beside(part.from - 1)) &&
      (!cutsName(part.to - 1, part.to) || beside(part.to))
    );
  });
  return whole.map(({ value, ...span }) => ({
    ...withGloss(scan, span),
    reading: { status: 'read', value },
    sure: true,
  }));
}
