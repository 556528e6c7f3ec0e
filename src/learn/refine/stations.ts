import type { Json } from '../../json.ts';
import type { Setting } from '../../values/field.ts';
import { evaluate } from '../../workflow/evaluate.ts';
import { ExpressionError } from '../../workflow/expression.ts';
import type { Step, Workflow } from '../../workflow/tree.ts';
import { askedOf, stepsOf } from '../../workflow/walk.ts';
import type { Replayed } from '../replay/replay.ts';

/** A step that a replay came to while it still agreed with its run. */
export interface Station {
  /** Absent at the end of the workflow. */
  readonly step?: Step;
  readonly variables: ReadonlyMap<string, Json>;
  /** How many of the run's calls had been made. */
  readonly made: number;
}

/** The steps that a replay went through, up to the first call that its run did not make, each with the variables before it. */
export function stationsOf({ events, matched, run }: Replayed, workflow: Workflow, setting: Setting): Station[] {
  const byLine = new Map(stepsOf(workflow).map((step) => [step.at.line, step]));
  const mine = events.filter(({ data }) => !('workflow' in data) || data.workflow === workflow.name);
  const calls = events.flatMap((event) => (event.type === 'tool.called' ? [event.data] : []));
  const answers = mine.flatMap((event) => (event.type === 'answer' ? [event.data] : []));
  const isEarly = (tool: string) =>
    run.calls.every((call) => call.tool !== tool || call.early) && run.calls.some((call) => call.tool === tool);
  const stations: Station[] = [];
  let variables = new Map(Object.entries(run.logged?.inputs ?? {}));
  let made = 0;
  const set = (name: string, value: Json) => {
    variables = new Map(variables).set(name, value);
  };
  for (const line of mine.flatMap((event) => (event.type === 'steps' ? event.data.lines : []))) {
    const step = byLine.get(line);
    if (!step) continue;
    stations.push({ step, variables, made });
    if (step.kind === 'call') {
      const at = calls.findIndex((call) => call.workflow === workflow.name && call.line === line);
      const done = calls.splice(0, at + 1);
      made += done.filter(({ tool }) => !isEarly(tool)).length;
      if (at < 0 || made > matched) return stations;
      if (step.as) set(step.as, done.at(-1)?.result ?? null);
    } else if (step.kind === 'set') {
      try {
        set(
          step.name,
          evaluate(step.value, {
            variables: { ...Object.fromEntries(variables), customer_id: run.customerId ?? null },
            setting,
          }),
        );
      } catch (error) {
        if (!(error instanceof ExpressionError)) throw error;
        return stations;
      }
    }
    for (const { name } of askedOf(step)) {
      const at = answers.findIndex((answer) => answer.line === line && answer.name === name);
      if (at >= 0) set(name, answers.splice(at, 1)[0]?.value ?? null);
    }
  }
  return mine.some(({ type }) => type === 'task.ended') ? [...stations, { variables, made }] : stations;
}
