import type { Command } from '../../conversation/understanding.ts';
import { isObject, own } from '../../json.ts';
import { blank, type Span, splitWords, tokenize } from '../../language/text.ts';
import { secretKindOf } from '../../secrets/fields.ts';
import { topicRoots } from '../../values/about.ts';
import { findAddresses } from '../../values/parsers/address.ts';
import { excerpt, prepare, read } from '../../values/parsers/found.ts';
import { asValue } from '../../values/parsers/positions.ts';
import { readYesNo } from '../../values/parsers/yes-no.ts';
import { readValue } from '../../values/read.ts';
import { commandsFor } from '../answers.ts';
import { isMistypedCommand, isWrittenAsName, opensName, withoutCourtesy } from '../bare-text.ts';
import type { Survey } from './candidates.ts';
import { NAME } from './names.ts';

// Replies to the open question that are not found by the form of a value.

const MAX_TEXT_WORDS = 8;

/** The yes or no that some words open with, unless the rest of them takes it back. */
export function readStance({ text, situation }: Survey, spans: readonly Span[]): boolean | undefined {
  const { vocabulary } = text;
  const asked = { question: situation.question ?? situation.agreed, subject: situation.task?.subject };
  const words = excerpt(text, { start: spans[0]?.start ?? 0, end: spans.at(-1)?.end ?? 0 });
  const whole = readYesNo(words, asked);
  const [opening = ''] = words.raw.split(/[,.!;]/);
  const led = vocabulary.words('no', 'yes').opening(words.folded);
  const stance =
    whole ?? readYesNo(prepare(opening, text.setting), asked) ?? (led && readYesNo(excerpt(words, led), asked));
  const rest = words.folded.slice(led?.end);
  if (whole !== undefined || stance === undefined) return whole;
  if (stance)
    return vocabulary.words('reservation', 'denial', 'no', 'cancel').occursIn(text.folded) || /^\W*\?/.test(rest)
      ? undefined
      : true;
  return vocabulary.words('yes').occursIn(vocabulary.words('approval', 'no').remove(rest.replace(/(?<=\w)[.!].*/s, '')))
    ? undefined
    : false;
}

/** A yes or no to a `yes/no` field, or a yes to the only option that is offered. */
export function readAgreement(survey: Survey, spans: readonly Span[], isAnswered: boolean): Command[] {
  const { text, situation, targets, candidates } = survey;
  const target = targets.find(
    ({ status, field }) => status === 'asked' && (field.type === 'yes/no' || field.choices?.length === 1),
  );
  if (!target || spans.length === 0) return [];
  const { field, labels } = target;
  const roots = topicRoots(text.folded, text.vocabulary);
  // "I'd like a payment plan" says yes in the question's own words.
  const restates =
    roots.length > 0 &&
    roots.every((root) => labels.asked.has(root) || labels.named.has(root)) &&
    text.vocabulary.words('wish').opening(text.folded);
  const points =
    field.choices && text.vocabulary.words('pointer').fills(text.vocabulary.words('courtesy').remove(text.folded));
  const stance =
    points ||
    (readStance(survey, spans) ?? (restates ? !text.vocabulary.words('denial').occursIn(text.folded) : undefined));
  if (stance === undefined) return [];
  if (!field.choices) return commandsFor(field, read(stance), situation);
  const namesOther =
    /\d/.test(text.folded) ||
    candidates.some(({ marked }) => marked) ||
    !roots.every((root) => survey.topic.has(root) || text.vocabulary.known.fills(root));
  return stance && !isAnswered && !namesOther
    ? commandsFor(
        field,
        read(
          asValue(
            field,
            field.choices.map(({ value }) => value),
          ),
        ),
        situation,
      )
    : [];
}

/** A thing that is named at a choice, and is like none of its options: "the luggage", "a 10". */
export function readStranger({ text, situation, candidates }: Survey): Command[] {
  const { folded, vocabulary } = withoutCourtesy(text);
  const [field, another] = situation.asking;
  const lead = vocabulary.words('determiner').opening(folded);
  const noun = folded.slice(lead?.end);
  const names =
    lead &&
    tokenize(noun).length <= 3 &&
    !vocabulary.known.occursIn(noun) &&
    candidates.every(({ reading }) => reading.status === 'unread');
  return names && field?.choices && !another ? [{ type: 'not-offered', name: field.name }] : [];
}

