import type { Situation } from '../conversation/understanding.ts';
import { fold, tokenize } from '../language/text.ts';
import { editDistance } from '../suggest.ts';
import { labelsOf, rolesOf, topicRoots } from '../values/about.ts';
import type { Field, Reading } from '../values/field.ts';
import { findValues } from '../values/find.ts';
import { excerpt, MAX_READ_LENGTH, read, type Text } from '../values/parsers/found.ts';
import { readYesNo } from '../values/parsers/yes-no.ts';
import { readWhole } from '../values/read.ts';
import { commandFor, exactAct } from './acts.ts';
import { splitClauses } from './clauses.ts';
import { holdsReservation } from './consent.ts';

/** The most words in a bare answer: one written as a name, and one in lower case. */
const MAX_WORDS = { name: 10, plain: 3 };

/** Whether a text is one slip of the finger from a command, as "cancle" is. */
export function isMistypedCommand({ folded, vocabulary }: Text): boolean {
  const { cancel, person, repeat, menu } = vocabulary.examples;
  const sorted = (word: string) => [...word].sort().join('');
  // Many names are one letter from a short word, so there only swapped letters count.
  const isSlip = (command: string) =>
    (folded.length >= 6
      ? Math.abs(command.length - folded.length) < 2
      : folded.length >= 4 && sorted(command) === sorted(folded)) && editDistance(folded, fold(command)) === 1;
  return !/\d/.test(folded) && [...cancel, ...person, ...repeat, ...menu].some(isSlip);
}

/** Whether a text is a yes or a no, and so no answer. A sentence such as "I never use it" can be a reason all the same. */
export function isOnlyYesOrNo(text: Text, isDescription: boolean): boolean {
  return readYesNo(text, {}) !== undefined && !(isDescription && tokenize(text.folded).length > MAX_WORDS.plain);
}

/** A text without "Hi," before it, "please" after it, and the marks around it. */
export function withoutCourtesy(text: Text): Text {
  const { folded, vocabulary } = text;
  const opening = vocabulary.words('courtesy', 'yes').opening(folded);
  const start = opening && /^[,.!]+ \S/.test(folded.slice(opening.end)) ? opening.end : 0;
  const closing = vocabulary.words('courtesy').closing(folded.replace(/[.!]+$/, ''));
  const isCourtesy =
    closing &&
    closing.start > start &&
    (/[,.!] $/.test(folded.slice(0, closing.start)) || /^(?:\p{Ll}{4}|\p{L}{6})/u.test(text.raw.slice(closing.start)));
  const words = text.raw.slice(start, isCourtesy ? closing.start : undefined).replace(/^[,.! ]+|[,! ]+$/g, '');
  // The last stop of "D.C." stays.
  const bare = words.replace(/(?<!\.\p{L})\.$/u, '');
  const inner = /^["“]([^"“”]+)["”]$/.exec(bare)?.[1] ?? bare;
  const from = text.raw.indexOf(inner);
  return excerpt(text, { start: from, end: from + inner.length });
}

/** Whether every word that a title would capitalise has a capital or a digit. */
export function isWrittenAsName({ raw, folded, vocabulary }: Text): boolean {
  const words = tokenize(vocabulary.words('nameJoiner', 'and').remove(folded));
  return /\p{Ll}/u.test(raw) && words.every(({ start }) => !/^\p{Ll}/u.test(raw.slice(start)));
}

/** Whether a known word at the start may be a name's own: the "The" of a title, or the "Ty" of "Ty Moore". */
export function opensName({ folded, vocabulary }: Text): boolean {
  const short = vocabulary.words('courtesy', 'yes').opening(folded);
  const isName = short !== undefined && short.end <= 2 && vocabulary.actOf(folded.slice(0, 2)) !== 'greeting';
  return (
    isName || (vocabulary.words('determiner').opening(folded) !== undefined && !vocabulary.words('own').opening(folded))
  );
}

