import type { Expression } from './expression.ts';
import type { Asked, Step, Steps, Template, Workflow } from './tree.ts';

/** The lists of steps nested directly under a step. */
export function childrenOf(step: Step): Steps[] {
  switch (step.kind) {
    case 'if':
      return step.branches.map((branch) => branch.steps);
    case 'repeat':
    case 'for-each':
      return [step.steps];
    case 'confirm':
      return step.onDeclined ? [step.onDeclined] : [];
    case 'ask':
    case 'call':
    case 'run':
      return step.onFailure ? [step.onFailure] : [];
    case 'ask-team':
      return [step.timeout?.steps, step.onFailure].filter((steps) => steps !== undefined);
    default:
      return [];
  }
}

/** Every step, nested ones included, in the order of the text. */
export function stepsOf(from: Workflow | Steps): Step[] {
  const found: Step[] = [];
  const visit = (steps: Steps) => {
    for (const step of steps) {
      found.push(step);
      childrenOf(step).forEach(visit);
    }
  };
  if ('sections' in from) for (const section of from.sections) visit(section.steps);
  else visit(from);
  return found;
}

/** The values that a step obtains from a customer, an expert or a model. */
export function askedOf(step: Step): readonly Asked[] {
  if (step.kind === 'ask') return step.fields;
  if (step.kind === 'ask-team') return [step.field];
  return step.kind === 'open' && step.result ? [step.result] : [];
}

/** The variables that a step itself binds. */
export function bindingsOf(step: Step): string[] {
  if (step.kind === 'set' || step.kind === 'for-each') return [step.name];
  if (step.kind === 'call' || step.kind === 'run') return step.as === undefined ? [] : [step.as];
  return askedOf(step).map((asked) => asked.name);
}

function inTemplate(template: Template = []): Expression[] {
  return template.filter((part) => typeof part !== 'string');
}

function inAsked({ question, type, where }: Asked): Expression[] {
  return [
    ...inTemplate(question),
    ...(type.kind === 'list' ? [type.list, ...inTemplate(type.shownAs)] : []),
    ...(where ? [where.condition, ...inTemplate(where.reason)] : []),
  ];
}

/** The expressions of a step itself, without those of its nested steps. */
export function expressionsOf(step: Step): Expression[] {
  switch (step.kind) {
    case 'say':
    case 'confirm':
      return inTemplate(step.text);
    case 'ask':
      return [...inTemplate(step.text), ...step.fields.flatMap(inAsked), ...(step.until ? [step.until] : [])];
    case 'ask-team':
      return [...inTemplate(step.text), ...inAsked(step.field)];
    case 'open':
      return step.result ? inAsked(step.result) : [];
    case 'call':
    case 'run':
      return step.args.map((arg) => arg.value);
    case 'if':
      return step.branches.flatMap((branch) => branch.condition ?? []);
    case 'set':
    case 'stop':
      return step.value ? [step.value] : [];
    case 'for-each':
      return [step.list];
    case 'hand-off':
      return inTemplate(step.reason);
    case 'repeat':
    case 'stop-repeating':
    case 'go-to':
    case 'nothing':
    case 'mark-verified':
      return [];
  }
}
