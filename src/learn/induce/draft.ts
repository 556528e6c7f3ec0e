import { type Condition, printCondition } from './conditions/condition.ts';
import { isName, sourceOf } from './trace.ts';

/** A learned step. Expressions are source text, and texts may hold `{expressions}`. */
export type Draft =
  | {
      readonly kind: 'call';
      readonly tool: string;
      readonly args: readonly (readonly [name: string, source: string])[];
      readonly as?: string;
      /** The runs went on when it failed. */
      readonly tolerant?: boolean;
    }
  | { readonly kind: 'ask'; readonly name: string; readonly type: string; readonly text: string }
  | { readonly kind: 'set'; readonly name: string; readonly source: string }
  | { readonly kind: 'say'; readonly text: string }
  /** An open step, in which a model answers the request from these variables. */
  | { readonly kind: 'answer'; readonly results: readonly string[] }
  | { readonly kind: 'confirm'; readonly text: string }
  | {
      readonly kind: 'if';
      /** A text is an open condition. */
      readonly condition: Condition | string;
      readonly steps: Drafts;
      readonly otherwise: Drafts;
    }
  | { readonly kind: 'for-each'; readonly name: string; readonly list: string; readonly steps: Drafts }
  | { readonly kind: 'stop' };

export type Drafts = readonly Draft[];
export type Call = Extract<Draft, { kind: 'call' }>;

/** Every step, nested ones included. */
export function allOf(steps: Drafts): Draft[] {
  return steps.flatMap((step) => [
    step,
    ...('steps' in step ? allOf(step.steps) : []),
    ...(step.kind === 'if' ? allOf(step.otherwise) : []),
  ]);
}

/** The variables that a step itself binds. */
export function bindsOf(step: Draft): string[] {
  return 'name' in step ? [step.name] : step.kind === 'call' && step.as ? [step.as] : [];
}

/** The source of all that a step itself evaluates. */
export function readsOf(step: Draft): string {
  if (step.kind === 'call') return step.args.map(([, source]) => source.replaceAll(' : ', ' ; ')).join('\n');
  if (step.kind === 'if') return typeof step.condition === 'string' ? step.condition : printCondition(step.condition);
  if (step.kind === 'for-each' || step.kind === 'set') return 'list' in step ? step.list : step.source;
  if (step.kind === 'answer') return step.results.join('\n');
  const placed = 'text' in step ? (step.text.match(/\{[^}]*\}/g) ?? []) : [];
  return [...(step.kind === 'ask' && step.type.includes('`') ? [step.type] : []), ...placed].join('\n');
}

/** Whether some source reads a variable. */
export function isRead(name: string, source: string): boolean {
  return new RegExp(`(?<![\\w.])${name}(?![\\w(])(?!: )`).test(source);
}

/** The steps with `change` applied to each list of them, innermost first. */
export function mapBlocks(steps: Drafts, change: (block: Drafts) => Drafts): Drafts {
  return change(
    steps.map((step) => {
      if (step.kind === 'for-each') return { ...step, steps: mapBlocks(step.steps, change) };
      if (step.kind !== 'if') return step;
      return { ...step, steps: mapBlocks(step.steps, change), otherwise: mapBlocks(step.otherwise, change) };
    }),
  );
}

/** Markdown list items, one level deeper. */
export function indented(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`);
}

/** A text in quotes. */
export function quoted(text: string): string {
  const plain = text
    .replace(/\s+/g, ' ')
    .replace(/[“”„«»]/g, '"')
    .replace(/`/g, "'");
  return `"${plain.replace(/["\\]/g, '\\$&')}"`;
}

function linesOfIf(step: Extract<Draft, { kind: 'if' }>, lead: string): string[] {
  const { condition, steps, otherwise } = step;
  const head = `- ${lead} ${typeof condition === 'string' ? condition : `\`${printCondition(condition)}\``}:`;
  const arm = [head, ...indented(steps.length > 0 ? linesOf(steps) : ['- Do nothing.'])];
  const [next] = otherwise;
  if (next?.kind === 'if' && otherwise.length === 1) return [...arm, ...linesOfIf(next, 'Otherwise, if')];
  return next ? [...arm, '- Otherwise:', ...indented(linesOf(otherwise))] : arm;
}

function linesOfStep(step: Draft): string[] {
  switch (step.kind) {
    case 'call': {
      const args = step.args.map(([name, source]) =>
        name === source ? name : `${isName(name) ? name : sourceOf(name)}: ${source}`,
      );
      const call = `- Call \`${step.tool}(${args.join(', ')})\`${step.as ? ` as \`${step.as}\`` : ''}.`;
      return step.tolerant ? [call, '  - If it fails:', '    - Do nothing.'] : [call];
    }
    case 'ask':
      return [`- Ask ${quoted(step.text)} as \`${step.name}\` (${step.type}).`];
    case 'set':
      return [`- Set \`${step.name}\` to \`${step.source}\`.`];
    case 'say':
      return [`- Say ${quoted(step.text)}`];
    case 'answer': {
      const results = step.results.map((name) => `\`${name}\``).join(', ');
      return [`- Answer the customer's request from ${results}, in plain words. Say so if a part of it is not there.`];
    }
    case 'confirm':
      return [`- Confirm ${quoted(step.text)}`];
    case 'if':
      return linesOfIf(step, 'If');
    case 'for-each':
      return [`- For each \`${step.name}\` in \`${step.list}\`:`, ...indented(linesOf(step.steps))];
    case 'stop':
      return ['- Stop.'];
  }
}

/** Steps as the lines of a Markdown list. */
export function linesOf(steps: Drafts): string[] {
  return steps.flatMap(linesOfStep);
}
