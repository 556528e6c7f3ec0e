import { stepsOf } from '../../workflow/walk.ts';
import { aheadOf } from '../induce/alignment.ts';
import { negate, printCondition } from '../induce/conditions/condition.ts';
import { featuresOf } from '../induce/conditions/relations.ts';
import { searchCondition } from '../induce/conditions/search.ts';
import { type Drafts, linesOf } from '../induce/draft.ts';
import { groupBy, shareOf } from '../run.ts';
import { holdsWords } from '../said.ts';
import { withSteps } from './edit.ts';
import { deedsOf, type Gap, type Subject, stepsAround, stepsTaken, toolsIn, tracesAt, type Visit } from './gaps.ts';

/** A workflow's text with one change, which has yet to prove itself. */
export interface Change {
  readonly text: string;
  readonly summary: string;
}

const MAX_GAPS = 12;
const MAX_WRAPPED = 3;

function summaryOf(steps: Drafts, line: number): string {
  const fork = steps.find((step) => step.kind === 'if');
  const when = fork && typeof fork.condition !== 'string' ? ` if ${printCondition(fork.condition)}` : '';
  return `Near line ${line}: ${deedsOf(steps)}${when}`;
}

/** The steps that the runs take at a gap and the workflow lacks, alone and as the other arm of the steps that follow. */
function insertions(gap: Gap, subject: Subject): Change[] {
  const { text, workflow } = subject;
  const { before, later } = stepsAround(workflow, gap.line);
  const own = new Set(gap.after ? stepsOf([gap.step]) : []);
  const isConfirmed =
    gap.visits.every(({ replayed }) => replayed.events.some(({ type }) => type === 'consent')) &&
    before.some(({ kind }) => kind === 'confirm');
  const drafts = stepsTaken(tracesAt(gap.visits, subject), subject, {
    later: later.filter((step) => !own.has(step)),
    isConfirmed,
  });
  const fork = drafts?.at(-1);
  if (!drafts || !fork) return [];
  const summary = summaryOf(drafts, gap.line);
  const isOneArmed = fork.kind === 'if' && fork.otherwise.length === 0 && fork.steps.at(-1)?.kind !== 'stop';
  const arms = (isOneArmed ? wrapsOf(gap) : []).map((wraps) =>
    withSteps(text, { ...gap, wraps }, [...linesOf(drafts), '- Otherwise:']),
  );
  return [withSteps(text, gap, linesOf(drafts)), ...arms].map((changed) => ({ text: changed, summary }));
}

/** How many of the steps after a gap could go under a condition together: up to one that makes a call. */
function wrapsOf({ following }: Gap): number[] {
  return following.slice(0, MAX_WRAPPED).flatMap((step, at) => (toolsIn([step]).length > 0 ? [at + 1] : []));
}

/** A condition on the steps after a gap, where some runs go on without their call. */
function guards(gap: Gap, subject: Subject): Change[] {
  const call = gap.following.slice(0, MAX_WRAPPED).find((step) => step.kind === 'call');
  if (!call) return [];
  const traces = tracesAt(gap.visits, subject);
  const skips = traces.map((trace) => !aheadOf(trace).some(({ tool }) => tool === call.tool));
  const found = searchCondition(featuresOf(traces), traces, skips);
  const condition = found && printCondition(negate(found.condition));
  const summary = `Near line ${gap.line}: call ${call.tool} only if ${condition}`;
  return (found ? wrapsOf(gap) : []).map((wraps) => ({
    summary,
    text: withSteps(subject.text, { ...gap, wraps }, [`- If \`${condition}\`:`]),
  }));
}

/** Whether a gap comes just after the words with which the agents ended, once they had made all their calls. */
function isAfterClosing({ previous, step, after, visits }: Gap): boolean {
  const before = after ? step : previous;
  if (before?.kind !== 'say') return false;
  const [words = ''] = before.text.filter((part) => typeof part === 'string').sort((a, b) => b.length - a.length);
  const endsSo = ({ replayed: { run } }: Visit) =>
    run.messages.some(
      ({ from, at, text }) => from === 'agent' && at > (run.calls.at(-1)?.at ?? 0) && holdsWords(text, words),
    );
  return shareOf(visits, endsSo) > 0.5;
}

/** Changes to try, at the gaps where the most runs part from the workflow. */
export function changesFor(gaps: readonly Gap[], subject: Subject): Change[] {
  const counted = gaps.map((gap) => {
    const parting = gap.visits.filter(
      ({ replayed, station }) => replayed.difference && station.made === replayed.matched,
    );
    const alike = [...groupBy(parting, ({ replayed }) => replayed.difference).values()];
    return { gap, parting: Math.max(0, ...alike.map(({ length }) => length)) };
  });
  const likeliest = counted
    .filter(({ gap, parting }) => parting > 1 && !isAfterClosing(gap))
    .sort((a, b) => b.parting - a.parting)
    .slice(0, MAX_GAPS);
  return likeliest.flatMap(({ gap }) => [...insertions(gap, subject), ...guards(gap, subject)]);
}
