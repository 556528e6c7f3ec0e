import { type Json, own } from '../json.ts';
import type { Setting } from '../values/field.ts';
import { showValue } from '../values/show.ts';
import { interpret } from './expression/interpret.ts';
import { truthOf } from './expression/operands.ts';
import type { Expression } from './expression.ts';
import type { Template } from './tree.ts';

/** All that an expression can see. */
export interface Scope {
  readonly variables: Readonly<Record<string, Json>>;
  readonly setting: Setting;
}

/** The value of an expression. Throws an `ExpressionError` where the step must fail. */
export function evaluate(expression: Expression, scope: Scope): Json {
  return interpret(expression.node, {
    variable: (name) => own(scope.variables, name) ?? null,
    setting: () => scope.setting,
    locals: new Map(),
    work: 0,
  });
}

/** Whether a condition is true. Anything but true or false, null included, throws an `ExpressionError`. */
export function holds(expression: Expression, scope: Scope): boolean {
  return truthOf({ node: expression.node, value: evaluate(expression, scope) }, 'A condition');
}

/** A template's text with its values in it. The values are never evaluated again. */
export function render(template: Template, scope: Scope): string {
  let text = '';
  for (const part of template)
    text += typeof part === 'string' ? part : showValue(evaluate(part, scope), scope.setting);
  return text;
}
