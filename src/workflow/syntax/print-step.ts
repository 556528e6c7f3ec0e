import type { Expression } from '../expression.ts';
import type { Argument, Asked, AskedType, Branch, Step, StepOf } from '../tree.ts';
import { codeSpan } from './code.ts';
import { IDENTIFIER } from './cursor.ts';
import { printExpression, printTemplate, quoteString } from './text.ts';

const code = (expression: Expression) => codeSpan(printExpression(expression));

function printOption(option: string): string {
  const plain = /^[\p{L}\p{N}$€£][\p{L}\p{N}$€£%&+/'._ -]*$/u.test(option) && !/ {2}| $|^or\b/i.test(option);
  return plain ? option : printTemplate([option]);
}

function printType(type: AskedType): string {
  if (type.kind === 'named') return type.name;
  const lead = type.many ? 'some of' : 'one of';
  if (type.kind === 'list')
    return `${lead} ${code(type.list)}${type.shownAs ? `, shown as ${printTemplate(type.shownAs)}` : ''}`;
  return `${lead} ${type.options.length > 0 ? type.options.map(printOption).join(', ') : '`[]`'}`;
}

/** An asked value, from its name on. */
export function printAsked({ name, type, question, where }: Asked): string {
  return [
    `${codeSpan(name)} (${printType(type)})`,
    question ? ` ${printTemplate(question)}` : '',
    where ? `, where ${code(where.condition)}` : '',
    where?.reason ? ` else ${printTemplate(where.reason)}` : '',
  ].join('');
}

function printArgument({ name, value }: Argument): string {
  const source = printExpression(value);
  if (!IDENTIFIER.test(name)) return `${quoteString(name)}: ${source}`;
  return source === name ? name : `${name}: ${source}`;
}

function printInvocation(name: string, { args, as }: StepOf<'call' | 'run'>): string {
  return `${codeSpan(`${name}(${args.map(printArgument).join(', ')})`)}${as === undefined ? '' : ` as ${codeSpan(as)}`}`;
}

/** The line that opens one arm of an `If`. */
export function printBranch({ condition, prose }: Branch, first: boolean): string {
  const lead = first ? 'If' : 'Otherwise, if';
  if (condition) return `${lead} ${code(condition)}:`;
  if (!prose) return first ? 'If `true`:' : 'Otherwise:';
  const words = prose.text.trim().replace(/[\n\r]\s*/g, ' ');
  const misread = /^[*_:\s]*(?:["“”„«`'‘\\]|(?:it fails|declined)\W*$|nobody answers (?:with)?in\b|$)/i.test(words);
  return `${lead} ${misread ? '\\' : ''}${words}:`;
}

const sentence = (text: string) => (text.endsWith('"') ? text : `${text}.`);

/** A step's first line, with no list marker and nothing that is nested under it. */
export function printStep(step: Step): string {
  switch (step.kind) {
    case 'say':
      return `Say ${printTemplate(step.text)}`;
    case 'ask': {
      const [field] = step.fields;
      if (!step.grouped && field) return sentence(`Ask ${printTemplate(step.text)} as ${printAsked(field)}`);
      return `Ask ${printTemplate(step.text)} for${step.until ? `, until ${code(step.until)}` : ''}:`;
    }
    case 'confirm':
      return `Confirm ${printTemplate(step.text)}`;
    case 'call':
      return `Call ${printInvocation(step.tool, step)}.`;
    case 'run':
      return `Run ${printInvocation(step.workflow, step)}.`;
    case 'if':
      return step.branches[0] ? printBranch(step.branches[0], true) : 'Do nothing.';
    case 'set':
      return `Set ${codeSpan(step.name)} to ${code(step.value)}.`;
    case 'repeat':
      return `Repeat up to ${step.times} time${step.times === 1 ? '' : 's'}:`;
    case 'for-each':
      return `For each ${codeSpan(step.name)} in ${code(step.list)}:`;
    case 'stop-repeating':
      return 'Stop repeating.';
    case 'go-to':
      return `Go to [${step.label.replace(/[[\]\\]/g, '\\$&')}](#${step.anchor}).`;
    case 'ask-team':
      return sentence(`Ask ${codeSpan(step.team)} ${printTemplate(step.text)} as ${printAsked(step.field)}`);
    case 'hand-off':
      return `Hand off to ${codeSpan(step.team)} ${printTemplate(step.reason)}`;
    case 'stop':
      return step.value ? `Stop with ${code(step.value)}.` : 'Stop.';
    case 'nothing':
      return 'Do nothing.';
    case 'mark-verified':
      return 'Mark as verified.';
    case 'open': {
      const [first = ''] = step.prose.text.trim().split('\n', 1);
      return step.result ? sentence(`${first} as ${printAsked(step.result)}`) : first;
    }
  }
}
