import type { Expression } from '../expression.ts';
import type { Branch, Step, StepOf, Steps, Workflow } from '../tree.ts';
import { bindingsOf, expressionsOf } from '../walk.ts';
import { assume, decide, type Facts, type Origin, originsIn, type Term, Terms } from './terms.ts';

/** How a `Confirm`, or a yes/no question to a team, can end. */
export type Reply = 'yes' | 'no' | 'silence' | 'refusal';

/** What happens on a path. `visit` is one pass over a step, which is the same object for every path that is there. */
export type PathEvent = { readonly visit: Visit } & (
  | {
      readonly kind: 'reply';
      readonly step: StepOf<'confirm' | 'ask-team'>;
      readonly reply: Reply;
      readonly shown: Term;
    }
  | { readonly kind: 'call'; readonly step: StepOf<'call'>; readonly args: Term }
  | { readonly kind: 'open'; readonly step: StepOf<'open'> }
  | { readonly kind: 'test'; readonly branch: Branch; readonly term: Term; readonly settled: boolean }
  | {
      readonly kind: 'bind';
      readonly name: string;
      readonly old: Term;
      readonly term: Term;
      /** Whether the path now settles this condition. */
      readonly settles: (condition: Expression) => boolean;
    }
);

/** One pass over a step. It is also the origin of the value that the step obtains. */
export interface Visit extends Origin {
  readonly workflow: Workflow;
  readonly step: Step;
}

/** A check that keeps a note on each path. */
export interface Tracker<Note> {
  readonly start: Note;
  /** The notes with which a path goes on: none to end it, several to fork it. */
  on(event: PathEvent, note: Note): readonly Note[];
  /** Only paths of one group are merged, and only those beyond its capacity. */
  group(note: Note): { readonly key: unknown; readonly capacity: number };
  merge(first: Note, second: Note): Note;
}

interface Path<Note> {
  /** By depth of `Run` and name. */
  readonly variables: ReadonlyMap<string, Term>;
  readonly facts: Facts;
  readonly note: Note;
}

/** One run of a workflow, with the paths that have left its steps. */
interface Frame<Note> {
  readonly workflow: Workflow;
  readonly depth: number;
  readonly jumps: Map<string, Path<Note>[]>;
  readonly ended: Path<Note>[];
  readonly failed: Path<Note>[];
  readonly leftLoop: Path<Note>[];
}

/** A `Repeat` is followed round by round up to this count. Any other loop is followed twice, and may end after each. */
const MAX_ROUNDS = 10;
const MAX_DEPTH = 20;
const MAX_WORK = 2_000_000;
/** Holds the value of `Stop with`. No variable can have this name. */
const RESULT = '(result)';

/** Follows every path through a workflow and those that it runs, with what can be known without running it. */
class Follower<Note> {
  readonly #terms = new Terms();
  readonly #null = this.#terms.constant(null);
  readonly #customer = this.#terms.fresh(new Set());
  readonly #tracker: Tracker<Note>;
  readonly #named: (name: string) => Workflow | undefined;
  work = 0;

  constructor(tracker: Tracker<Note>, named: (name: string) => Workflow | undefined) {
    this.#tracker = tracker;
    this.#named = named;
  }

  start(workflow: Workflow): void {
    const inputs = workflow.inputs.map((name) => [`0 ${name}`, this.#terms.fresh(new Set([{ name }]))] as const);
    this.#workflow(workflow, 0, [{ variables: new Map(inputs), facts: new Map(), note: this.#tracker.start }]);
  }

  #read({ variables }: Path<Note>, { depth }: Frame<Note>, name: string): Term {
    return variables.get(`${depth} ${name}`) ?? (name === 'customer_id' ? this.#customer : this.#null);
  }

  #term({ node }: Expression, path: Path<Note>, frame: Frame<Note>): Term {
    return this.#terms.of(node, (name) => this.#read(path, frame, name), path.facts);
  }

  #with(path: Path<Note>, depth: number, name: string, term: Term): Path<Note> {
    return { ...path, variables: new Map(path.variables).set(`${depth} ${name}`, term) };
  }

