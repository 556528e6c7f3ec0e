import { own } from '../json.ts';
import { blank, isBlank, longest, outside, type Span, tokenize } from '../language/text.ts';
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
  const { role, words } = vocabulary;
  const cues = rolesOf(field, vocabulary).flatMap((name) => [role(name, 'before'), role(name, 'after')]);
  const frames = [words('frame', 'courtesy', 'copula'), ...cues].flatMap((set) => set.spans(folded));
  const topical = tokenize(folded).filter(({ word }) => topic.has(vocabulary.root(word)));
  // A yes may lead up to the value: "Sure, it's 50".
  const yes = words('yes').opening(folded);
  const lead = yes && /^ ?[,.!] ?\D|^[,.!] /.test(folded.slice(yes.end)) ? [yes] : [];
  return isBlank(blank(folded, [...values, ...frames, ...topical, ...lead]));
}

/** A label, or positions among the lines that were shown. */
function readPicks(text: Text, field: Field): Reading | undefined {
  const [{ folded }, { words }] = [text, text.vocabulary];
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
  const numbers = longest(matchRules(spaced, 'positions')).filter(
    ({ slots }) => !words('article').fills(slots.count ?? ''),
  );
  // The "one" of "that one" is no position.
  const positions = numbers.filter(
    (each) => each.slots.nth || outside([each], matchRules(text, 'notNumbers')).length > 0,
  );
  // Beside a position, the question's words could be a label's: "desk 4".
  const isAlone = isBlank(words('frame', 'courtesy').remove(blank(spaced.folded, positions)));
  const isLed = words('preposition').closing(folded.slice(0, positions[0]?.start));
  if (!isAlone || isLed || positions.length === 0 || (positions.length > 1 && field.type !== 'some of'))
    return undefined;
  const readings = positions.map(({ slots }) => readPosition(slots, field, text));
  if (readings.length === 1 && readings[0]?.status === 'doubt') return readings[0];
  const values = readings.flatMap((reading) => (reading.status === 'read' ? [reading.value] : []));
  const runOn = positions.some(({ slots, end }, at) => slots.nth && positions[at + 1]?.start === end + 1);
  return values.length === readings.length && !runOn ? read(asValue(field, values)) : undefined;
}

/** Labels with commas or "and" between them. */
function readList(text: Text, field: Field): Reading | undefined {
  const { choices = [], listed } = field;
  const { words } = text.vocabulary;
  if (words('all').fills(text.folded))
    return (listed ?? choices).length === choices.length ? read(choices.map(({ value }) => value)) : undefined;
  const labels = new Map(choices.map(({ label, value }) => [labelKey(label), value]));
  // Blanking "and" leaves several spaces, which a prepared text has nowhere else.
  const parts = words('and')
    .remove(text.folded)
    .split(/[,\n]|\s{2,}/);
  const picks = parts.flatMap((part) => (part.trim() ? [labels.get(labelKey(part))] : []));
  const known = picks.filter((pick) => pick !== undefined);
  const isExact = labels.size === choices.length && known.length === picks.length && !text.raw.includes('?');
  return isExact && known.length > 0 ? read(asValue(field, known)) : undefined;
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
