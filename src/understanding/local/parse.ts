import type { Situation } from '../../conversation/understanding.ts';
import { isObject, type Json, own } from '../../json.ts';
import type { Role } from '../../language/language.ts';
import { covers, overlaps, type Span, splitWords } from '../../language/text.ts';
import type { Vocabulary } from '../../language/vocabulary.ts';
import { secretKindOf } from '../../secrets/fields.ts';
import { labelsOf, rolesOf, topicRoots } from '../../values/about.ts';
import type { Field } from '../../values/field.ts';
import { findValues } from '../../values/find.ts';
import { type Found, read, type Text } from '../../values/parsers/found.ts';
import { findOptions } from '../../values/parsers/options.ts';
import { type Clause, splitClauses } from '../clauses.ts';
import { findNames, NAME } from './names.ts';

/** A field that a message may give a value for. */
export interface Target {
  readonly field: Field & { readonly value?: Json };
  readonly status: 'asked' | 'given' | 'later';
  readonly roles: readonly Role[];
  /** The roots of the words in its name, and of those in its question. */
  readonly labels: ReturnType<typeof labelsOf>;
}

/** A value in a message, as one field would read it. */
export interface Candidate extends Found {
  readonly target: Target;
}

/** A message, with all that the local reader finds in it. */
export interface Parsed {
  readonly text: Text;
  readonly folded: string;
  readonly words: Vocabulary['words'];
  readonly situation: Situation;
  readonly clauses: readonly Clause[];
  readonly targets: readonly Target[];
  /** The roots of the words in the task's name, and of all that the task and its fields use. */
  readonly subject: readonly string[];
  readonly topic: ReadonlySet<string>;
  /** The values whose form tells their type, whether or not a field wants them. */
  readonly typed: readonly Span[];
  readonly candidates: readonly Candidate[];
}

/** Types that are looked for even if no field has them, so that the "3" of "March 3" is not a count. */
const ALWAYS_FOUND = ['date', 'time', 'money', 'email'];

function findTargets({ asking, given, later, question, scope }: Situation, { vocabulary }: Text): Target[] {
  const targets = new Map<string, Target>();
  const add = (field: Field, status: Target['status']) =>
    targets.set(field.name, { field, status, roles: rolesOf(field, vocabulary), labels: labelsOf(field, vocabulary) });
  for (const field of asking)
    add(asking.length === 1 ? { question, ...field } : field, scope === 'earlier' ? 'later' : 'asked');
  for (const field of given) if (!asking.some(({ name }) => name === field.name)) add(field, 'given');
  for (const field of later) if (!targets.has(field.name)) add(field, 'later');
  return [...targets.values()];
}

/** What a `text` field takes of a name. A person's is split where its parts are asked for apart. */
function nameFor({ roles }: Target, name: Found, targets: readonly Target[], { raw }: Text): Found[] {
  const words = raw.slice(name.start, name.end);
  if (name.rule === NAME.reference) return roles.includes('reference') || /\p{L}|\d{5}/u.test(words) ? [name] : [];
  if (roles.includes('reference') && !roles.includes('title') && !/^[\p{Lu}\d]+$/u.test(words)) return [];
  const isAsked = (role: Role) => targets.some((each) => each.roles.includes(role));
  if (!isAsked('firstName') || !isAsked('lastName') || !words.includes(' ')) return [name];
  const cut = name.start + words.lastIndexOf(' ');
  const part = {
    ...name,
    ...(roles.includes('firstName') && { end: cut }),
    ...(roles.includes('lastName') && { start: cut + 1 }),
  };
  return [{ ...part, reading: read(raw.slice(part.start, part.end)) }];
}

/** The numbers in a text, and counts that have none: "no children" and, in answer to "how many?", "a room". */
function findCounts(text: Text, { field, labels, status }: Target): Found[] {
  const { folded, vocabulary } = text;
  const numbers = findValues(text, field, {});
  const counts = ({ end }: Span) => labels.named.has(vocabulary.root(/^ (\p{L}+)/u.exec(folded.slice(end))?.[1] ?? ''));
  const worth = (value: number) => (span: Span) => ({ ...span, rule: 'a count', reading: read(value), marked: false });
  const ones = status === 'asked' && numbers.length === 0 ? vocabulary.words('article').spans(folded) : [];
  const zeros = vocabulary.words('zero').spans(folded);
  return [...numbers, ...zeros.filter(counts).map(worth(0)), ...ones.filter(counts).map(worth(1))];
}

/** Finds every value in a message that some field could take. */
export function parse(text: Text, situation: Situation): Parsed {
  const { folded, vocabulary } = text;
  const { types, task } = situation;
  const [clauses, targets] = [splitClauses(text), findTargets(situation, text)];
  const described = topicRoots(splitWords(task?.subject ?? '').join(' '), vocabulary);
  const subject = topicRoots(splitWords(task?.workflow ?? '').join(' '), vocabulary);
  const topic = new Set([...described, ...targets.flatMap(({ labels }) => [...labels.named, ...labels.asked])]);
  const isPlain = ({ field }: Target, type: string) => field.type === type && !own(types, type) && !secretKindOf(field);
  const isCounting = targets.some(({ roles }) => roles.includes('headcount') || roles.includes('amount'));
  const valuesFor = (target: Target): Found[] => {
    const { field, labels, status } = target;
    if (isPlain(target, 'integer')) return findCounts(text, target);
    // What a request is for describes none of the customer's records: "I want a refund" picks no refunded order.
    const purpose = situation.scope === 'earlier' && isObject(field.choices?.[0]?.value) ? described : [];
    const nouns = new Set([...labels.named, ...purpose, ...subject.slice(0, status === 'asked' ? 1 : undefined)]);
    const found = field.choices ? findOptions(text, field, nouns) : findValues(text, field, types);
    // A bare number is a position, or an hour rather than a count, only in answer to its question.
    const isBare = ({ marked, rule }: Found) =>
      !marked && (field.choices ? rule === 'a number' : field.type === 'time' && isCounting);
    return found.filter((each) => status === 'asked' || !isBare(each));
  };
  const found = targets.flatMap((target) =>
    valuesFor(target).map((each) => ({ ...each, target, type: target.field.type })),
  );
  const general = ALWAYS_FOUND.flatMap((type) =>
    findValues(text, { name: type, type }, {}).map((each) => ({ ...each, type })),
  );
  const typed = [...general, ...found.filter(({ target }) => !target.field.choices)].filter(({ marked }) => marked);
  // A whole number may be asked for where an amount is meant.
  const fits = ({ field, roles }: Target, type: string) =>
    type === field.type || (type === 'money' && roles.includes('amount'));
  const isOwn = (each: Candidate) => typed.every((other) => !overlaps(other, each) || fits(each.target, other.type));
  const values = found.filter((each) => each.marked || each.target.field.choices || isOwn(each));

  const free = targets.filter((target) => isPlain(target, 'text'));
  const isLabel = (name: Span) => found.some((each) => each.rule === 'a label' && covers(each, name));
  const names = free.length > 0 ? findNames(text, clauses, typed, topic).filter((name) => !isLabel(name)) : [];
  const named = free.flatMap((target) =>
    names.flatMap((name) => nameFor(target, name, targets, text)).map((each) => ({ ...each, target })),
  );
  const candidates = [...values, ...named];
  return { text, folded, words: vocabulary.words, situation, clauses, targets, subject, topic, typed, candidates };
}
