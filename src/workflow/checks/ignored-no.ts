import { own } from '../../json.ts';
import { variablesOf } from '../expression.ts';
import type { PathEvent, Reply, Tracker, Visit } from '../paths/follow.ts';
import type { Term } from '../paths/terms.ts';
import type { Signatures } from '../signature.ts';
import type { Section, Step, StepOf, Workflow } from '../tree.ts';
import { expressionsOf, stepsOf } from '../walk.ts';
import type { Finding } from './context.ts';

type Question = StepOf<'confirm' | 'ask-team'>;

/** What has happened on one path since the reply. */
interface Since {
  /** The later questions that it has passed, by the id of what they showed. */
  readonly questions: readonly number[];
  readonly firstWrite?: Write;
  /** It took a branch that depends on the reply and on something that `check` cannot know. */
  readonly doubtful: boolean;
  /** It has passed a test that depends on the reply. */
  readonly tested?: boolean;
  /** It has passed the untested answer to a tool, which may have acted on it or only kept a record. */
  readonly recorded?: boolean;
  /** It stands for several paths, so its values may be less exact than theirs. */
  readonly merged: boolean;
}

/** A write that some path reaches. Two with one `key` are the same tool with the same arguments. */
interface Write extends Since {
  readonly key: unknown;
  readonly tool: string;
  readonly visit: Visit;
  readonly args?: Term;
}

/** All that the paths reach after one reply. */
interface Aftermath {
  readonly writes: Write[];
  readonly questions: Set<number>;
}

/** One asking of a `Confirm` or an approval. */
interface Guard {
  readonly visit: Visit;
  readonly step: Question;
  readonly shown: Term;
  readonly after: Map<Reply, Aftermath>;
}

/** A path that is followed for the sake of one reply. The one without a note finds the questions. */
type Note = (Since & { readonly guard: Guard; readonly reply: Reply; readonly aftermath: Aftermath }) | undefined;

const PATHS_FOR_A_REPLY = 12;

const takesShown = (args: Term | undefined, shown: Term) =>
  [...(args?.origins ?? [])].some((origin) => shown.origins.has(origin));

/** Whether a workflow can go on after a no to this step. */
export function outlivesNo(step: Step): boolean {
  if (step.kind === 'confirm') return step.onDeclined !== undefined;
  return step.kind === 'ask-team' && step.field.type.kind === 'named' && step.field.type.name === 'yes/no';
}

/**
 * The write that a yes leads to and that another reply reaches too. A question guards the first write after it. Where a
 * yes has a write of its own, one that both reach is housekeeping, unless it is an alternative to that write, for the
 * values that the question showed.
 */
function unguardedWrite({ shown }: Guard, yes: Aftermath, other: Aftermath): Write | undefined {
  // A question that only this reply leads to, such as one to a manager, decides anew.
  const reached = other.writes.filter(({ questions }) => questions.every((id) => yes.questions.has(id)));
  const keys = new Set(reached.map(({ key }) => key));
  const first = yes.writes.filter(({ firstWrite }) => !firstWrite);
  const prevented = first.filter(({ key, merged }) => !keys.has(key) && !merged);
  const isAlternative = ({ key, tool, visit, args }: Write) =>
    first.some((write) => write.key === key && write.visit === visit) &&
    !prevented.some((write) => write.tool === tool) &&
    !yes.writes.some((write) => write.key === key && write.firstWrite && !keys.has(write.firstWrite.key)) &&
    takesShown(args, shown);
  const guarded = new Set(first.map(({ key }) => key));
  const found = reached.filter((write) => guarded.has(write.key) && (prevented.length === 0 || isAlternative(write)));
  return found.find(({ doubtful }) => !doubtful) ?? found[0];
}

