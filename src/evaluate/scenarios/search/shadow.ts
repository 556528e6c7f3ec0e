import type { ConversationEvent } from '../../../conversation/events.ts';
import { isList, type Json, type JsonObject } from '../../../json.ts';
import type { Project } from '../../../runtime/project.ts';
import type { Setting } from '../../../values/field.ts';
import type { Scope } from '../../../workflow/evaluate.ts';
import { flowOf } from '../../../workflow/flow.ts';
import type { Step } from '../../../workflow/tree.ts';
import { tryNode } from './candidates.ts';

/** A step that a run came to, with about the variables that it saw. */
export interface Visit {
  readonly workflow: string;
  readonly step: Step;
  readonly scope: Scope;
}

/**
 * The steps of a run with their variables, which the log does not hold. They are worked out again from results and
 * answers. They only suggest what to try next, so a loop's variable is simply its first element.
 */
export function visitsIn({ sources }: Project, events: readonly ConversationEvent[], setting: Setting): Visit[] {
  const variables = new Map<string, JsonObject>();
  const bind = (workflow: string, name: string | undefined, value: Json | undefined) => {
    if (name !== undefined) variables.set(workflow, { ...variables.get(workflow), [name]: value ?? null });
  };
  const stepAt = (workflow: string, line: number) => {
    const source = sources.get(workflow);
    return source && flowOf(source.workflow).nodes.get(line)?.step;
  };
  const callers = new Map<string, { workflow: string; as?: string }>();
  const visits: Visit[] = [];
  const visit = (workflow: string, step: Step) => {
    const scope = { variables: variables.get(workflow) ?? {}, setting };
    visits.push({ workflow, step, scope });
    if (step.kind === 'set') bind(workflow, step.name, tryNode(step.value.node, scope));
    else if (step.kind === 'for-each') {
      const list = tryNode(step.list.node, scope);
      bind(workflow, step.name, isList(list) ? list[0] : null);
    } else if (step.kind === 'run') {
      callers.set(step.workflow, { workflow, as: step.as });
      for (const { name, value } of step.args) bind(step.workflow, name, tryNode(value.node, scope));
    } else if (step.kind === 'stop' && step.value) {
      const caller = callers.get(workflow);
      if (caller) bind(caller.workflow, caller.as, tryNode(step.value.node, scope));
    }
  };
  for (const { type, data } of events) {
    if (type === 'task.started') variables.set(data.workflow, data.inputs);
    else if (type === 'answer') bind(data.workflow, data.name, data.value);
    else if (type === 'tool.called') {
      const step = stepAt(data.workflow, data.line);
      if (step?.kind === 'call') bind(data.workflow, step.as, data.result);
    } else if (type === 'request.ended') {
      const last = visits.at(-1);
      if (last?.step.kind === 'ask-team') bind(last.workflow, last.step.field.name, data.answer);
    } else if (type === 'steps') {
      for (const step of data.lines.flatMap((line) => stepAt(data.workflow, line) ?? [])) visit(data.workflow, step);
    }
  }
  return visits;
}
