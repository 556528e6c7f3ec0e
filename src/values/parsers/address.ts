import { isObject, type Json } from '../../json.ts';
import type { Words } from '../../language/language.ts';
import { fold, LETTER, type Span, tokenize, WORD_START } from '../../language/text.ts';
import { remembering, type Vocabulary } from '../../language/vocabulary.ts';
import { ADDRESS_PARTS, type Field, type Reading } from '../field.ts';
import type { Found, Text } from './found.ts';
import { slotPattern } from './rules.ts';

type Parts = Record<string, string>;
type Parsed = Span & { readonly parts: Parts; readonly loose?: boolean };

const POSTCODE = /^(?:\d{4,6}(?:-\d{3,4})?|[a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2}|[a-z]\d[a-z] ?\d[a-z]\d|\d{3}-\d{4})$/;
const LIST_MARKER = /^ ?(?:\d\d?[.)]|[*•-]) /gm;
const MAX_PART_WORDS = 6;

const patterns = remembering((vocabulary: Vocabulary) => {
  const words = (...names: (keyof Words)[]) => vocabulary.words(...names).source;
  const word = `[${LETTER}\\d.'-]+`;
  const end = `(?![${LETTER}\\d])`;
  return {
    label: new RegExp(
      `${WORD_START}(${slotPattern('addressPart', vocabulary)})(?:\\**:\\**| ${words('copula', 'to')} ) ?`,
      'gu',
    ),
    /** A number and a kind of street, a word that leads one, or a number and a name before a comma. */
    street: new RegExp(
      `${WORD_START}(?:(\\d+[a-z]?(?:-\\d+)?(?: ${word}){1,4}? ${words('streetKind')}${end}\\.?(?: ${words('compass')}${end})?)|${words('streetLead')}${end}|\\d+[a-z]?(?: ${word}){1,4}(?=[,\\n]))`,
      'u',
    ),
    unit: new RegExp(`(?:^| )(?:${words('unit')}\\.? ?#?|#) ?[a-z]?\\d*[a-z]?${end}|^\\d\\S* ${words('unit')}$`, 'u'),
    /** A full stop ends an address, except that of "St." or "P.O.". */
    stop: new RegExp(
      `[!?;]|\\n\\n|(?<!${WORD_START}(?:${words('streetKind', 'streetLead', 'unit')}|[a-z]))\\.(?= |$)|\\.?$`,
      'u',
    ),
  };
});

const tidy = (words: string) => words.replace(/^[\s*"“]+|[\s*,"”]+$|(?<!\.\p{L})\.[\s*,]*$/gu, '');

/** Whether some words could name a place, and are not a remark. */
function isPlace(words: string, { known }: Vocabulary): boolean {
  const all = tokenize(fold(words));
  const remark =
    tokenize(known.remove(fold(words))).length < all.length && !/^\p{Lu}\S*(?: \S+)*? ?\p{Lu}\S*$/u.test(words);
  return all.length > 0 && all.length <= MAX_PART_WORDS && !remark && !/[@⟦]/.test(words);
}

/** Reads what follows the street. Its segments are told apart by their form, and else by their order. */
function readLocality(written: readonly string[], earlier: Parts, vocabulary: Vocabulary): Parts | undefined {
  const parts: Parts = {};
  const segments = written.map((segment) => tidy(segment).split(' ')).filter(([first]) => first);
  const isState = (words: string) => vocabulary.words('state').fills(words) && !/^\S\S /.test(words);
  const takeEnd = (
    part: string,
    fits: (words: string) => boolean,
    segment = segments.findLast((each) => each.length > 0) ?? [],
  ) => {
    const from = segment.findIndex((_, at) => fits(fold(segment.slice(at).join(' '))));
    if (from >= 0 && parts[part] === undefined) parts[part] = segment.splice(from).join(' ');
  };
  takeEnd('country', (words) => vocabulary.table('country').has(words) && !isState(words));
  for (const segment of segments.toReversed()) {
    takeEnd('zip_code', (words) => POSTCODE.test(words), segment);
    if (!parts.zip_code && POSTCODE.test(segment[0] ?? '')) parts.zip_code = segment.shift() ?? '';
  }
  const left = () => segments.filter((each) => each.length > 0).map((each) => each.join(' '));
  // A lone "New York" or "Washington" is the city, until there is one.
  if (earlier.city || left().length > 1 || !isState(fold(left()[0] ?? '')) || left()[0]?.length === 2)
    takeEnd('state', isState);
  const open = ['city', 'state', 'country'].filter((part) => parts[part] === undefined && earlier[part] === undefined);
  const rest = left();
  if (rest.length > open.length || !rest.every((words) => isPlace(words, vocabulary))) return undefined;
  return { ...parts, ...Object.fromEntries(rest.map((words, at) => [open[at], words])) };
}

