import { isList, type Json, own, sameJson } from '../json.ts';
import { isBirthday } from '../values/cues.ts';
import type { Choice, Doubt, Field } from '../values/field.ts';
import { labelOf, showValue } from '../values/show.ts';
import { vocabularyOf } from '../values/words/vocabulary.ts';
import { evaluate, holds, render, type Scope } from '../workflow/evaluate.ts';
import type { Asked, AskedType } from '../workflow/tree.ts';
import { type Draft, inWords, phrase } from './draft.ts';
import { StepFailure } from './frames.ts';
import { isPhrase } from './phrases.ts';

function choicesOf(type: AskedType, scope?: Scope): readonly Choice[] | undefined {
  if (type.kind === 'options') return type.options.map((option) => ({ label: option, value: option }));
  if (type.kind === 'named' || !scope) return undefined;
  const list = evaluate(type.list, scope);
  if (!isList(list)) throw new StepFailure('no-choices', `\`${type.list.source}\` is not a list to choose from.`);
  if (list.length === 0) throw new StepFailure('no-choices', `\`${type.list.source}\` holds nothing to choose from.`);
  const { shownAs } = type;
  return list.map((value) => ({
    label: shownAs ? render(shownAs, { ...scope, variables: { ...scope.variables, it: value } }) : labelOf(value),
    value,
  }));
}

/** A step's field as readers see it. Without a scope it lacks whatever depends on variables. */
export function fieldOf(asked: Asked, scope?: Scope, text?: string): Field {
  const { name, type } = asked;
  const own =
    asked.question &&
    (scope ? render(asked.question, scope) : asked.question.filter((part) => typeof part === 'string').join(''));
  const question = own ?? text;
  const choices = choicesOf(type, scope);
  return {
    name,
    type: type.kind === 'named' ? type.name : type.many ? 'some of' : 'one of',
    ...(choices && { choices }),
    ...(question !== undefined && { question }),
  };
}

/** Whether a value is among a field's choices, when it has any. */
export function isOffered({ type, choices }: Field, value: Json): boolean {
  if (type !== 'one of' && type !== 'some of') return true;
  const offered = (item: Json) => choices?.some((choice) => sameJson(choice.value, item)) ?? false;
  return type === 'one of' ? offered(value) : isList(value) && value.length > 0 && value.every(offered);
}

/** Why a field's `where` refuses the value that the scope holds for it. `undefined` when it does not. */
export function refusalOf(draft: Draft, { where }: Asked, scope: Scope): string | undefined {
  if (!where || holds(where.condition, scope)) return undefined;
  return where.reason ? render(where.reason, scope) : phrase(draft, 'refused');
}

/** A field's value as the customer knows it. */
export function shownAnswer(draft: Draft, field: Field, value: Json): string {
  const label = (item: Json) =>
    field.choices?.find((choice) => sameJson(choice.value, item))?.label ?? showValue(item, draft.setting);
  return field.type === 'some of' && isList(value) ? value.map(label).join(', ') : label(value);
}

/** Choices as a numbered list. */
export function numbered(labels: readonly string[]): string {
  return labels.map((label, index) => `${index + 1}. ${label}`).join('\n');
}

/** The words that ask for one field. */
export function questionFor(draft: Draft, field: Field): string {
  return field.question ?? phrase(draft, 'askField', { name: inWords(field.name) });
}

/** How to answer a field, for a customer whose answer could not be read. */
export function hintFor(draft: Draft, field: Field): string | undefined {
  const custom = own(draft.context.types, field.type);
  const born = field.type === 'date' && isBirthday(field, vocabularyOf(draft.state.locale));
  const name = born ? 'hint.birthday' : `hint.${field.type}`;
  return custom ? custom.hint : isPhrase(name) ? phrase(draft, name) : undefined;
}

/** The narrower question that settles a doubt. */
export function narrowerQuestion(draft: Draft, doubt: Doubt): string {
  switch (doubt.reason) {
    case 'ambiguous':
      return `${phrase(draft, 'whichOne')}\n${numbered(doubt.options.map((option) => option.label))}`;
    case 'other-currency':
      return phrase(draft, 'otherCurrency', { currency: draft.state.currency });
    case 'incomplete': {
      const parts = doubt.missing.map((part) => {
        const name = `part.${part}`;
        return isPhrase(name) ? phrase(draft, name) : inWords(part);
      });
      return phrase(draft, 'incomplete', { parts: new Intl.ListFormat(draft.state.locale).format(parts) });
    }
  }
}
