import { attempt, Fault, type Report } from '../diagnostic.ts';
import type { Asked, Branch, Step, StepOf, Steps } from '../tree.ts';
import { readAsked } from './asked.ts';
import type { Block, Item } from './blocks.ts';
import { Cursor } from './cursor.ts';
import type { Head } from './forms.ts';
import { isConditional, OTHERWISE, proseOf, readOpen, unescaped } from './prose.ts';
import { classify } from './typos.ts';

/** What the reading of one file's steps shares. `guidance` holds the paragraphs that wait for the next step. */
export interface Reading {
  readonly report: Report;
  readonly guidance: string[];
  readonly heads: Map<Item, Head | Fault>;
}

type Handler = Extract<Head, { kind: 'handler' }>;

const HANDLERS = {
  failure: { title: 'If it fails:', under: '`Call`, `Ask` or `Run`', kinds: ['call', 'run', 'ask', 'ask-team'] },
  declined: { title: 'If declined:', under: '`Confirm`', kinds: ['confirm'] },
  timeout: { title: 'If nobody answers in …:', under: '`Ask` to a team', kinds: ['ask-team'] },
};
const CONTROL = /^[*_]*(?:repeat|for|foreach|while|until|loop|when|unless|otherwise|else|elif|[a-z]{1,2})(?![a-z])/i;

const itemsOf = (blocks: readonly Block[]) => blocks.filter((block) => block.kind === 'item');
const startOf = ({ at }: Item) => ({ line: at.line, column: at.column });

function headOf(item: Item, { heads }: Reading): Head | Fault {
  const head = heads.get(item) ?? classify(item);
  heads.set(item, head);
  return head;
}

/** The first item under this one that is, or tries to be, an exact step. */
function exactUnder(item: Item, reading: Reading): Item | undefined {
  for (const child of itemsOf(item.children)) {
    const head = headOf(child, reading);
    const exact = head instanceof Fault || head.kind === 'step' || (head.kind === 'branch' && head.condition);
    const found = exact ? child : exactUnder(child, reading);
    if (found) return found;
  }
  return undefined;
}

function noteGuidance(block: Exclude<Block, Item>, next: Block | undefined, { report, guidance }: Reading): void {
  const { kind, text, at } = block;
  if (kind === 'heading')
    report.error(at, 'nested-heading', 'A heading cannot be part of a step. Remove its indentation.');
  else if (kind === 'paragraph' && next?.kind === 'item' && isConditional(text)) {
    const remedy = 'Make it a list item, as in "- If `condition`:", and nest the steps under it.';
    report.error(
      at,
      'conditional-paragraph',
      `A paragraph decides nothing, so the steps below would always run. ${remedy}`,
    );
  } else if (kind === 'paragraph') {
    const head = classify({ text: text.split('\n', 1)[0]?.replace(/^(?:-|\d+[.)])/, '') ?? '', at });
    if (!(head instanceof Fault) && head.kind === 'step')
      report.warning(
        at,
        'step-as-paragraph',
        'This is a paragraph, so it never runs. Begin it with "- " to make it a step.',
      );
  }
  guidance.push(kind === 'paragraph' ? text.split('\n').map(unescaped).join('\n') : text);
}

function reportEmpty(item: Item, what: string, report: Report): void {
  const remedy = `Indent them by ${item.inner} spaces, or Markdown makes them its siblings.`;
  report.error(item.at, 'empty-block', `This has no ${what} nested under it. ${remedy}`);
}

function readBlock(item: Item, reading: Reading): Steps {
  if (itemsOf(item.children).length === 0) reportEmpty(item, 'steps', reading.report);
  return readSteps(item.children, reading);
}

function readField(item: Item, fields: Map<string, Asked>): void {
  const cursor = new Cursor(item);
  cursor.form = '`day` (date) "Which day?"';
  const field = readAsked(cursor, true);
  cursor.end();
  if (fields.has(field.name))
    throw new Fault(field.at, 'duplicate', `\`${field.name}\` is asked for twice. Rename one.`);
  fields.set(field.name, field);
  const [child] = itemsOf(item.children);
  if (child) throw new Fault(child.at, 'unexpected-child', 'Nothing can be nested under a value. Indent this less.');
}

function misplaced(item: Item, { of }: Handler): Fault {
  const { title, under } = HANDLERS[of];
  return new Fault(
    item.at,
    'misplaced-handler',
    `\`${title}\` belongs to a step. Indent it directly under its ${under}.`,
  );
}

