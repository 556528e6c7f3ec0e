import { stringify } from 'yaml';
import { HeddleError } from '../../errors.ts';
import type { JsonObject } from '../../json.ts';
import type { Setting } from '../../values/field.ts';
import { printWorkflow } from '../../workflow/print.ts';
import type { Workflow } from '../../workflow/tree.ts';
import { stepsOf } from '../../workflow/walk.ts';
import { Canvas, type Flow, leaving, merged, NOWHERE } from './canvas.ts';
import { type Drawing, drawSteps, TOOLS_URL } from './draw.ts';
import { fieldOf } from './form.ts';
import { type Loss, MARKS } from './mark.ts';

/** The most steps in a workflow that is exported. */
const MAX_EXPORTED_STEPS = 400;

const DSL_VERSION = '0.6.0';
const APOLOGY = "I'm sorry, something went wrong, and I couldn't finish this.";

function drawEnding(drawing: Drawing, { sections }: Workflow, completed: Flow): void {
  const { canvas, exits } = drawing;
  const stepsIn = (role: string) => sections.filter((section) => section.role === role).flatMap(({ steps }) => steps);
  const marker = (flow: Flow, title: string, line: string, outcome?: string): Flow => {
    if (flow.ends.length === 0) return NOWHERE;
    const id = canvas.add(flow, canvas.code(flow, title, { reads: [], outputs: { value: `'${outcome ?? ''}'` } }), [
      line,
    ]);
    return leaving(flow, id, 'source', outcome ? [['outcome', { output: 'value', form: 'plain' }]] : []);
  };
  const [rescue, last] = [stepsIn('on-failure'), stepsIn('finally')];
  const done = merged([completed, ...exits.stopped.splice(0)]);
  let failed = merged(exits.failed.splice(0));
  if (rescue.length > 0)
    failed = merged([
      drawSteps(drawing, rescue, marker(failed, 'On failure', MARKS.onFailure)),
      ...exits.stopped.splice(0),
    ]);
  const unhandled = merged([rescue.length > 0 ? NOWHERE : failed, ...exits.failed.splice(0)]);
  const apologise = (flow: Flow) =>
    flow.ends.length === 0
      ? NOWHERE
      : leaving(
          flow,
          canvas.add(flow, { type: 'answer', title: 'Apologise', answer: APOLOGY, variables: [] }, [MARKS.implied]),
        );
  const outcomes = [
    ['completed', done, 'Stop.'],
    ['failed', rescue.length > 0 ? failed : NOWHERE, 'Stop.'],
    ['failed', apologise(unhandled), MARKS.implied],
    ['cancelled', merged(exits.cancelled), MARKS.implied],
    ['handed-off', merged(exits.handedOff), MARKS.implied],
  ] as const;
  const ended = merged(outcomes.map(([outcome, flow, line]) => marker(flow, `Outcome: ${outcome}`, line, outcome)));
  if (last.length === 0) return;
  drawSteps(drawing, last, marker(ended, 'Finally', MARKS.finally));
  apologise(merged(exits.failed));
}

/** A workflow as a Dify chatflow, in Dify's YAML, with all that had no counterpart there. */
export function exportDify(
  workflow: Workflow,
  setting: Omit<Setting, 'now'> = { locale: 'en-US', timeZone: 'UTC', currency: 'USD' },
): { yaml: string; losses: Loss[] } {
  const { name, description = '', inputs, sections } = workflow;
  if (stepsOf(workflow).length > MAX_EXPORTED_STEPS)
    throw new HeddleError(
      `${name} has more than ${MAX_EXPORTED_STEPS} steps, too many for one Dify app. Split it.`,
      'too-large',
    );
  const canvas = new Canvas(setting);
  const given = ['customer_id', ...inputs];
  const drawing: Drawing = {
    canvas,
    file: workflow.file ?? name,
    fields: given.map((variable) => fieldOf(variable, variable, 'text-input')),
    losses: [],
    jumps: new Map(),
    breaks: [],
    exits: { stopped: [], failed: [], cancelled: [], handedOff: [] },
  };
  if (workflow.verify && workflow.role !== 'verify')
    drawing.losses.push({
      place: 'Verification',
      message: '`customer_id` is a form field that nobody proves. Verify the customer before they reach the app.',
    });
  const frontMatter = printWorkflow({ ...workflow, prose: false, sections: [] })
    .trimEnd()
    .split('\n');
  const start = canvas.add(NOWHERE, { type: 'start', title: 'Start' }, frontMatter, 'start');
  let flow = leaving(
    NOWHERE,
    start,
    'source',
    given.map((output) => [output, { output, form: 'json' }]),
  );
  for (const { heading, steps } of sections.filter(({ role }) => role === 'main'))
    flow = drawSteps(drawing, steps, merged([flow, ...(drawing.jumps.get(heading?.anchor ?? '') ?? [])]));
  drawEnding(drawing, workflow, flow);
  canvas.amend(start, { variables: drawing.fields });

  const toolsUrl = {
    id: '6f1c1b52-8a0e-4d57-9f43-2b7a5c9d1e01',
    name: TOOLS_URL,
    selector: ['env', TOOLS_URL],
    value_type: 'string',
    value: 'https://tools.example.com',
    description: 'Each tool is called by a POST of its arguments, as JSON, to this address followed by its name.',
  };
  const app: JsonObject = {
    kind: 'app',
    version: DSL_VERSION,
    app: {
      name,
      description,
      mode: 'advanced-chat',
      icon: '🧵',
      icon_background: '#E0F2FE',
      use_icon_as_answer_icon: false,
    },
    dependencies: [],
    workflow: {
      features: { suggested_questions: workflow.examples.slice(0, 3), opening_statement: '' },
      environment_variables: [toolsUrl],
      conversation_variables: [],
      graph: canvas.graph(),
    },
  };
  // Dify reads YAML 1.1, where an unquoted `no` or `on` is not a text.
  return {
    yaml: stringify(app, { version: '1.1', lineWidth: 0, aliasDuplicateObjects: false }),
    losses: drawing.losses,
  };
}
