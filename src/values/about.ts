import type { Role } from '../language/language.ts';
import { fold, splitWords, tokenize } from '../language/text.ts';
import { type Vocabulary, vocabularyFor } from '../language/vocabulary.ts';
import type { Field } from './field.ts';

// What a field is about, as far as its name and question tell.

const TEXT_ROLES = [
  'description',
  'reference',
  'place',
  'recipient',
  'ownName',
  'firstName',
  'lastName',
  'maker',
  'title',
] as const;

function possibleRoles(type: string): readonly Role[] {
  if (type === 'date' || type === 'time') return ['start', 'end', 'birth'];
  if (type === 'integer' || type === 'number') return ['headcount', 'amount', 'duration'];
  return ['origin', 'destination', ...(type === 'text' ? TEXT_ROLES : (['place', 'recipient'] as const))];
}

/** The sentence of a question that does the asking, folded. */
export function askingSentence(question = ''): string {
  const sentences = fold(question.slice(0, 2000))
    .split(/(?<=[.!?])\s+|\n/)
    .filter(Boolean);
  return sentences.findLast((sentence) => sentence.endsWith('?')) ?? sentences[0] ?? '';
}

/** A field's roles, by its name or else by its question. */
export function rolesOf({ name, type, question }: Field, vocabulary: Vocabulary): Role[] {
  const named = (words: string) =>
    possibleRoles(type).filter((role) => vocabulary.role(role, 'named').occursIn(splitWords(words).join(' ')));
  if (type === 'money') return ['amount'];
  const byName = named(name);
  return byName.length > 0 ? byName : named(askingSentence(question));
}

/** Whether a field has a role, such as that of a date of birth. */
export function hasRole(field: Field, role: Role, locale: string): boolean {
  return rolesOf(field, vocabularyFor(locale)).includes(role);
}

/** The roots of the words in a folded text that say what it is about. Verbs such as "send" count. */
export function topicRoots(folded: string, vocabulary: Vocabulary): string[] {
  const small = vocabulary.words(
    'frame',
    'common',
    'courtesy',
    'determiner',
    'copula',
    'from',
    'to',
    'denial',
    'bound',
  );
  return tokenize(small.remove(folded)).flatMap(({ word }) => (/\d/.test(word) ? [] : vocabulary.root(word)));
}

/** The roots of the words in a field's name, and of those in its question. */
export function labelsOf(field: Field, vocabulary: Vocabulary): { named: Set<string>; asked: Set<string> } {
  const kind = field.type === 'text' || field.choices ? '' : field.type;
  return {
    named: new Set(topicRoots(splitWords(field.name).join(' '), vocabulary)),
    asked: new Set(topicRoots(`${askingSentence(field.question)} ${kind}`, vocabulary)),
  };
}
