import type { JsonObject } from '../../json.ts';
import { showDuration } from '../../values/duration.ts';
import { inWords } from '../../words.ts';
import { type Expression, parseExpression } from '../../workflow/expression.ts';
import { printAsked, printBranch, printStep } from '../../workflow/syntax/print-step.ts';
import type { Step, StepOf, Steps, Template } from '../../workflow/tree.ts';
import { bindingsOf, expressionsOf, stepsOf } from '../../workflow/walk.ts';
import { type Canvas, type Flow, leaving, merged, NOWHERE } from './canvas.ts';
import { fieldOf, formFor, labelOf } from './form.ts';
import { javascriptOf, variableName } from './javascript.ts';
import type { Loss } from './mark.ts';

/** The environment variable that holds the address of the tools. */
export const TOOLS_URL = 'TOOLS_URL';

const MODEL = { provider: 'langgenius/openai/openai', name: 'gpt-4o-mini', mode: 'chat', completion_params: {} };
const AS_JSON = { output: 'value', form: 'json' } as const;

/** An export under way, with the flows that wait for a later part of the workflow. */
export interface Drawing {
  readonly canvas: Canvas;
  readonly file: string;
  readonly fields: JsonObject[];
  readonly losses: Loss[];
  readonly jumps: Map<string, Flow[]>;
  readonly breaks: Flow[];
  readonly exits: Readonly<Record<'stopped' | 'failed' | 'cancelled' | 'handedOff', Flow[]>>;
}

const asJson = ({ node }: Expression) => `JSON.stringify(${javascriptOf(node)})`;
const titleOf = (text: string) => (text.length > 40 ? `${text.slice(0, 39)}…` : text);
const variable = (name: string, { at }: Step) => parseExpression(name, at);
const textOf = (text: Template) =>
  `[${text.map((part) => (typeof part === 'string' ? JSON.stringify(part) : `$show(${javascriptOf(part.node)})`)).join(', ')}].join('')`;

function lose({ losses, file }: Drawing, step: Step, message: string): void {
  losses.push({ place: `${file}:${step.at.line}`, message });
}

/** Sends a flow on to a later part. Nothing can leave a Dify iteration, so in one it only ends the round. */
function jump(drawing: Drawing, step: Step, flow: Flow, to: Flow[]): Flow {
  if (drawing.canvas.parent === undefined) to.push(flow);
  else lose(drawing, step, 'This would leave the `For each`. In Dify it only ends the round, and the loop goes on.');
  return NOWHERE;
}

/** Fields of the start form have at most 30 characters, and each question has its own. */
function fieldName({ fields }: Drawing, name: string): string {
  const short = name.slice(0, 25);
  return fields.some((field) => field.variable === short) ? `${short}_${fields.length}` : short;
}

function say({ canvas }: Drawing, text: Template, flow: Flow, lines: readonly string[]): Flow {
  const reads = text.filter((part) => typeof part !== 'string');
  const outputs = Object.fromEntries(reads.map(({ node }, at) => [`text${at + 1}`, `$show(${javascriptOf(node)})`]));
  const values = reads.length > 0 ? canvas.add(flow, canvas.code(flow, 'Values', { reads, outputs })) : undefined;
  const answer = text
    .map((part) =>
      typeof part === 'string' ? part.replaceAll('{{#', '{ {#') : `{{#${values}.text${reads.indexOf(part) + 1}#}}`,
    )
    .join('');
  const data = { type: 'answer', title: titleOf(labelOf(text)), answer: `${answer}\n\n`, variables: [] };
  return leaving(flow, canvas.add(values ? leaving(flow, values) : flow, data, lines));
}

/** Adds a node that can fail, and gives the flow after it and after its handler. */
function fallible(
  drawing: Drawing,
  step: Step,
  flow: Flow,
  data: JsonObject,
  lines: readonly string[],
  outputs: readonly string[],
): Flow {
  const { canvas } = drawing;
  const handler = 'onFailure' in step ? step.onFailure : undefined;
  const branches = handler !== undefined || canvas.parent === undefined;
  // Dify takes an HTTP error for a failure only where there is a strategy or a retry. No retry is made, since a write must not repeat.
  const strategy: JsonObject = branches ? { error_strategy: 'fail-branch' } : {};
  const id = canvas.add(
    flow,
    { ...data, ...strategy, retry_config: { retry_enabled: !branches, max_retries: 0, retry_interval: 100 } },
    lines,
  );
  const names = bindingsOf(step);
  const done = leaving(
    flow,
    id,
    'source',
    names.map((name, at) => [name, { output: outputs[at] ?? '', form: 'json' }]),
  );
  const failed = leaving(flow, id, 'fail-branch', [['error', { output: 'error_message', form: 'error' }]]);
  if (!handler) {
    if (branches) drawing.exits.failed.push(failed);
    return done;
  }
  const cleared = canvas.add(failed, canvas.code(failed, 'No result', { reads: [], outputs: { value: "'null'" } }));
  return merged([
    done,
    drawSteps(
      drawing,
      handler,
      leaving(
        failed,
        cleared,
        'source',
        names.map((name) => [name, AS_JSON]),
      ),
    ),
  ]);
}