/** An address that starts at its street, on one line or several. */
function readWritten({ raw, folded, vocabulary }: Text, within: Span): Parsed | undefined {
  const { street, unit, stop } = patterns(vocabulary);
  const unlisted = (text: string) =>
    text.slice(0, within.end).replace(LIST_MARKER, (marker) => ' '.repeat(marker.length));
  const found = street.exec(unlisted(folded).slice(within.start));
  if (!found) return undefined;
  const start = within.start + found.index;
  const end = start + unlisted(folded).slice(start).search(stop);
  const [first = '', ...others] = unlisted(raw)
    .slice(start, end)
    .split(/[,\n]/)
    .map((segment) => segment.trim());
  // With no comma, the street ends at its kind, and that is a guess.
  const cut = found[1]?.length ?? first.length;
  let tail = first.slice(cut);
  const lines = [first.slice(0, cut)];
  if (/^\d{1,3}[a-z]?$/i.test(others[0] ?? '')) lines[0] += `, ${others.shift()}`;
  const inline = unit.exec(fold(tail));
  if (inline?.index === 0) [lines[1], tail] = [tail.slice(0, inline[0].length).trim(), tail.slice(inline[0].length)];
  while (fold(others[0] ?? '').search(unit) === 0) lines.push(others.shift() ?? '');
  const lead = vocabulary.role('place', 'before').opening(fold(tail));
  const [before = ''] = /[^,\n]*(?=[,\n] ?$)/.exec(raw.slice(within.start, start)) ?? [];
  const unitAt = fold(before).search(unit);
  if (unitAt >= 0) lines.push(before.slice(unitAt).trim());
  // What follows the address may be a remark: ", thanks".
  const remark = others.findIndex(
    (segment) =>
      /^\p{Ll}/u.test(segment) &&
      vocabulary.words('courtesy', 'link', 'frame').opening(fold(segment)) &&
      !/\d/.test(segment) &&
      segment.length > 2,
  );
  const segments = remark < 0 ? others : others.slice(0, remark);
  const withTail = readLocality([tail.slice(lead?.end), ...segments], {}, vocabulary);
  const locality = withTail ?? readLocality(segments, {}, vocabulary);
  if (!locality || (!found[1] && Object.keys(locality).length < 2 && /^\d/.test(first))) return undefined;
  const line2 = lines.slice(1).join(', ');
  const isNamed = withTail || (segments.length > 0 && isPlace(tail, vocabulary));
  const parts = {
    street: tidy((lines[0] ?? '') + (!withTail && isNamed ? tail : '')),
    ...(line2 && { line2 }),
    ...locality,
  };
  const marker = /\d\d?[.)] $/.exec(raw.slice(0, start))?.[0].length ?? 0;
  return {
    start: unitAt < 0 ? start - marker : raw.lastIndexOf(before, start) + unitAt,
    end: end - others.slice(segments.length).join(', ').length,
    parts,
    loose: tail !== '' && !lead,
  };
}

