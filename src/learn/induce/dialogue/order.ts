import { groupBy, type Run, shareOf } from '../../run.ts';
import { allOf, bindsOf, type Draft, type Drafts, isRead, mapBlocks, readsOf } from '../draft.ts';
import type { Question } from './questions.ts';

type Ask = Extract<Draft, { kind: 'ask' }>;

/** The share of the runs that must have put a question before a step, for it to be moved there. */
const USUALLY = 0.8;

/**
 * The steps with each question where the agents put it. The learner asks for a value when it first needs it, which may be
 * after a write that the agents made only once they had it.
 */
export function inRecordedOrder(steps: Drafts, runs: readonly Run[], questions: readonly Question[]): Drafts {
  const named = groupBy(questions, ({ name }) => name);
  const askedAt = (name: string, run: Run) =>
    named
      .get(name)?.[0]
      ?.answers.get(run)
      ?.find(({ exchange }) => exchange.question !== '')?.exchange.at;

  /** When a run first did any part of a step. */
  function startOf(step: Draft, run: Run): number {
    const times = allOf([step]).map((each) =>
      each.kind === 'ask'
        ? askedAt(each.name, run)
        : each.kind === 'call'
          ? run.calls.find(({ tool }) => tool === each.tool)?.at
          : undefined,
    );
    return Math.min(...times.map((time) => time ?? Infinity));
  }

  /** The place among `earlier` that a question belongs at. */
  function placeOf(ask: Ask, earlier: Drafts): number {
    let place = earlier.length;
    for (const [at, step] of [...earlier.entries()].reverse()) {
      const parts = allOf([step]);
      const isTied = parts.flatMap(bindsOf).some((name) => name === ask.name || isRead(name, readsOf(ask)));
      if (isTied || parts.some((each) => isRead(ask.name, readsOf(each)))) break;
      const doing = runs.filter((run) => startOf(step, run) < Infinity);
      if (doing.length === 0) continue;
      if (shareOf(doing, (run) => (askedAt(ask.name, run) ?? Infinity) < startOf(step, run)) < USUALLY) break;
      place = at;
    }
    return place;
  }

  return mapBlocks(steps, (block) => {
    const ordered: Draft[] = [];
    for (let step of block) {
      for (const ask of allOf([step]).filter((each) => each.kind === 'ask')) {
        if (ask === step || step.kind !== 'if') continue;
        // A question leaves its branch only for a place before a step that all the branches follow.
        const isFree =
          !allOf([step])
            .flatMap(bindsOf)
            .some((name) => isRead(name, readsOf(ask))) && !isRead(ask.name, readsOf(step));
        const place = isFree ? placeOf(ask, ordered) : ordered.length;
        if (place === ordered.length) continue;
        ordered.splice(place, 0, ask);
        const isOther = (each: Draft) => each.kind !== 'ask' || each.name !== ask.name;
        step = mapBlocks([step], (inner) => inner.filter(isOther))[0] ?? step;
      }
      ordered.splice(step.kind === 'ask' ? placeOf(step, ordered) : ordered.length, 0, step);
    }
    return ordered;
  });
}
