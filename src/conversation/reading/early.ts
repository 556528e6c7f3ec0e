import type { Json } from '../../json.ts';
import { cuesOf, topicOf } from '../../values/cues.ts';
import type { Field, Setting, ValueTypes } from '../../values/field.ts';
import { findMentions } from '../../values/mentions.ts';
import { combine } from '../../values/read.ts';
import {
  gapAt,
  indexesOf,
  isIn,
  joined,
  MAX_READ_LENGTH,
  type Scan,
  type Span,
  scanOf,
  tagAt,
  wordAt,
} from '../../values/scan.ts';
import { isCapitalised, textKindOf } from '../../values/text.ts';
import { stem } from '../../values/tokens.ts';
import { assign, type Placed } from './assign.ts';
import { clausesOf } from './clauses.ts';
import { isQualified } from './trust.ts';

type Answer = Extract<Placed, { candidate: unknown }>;

/** Whether words could be nothing else than a value of their field. */
function isUnmistakable(scan: Scan, value: Answer, rivals: readonly Field[]): boolean {
  const { field, sure } = value.candidate;
  const { labels } = cuesOf(field, scan.words);
  const labelled = [value.from - 1, value.from - 2, value.to].some(
    (at) => labels.has(stem(wordAt(scan, at))) && !isIn(scan, at, 'preposition'),
  );
  const next = tagAt(scan, value.to);
  if (field.type === 'text') {
    if (sure || textKindOf(field, scan.words) === 'reference') return sure || labelled;
    const possessive = /['’]s$/.test(scan.tokens[value.to - 1]?.raw ?? '');
    const owned =
      isIn(scan, value.from - 1, 'determiner') ||
      (joined(scan, value.to) && next === undefined && /^\p{L}/u.test(wordAt(scan, value.to)));
    const lowerCase =
      !/\p{Lu}/u.test(scan.text.slice(1)) &&
      value.to - value.from <= 2 &&
      /^[\d\p{Sc}]/u.test(wordAt(scan, value.from - 2));
    return value.cued && !possessive && !owned && (isCapitalised(scan, value.from) || lowerCase);
  }
  if (rivals.length > 0 && !value.cued) return false;
  // "My $50 bill" and "my Friday flight" describe something that exists already.
  if (/^(?:my|our|mi)$/.test(wordAt(scan, value.from - 1)) && !field.choices) return false;
  if (sure) return true;
  if (field.type !== 'money') return value.cued;
  const paid = /^(?:send|pay|transfer|withdraw|deposit|refund|wire|move|give|envi|mand|pag|transf|retir)/;
  const verb =
    paid.test(wordAt(scan, value.from - 1)) ||
    (isCapitalised(scan, value.from - 1) && paid.test(wordAt(scan, value.from - 2)));
  return (
    (verb || labelled) &&
    (!joined(scan, value.to) ||
      isIn(scan, value.to, 'preposition') ||
      next === 'filler' ||
      /^(?:today|tomorrow)$/.test(wordAt(scan, value.to)))
  );
}

function without(scan: Scan, { from, to }: Span): string {
  return `${scan.text.slice(0, scan.tokens[from]?.start)}${scan.text.slice(scan.tokens[to - 1]?.end)}`
    .replace(/ {2,}/g, ' ')
    .trim();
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
  if (field.type === 'yes/no' || field.type === 'code' || text.length > MAX_READ_LENGTH) return undefined;
  const scan = scanOf(text, setting);
  const rest = others.filter((other) => other.name !== field.name && other.type !== 'yes/no' && other.type !== 'code');
  const fields = [field, ...rest];
  const topic = topicOf([], fields, scan.words);
  // Nothing is on offer yet, so no field counts as asked for: a position or a bare word means nothing.
  const mentions = findMentions(scan, { asking: [], others: fields, topic, types });
  const situation = { asking: fields, confirming: false, given: [], later: [], setting, types };
  const { placed, denials } = assign(scan, mentions, situation, topic);
  const own = placed.filter((value): value is Answer => 'candidate' in value && value.candidate.field === field);
  const analysis = { scan, situation, topic, placed, used: new Set([...placed.flatMap(indexesOf), ...denials]) };
  const clauses = clausesOf(scan, mentions);
  const plain = own.filter((value) => {
    const rivals =
      mentions
        .find(({ from }) => from === value.from)
        ?.candidates.filter(
          (each) => each.field !== field && (each.sure || (!value.candidate.sure && field.type !== 'money')),
        ) ?? [];
    return isUnmistakable(
      scan,
      value,
      rivals.map((each) => each.field),
    );
  });
  const safe = plain.every((value) => {
    const clause = clauses.find(({ from, to }) => value.from >= from && value.from < to);
    const doubtful =
      clause &&
      indexesOf(clause).some(
        (at) => !analysis.used.has(at) && /^(?:negation|hedge|maybe|past|wrong)$/.test(tagAt(scan, at) ?? ''),
      );
    const moved =
      /^(?:from|de|del)$/.test(wordAt(scan, value.from - 1)) &&
      /^(?:date|time|address|phone|email|money)$/.test(field.type) &&
      !value.cued;
    const ranged =
      /^(?:or|o)$/.test(wordAt(scan, value.to)) ||
      /^(?:or|o)$/.test(wordAt(scan, value.from - 1)) ||
      (/^ ?- ?$/.test(gapAt(scan, value.to)) && /^\d/.test(wordAt(scan, value.to))) ||
      (field.type === 'money' && own.length > 1 && own.some((other) => Math.abs(other.from - value.to) === 1));
    return clause?.mood !== 'question' && !doubtful && !moved && !ranged && !isQualified(analysis, value);
  });
  const reading = combine(
    field,
    plain.map(({ candidate }) => candidate.reading),
  );
  if (!safe || reading.status !== 'read' || !plain[0]) return undefined;
  return { value: reading.value, rest: without(scan, plain[0]) };
}
