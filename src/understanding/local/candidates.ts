import type { Situation } from '../../conversation/understanding.ts';
import { type Json, own } from '../../json.ts';
import type { Role } from '../../language/language.ts';
import { covers, fold, overlaps, type Span } from '../../language/text.ts';
import { secretKindOf } from '../../secrets/fields.ts';
import { labelsOf, rolesOf, topicRoots } from '../../values/about.ts';
import type { Field } from '../../values/field.ts';
import { findValues } from '../../values/find.ts';
import { type Found, read, type Text } from '../../values/parsers/found.ts';
import { findOptions } from '../../values/parsers/options.ts';
import type { Clause } from '../clauses.ts';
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
export interface Survey {
  readonly text: Text;
  readonly situation: Situation;
  readonly clauses: readonly Clause[];
  readonly targets: readonly Target[];
  /** The roots of the words that the task and its fields use. */
  readonly topic: ReadonlySet<string>;
  /** The values whose form tells their type, whether or not a field wants them. */
  readonly typed: readonly Span[];
  readonly candidates: readonly Candidate[];
}

/** Types that are looked for even if no field has them, so that the "3" of "March 3" is not a count. */
const ALWAYS_FOUND = ['date', 'time', 'money', 'email'];

function targetsOf({ asking, given, later, question, scope }: Situation, { vocabulary }: Text): Target[] {
  const target = (status: Target['status']) => (field: Field) => ({
    field,
    status,
    roles: rolesOf(field, vocabulary),
    labels: labelsOf(field, vocabulary),
  });
  const asked = asking.map((field) => (asking.length === 1 ? { question, ...field } : field));
  const all = [
    ...asked.map(target(scope === 'earlier' ? 'later' : 'asked')),
    ...given.toReversed().map(target('given')),
    ...later.map(target('later')),
  ];
  const distinct = all.filter(({ field }, at) => all.findIndex((other) => other.field.name === field.name) === at);
  const order = [...asking, ...given, ...later].map(({ name }) => name);
  return distinct.sort((a, b) => order.indexOf(a.field.name) - order.indexOf(b.field.name));
}

/** The names that a `text` field could hold. A person's name is split where the parts are asked for apart. */
function namesFor({ roles }: Target, names: readonly Found[], targets: readonly Target[], { raw }: Text): Found[] {
  const isSplit = (['firstName', 'lastName'] as const).every((role) =>
    targets.some((each) => each.roles.includes(role)),
  );
  return names.flatMap((name) => {
    const words = raw.slice(name.start, name.end);
    if (name.rule === NAME.reference) return roles.includes('reference') || /\p{L}|\d{5}/u.test(words) ? name : [];
    if (roles.includes('reference') && !roles.includes('title') && !/^[\p{Lu}\d]+$/u.test(words)) return [];
    const cut = isSplit && words.includes(' ') ? name.start + words.lastIndexOf(' ') : undefined;
    const part =
      cut &&
      (roles.includes('firstName')
        ? { start: name.start, end: cut }
        : roles.includes('lastName') && { start: cut + 1, end: name.end });
    return part ? { ...name, ...part, reading: read(raw.slice(part.start, part.end)) } : name;
  });
}

/** The numbers in a text, and counts that have none: "no children" and, in answer to "how many?", "a room". */
function findCounts(text: Text, { field, labels, status }: Target): Found[] {
  const { folded, vocabulary } = text;
  const numbers = findValues(text, field, {});
  const counts = ({ end }: Span) => labels.named.has(vocabulary.root(/^ (\p{L}+)/u.exec(folded.slice(end))?.[1] ?? ''));
  const before = (set: 'zero' | 'article', value: number) =>
    vocabulary
      .words(set)
      .spans(folded)
      .filter(counts)
      .map((span) => ({ ...span, rule: 'a count with no number', reading: read(value), marked: false }));
  return [
    ...numbers,
    ...before('zero', 0),
    ...(status === 'asked' && numbers.length === 0 ? before('article', 1) : []),
  ];
}

/** Finds every value in a message that some field could take. */
export function survey(text: Text, clauses: readonly Clause[], situation: Situation): Survey {
  const { types, task } = situation;
  const targets = targetsOf(situation, text);
  const subject = topicRoots(fold(task?.subject ?? '').replaceAll('_', ' '), text.vocabulary);
  const topic = new Set([...subject, ...targets.flatMap(({ labels }) => [...labels.named, ...labels.asked])]);
  const isFree = ({ field }: Target) => field.type === 'text' && !own(types, 'text') && !secretKindOf(field);
  const valuesFor = (target: Target): Found[] => {
    const { field, labels, status } = target;
    if (secretKindOf(field)) return findValues(text, field, types);
    if (field.type === 'integer' && !own(types, 'integer')) return findCounts(text, target);
    const found = field.choices
      ? findOptions(text, field, new Set([...labels.named, ...subject.slice(0, 1)]))
      : findValues(text, field, types);
    // A bare number is a position or an hour only in answer to its question.
    const isBare = ({ marked, rule }: Found) =>
      !marked && (field.type === 'time' || (field.choices && rule === 'a number'));
    return found.filter(
      (each) =>
        status === 'asked' ||
        !isBare(each) ||
        (!field.choices &&
          !targets.some((other) => other.roles.includes('headcount') || other.roles.includes('amount'))),
    );
  };
  const found = targets.flatMap((target) => valuesFor(target).map((each) => ({ ...each, target })));
  const general = ALWAYS_FOUND.flatMap((type) =>
    findValues(text, { name: type, type }, {}).map((each) => ({ ...each, type })),
  );
  const typed = [
    ...general,
    ...found.filter(({ target }) => !target.field.choices).map((each) => ({ ...each, type: each.target.field.type })),
  ].filter(({ marked }) => marked);
  // A whole number may be asked for where an amount is meant.
  const isInside = (candidate: Candidate) =>
    typed.some((other) => {
      const sameKind =
        other.type === candidate.target.field.type ||
        (other.type === 'money' && candidate.target.roles.includes('amount'));
      return overlaps(other, candidate) && !sameKind && !candidate.marked && !candidate.target.field.choices;
    });
  const names = targets.some(isFree) ? findNames(text, clauses, typed, topic) : [];
  const isLabel = (name: Span) => found.some((each) => each.rule === 'a label' && covers(each, name));
  const named = targets.filter(isFree).flatMap((target) =>
    namesFor(
      target,
      names.filter((name) => !isLabel(name)),
      targets,
      text,
    ).map((each) => ({ ...each, target })),
  );
  return {
    text,
    situation,
    clauses,
    targets,
    topic,
    typed,
    candidates: [...found.filter((each) => !isInside(each)), ...named],
  };
}