  #tell(event: PathEvent, path: Path<Note>): Path<Note>[] {
    return this.#tracker.on(event, path.note).map((note) => ({ ...path, note }));
  }

  #bind(
    before: Path<Note>,
    frame: Frame<Note>,
    visit: Visit,
    name: string,
    term: Term,
    where?: Expression,
  ): Path<Note>[] {
    const bound = this.#with(before, frame.depth, name, term);
    const path = where ? { ...bound, facts: assume(this.#term(where, bound, frame), true, bound.facts) } : bound;
    const settles = (condition: Expression) => decide(this.#term(condition, path, frame), path.facts) !== undefined;
    return this.#tell({ kind: 'bind', visit, name, old: this.#read(before, frame, name), term, settles }, path);
  }

  /** Keeps what both paths know. */
  #merge(first: Path<Note>, second: Path<Note>): Path<Note> {
    const variables = new Map(first.variables);
    for (const key of new Set([...first.variables.keys(), ...second.variables.keys()])) {
      const [one, other] = [first.variables.get(key) ?? this.#null, second.variables.get(key) ?? this.#null];
      if (one.id !== other.id) variables.set(key, this.#terms.fresh(originsIn([one, other])));
    }
    const facts = new Map([...first.facts].filter(([id, holds]) => second.facts.get(id) === holds));
    return { variables, facts, note: this.#tracker.merge(first.note, second.note) };
  }

  #thin(paths: readonly Path<Note>[]): Path<Note>[] {
    const groups = new Map<unknown, Path<Note>[]>();
    for (const path of this.work > MAX_WORK ? [] : paths) {
      this.work += 10 + path.variables.size + path.facts.size;
      const { key, capacity } = this.#tracker.group(path.note);
      const group = groups.get(key) ?? [];
      const last = group.length < capacity ? undefined : group.pop();
      group.push(last ? this.#merge(last, path) : path);
      groups.set(key, group);
    }
    return [...groups.values()].flat();
  }

  /** `Finally` runs whatever the outcome, so it is left out. */
  #workflow(workflow: Workflow, depth: number, entering: Path<Note>[]): Frame<Note> {
    const frame: Frame<Note> = { workflow, depth, jumps: new Map(), ended: [], failed: [], leftLoop: [] };
    let paths = entering;
    for (const { role, heading, steps } of workflow.sections) {
      if (role === 'main')
        paths = this.#steps(steps, [...paths, ...(frame.jumps.get(heading?.anchor ?? '') ?? [])], frame);
    }
    frame.ended.push(...paths);
    const handling = workflow.sections.flatMap(({ role, steps }) => (role === 'on-failure' ? steps : []));
    const handler = { ...frame, ended: [], failed: [] };
    const handled = this.#steps(handling, frame.failed, handler);
    return { ...frame, failed: [...handled, ...handler.ended, ...handler.failed] };
  }

  #steps(steps: Steps, entering: readonly Path<Note>[], frame: Frame<Note>): Path<Note>[] {
    let paths = this.#thin(entering);
    for (const step of steps) if (paths.length > 0) paths = this.#thin(this.#step(step, paths, frame));
    return paths;
  }

  /** The paths that go on after a step's failure, which are those through its own handler. */
  #fail(step: StepOf<'ask' | 'ask-team' | 'call' | 'run'>, paths: Path<Note>[], frame: Frame<Note>): Path<Note>[] {
    const error = this.#terms.fresh(new Set());
    const failing = paths.map((path) => this.#with(path, frame.depth, 'error', error));
    if (step.onFailure) return this.#steps(step.onFailure, this.#unbound(step, failing, frame), frame);
    frame.failed.push(...failing);
    return [];
  }

  #unbound(step: Step, paths: Path<Note>[], { depth }: Frame<Note>): Path<Note>[] {
    return paths.map((path) =>
      bindingsOf(step).reduce((each, name) => this.#with(each, depth, name, this.#null), path),
    );
  }

  #step(step: Step, paths: Path<Note>[], frame: Frame<Note>): Path<Note>[] {
    const visit: Visit = { workflow: frame.workflow, step, name: bindingsOf(step)[0] ?? '' };
    switch (step.kind) {
      case 'say':
      case 'nothing':
      case 'mark-verified':
        return paths;
      case 'set':
        return paths.flatMap((path) => this.#bind(path, frame, visit, step.name, this.#term(step.value, path, frame)));
      case 'ask':
        return [...this.#answered(step.fields, paths, frame, visit), ...this.#fail(step, paths, frame)];
      case 'open': {
        const told = paths.flatMap((path) => this.#tell({ kind: 'open', visit, step }, path));
        return this.#answered(step.result ? [step.result] : [], told, frame, visit);
      }
      case 'confirm': {
        const agreed = this.#replied(step, 'yes', paths, frame, visit);
        if (!step.onDeclined) return agreed;
        return [...agreed, ...this.#steps(step.onDeclined, this.#replied(step, 'no', paths, frame, visit), frame)];
      }
      case 'ask-team':
        return this.#askTeam(step, paths, frame, visit);
      case 'call':
        return this.#call(step, paths, frame, visit);
      case 'run':
        return this.#run(step, paths, frame, visit);
      case 'if':
        return this.#if(step, paths, frame, visit);
      case 'repeat':
      case 'for-each':
        return this.#loop(step, paths, frame, visit);
      case 'stop-repeating':
        frame.leftLoop.push(...paths);
        return [];
      case 'go-to':
        frame.jumps.set(step.anchor, [...(frame.jumps.get(step.anchor) ?? []), ...paths]);
        return [];
      case 'stop':
        for (const path of paths)
          frame.ended.push(
            step.value ? this.#with(path, frame.depth, RESULT, this.#term(step.value, path, frame)) : path,
          );
        return [];
      case 'hand-off':
        return [];
    }
  }

  #answered(fields: StepOf<'ask'>['fields'], paths: Path<Note>[], frame: Frame<Note>, visit: Visit): Path<Note>[] {
    return fields.reduce((before, { name, where }) => {
      const answer = this.#terms.fresh(new Set([{ ...visit, name }]));
      return before.flatMap((path) => this.#bind(path, frame, visit, name, answer, where?.condition));
    }, paths);
  }

  #replied(step: StepOf<'confirm' | 'ask-team'>, reply: Reply, paths: Path<Note>[], frame: Frame<Note>, visit: Visit) {
    return paths.flatMap((path) => {
      const values = expressionsOf(step).map((expression) => this.#term(expression, path, frame));
      const shown = this.#terms.result(`${frame.workflow.name}:${step.at.line}`, values);
      return this.#tell({ kind: 'reply', visit, step, reply, shown }, path);
    });
  }

  #askTeam(step: StepOf<'ask-team'>, paths: Path<Note>[], frame: Frame<Note>, visit: Visit): Path<Note>[] {
    const { field, timeout } = step;
    const isApproval = field.type.kind === 'named' && field.type.name === 'yes/no';
    const ending = (reply: Reply) => (isApproval ? this.#replied(step, reply, paths, frame, visit) : paths);
    const answering = (reply: Reply, value: boolean | null) =>
      ending(reply).map((path) =>
        this.#with(path, frame.depth, field.name, this.#terms.constant(value, new Set([visit]))),
      );
    const { where } = field;
    const allowed = (path: Path<Note>) =>
      !where || decide(this.#term(where.condition, path, frame), path.facts) !== false;
    return [
      ...(isApproval
        ? [...answering('yes', true), ...answering('no', false)].filter(allowed)
        : this.#answered([field], paths, frame, visit)),
      ...(timeout ? this.#steps(timeout.steps, answering('silence', null), frame) : []),
      ...this.#fail(step, ending('refusal'), frame),
    ];
  }

  #call(step: StepOf<'call'>, paths: Path<Note>[], frame: Frame<Note>, visit: Visit): Path<Note>[] {
    const sorted = step.args.toSorted((a, b) => (a.name < b.name ? -1 : 1));
    const moment = this.#terms.fresh(new Set([visit]));
    const called: Path<Note>[] = [];
    const returned = paths.flatMap((path) => {
      const values = sorted.map(({ value }) => this.#term(value, path, frame));
      const args = this.#terms.result(`${step.tool} ${sorted.map(({ name }) => name)}`, values);
      const told = this.#tell({ kind: 'call', visit, step, args }, path);
      called.push(...told);
      const { as } = step;
      return as
        ? told.map((each) => this.#with(each, frame.depth, as, this.#terms.result('call', [moment, args])))
        : told;
    });
    return [...returned, ...this.#fail(step, called, frame)];
  }

  #run(step: StepOf<'run'>, paths: Path<Note>[], frame: Frame<Note>, visit: Visit): Path<Note>[] {
    const workflow = this.#named(step.workflow);
    const depth = frame.depth + 1;
    if (!workflow) return [];
    if (depth > MAX_DEPTH) this.work = Number.POSITIVE_INFINITY;
    const entering = paths.map((path) =>
      step.args.reduce((each, { name, value }) => this.#with(each, depth, name, this.#term(value, path, frame)), path),
    );
    const child = this.#workflow(workflow, depth, entering);
    const back = (path: Path<Note>) => ({
      ...path,
      variables: new Map([...path.variables].filter(([key]) => !key.startsWith(`${depth} `))),
    });
    const returned = child.ended.flatMap((path) =>
      step.as ? this.#bind(back(path), frame, visit, step.as, this.#read(path, child, RESULT)) : back(path),
    );
    return [...returned, ...this.#fail(step, child.failed.map(back), frame)];
  }

  #if({ branches }: StepOf<'if'>, paths: Path<Note>[], frame: Frame<Note>, visit: Visit): Path<Note>[] {
    const after: Path<Note>[] = [];
    let untaken = paths;
    for (const branch of branches) {
      const [taken, passed]: [Path<Note>[], Path<Note>[]] = [[], []];
      for (const path of untaken) {
        const term = this.#condition(branch, path, frame);
        const holds = decide(term, path.facts);
        for (const told of this.#tell({ kind: 'test', visit, branch, term, settled: holds !== undefined }, path)) {
          if (holds === 'fails') frame.failed.push(told);
          if (holds === true || holds === undefined) taken.push({ ...told, facts: assume(term, true, told.facts) });
          if (!holds) passed.push({ ...told, facts: assume(term, false, told.facts) });
        }
      }
      after.push(...this.#steps(branch.steps, taken, frame));
      untaken = this.#thin(passed);
    }
    return [...after, ...untaken];
  }

  /** The model that decides an open condition sees every variable. */
  #condition({ condition, prose }: Branch, path: Path<Note>, frame: Frame<Note>): Term {
    if (condition) return this.#term(condition, path, frame);
    return prose ? this.#terms.fresh(originsIn([...path.variables.values()])) : this.#terms.constant(true);
  }

  #loop(step: StepOf<'repeat' | 'for-each'>, entering: Path<Note>[], frame: Frame<Note>, visit: Visit): Path<Note>[] {
    const inner = { ...frame, leftLoop: step.kind === 'for-each' ? [...entering] : [] };
    const counted = step.kind === 'repeat' && step.times <= MAX_ROUNDS ? step.times : undefined;
    let paths = entering;
    for (let round = 1; round <= (counted ?? 2) && paths.length > 0; round++) {
      if (step.kind === 'for-each') {
        const position = this.#terms.fresh(new Set([{ ...visit }]));
        const item = (path: Path<Note>) => this.#terms.result('item', [position, this.#term(step.list, path, frame)]);
        paths = paths.map((path) => this.#with(path, frame.depth, step.name, item(path)));
      }
      paths = this.#steps(step.steps, paths, inner);
      if (counted === undefined || round === counted) inner.leftLoop.push(...paths);
    }
    return inner.leftLoop;
  }
}

/** Tells a tracker of what happens on every path through a workflow. Returns false if there were too many to follow. */
export function followPaths<Note>(
  workflow: Workflow,
  named: (name: string) => Workflow | undefined,
  tracker: Tracker<Note>,
): boolean {
  const follower = new Follower(tracker, named);
  follower.start(workflow);
  return follower.work <= MAX_WORK;
}
