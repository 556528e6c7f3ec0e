import type { ConversationEvent, EventOf } from '../../../conversation/events.ts';
import type { Json } from '../../../json.ts';
import type { Project } from '../../../runtime/project.ts';
import { variablesOf } from '../../../workflow/expression.ts';
import { flowOf } from '../../../workflow/flow.ts';
import { candidatesFor, operandsOf, tryNode } from './candidates.ts';
import { createSamples } from './samples.ts';
import { createTracer, valueAt, withValueAt } from './slots.ts';

/**
 * The log leaves out what a tool returned before the customer was verified. This is a result that sends the workflow
 * the way that it went: the id that was claimed, or a value that takes the same arms.
 */
export function hiddenResult(
  project: Project,
  events: readonly ConversationEvent[],
  called: EventOf<'tool.called'>,
): Json {
  const { tool, workflow, line } = called.data;
  const source = project.sources.get(workflow);
  const nodes = source && flowOf(source.workflow).nodes;
  const step = nodes?.get(line)?.step;
  const variable = step?.kind === 'call' ? step.as : undefined;
  const later = events.filter(({ sequence }) => sequence > called.sequence);
  const again = later.findIndex(
    ({ type, data }) => type === 'tool.called' && data.workflow === workflow && data.line === line,
  );
  const following = again === -1 ? later : later.slice(0, again);
  if (variable === 'customer_id')
    return following.find((event) => event.type === 'identity.claimed')?.data.customerId ?? null;

  const tracer = createTracer(project.workflows);
  let result = createSamples(project, tracer, 0)('result', tool);
  if (variable === undefined) return result;
  const arms = following.flatMap(({ type, data }) => (type === 'steps' && data.workflow === workflow ? data.arms : []));
  const tests = arms.flatMap(([at, arm]) => {
    const decided = nodes?.get(at)?.step;
    const branches = decided?.kind === 'if' ? decided.branches.slice(0, arm + 1) : [];
    return branches.flatMap(({ condition }, index) =>
      condition && variablesOf(condition).includes(variable) ? [{ node: condition.node, held: index === arm }] : [],
    );
  });
  const { locale, timeZone, currency } = project.settings;
  const answers = events.flatMap(({ type, data }) =>
    type === 'answer' && data.workflow === workflow ? [[data.name, data.value]] : [],
  );
  const scopeWith = (value: Json) => ({
    variables: { ...Object.fromEntries(answers), [variable]: value },
    setting: { locale, timeZone, currency, now: Date.parse(called.time) },
  });
  const score = (value: Json) => tests.filter(({ node, held }) => tryNode(node, scopeWith(value)) === held).length;
  for (const test of tests) {
    const parts = tracer.unfold(test.node, { workflow });
    const operands = operandsOf(
      parts.map(({ node }) => node),
      scopeWith(result),
    );
    for (const { kind, name, path } of parts.flatMap(({ node, within }) => tracer.slotsOf(node, within))) {
      if (kind !== 'result' || name !== tool) continue;
      const changed = candidatesFor(valueAt(result, path) ?? null, operands).map((value) =>
        withValueAt(result, path, value),
      );
      result = changed.reduce((best, each) => (score(each) > score(best) ? each : best), result);
    }
  }
  return result;
}
