import { own } from '../json.ts';
import { blank, isBlank, longest, overlaps, type Span, tokenize } from '../language/text.ts';
import { secretKindOf } from '../secrets/fields.ts';
import { isHandle } from '../secrets/handles.ts';
import { labelsOf, rolesOf, topicRoots } from './about.ts';
import { readIsoDate } from './calendar.ts';
import type { Field, Reading, Setting, ValueTypes } from './field.ts';
import { findValues } from './find.ts';
import { MAX_READ_LENGTH, oneOf, prepare, read, type Text, UNREAD } from './parsers/found.ts';
import { asValue, linesOf, readPosition } from './parsers/positions.ts';
import { tryType } from './parsers/project.ts';
import { matchRules } from './parsers/rules.ts';
import { labelKey } from './parsers/terms.ts';
import { readYesNo } from './parsers/yes-no.ts';

/** The most words that may stand on either side of a label. */
const MAX_FRAME_WORDS = 6;

/** Whether the words around some values leave them as they are: courtesy, "it is", and the words of the question. */
function isFramed(text: Text, values: readonly Span[], field: Field, subject = ''): boolean {
  const { folded, vocabulary } = text;
  if (isBlank(blank(folded, values))) return true;
  if (vocabulary.words('bound', 'share').occursIn(blank(folded, values))) return false;
  const { named, asked } = labelsOf(field, vocabulary);
  const topic = new Set([...named, ...asked, ...topicRoots(subject.toLowerCase(), vocabulary).slice(0, 1)]);
  const cues = rolesOf(field, vocabulary).flatMap((role) => [
    vocabulary.role(role, 'before'),
    vocabulary.role(role, 'after'),
  ]);
  const frames = [vocabulary.words('frame', 'courtesy', 'copula'), ...cues].flatMap((set) => set.spans(folded));
  const agrees = vocabulary.words('yes').opening(folded);
  const rest = blank(folded, [
    ...values,
    ...frames,
    ...(agrees && /^ ?[,.!] ?\D|^[,.!] /.test(folded.slice(agrees.end)) ? [agrees] : []),
  ]);
  const said = blank(
    rest,
    tokenize(rest).filter(({ word }) => topic.has(vocabulary.root(word))),
  );
  return isBlank(said) && !vocabulary.words('question').opening(blank(folded, values).replace(/^ +/, '0 '));
}