function post(
  drawing: Drawing,
  step: Step,
  flow: Flow,
  path: string,
  args: readonly (readonly [string, string])[],
): Flow {
  const { canvas } = drawing;
  const outputs = Object.fromEntries(args.map(([, source], at) => [`argument${at + 1}`, source]));
  const values =
    args.length > 0
      ? canvas.add(flow, canvas.code(flow, 'Arguments', { reads: expressionsOf(step), outputs }))
      : undefined;
  const body = `{${args.map(([name], at) => `${JSON.stringify(name)}: {{#${values}.argument${at + 1}#}}`).join(', ')} }`;
  const data = {
    type: 'http-request',
    title: path,
    method: 'post',
    url: `{{#env.${TOOLS_URL}#}}/${path.split('/').map(encodeURIComponent).join('/')}`,
    authorization: { type: 'no-auth', config: null },
    headers: '',
    params: '',
    body: { type: 'json', data: [{ key: '', type: 'text', value: body }] },
    timeout: { connect: 10, read: 60, write: 20 },
    variables: [],
  };
  return fallible(drawing, step, values ? leaving(flow, values) : flow, data, [printStep(step)], ['body']);
}

function ask(drawing: Drawing, step: StepOf<'ask'>, flow: Flow): Flow {
  const forms = step.fields.map((asked) => {
    const form = formFor(asked, step.text, fieldName(drawing, asked.name));
    drawing.fields.push(form.field);
    return form;
  });
  const names = step.fields.map(({ name }) => name);
  lose(
    drawing,
    step,
    `The question for ${names.map((name) => `\`${name}\``).join(', ')} is in the start form. A missing or refused answer fails the step.`,
  );
  const rules = step.fields.flatMap(({ where }) =>
    where
      ? `$need($truth(${javascriptOf(where.condition.node)}), ${textOf(where.reason ?? ['That answer is not accepted.'])});`
      : [],
  );
  const outputs = Object.fromEntries(
    names.map((name, at) => [`answer${at + 1}`, `JSON.stringify(${variableName(name)})`]),
  );
  const data = drawing.canvas.code(flow, titleOf(labelOf(step.text)), {
    reads: [...expressionsOf(step), ...names.map((name) => variable(name, step))],
    fields: forms.map(({ field }) => String(field.variable)),
    statements: [...forms.map(({ statement }) => statement), ...rules],
    outputs,
  });
  const lines = [printStep(step), ...(step.grouped ? step.fields.map(printAsked) : [])];
  return fallible(drawing, step, flow, data, lines, Object.keys(outputs));
}

function caseOf(id: string, selector: readonly string[], operator: string, value: string | boolean): JsonObject {
  const condition = { id, variable_selector: selector, comparison_operator: operator, value, varType: typeof value };
  return { id, case_id: id, logical_operator: 'and', conditions: [condition] };
}

function confirm(drawing: Drawing, step: StepOf<'confirm'>, flow: Flow): Flow {
  const name = fieldName(drawing, 'consent');
  drawing.fields.push(fieldOf(name, labelOf(step.text), 'checkbox'));
  lose(
    drawing,
    step,
    `The \`Confirm\` is the box \`${name}\` in the start form, so it is ticked before its values are shown.`,
  );
  const shown = say(drawing, step.text, flow, []);
  const id = drawing.canvas.add(
    shown,
    { type: 'if-else', title: 'Consent', cases: [caseOf('true', ['start', name], 'is', true)] },
    [printStep(step)],
  );
  const declined = leaving(flow, id, 'false');
  return merged([
    leaving(flow, id, 'true'),
    step.onDeclined
      ? drawSteps(drawing, step.onDeclined, declined)
      : jump(drawing, step, declined, drawing.exits.cancelled),
  ]);
}