/** Adds to a step that is no block what is nested under it: handlers, and the values of `Ask … for:`. */
function withNested(step: Step, item: Item, reading: Reading): Step {
  const grouped = step.kind === 'ask' && step.grouped;
  const fields = new Map<string, Asked>();
  const handlers: { onFailure?: Steps; onDeclined?: Steps; timeout?: StepOf<'ask-team'>['timeout'] } = {};
  const seen = new Set<string>();
  const readChild = (child: Item) => {
    const head = headOf(child, reading);
    if (head instanceof Fault || head.kind !== 'handler') {
      if (grouped) {
        seen.add('value');
        return readField(child, fields);
      }
      if (head instanceof Fault) throw head;
      const allowed = Object.values(HANDLERS).filter(({ kinds }) => kinds.includes(step.kind));
      const only = allowed.length > 0 ? `Only ${allowed.map(({ title }) => `\`${title}\``).join(' or ')}` : 'Nothing';
      const message = `${only} can be nested under the step on line ${step.at.line}. To run this next, indent it less.`;
      throw new Fault(child.at, 'unexpected-child', message);
    }
    const { kinds, title } = HANDLERS[head.of];
    if (!kinds.includes(step.kind)) throw misplaced(child, head);
    if (seen.has(head.of)) throw new Fault(child.at, 'duplicate', `The step already has \`${title}\` Merge the two.`);
    seen.add(head.of);
    const steps = readBlock(child, reading);
    if (head.of === 'timeout') handlers.timeout = { ms: head.ms, steps };
    else handlers[head.of === 'failure' ? 'onFailure' : 'onDeclined'] = steps;
  };
  for (const child of item.children) {
    if (child.kind === 'item') attempt(reading.report, () => readChild(child));
    else noteGuidance(child, undefined, reading);
  }
  if (grouped && !seen.has('value')) reportEmpty(item, 'values', reading.report);
  return { ...step, ...handlers, ...(grouped && { fields: [...fields.values()] }) };
}

function openStep(item: Item, previous: Step | undefined, reading: Reading): Step {
  if (previous?.kind === 'if' && OTHERWISE.test(item.text)) {
    const remedy = 'Write `Otherwise:` alone, and nest its steps under it.';
    throw new Fault(item.at, 'malformed-step', `This would run whatever the \`If\` above decides. ${remedy}`);
  }
  const exact = exactUnder(item, reading);
  if (exact && CONTROL.test(item.text)) {
    const forms = '"If `condition`:", "Otherwise:", "Repeat up to 3 times:" or "For each `item` in `list`:"';
    throw new Fault(
      item.at,
      'malformed-step',
      `Exact steps are nested under this, but it fits no form. Write ${forms}.`,
    );
  }
  if (exact) {
    const cause = `This is part of the open step on line ${item.at.line}, so a model reads it and code does not run it.`;
    reading.report.warning(exact.at, 'exact-in-open', `${cause} To run it exactly, indent it less.`);
  }
  return readOpen(item);
}

function branchOf(item: Item, { condition, prose }: Extract<Head, { kind: 'branch' }>, reading: Reading): Branch {
  const test = { ...(condition && { condition }), ...(prose !== undefined && { prose: proseOf(prose) }) };
  return { at: startOf(item), ...test, steps: readBlock(item, reading) };
}

/** Whether an item is an `Otherwise` that has steps of its own, or should have. */
function continuesIf(item: Item | undefined, reading: Reading): boolean {
  const head = item && headOf(item, reading);
  if (!item || !head || head instanceof Fault || head.kind !== 'branch' || !head.otherwise) return false;
  return head.prose === undefined || isBlock(item);
}

function isBlock(item: Item): boolean {
  return itemsOf(item.children).length > 0 || /:[*_]{0,3}$/.test(item.text);
}

/** The steps of a run of blocks. Paragraphs become the guidance of the step that follows them. */
export function readSteps(blocks: readonly Block[], reading: Reading): Step[] {
  const steps: Step[] = [];
  const items = itemsOf(blocks);
  let index = 0;
  /** The branches of the `If` that an `Otherwise` would now continue. */
  let chain: Branch[] | undefined;

  function readItem(item: Item, next: Item | undefined): Step | undefined {
    const head = headOf(item, reading);
    const [open, previous] = [chain, steps.at(-1)];
    chain = undefined;
    if (head instanceof Fault) {
      // What is nested under a broken item, and an `Otherwise` after it, are no further faults.
      chain = [];
      throw head;
    }
    if (head.kind === 'step') {
      const { step } = head;
      if (step.kind === 'repeat' || step.kind === 'for-each') return { ...step, steps: readBlock(item, reading) };
      return withNested(step, item, reading);
    }
    const amongProse = previous?.kind === 'open' && !exactUnder(item, reading);
    if (head.kind === 'handler' && !amongProse) throw misplaced(item, head);
    if (head.kind !== 'branch') return openStep(item, previous, reading);
    if (continuesIf(item, reading)) {
      if (!open && amongProse && !head.condition) return openStep(item, previous, reading);
      if (!open) {
        const remedy = 'Put it straight after its `If`, at the same indentation, and keep a plain `Otherwise:` last.';
        throw new Fault(item.at, 'otherwise-without-if', `This \`Otherwise\` has no \`If\` to continue. ${remedy}`);
      }
      open.push(branchOf(item, head, reading));
      if (head.condition || head.prose !== undefined) chain = open;
      return undefined;
    }
    const empty = isBlock(item) && item.children.length === 0;
    const decides =
      head.condition || empty || exactUnder(item, reading) || (isBlock(item) && continuesIf(next, reading));
    if (head.otherwise || !decides) return openStep(item, previous, reading);
    chain = [branchOf(item, head, reading)];
    return { kind: 'if', at: startOf(item), branches: chain };
  }

  for (const [position, block] of blocks.entries()) {
    if (block.kind !== 'item') {
      noteGuidance(block, blocks[position + 1], reading);
      continue;
    }
    const next = items[++index];
    if (block.text.replace(/^<!--.*-->$/, '') === '' && block.children.length === 0) continue;
    const guidance = chain && continuesIf(block, reading) ? [] : reading.guidance.splice(0);
    const step = attempt(reading.report, () => readItem(block, next));
    if (step) steps.push(guidance.length > 0 ? { ...step, guidance } : step);
  }
  return steps;
}