/** A label, or positions among the lines that were shown. */
function readPicks(text: Text, field: Field): Reading | undefined {
  const { folded, vocabulary } = text;
  const options = field.choices ?? linesOf(field);
  const byLabel = new Map<string, (typeof options)[number][]>();
  for (const option of options)
    byLabel.set(labelKey(option.label), [...(byLabel.get(labelKey(option.label)) ?? []), option]);
  const picked = (reading: Reading) => (reading.status === 'read' ? read(asValue(field, [reading.value])) : reading);
  const same = options.filter(({ label }) => label.trim() === text.raw);
  if (same.length > 0) return picked(oneOf(same));
  const tokens = tokenize(folded);
  for (const { start } of tokens.slice(0, MAX_FRAME_WORDS + 1)) {
    for (const last of tokens.slice(-MAX_FRAME_WORDS - 1).toReversed()) {
      const end = last.end + (/^[+#-]*/.exec(folded.slice(last.end))?.[0].length ?? 0);
      const named = end > start ? byLabel.get(labelKey(folded.slice(start, end))) : undefined;
      const signed = { start: start - (/\p{Sc}$/u.test(folded.slice(0, start)) ? 1 : 0), end };
      if (named && isFramed(text, [signed], field)) return picked(oneOf(named));
    }
  }
  // "1,3" would otherwise be one decimal number.
  const spaced = field.type === 'some of' ? { ...text, folded: folded.replace(/(?<=\d),(?=\d)/g, ' ') } : text;
  const pronouns = matchRules(text, 'notNumbers');
  const positions = longest(matchRules(spaced, 'positions')).filter(
    ({ slots, ...span }) =>
      slots.nth ||
      !(vocabulary.words('article').fills(slots.count ?? '') || pronouns.some((each) => overlaps(each, span))),
  );
  // Beside a position, the question's words could be a label's: "desk 4".
  const rest = vocabulary.words('frame', 'courtesy').remove(blank(spaced.folded, positions));
  if (
    positions.length === 0 ||
    !isBlank(rest) ||
    vocabulary.words('preposition').closing(folded.slice(0, positions[0]?.start)) ||
    (positions.length > 1 && field.type !== 'some of')
  )
    return undefined;
  const readings = positions.map(({ slots }) => readPosition(slots, field, text));
  if (readings.length === 1 && readings[0]?.status === 'doubt') return readings[0];
  const values = readings.flatMap((reading) => (reading.status === 'read' ? [reading.value] : []));
  const runOn = positions.some(({ slots, end }, at) => slots.nth && positions[at + 1]?.start === end + 1);
  return values.length === readings.length && !runOn ? read(asValue(field, values)) : undefined;
}

/** Labels with commas or "and" between them. */
function readList(text: Text, field: Field): Reading | undefined {
  const parts = text.vocabulary
    .words('and')
    .spans(text.folded)
    .reduce((raw, { start, end }) => `${raw.slice(0, start)}${','.repeat(end - start)}${raw.slice(end)}`, text.raw);
  const labels = new Map(field.choices?.map(({ label, value }) => [labelKey(label), value]));
  const keys = parts
    .split(/[,\n]/)
    .filter((part) => part.trim())
    .map(labelKey);
  const distinct = labels.size === field.choices?.length;
  if (text.vocabulary.words('all').fills(text.folded) && !field.listed)
    return read(field.choices?.map(({ value }) => value));
  return distinct && keys.length > 0 && keys.every((key) => labels.has(key)) && !text.raw.includes('?')
    ? read(
        asValue(
          field,
          keys.map((key) => labels.get(key) ?? null),
        ),
      )
    : undefined;
}

/**
 * What a text gives a field, if every character of it is accounted for. `loose` allows a value that could be split in
 * another way. Free text is not read here, since any words can be that.
 */
export function readWhole(
  text: Text,
  field: Field,
  types: ValueTypes,
  options: { subject?: string; loose?: boolean } = {},
): Reading | undefined {
  const project = own(types, field.type);
  if (text.raw.length > MAX_READ_LENGTH) return undefined;
  if (field.choices) return readPicks(text, field) ?? (field.type === 'some of' ? readList(text, field) : undefined);
  const listed = field.listed && readPicks(text, field);
  if (listed) return listed;
  const value = project ? tryType(project, text.raw, text.setting) : undefined;
  if (value !== undefined) return read(value);
  // The commonest answers need no grammar, which takes a moment to compile.
  const isFigure = /^\d{1,12}$/.test(text.raw) && ['money', 'number', 'integer'].includes(field.type);
  if (!project && isFigure && !secretKindOf(field)) return read(Number(text.raw));
  if (!project && field.type === 'date' && readIsoDate(text.raw) !== undefined) return read(text.raw);
  if (field.type === 'yes/no' && !project) {
    const agrees = readYesNo(text, { question: field.question, subject: options.subject });
    return agrees === undefined ? undefined : read(agrees);
  }
  const [found, another] = findValues(text, field, types);
  if (!found || another || (found.loose && !options.loose) || found.reading.status === 'unread') return undefined;
  return isFramed(text, [found], field, options.subject) ? found.reading : undefined;
}

/** Reads a text that is one value of a field, or a plain answer that gives one. Anything more is left unread. */
export function readValue(words: string, field: Field, setting: Setting, types: ValueTypes): Reading {
  const said = words.trim();
  if (!own(types, field.type)) {
    if ((field.type === 'text' && said !== '') || (secretKindOf(field) && isHandle(said))) return read(said);
    if (field.type === 'yes/no' && /^(?:true|false)$/.test(said)) return read(said === 'true');
  }
  return readWhole(prepare(said, setting), field, types, { loose: true }) ?? UNREAD;
}
