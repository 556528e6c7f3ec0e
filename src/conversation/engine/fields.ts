import { isList, type Json, sameJson } from '../../json.ts';
import type { Choice, Field } from '../../values/field.ts';
import { labelOf } from '../../values/show.ts';
import { evaluate, holds, render, type Scope } from '../../workflow/evaluate.ts';
import { printWorkflow } from '../../workflow/print.ts';
import type { Asked, AskedType, Template, Workflow } from '../../workflow/tree.ts';
import { stepsOf } from '../../workflow/walk.ts';
import type { Draft } from '../draft.ts';
import { phrase } from '../speech/outbox.ts';
import { StepFailure } from './failure.ts';
import { forEachAround } from './rounds.ts';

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

/** A question before its values are known. */
function withGaps(template: Template): string {
  return template.map((part) => (typeof part === 'string' ? part : '…')).join('');
}

/** A step's field as readers see it. Without a scope it lacks whatever depends on variables. */
export function fieldOf(asked: Asked, scope?: Scope, text?: string): Field {
  const { name, type } = asked;
  const own = asked.question && (scope ? render(asked.question, scope) : withGaps(asked.question));
  const question = own ?? text;
  const choices = choicesOf(type, scope);
  return {
    name,
    type: type.kind === 'named' ? type.name : type.many ? 'some of' : 'one of',
    ...(choices && { choices }),
    ...(question !== undefined && { question }),
  };
}

/** Marks an address whose second line the workflow uses. Any other keeps both lines in `street`. */
export function inWorkflow(field: Field, workflow: Workflow): Field {
  return field.type === 'address' && /\bline2\b/.test(printWorkflow(workflow)) ? { ...field, withLine2: true } : field;
}

type Placed = { readonly line: number; readonly field: Field };

const fields = new WeakMap<Workflow, readonly Placed[]>();

/** Every field that a workflow can ask the customer for, as far as it is known without running it. */
export function fieldsOf(workflow: Workflow): readonly Placed[] {
  const found =
    fields.get(workflow) ??
    stepsOf(workflow).flatMap((step) => {
      if (step.kind !== 'ask') return [];
      const text = step.grouped ? undefined : withGaps(step.text);
      const repeated = forEachAround(workflow, step.at.line).length > 0 && { round: 0 };
      return step.fields.map((asked) => ({
        line: step.at.line,
        field: { ...inWorkflow(fieldOf(asked, undefined, text), workflow), ...repeated },
      }));
    });
  fields.set(workflow, found);
  return found;
}

/** Whether any step of a workflow asks for a code. */
export function asksForCode(workflow: Workflow): boolean {
  return fieldsOf(workflow).some(({ field }) => field.type === 'code');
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