/** Answers to several fields, given in their order with commas between them, or as one address. */
export function readInOrder({ text, situation }: Survey): Command[] {
  const { asking, setting, types } = situation;
  if (asking.length < 2) return [];
  const partOf = (name: string) => text.vocabulary.table('addressPart').get(splitWords(name).join(' ')) ?? name;
  const [{ reading } = { reading: undefined }] = findAddresses(text, {
    name: 'address',
    type: 'address',
    ...(asking.some(({ name }) => partOf(name) === 'line2') && { withLine2: true }),
  });
  const address =
    reading?.status === 'read' ? reading.value : reading?.status === 'doubt' ? reading.doubt.partial : undefined;
  const parts = asking.flatMap((field) => {
    const value = isObject(address) && own(address, partOf(field.name));
    return value && field.type === 'text' ? commandsFor(field, read(value), situation) : [];
  });
  if (parts.length > 1) return parts;
  const segments = text.raw
    .replace(/^\d\d?[.)] |\.$/gm, '')
    .split(/, |\n/)
    .map((segment) => prepare(segment, setting));
  const isBare = segments.every(
    (each, at) => asking[at]?.type !== 'text' || isWrittenAsName(each) || !each.vocabulary.known.occursIn(each.folded),
  );
  const commands = asking.flatMap((field, at) =>
    commandsFor(field, readValue(segments[at]?.raw ?? '', field, setting, types), situation),
  );
  return segments.length === asking.length && commands.length === asking.length && isBare && !text.raw.includes(':')
    ? commands
    : [];
}

/** Whether a message opens as an answer does, and not as a sentence about one: "Leave for home", not "I'd say Dana". */
export function opensAsText({ text, candidates }: Survey): boolean {
  const bare = withoutCourtesy(text);
  const { folded, vocabulary } = bare;
  const leads = vocabulary
    .words('frame', 'from', 'to', 'order', 'change', 'denial', 'opener', 'yes', 'courtesy')
    .opening(folded);
  const isName = isWrittenAsName(bare) && (!leads || opensName(bare)) && !vocabulary.words('own').opening(folded);
  const isPlain = !vocabulary.known.opening(folded) && !vocabulary.words('wish', 'question').opening(folded);
  const holdsMore = candidates.some(
    ({ rule, target, marked }) =>
      marked || (rule === NAME.capitals && !isName) || (target.field.type !== 'text' && !isName),
  );
  return tokenize(folded).length <= MAX_TEXT_WORDS && (isName || isPlain) && !holdsMore && !/[,?:]/.test(folded);
}

/** The words of some clauses as the answer to the one `text` field that is asked for. */
export function readText(survey: Survey, spans: readonly Span[]): Command[] {
  const { text, targets, situation } = survey;
  const [target, another] = targets.filter(
    ({ status, field }) => status === 'asked' && field.type === 'text' && !secretKindOf(field),
  );
  const words = spans.map(({ start, end }) => text.raw.slice(start, end).trim()).join(' ');
  const said = prepare(words, text.setting);
  if (!target || another || !/[\p{L}\d]/u.test(words) || readYesNo(said, {}) !== undefined || isMistypedCommand(said))
    return [];
  if (target.roles.includes('description')) return commandsFor(target.field, read(words), situation);
  const bare = withoutCourtesy(said);
  const { vocabulary } = bare;
  // "Will" is a name, and "my landlord" as good as one.
  const size = tokenize(bare.folded).length;
  const isCalled =
    size === 1
      ? isWrittenAsName(bare) &&
        vocabulary.words('common').fills(bare.folded) &&
        !vocabulary.words('placeholder').fills(bare.folded)
      : size === 2 && vocabulary.words('own').opening(bare.folded);
  if (isCalled && target.roles.some((role) => role === 'recipient' || role === 'ownName' || role === 'firstName'))
    return commandsFor(target.field, read(bare.raw), situation);
  const framing = blank(bare.folded, [...vocabulary.words('frame').spans(bare.folded)]);
  const isWhole = opensAsText(survey);
  const start = isWhole
    ? 0
    : (vocabulary.words('determiner').closing(bare.folded.slice(0, framing.search(/\S/)))?.start ??
      framing.search(/\S/));
  const value = excerpt(bare, { start, end: bare.raw.length });
  const isRemark =
    vocabulary.words('denial', 'placeholder', 'wrong', 'order', 'lacking').occursIn(value.folded) ||
    !/\S/.test(vocabulary.known.remove(value.folded));
  const isSentence = !isWhole && (start <= 0 || tokenize(value.folded).length > 3);
  const fits = !target.roles.includes('reference') || target.roles.includes('title');
  return fits && !isSentence && (!isRemark || (isWrittenAsName(value) && tokenize(value.folded).length > 1))
    ? commandsFor(target.field, read(value.raw), situation)
    : [];
}
