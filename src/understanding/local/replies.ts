import type { Command } from '../../conversation/understanding.ts';
import { isObject, own } from '../../json.ts';
import { type Span, splitWords, tokenize } from '../../language/text.ts';
import { secretKindOf } from '../../secrets/fields.ts';
import { topicRoots } from '../../values/about.ts';
import { findAddresses } from '../../values/parsers/address.ts';
import { excerpt, prepare, read, says, type Text } from '../../values/parsers/found.ts';
import { asValue } from '../../values/parsers/positions.ts';
import { readYesNo } from '../../values/parsers/yes-no.ts';
import { readValue } from '../../values/read.ts';
import { commandsFor } from '../answers.ts';
import { isMistypedCommand, isOnlyYesOrNo, isWrittenAsName, opensName, withoutCourtesy } from '../bare-text.ts';
import { askedIn, holdsReservation } from '../consent.ts';
import { NAME } from './names.ts';
import type { Parsed, Target } from './parse.ts';

// Replies to the open question that are not found by the form of a value.

/** The most words of a name that is taken whole, of any other text, and of one that is taken out of its frame. */
const MAX_WORDS = { whole: 12, plain: 6, framed: 3 };

/** The yes or no that some words open with, unless the rest of them takes it back. */
export function readStance({ text, situation, words }: Parsed, spans: readonly Span[]): boolean | undefined {
  const asked = askedIn(situation);
  const said = excerpt(text, { start: spans[0]?.start ?? 0, end: spans.at(-1)?.end ?? 0 });
  const whole = readYesNo(said, asked);
  if (whole !== undefined) return whole;
  const lead = words('no', 'yes').opening(said.folded);
  const opening = prepare(said.raw.split(/[,.!;]/)[0] ?? '', text.setting);
  const stance = readYesNo(opening, asked) ?? (lead && readYesNo(excerpt(said, lead), asked));
  const [rest = ''] = said.folded.slice(lead?.end).split(/(?<=\w)[.!]/);
  const isTakenBack = stance
    ? holdsReservation(text.folded, text.vocabulary) || /^\W*\?/.test(rest)
    : words('yes').occursIn(words('approval', 'no').remove(rest));
  return isTakenBack ? undefined : stance;
}

/** A yes or no to a `yes/no` field, or a yes to the only option that is offered. */
export function readAgreement(parsed: Parsed, spans: readonly Span[], isAnswered: boolean): Command[] {
  const { text, situation, targets, candidates, topic, words, folded } = parsed;
  const isClosed = ({ field }: Target) => field.type === 'yes/no' || field.choices?.length === 1;
  const { field, labels } = targets.find((each) => each.status === 'asked' && isClosed(each)) ?? {};
  if (!field || !labels || spans.length === 0) return [];
  const roots = topicRoots(folded, text.vocabulary);
  // "I'd like a payment plan" says yes in the question's own words.
  const restates = roots.length > 0 && roots.every((root) => labels.asked.has(root) || labels.named.has(root));
  const stance =
    readStance(parsed, spans) ?? (restates && words('wish').opening(folded) ? !says(text, 'denial') : undefined);
  const [only] = field.choices ?? [];
  if (!only) return commandsFor(field, read(stance), situation);
  const isOwn = roots.every((root) => topic.has(root) || text.vocabulary.known.fills(root));
  // "Yes, that flight suits me" points at the one on offer, whatever else it says of it.
  const rest = words('yes').remove(folded).replace(/^\W+/, '');
  const [, noun] = tokenize(rest);
  const isNamed = words('determiner').opening(rest) && noun && topic.has(text.vocabulary.root(noun.word));
  const pointsAtIt = stance === true && Boolean(isNamed || words('copula').opening(rest));
  const namesOther =
    isAnswered || !(isOwn || pointsAtIt) || /\d/.test(folded) || candidates.some(({ marked }) => marked);
  const takes = !namesOther && (stance || words('pointer').fills(words('courtesy').remove(folded)));
  return takes ? commandsFor(field, read(asValue(field, [only.value])), situation) : [];
}

/** A thing that is named at a choice, and is like none of its options: "the luggage", "a 10". */
export function readStranger({ text, situation, candidates, words }: Parsed): Command[] {
  const { folded, vocabulary } = withoutCourtesy(text);
  const [field, another] = situation.asking;
  const lead = words('determiner').opening(folded);
  const noun = folded.slice(lead?.end);
  const isThing = lead && tokenize(noun).length <= MAX_WORDS.framed && !vocabulary.known.occursIn(noun);
  const isUnlike = candidates.every(({ reading }) => reading.status === 'unread');
  return isThing && isUnlike && field?.choices && !another ? [{ type: 'not-offered', name: field.name }] : [];
}

/** Answers to several fields, given as one address, or in their order with commas between them. */
export function readInOrder({ text, situation }: Parsed): Command[] {
  const { asking, setting, types } = situation;
  if (asking.length < 2) return [];
  const parts = asking.map(({ name }) => text.vocabulary.table('addressPart').get(splitWords(name).join(' ')) ?? name);
  const withLine2 = parts.includes('line2') || undefined;
  const reading = findAddresses(text, { name: 'address', type: 'address', withLine2 })[0]?.reading;
  const address = reading?.status === 'doubt' ? reading.doubt.partial : reading?.status === 'read' && reading.value;
  const byPart = asking.flatMap((field, at) => {
    const value = isObject(address) && own(address, parts[at] ?? '');
    return value && field.type === 'text' ? commandsFor(field, read(value), situation) : [];
  });
  if (byPart.length > 1) return byPart;
  const segments = text.raw.replace(/^\d\d?[.)] |\.$/gm, '').split(/, |\n/);
  const inOrder = asking.flatMap((field, at) => {
    const segment = prepare(segments[at] ?? '', setting);
    const isBare = field.type !== 'text' || isWrittenAsName(segment) || !text.vocabulary.known.occursIn(segment.folded);
    return isBare ? commandsFor(field, readValue(segment.raw, field, setting, types), situation) : [];
  });
  return segments.length === asking.length && inOrder.length === asking.length && !text.raw.includes(':')
    ? inOrder
    : [];
}