function remedyFor(step: Question, reply: Reply): string {
  if (step.kind === 'confirm') return 'End `If declined:` with `Stop.`, or with a `Go to` that leads past the write.';
  const { name } = step.field;
  if (reply === 'no') return `Before the write, add "If \`!${name}\`:" with \`Stop.\` under it.`;
  const handler = reply === 'silence' ? '`If nobody answers`' : '`If it fails:`';
  return `End ${handler} with \`Stop.\` or \`Hand off\`, or write "Set \`${name}\` to \`true\`" there if that is meant.`;
}

function findingFor({ visit, step }: Guard, reply: Reply, write: Write): Finding {
  const { workflow } = visit;
  const elsewhere = write.visit.workflow === workflow ? '' : ` of ${write.visit.workflow.name}`;
  const called = `${write.tool} on line ${write.visit.step.at.line}${elsewhere}`;
  const who = step.kind === 'confirm' ? 'the customer' : `\`${step.team}\``;
  const event =
    reply === 'silence' ? 'nobody answers' : reply === 'refusal' ? `${who} declines to answer` : `${who} says no`;
  const caller = elsewhere && ' `Stop.` ends only this workflow, so have its caller test what `Stop with` returns.';
  const housekeeping = `If ${write.tool} is only housekeeping, give it \`confirm: false\`.`;
  const message = `If ${event}, ${called} ${write.doubtful ? 'can still be' : 'is still'} called, just as after a yes. ${remedyFor(step, reply)}${caller} ${housekeeping}`;
  return { workflow, at: step.at, severity: write.doubtful ? 'warning' : 'error', code: 'ignored-no', message };
}

const namesIn = (step: Step) => expressionsOf(step).flatMap((expression) => variablesOf(expression));

function guardedByConsent(tools: Signatures, name: string): boolean {
  return own(tools, name)?.effect === 'write' && own(tools, name)?.confirm !== false;
}

/** `Finally` runs after a no too. Its writes are housekeeping, unless one is all that a question can have been about. */
export function findInFinally(workflow: Workflow, tools: Signatures): Finding[] {
  const within = (role: Section['role']) => workflow.sections.flatMap((each) => (each.role === role ? each.steps : []));
  const isWrite = (step: Step) => step.kind === 'call' && guardedByConsent(tools, step.tool);
  const main = stepsOf(within('main'));
  if (main.some((step) => isWrite(step) || step.kind === 'run' || step.kind === 'open')) return [];
  const shown = new Set(main.filter((step) => step.kind === 'confirm' || outlivesNo(step)).flatMap(namesIn));
  shown.delete('customer_id');
  const last = within('finally');
  const leaves = last.findIndex((step) => stepsOf([step]).some(({ kind }) => kind === 'stop'));
  return last.slice(0, leaves < 0 ? undefined : leaves).flatMap((step): Finding[] => {
    const names = namesIn(step);
    if (step.kind !== 'call' || !isWrite(step) || names.includes('outcome') || !names.some((name) => shown.has(name)))
      return [];
    const message = `\`Finally\` runs after a no too, so ${step.tool} is called either way. Move it after the question. If it is only housekeeping, give it \`confirm: false\`.`;
    return [{ workflow, at: step.at, severity: 'error', code: 'ignored-no', message }];
  });
}

/** A team's choice among options, such as "approve" and "reject", that nothing reads before a write. */
export function findUnreadChoices(workflow: Workflow, tools: Signatures): Finding[] {
  const steps = stepsOf(workflow);
  return steps.flatMap((step, index): Finding[] => {
    if (step.kind !== 'ask-team' || step.field.type.kind !== 'options') return [];
    const { name } = step.field;
    const later = steps.slice(index + 1);
    const reads = (each: Step) =>
      namesIn(each).includes(name) ||
      each.kind === 'open' ||
      (each.kind === 'if' && each.branches.some(({ prose }) => prose));
    const write = later.find((each) => each.kind === 'call' && guardedByConsent(tools, each.tool));
    if (write?.kind !== 'call' || later.some(reads)) return [];
    const message = `Whatever \`${step.team}\` answers, ${write.tool} on line ${write.at.line} is called, since nothing reads \`${name}\`. Test it with an \`If\` before the write.`;
    return [{ workflow, at: step.at, severity: 'error', code: 'ignored-no', message }];
  });
}