/** An LLM node, shown the customer's message and the variables. */
function prompt({ canvas }: Drawing, step: Step, flow: Flow, instruction: string, lines: readonly string[]): string {
  const names = [...flow.variables.keys()];
  const outputs = { value: `JSON.stringify({ ${names.map((name) => `${name}: ${variableName(name)}`).join(', ')} })` };
  const values = canvas.add(
    flow,
    canvas.code(flow, 'Values', { reads: names.map((name) => variable(name, step)), outputs }),
  );
  const prompt_template = [
    { role: 'system', text: `${instruction.replaceAll('{{#', '{ {#')}\n\nWhat is known: {{#${values}.value#}}` },
    { role: 'user', text: '{{#sys.query#}}' },
  ];
  const data = {
    type: 'llm',
    title: titleOf(instruction),
    model: MODEL,
    prompt_template,
    context: { enabled: false, variable_selector: [] },
    vision: { enabled: false },
  };
  return canvas.add(leaving(flow, values), data, lines);
}

function open(drawing: Drawing, step: StepOf<'open'>, flow: Flow): Flow {
  const without = step.prose.names
    .filter((name) => !flow.variables.has(name))
    .map((name) => `\`${name}\``)
    .join(', ');
  lose(
    drawing,
    step,
    `The open step is one reply of an LLM node${without && `, which cannot use ${without}`}. Choose its model in Dify.`,
  );
  const result = step.result ? `\nReply with only the ${inWords(step.result.name)}, as JSON.` : '';
  const id = prompt(drawing, step, flow, step.prose.text + result, [
    printStep(step),
    ...step.prose.text.trim().split('\n').slice(1),
  ]);
  if (step.result) return leaving(flow, id, 'source', [[step.result.name, { output: 'text', form: 'json' }]]);
  return leaving(
    flow,
    drawing.canvas.add(leaving(flow, id), {
      type: 'answer',
      title: 'Reply',
      answer: `{{#${id}.text#}}\n\n`,
      variables: [],
    }),
  );
}