/** Parts that follow their names: "City: Salem", "the zip code is 97301". */
function readLabelled(text: Text): Parsed | undefined {
  const { raw, folded, vocabulary } = text;
  const { label, stop } = patterns(vocabulary);
  const labels = [...folded.matchAll(label)];
  const parts: Parts = {};
  let end = 0;
  for (const [at, { 0: words, 1: name = '', index }] of labels.entries()) {
    const start = index + words.length;
    const [line = ''] = folded.slice(start, labels[at + 1]?.index).split('\n');
    end = start + line.search(stop);
    const part = vocabulary.table('addressPart').get(name) ?? '';
    const written = part === 'street' ? readWritten(text, { start, end })?.parts : undefined;
    // Words such as ", and the" lead up to the next label.
    const lead = new RegExp(`(?<=\\S)(?:,? ${vocabulary.words('and', 'determiner', 'courtesy').source})*[ ,]*$`, 'u');
    const value = tidy(raw.slice(start, start + Math.max(0, folded.slice(start, end).search(lead))));
    const fits =
      part === 'zip_code' ? /\d/.test(value) : value !== '' && !vocabulary.words('wrong').occursIn(fold(value));
    Object.assign(parts, written ?? (fits && { [part]: value }));
  }
  const start = labels[0]?.index ?? 0;
  const before = readWritten(text, { start: 0, end: start });
  return Object.keys(parts).length > 0
    ? { start: before?.start ?? start, end, parts: { ...before?.parts, ...parts } }
    : undefined;
}

/** The answer to a question for the parts that are missing. */
function readRest({ raw, folded, vocabulary }: Text, earlier: Parts): Parsed | undefined {
  const whole = { start: 0, end: raw.length };
  if (earlier.state === undefined && vocabulary.actOf(raw) === 'none') return { ...whole, parts: { state: '' } };
  const framing = vocabulary.words('frame', 'courtesy');
  const first = tokenize(folded).find(
    ({ start, end }) => /^\p{Lu}{2}/u.test(raw.slice(start, end)) || !framing.fills(folded.slice(start, end)),
  );
  const parts = first && readLocality(raw.slice(first.start).split(/[,\n]/), earlier, vocabulary);
  return parts && { ...whole, parts };
}

/** An address from its parts and those that its field has already, or the doubt that names what is missing. */
export function completeAddress(parts: Parts, field: Field & { readonly value?: Json }): Reading {
  const earlier = earlierParts(field);
  // A new street and city make a new address, which takes nothing from the old one.
  const isNew =
    field.partial === undefined && ['street', 'city'].every((part) => parts[part] && parts[part] !== earlier[part]);
  const { line2, ...all }: Parts = { ...(!isNew && earlier), ...(parts.street && { line2: '' }), ...parts };
  if (field.withLine2) all.line2 = line2 ?? '';
  else if (line2 && all.street) all.street += `, ${line2}`;
  const value = Object.fromEntries(
    ADDRESS_PARTS.flatMap((part) => (all[part] === undefined ? [] : [[part, all[part]]])),
  );
  const missing = ADDRESS_PARTS.filter((part) => part !== 'line2' && value[part] === undefined);
  return missing.length === 0
    ? { status: 'read', value }
    : { status: 'doubt', doubt: { reason: 'incomplete', missing, partial: value } };
}

/** The parts that an incomplete answer left, or those of the address that is being corrected. */
function earlierParts({ partial, value }: Field & { readonly value?: Json }): Parts {
  const earlier = partial ?? value;
  return Object.fromEntries(
    Object.entries(isObject(earlier) ? earlier : {}).map(([part, words]) => [part, String(words)]),
  );
}

/** The address in a text, or the parts of one that add to what its field has. */
export function findAddresses(text: Text, field: Field & { readonly value?: Json }): Found[] {
  const written = readLabelled(text) ?? readWritten(text, { start: 0, end: text.raw.length });
  const parsed = written ?? (field.partial === undefined ? undefined : readRest(text, earlierParts(field)));
  if (!parsed) return [];
  const { parts, ...span } = parsed;
  return [{ ...span, rule: 'an address', reading: completeAddress(parts, field), marked: written !== undefined }];
}