/** An account in the customer's words is whole, unless a part of it asks for something, corrects or steers. */
function isOnlyDescription(text: Text, situation: Situation): boolean {
  const { folded, vocabulary } = text;
  const words = tokenize(folded).length;
  const isForeign = words > MAX_WORDS.plain && tokenize(vocabulary.known.remove(folded)).length > 0.8 * words;
  const steers = (phrase: string) => {
    const act =
      exactAct(phrase, text) ??
      (vocabulary.actOf(phrase.trim().split(' ', 2).join(' ')) === 'wait' ? 'wait' : undefined);
    const command = act && commandFor(act, text, situation);
    return (
      (command !== undefined && command.type !== 'small-talk') ||
      vocabulary.words('change').opening(phrase) !== undefined
    );
  };
  const plain = splitClauses(text).every(({ mood }) => mood === 'statement') && !folded.split(/[,.;!]/).some(steers);
  return plain && vocabulary.hasFolder && !isForeign && !vocabulary.words('cancel', 'staff').occursIn(folded);
}

function isOnlyName(text: Text, field: Field, situation: Situation): boolean {
  const { raw, folded, vocabulary } = text;
  const { asking, given, later, types, task } = situation;
  const words = tokenize(folded);
  const others = [...asking, ...given, ...later].filter(({ name }) => name !== field.name);
  const shared = asking.filter(({ type }) => type === 'text').length > 1;
  if (
    words.length > MAX_WORDS.name ||
    /[?\n]|: |[.!] \S.* /.test(raw.replace(/\b\p{L}{1,3}\./gu, '')) ||
    (shared && words.length > 1)
  )
    return false;
  if (
    (asking.length > 1 && raw.includes(',')) ||
    vocabulary.words('placeholder').fills(folded) ||
    vocabulary.words('staff').occursIn(folded)
  )
    return false;
  const roles = rolesOf(field, vocabulary);
  if (roles.includes('reference') && !roles.includes('title') && /^\D*\p{Ll}\D*$/u.test(raw) && roles.length === 1)
    return false;
  const fitsOther = (other: Field) =>
    other.type !== 'yes/no' &&
    (findValues(text, other, types).some(({ marked }) => marked) ||
      (/\p{L}/u.test(raw) && readWhole(text, other, types)));
  if (others.some(fitsOther)) return false;
  if (words.length === 1 && /\d/.test(raw)) return true;
  // In a language with no folder, a single word may be any command.
  if (!vocabulary.hasFolder && (words.length === 1 || !isWrittenAsName(text))) return false;
  const topic = new Set(
    [field, ...others].flatMap((each) => Object.values(labelsOf(each, vocabulary)).flatMap((roots) => [...roots])),
  );
  for (const root of topicRoots(fold(task?.subject ?? '').replaceAll('_', ' '), vocabulary)) topic.add(root);
  if (words.length > 1 && isWrittenAsName(text)) {
    // Any first word has a capital, so "In Berkeley" and "It's Dana" only look like names.
    const leads = vocabulary.known.opening(folded) && !opensName(text);
    return !leads || /^\p{Lu}{2}/u.test(raw);
  }
  return (
    words.length <= MAX_WORDS.plain &&
    !vocabulary.known.occursIn(folded) &&
    !words.some(({ word }) => topic.has(vocabulary.root(word)))
  );
}

/** The answer to a `text` question, where the whole message is that and can be nothing else. */
export function readBareText(text: Text, field: Field, situation: Situation): Reading | undefined {
  const listed = field.listed && readWhole(text, field, {});
  if (listed) return listed;
  const described = rolesOf(field, text.vocabulary).includes('description') && situation.asking.length === 1;
  // Any words can be a text, and these may be against the write that is still to come.
  if (situation.agreed !== undefined && holdsReservation(text.folded, text.vocabulary)) return undefined;
  if (text.raw.length > MAX_READ_LENGTH) return described ? read(text.raw) : undefined;
  if (!/[\p{L}\d]/u.test(text.raw) || isOnlyYesOrNo(text, described) || isMistypedCommand(text)) return undefined;
  if (described) return isOnlyDescription(text, situation) ? read(text.raw) : undefined;
  const bare = withoutCourtesy(text);
  const value = rolesOf(field, text.vocabulary).includes('reference') ? bare.raw.replace(/^#/, '') : bare.raw;
  return bare.raw !== '' && isOnlyName(bare, field, situation) ? read(value) : undefined;
}
