import { traceMessages } from '../graph/senders.ts';
import { isStep, type Recording } from '../recording.ts';

/** An output or a tool call. Steps count from 1. */
export interface Step {
  readonly number: number;
  readonly agent: string;
  /** An output's words, or a call's result. */
  readonly text: string;
  readonly call?: { readonly tool: string; readonly args: string; readonly failed: boolean } | undefined;
  /** An output that was sent to nobody, such as a plan that an agent keeps for itself. */
  readonly isNote: boolean;
  /** The steps of other agents that reached this one's agent since its step before. */
  readonly uses: readonly number[];
  /** What reached it in that time from no recorded step: from a person, say, or from the program. */
  readonly told: readonly string[];
  /** Errors that came between this step and the next. */
  readonly errors: readonly string[];
}

/** A run's steps, each with those that it built on. */
export function stepsOf(recording: Recording): Step[] {
  const { entries } = recording;
  const numbers = new Map(entries.flatMap((entry, at) => (isStep(entry) ? [at] : [])).map((at, nth) => [at, nth + 1]));
  const deliveries = traceMessages(recording).reverse();
  const unread = new Map<string, (typeof deliveries)[number][]>();
  const steps: (Step & { readonly errors: string[] })[] = [];
  for (const [at, entry] of entries.entries()) {
    for (let next = deliveries.at(-1); next?.at === at; next = deliveries.at(-1)) {
      deliveries.pop();
      if (!unread.get(next.to)?.push(next)) unread.set(next.to, [next]);
    }
    if (entry.type === 'error') steps.at(-1)?.errors.push(`${entry.agent}: ${entry.text}`);
    if (!isStep(entry)) continue;
    const number = steps.length + 1;
    const received = (unread.get(entry.agent)?.splice(0) ?? []).map(({ source = -1, text }) => {
      return { text, step: numbers.get(source) };
    });
    steps.push({
      number,
      agent: entry.agent,
      text: entry.type === 'output' ? entry.text : (entry.result ?? ''),
      call: entry.type === 'tool' ? { tool: entry.tool, args: entry.args ?? '', failed: !!entry.failed } : undefined,
      isNote: entry.type === 'output' && entry.to?.length === 0,
      uses: [...new Set(received.flatMap(({ step }) => (step === undefined || step === number ? [] : step)))],
      told: received.flatMap(({ step, text }) => (step === undefined ? text : [])),
      errors: [],
    });
  }
  return steps;
}