/** Finds each `Confirm` and approval whose write is made after a no too. Call `findings` once the paths are followed. */
export function trackReplies(tools: Signatures): Tracker<Note> & { findings(): Finding[] } {
  const guards = new Map<Visit, Guard>();
  const needsConsent = (name: string) => guardedByConsent(tools, name);

  function fork({ visit, step, shown, reply }: Extract<PathEvent, { kind: 'reply' }>): Note {
    const guard = guards.get(visit) ?? { visit, step, shown, after: new Map<Reply, Aftermath>() };
    const aftermath = guard.after.get(reply) ?? { writes: [], questions: new Set<number>() };
    guards.set(visit, guard);
    guard.after.set(reply, aftermath);
    return { guard, reply, aftermath, questions: [], doubtful: false, merged: false };
  }

  function wrote(note: NonNullable<Note>, made: Pick<Write, 'key' | 'tool' | 'visit' | 'args'>): Note[] {
    const write = { ...note, ...made };
    note.aftermath.writes.push(write);
    return [{ ...note, firstWrite: note.firstWrite ?? write }];
  }

  function on(event: PathEvent, note: Note): Note[] {
    if (!note) return event.kind === 'reply' && outlivesNo(event.step) ? [note, fork(event)] : [note];
    const { visit } = event;
    const { step: question } = note.guard;
    switch (event.kind) {
      case 'reply': {
        // The customer may take back their own no. A no to a later question is that question's business.
        const isSame = event.step === question && event.shown.id === note.guard.shown.id;
        const asksAgain = isSame || (event.step.kind === 'confirm' && question.kind === 'confirm');
        if (asksAgain || event.reply !== 'yes') return [];
        note.aftermath.questions.add(event.shown.id);
        return [{ ...note, questions: [...note.questions, event.shown.id] }];
      }
      case 'call': {
        const { step, args } = event;
        if (!needsConsent(step.tool)) return [note];
        const answer = note.guard.visit.name;
        if (!note.tested && step.args.some(({ value: { node } }) => node.kind === 'variable' && node.name === answer))
          return [{ ...note, recorded: true }];
        if (note.recorded && !takesShown(args, note.guard.shown)) return [note];
        return wrote(note, { key: args.id, tool: step.tool, visit, args });
      }
      case 'open': {
        const tool = event.step.prose.names.find(needsConsent);
        if (tool === undefined) return [note];
        // Heddle asks the customer before any write that a model chooses.
        return question.kind === 'confirm' ? [] : wrote(note, { key: visit, tool, visit });
      }
      case 'test':
        if (!event.term.origins.has(note.guard.visit)) return [note];
        return [{ ...note, tested: true, doubtful: note.doubtful || !event.settled }];
      case 'bind': {
        const approves =
          event.name === note.guard.visit.name && event.term.kind === 'constant' && event.term.value === true;
        return approves && (note.reply === 'silence' || note.reply === 'refusal') ? [] : [note];
      }
    }
  }

  return {
    start: undefined,
    on,
    group: (note) => ({ key: note?.aftermath, capacity: note ? PATHS_FOR_A_REPLY : 1 }),
    merge: (first, second) =>
      first && second && { ...first, doubtful: first.doubtful || second.doubtful, merged: true },
    findings: () =>
      [...guards.values()].flatMap((guard) => {
        const yes = guard.after.get('yes');
        return [...guard.after].flatMap(([reply, aftermath]) => {
          const write = yes && reply !== 'yes' && unguardedWrite(guard, yes, aftermath);
          return write ? [findingFor(guard, reply, write)] : [];
        });
      }),
  };
}