/** Whether a message is a title, in which even small words have capitals: "Are You Ready", "I Found You". */
export function isTitle({ text, situation, words, folded }: Parsed): boolean {
  const small = text.vocabulary.known.spans(folded).filter(({ end }) => folded.slice(0, end).includes(' '));
  const hasCapital = small.some(({ end }) => /\p{Lu}\p{Ll}*$/u.test(text.raw.slice(0, end)));
  const isAsked = situation.asking.length === 1 && situation.asking[0]?.type === 'text';
  const steers = says(text, 'staff', 'cancel') || words('own', 'courtesy').opening(folded) || /[,?:]/.test(folded);
  return isAsked && hasCapital && !steers && isWrittenAsName(text) && tokenize(folded).length <= MAX_WORDS.whole;
}

/** Whether a message opens as an answer does, and not as a sentence about one: "Leave for home", not "I'd say Dana". */
export function opensAsText({ text, candidates, words }: Parsed): boolean {
  const bare = withoutCourtesy(text);
  const { folded, vocabulary } = bare;
  if (tokenize(folded).length > MAX_WORDS.whole || /[,?:]/.test(folded) || candidates.some(({ marked }) => marked))
    return false;
  const leads = words('frame', 'from', 'to', 'order', 'change', 'denial', 'opener', 'yes', 'courtesy').opening(folded);
  if (isWrittenAsName(bare) && (!leads || opensName(bare))) return true;
  if (tokenize(folded).length > MAX_WORDS.plain) return false;
  const holdsMore = candidates.some(({ rule, target }) => rule === NAME.capitals || target.field.type !== 'text');
  return !holdsMore && !vocabulary.known.opening(folded) && !words('wish', 'question').opening(folded);
}

/** Whether known words stand for a person: "Will", "my landlord". */
function namesPerson(bare: Text, { roles }: Target, { words }: Parsed): boolean {
  const size = tokenize(bare.folded).length;
  const isName = size === 1 && isWrittenAsName(bare) && says(bare, 'common') && !says(bare, 'placeholder');
  const isPerson = roles.some((role) => role === 'recipient' || role === 'ownName' || role === 'firstName');
  return isPerson && (isName || (size === 2 && words('own').opening(bare.folded) !== undefined));
}

/** The words of some clauses as the answer to the one `text` field that is asked for. */
export function readText(parsed: Parsed, spans: readonly Span[]): Command[] {
  const { text, targets, situation, words } = parsed;
  const [target, another] = targets.filter(({ status, field }) => status === 'asked' && field.type === 'text');
  const said = prepare(spans.map(({ start, end }) => text.raw.slice(start, end)).join(' '), text.setting);
  const isEmpty =
    tokenize(said.folded).length === 0 ||
    isOnlyYesOrNo(said, target?.roles.includes('description') ?? false) ||
    isMistypedCommand(said);
  if (!target || another || isEmpty || secretKindOf(target.field)) return [];
  const answer = ({ raw }: Text) => commandsFor(target.field, read(raw), situation);
  const bare = withoutCourtesy(said);
  if (target.roles.includes('description')) return answer(said);
  if (namesPerson(bare, target, parsed)) return answer(bare);
  if (target.roles.includes('reference') && !target.roles.includes('title')) return [];
  const isWhole = opensAsText(parsed);
  const start = isWhole ? 0 : words('frame').remove(bare.folded).search(/\S/);
  const value = excerpt(bare, { start, end: bare.raw.length });
  const size = tokenize(value.folded).length;
  const isEmptyTalk = tokenize(text.vocabulary.known.remove(value.folded)).length === 0;
  const isRemark = isEmptyTalk || says(value, 'denial', 'placeholder', 'wrong', 'order', 'lacking');
  const fits = isWhole || (start > 0 && size <= MAX_WORDS.framed);
  return fits && (!isRemark || (isWrittenAsName(value) && size > 1)) ? answer(value) : [];
}

/**
 * A few words that are nothing else, as the answer to the one `text` field that is asked for: a word of no language, which
 * may be an id, or words that the customer has just sent once already, such as "us" for a region.
 */
export function readInsisted({ text, situation }: Parsed): Command[] {
  const [field, another] = situation.asking;
  if (field?.type !== 'text' || another || secretKindOf(field) || situation.agreed !== undefined) return [];
  const { raw, folded, vocabulary } = withoutCourtesy(text);
  const size = tokenize(folded).length;
  const isRepeated = situation.history.findLast(({ from }) => from === 'customer')?.text.trim() === text.raw;
  const isUnknown = size === 1 && vocabulary.hasFolder && !vocabulary.known.occursIn(folded);
  const isValue =
    size > 0 &&
    !isMistypedCommand(text) &&
    !isOnlyYesOrNo(text, false) &&
    !says(text, 'placeholder') &&
    !raw.includes('?');
  return isValue && (isUnknown || (isRepeated && size <= MAX_WORDS.framed))
    ? commandsFor(field, read(raw), situation)
    : [];
}