function branch(drawing: Drawing, step: StepOf<'if'>, from: Flow): Flow {
  const { canvas } = drawing;
  const arms = step.branches.filter(({ condition, prose }) => condition ?? prose);
  let flow = from;
  const tests = arms.map(({ condition, prose }, at) => {
    if (condition) return `$truth(${javascriptOf(condition.node)})`;
    lose(drawing, step, 'The open condition is judged by an LLM node from one message. Choose its model in Dify.');
    const id = prompt(drawing, step, flow, `Reply with only true or false: ${prose?.text}`, []);
    flow = leaving(flow, id, 'source', [[`verdict_${at}`, { output: 'text', form: 'plain' }]]);
    return `/true/i.test(${variableName(`verdict_${at}`)})`;
  });
  const reads = arms.map(({ condition }, at) => condition ?? variable(`verdict_${at}`, step));
  const arm = `${tests.map((test, at) => `${test} ? '${at + 1}' : `).join('')}'none'`;
  const decided = canvas.add(flow, canvas.code(flow, 'Decide', { reads, outputs: { arm } }));
  const handle = (at: number) => (at === 0 ? 'true' : `case${at + 1}`);
  const cases = arms.map((_, at) => caseOf(handle(at), [decided, 'arm'], 'is', String(at + 1)));
  const lines = arms.map((each, at) => printBranch(each, at === 0));
  const id = canvas.add(
    leaving(flow, decided),
    { type: 'if-else', title: titleOf(printStep(step).replace(/[`:]/g, '')), cases },
    lines,
  );
  const taken = arms.map(({ steps }, at) => drawSteps(drawing, steps, leaving(from, id, handle(at))));
  return merged([...taken, drawSteps(drawing, step.branches[arms.length]?.steps ?? [], leaving(from, id, 'false'))]);
}

function iterate(drawing: Drawing, step: StepOf<'for-each'>, flow: Flow): Flow {
  const { canvas } = drawing;
  const outputs = { items: `${javascriptOf(step.list.node)}.map((item) => JSON.stringify(item))` };
  const items = canvas.add(flow, canvas.code(flow, 'Items', { reads: [step.list], outputs, type: 'array[string]' }));
  const data = {
    type: 'iteration',
    title: `For each ${step.name}`,
    iterator_selector: [items, 'items'],
    is_parallel: false,
    error_handle_mode: 'terminated',
  };
  const id = canvas.add(leaving(flow, items), data, [printStep(step)]);
  const outer = canvas.parent;
  if (outer !== undefined) lose(drawing, step, "Dify's editor does not allow one iteration inside another.");
  for (const name of new Set(stepsOf(step.steps).flatMap(bindingsOf)))
    if (flow.variables.has(name)) lose(drawing, step, `What a round sets \`${name}\` to is lost when the round ends.`);
  canvas.parent = id;
  const first = canvas.add(NOWHERE, { type: 'iteration-start', title: '' }, [], `${id}start`);
  const bound = leaving(flow, id, 'source', [[step.name, { output: 'item', form: 'json' }]]);
  drawSteps(drawing, step.steps, leaving(bound, first));
  canvas.parent = outer;
  canvas.amend(id, { start_node_id: first, output_selector: [id, 'item'], output_type: 'array[string]' });
  return leaving(flow, id);
}

function drawStep(drawing: Drawing, step: Step, flow: Flow): Flow {
  const { canvas, exits } = drawing;
  const losing = (message: string) => lose(drawing, step, message);
  switch (step.kind) {
    case 'say':
      return say(drawing, step.text, flow, [printStep(step)]);
    case 'ask':
      return ask(drawing, step, flow);
    case 'confirm':
      return confirm(drawing, step, flow);
    case 'if':
      return branch(drawing, step, flow);
    case 'open':
      return open(drawing, step, flow);
    case 'for-each':
      return iterate(drawing, step, flow);
    case 'call':
      return post(
        drawing,
        step,
        flow,
        step.tool,
        step.args.map(({ name, value }) => [name, asJson(value)]),
      );
    case 'run':
      losing(`\`Run\` is a request to /workflows/${step.workflow}, which you have to serve.`);
      return post(
        drawing,
        step,
        flow,
        `workflows/${step.workflow}`,
        step.args.map(({ name, value }) => [name, asJson(value)]),
      );
    case 'ask-team':
      losing(`The question to \`${step.team}\` is a request to /teams/${step.team}, which has to answer at once.`);
      if (step.timeout) losing(`\`If nobody answers in ${showDuration(step.timeout.ms)}\` and its steps are left out.`);
      return post(drawing, step, flow, `teams/${step.team}`, [['question', `JSON.stringify(${textOf(step.text)})`]]);
    case 'hand-off':
      losing(`The hand-off to \`${step.team}\` is a request to /hand-offs/${step.team}. Nobody takes over the chat.`);
      return jump(
        drawing,
        step,
        post(drawing, step, flow, `hand-offs/${step.team}`, [['reason', `JSON.stringify(${textOf(step.reason)})`]]),
        exits.handedOff,
      );
    case 'set': {
      const data = canvas.code(flow, `Set ${step.name}`, {
        reads: [step.value],
        outputs: { value: asJson(step.value) },
      });
      return leaving(flow, canvas.add(flow, data, [printStep(step)]), 'source', [[step.name, AS_JSON]]);
    }
    case 'repeat': {
      if (step.times > 1) losing(`\`Repeat up to ${step.times} times\` runs once.`);
      const breaks: Flow[] = [];
      const round = drawSteps({ ...drawing, breaks }, step.steps, flow);
      return merged([round, ...breaks]);
    }
    case 'stop-repeating':
      return jump(drawing, step, flow, drawing.breaks);
    case 'go-to': {
      const waiting = drawing.jumps.get(step.anchor) ?? [];
      drawing.jumps.set(step.anchor, waiting);
      return jump(drawing, step, flow, waiting);
    }
    case 'stop':
      if (step.value) losing('The value of `Stop with` is left out: a chatflow returns none.');
      return jump(drawing, step, flow, exits.stopped);
    case 'mark-verified':
      losing('`Mark as verified` does nothing: Dify keeps no identity.');
      return leaving(
        flow,
        canvas.add(flow, canvas.code(flow, 'Verified', { reads: [], outputs: { value: "'true'" } }), [printStep(step)]),
      );
    case 'nothing':
      return flow;
  }
}

/** Draws steps after a flow, and gives the flow that is left. A step that nothing leads to is not drawn. */
export function drawSteps(drawing: Drawing, steps: Steps, from: Flow): Flow {
  return steps.reduce((flow, step) => (flow.ends.length > 0 ? drawStep(drawing, step, flow) : flow), from);
}
