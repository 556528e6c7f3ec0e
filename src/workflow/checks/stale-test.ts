import { own } from '../../json.ts';
import { type Node, partsOf } from '../expression/node.ts';
import type { PathEvent, Tracker, Visit } from '../paths/follow.ts';
import type { Origin } from '../paths/terms.ts';
import type { Signatures } from '../signature.ts';
import type { Branch } from '../tree.ts';
import type { Finding } from './context.ts';

interface Note {
  /** The last branch that tested a variable, by `keyOf`, or an answer, by its name. */
  readonly tested: ReadonlyMap<string, Branch>;
  /** The answers that some branch has tested. */
  readonly seen: ReadonlySet<Origin>;
  /** The answers that have replaced a tested value, and that no branch has tested since. */
  readonly stale: ReadonlyMap<Origin, { readonly name: string; readonly branch: Branch; readonly visit: Visit }>;
}

const isNull = (node: Node) => node.kind === 'value' && node.value === null;

/** Each workflow has its own variables, so one name in two of them is two variables. */
const keyOf = ({ workflow }: Visit, name: string) => `${workflow.name}.${name}`;

/** The variables whose values a condition tests. Asking whether one has a value at all is no such test. */
function testedNames(node: Node): string[] {
  if (node.kind === 'binary' && [node.left, node.right].some(isNull)) return [];
  return node.kind === 'variable' ? [node.name] : partsOf(node).flatMap(testedNames);
}

function afterTest({ branch, term, visit }: Extract<PathEvent, { kind: 'test' }>, note: Note): Note {
  const names = branch.condition ? testedNames(branch.condition.node) : [];
  if (names.length === 0) return note;
  const answers = [...term.origins].filter(({ step }) => step?.kind === 'ask');
  const tested = [...names.map((name) => keyOf(visit, name)), ...answers.map(({ name }) => name)].map(
    (key) => [key, branch] as const,
  );
  return {
    tested: new Map([...note.tested, ...tested]),
    seen: new Set([...note.seen, ...answers]),
    stale: new Map([...note.stale].filter(([origin]) => !term.origins.has(origin))),
  };
}

function afterBinding({ name, old, term, visit, settles }: Extract<PathEvent, { kind: 'bind' }>, note: Note): Note {
  const branch = note.tested.get(keyOf(visit, name)) ?? note.tested.get(name);
  if (!branch?.condition || (old.kind === 'constant' && old.value === null)) return note;
  if (testedNames(branch.condition.node).includes(name) && settles(branch.condition)) return note;
  // The next round of a loop asks the same question, and goes through the same steps.
  const earlier = new Set([...old.origins].map(({ step }) => step));
  const answers = [...term.origins].filter(
    (origin) => origin.step?.kind === 'ask' && !earlier.has(origin.step) && !note.seen.has(origin),
  );
  return {
    ...note,
    stale: new Map([...note.stale, ...answers.map((origin) => [origin, { name, branch, visit }] as const)]),
  };
}

/** Finds each value that an `If` tested, and that a new answer replaces on the way to a write. */
export function trackTests(tools: Signatures): Tracker<Note> & { findings(): Finding[] } {
  const found: Finding[] = [];

  function on(event: PathEvent, note: Note): Note[] {
    if (event.kind === 'test') return [afterTest(event, note)];
    if (event.kind === 'bind') return [afterBinding(event, note)];
    if (event.kind !== 'call' || own(tools, event.step.tool)?.effect !== 'write') return [note];
    for (const [origin, { name, branch, visit }] of note.stale) {
      if (!event.args.origins.has(origin)) continue;
      const cause = `The \`If\` on line ${branch.at.line} tested \`${name}\`, and this new answer reaches ${event.step.tool} untested.`;
      const remedy = 'Test it again before the write, or put the question and the `If` in one `Repeat`.';
      const { workflow, step } = visit;
      found.push({ workflow, at: step.at, severity: 'warning', code: 'stale-test', message: `${cause} ${remedy}` });
    }
    return [note];
  }

  return {
    start: { tested: new Map(), seen: new Set(), stale: new Map() },
    on,
    group: () => ({ key: undefined, capacity: 1 }),
    merge: (first, second) => ({
      tested: new Map([...first.tested, ...second.tested]),
      seen: new Set([...first.seen, ...second.seen]),
      stale: new Map([...first.stale, ...second.stale]),
    }),
    findings: () => found,
  };
}
