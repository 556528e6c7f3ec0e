import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { runInNewContext } from 'node:vm';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import config from '../../../examples/support/heddle.config.ts';
import { heddle } from '../../../test/cli.ts';
import { folderWith } from '../../../test/folders.ts';
import { httpReply, loopback } from '../../../test/models.ts';
import { describeIf, describeWithData } from '../../../test/needs.ts';
import { project, said, say } from '../../../test/project.ts';
import { TEMPLATE } from '../../cli/init/template.ts';
import { testProject } from '../../evaluate/index.ts';
import { checkWorkflows } from '../../workflow/check.ts';
import { parseWorkflow } from '../../workflow/parse.ts';
import { stepsOf } from '../../workflow/walk.ts';
import { exportDify } from './export.ts';
import { importDify } from './import.ts';

const inRoot = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));
const SUPPORT = inRoot('examples/support');
const read = (name) => readFileSync(join(SUPPORT, 'workflows', name), 'utf8');
const EXAMPLES = [
  ...readdirSync(join(SUPPORT, 'workflows')).map((name) => [name, read(name)]),
  ...Object.entries(TEMPLATE).filter(([name]) => name.startsWith('workflows/')),
];
const OPEN =
  '1. Find out what broke as `part` (text).\n2. If the customer is upset:\n   - Say "Sorry about the {part}."';

const exported = (text, file = 'w.md') => exportDify(parseWorkflow(text, { file }));
const imported = (yaml) => importDify(yaml, { file: 'app.yml' });
const callsIn = (text) =>
  stepsOf(parseWorkflow(text, { file: 'w.md' }))
    .flatMap((step) =>
      step.kind === 'call' ? `${step.tool}(${step.args.map(({ name, value }) => `${name}: ${value.source}`)})` : [],
    )
    .sort();

/** An app of these nodes by id, with edges written as `from>to` or `from:handle>to`. */
function app(nodes, edges, more = {}) {
  const graph = {
    nodes: Object.entries(nodes).map(([id, { parentId, ...data }]) => ({ id, parentId, data: { title: id, ...data } })),
    edges: edges.split(' ').map((edge) => {
      const [, source, sourceHandle = 'source', target] = /^(\w+)(?::([\w-]+))?>(\w+)$/.exec(edge);
      return { source, sourceHandle, target };
    }),
  };
  return stringify({ kind: 'app', app: { name: 'Demo' }, workflow: { graph, ...more } });
}
const answer = (text) => ({ type: 'answer', answer: text });
const over = (selector, value) => ({
  type: 'if-else',
  cases: [{ case_id: 'true', conditions: [{ variable_selector: selector, comparison_operator: '>', value }] }],
});
const START = { type: 'start', variables: [{ variable: 'amount', label: 'How much?', type: 'number' }] };

async function converse(text, tools, ...messages) {
  const { heddle, calls } = await project({ workflows: { demo: text }, tools });
  const chat = await heddle.start({ workflow: 'demo' });
  return { words: said(await say(chat, ...messages)), calls: calls.map(({ tool, args }) => ({ tool, args })) };
}

describe('exporting and importing again', () => {
  it.each([...EXAMPLES, ['open.md', OPEN]])('keeps the calls of %s', (name, text) => {
    const { text: back, losses } = imported(exported(text, name).yaml);
    expect(callsIn(back)).toEqual(callsIn(text));
    expect(losses).toEqual([]);
  });

  it('gives workflows that pass the scenarios of the originals, where no loop was lost', async () => {
    const names = ['process_payment', 'cancel_flight', 'book_flight'];
    const files = names.map((name) => [`workflows/${name}.md`, imported(exported(read(`${name}.md`)).yaml).text]);
    const paths = names.map((name) => join(SUPPORT, `tests/generated/${name}.yaml`));
    const { results } = await testProject({ ...config, folder: folderWith(Object.fromEntries(files)) }, { paths });
    expect(results.length).toBeGreaterThan(20);
    expect(results.filter(({ passed }) => !passed)).toEqual([]);
  });

  it('takes an edit that was made in Dify over the step that the node came from', () => {
    const { yaml } = exported('1. Say "Hello there."');
    expect(imported(yaml.replace(/(answer: \|\+\n +)Hello there/, '$1Goodbye')).text).toContain('Say "Goodbye."');
  });

  it('lists each step that has no counterpart, by its line', () => {
    const { losses } = exported(read('update_address.md'), 'a.md');
    expect(losses.map(({ message }) => message).join('\n')).toMatch(
      /nobody proves.*`confirm_update`.*Repeat up to 2 times.*hand-off to `banking`.*`Confirm`/s,
    );
    expect(losses.slice(1).every(({ place }) => /^a\.md:\d+$/.test(place))).toBe(true);
  });
});

describe('importing an app', () => {
  const pay = {
    type: 'http-request',
    method: 'post',
    url: 'https://bank.example/v1/pay?mode=now',
    error_strategy: 'fail-branch',
  };
  const body = { type: 'json', data: [{ value: '{"sum": {{#s.amount#}}, "note": "for {{#s.amount#}}"}' }] };

  it('follows its branches, joins and failures', async () => {
    const nodes = {
      s: START,
      big: over(['s', 'amount'], '100'),
      warn: answer('That is {a lot}.'),
      pay: { ...pay, body },
      ok: answer('Paid: "{{#pay.body#}}"'),
      no: answer('No.'),
    };
    const { text } = imported(app(nodes, 's>big big:true>warn warn>pay big:false>pay pay>ok pay:fail-branch>no'));
    const tools = { pay: { effect: 'read', execute: ({ sum }) => (sum > 5 ? 'R1' : Promise.reject(new Error('no'))) } };
    expect(await converse(text, tools, '150')).toEqual({
      words: expect.stringMatching(/^That is \{a lot\}.\nPaid: "R1"/),
      calls: [{ tool: 'pay', args: { mode: 'now', sum: 150, note: 'for 150' } }],
    });
    expect((await converse(text, tools, '2')).words).toMatch(/^No\.(?!.*Paid)/s);
  });

  it('runs parallel branches and iterations in turn', async () => {
    const nodes = {
      s: START,
      big: over(['s', 'amount'], '100'),
      a: answer('Big.'),
      list: { type: 'code', variables: [{ variable: 'n', value_selector: ['s', 'amount'] }] },
      each: { type: 'iteration', start_node_id: 'go', iterator_selector: ['list', 'items'] },
      go: { type: 'iteration-start', parentId: 'each' },
      one: { ...answer('Item {{#each.item#}}.'), parentId: 'each' },
      stray: answer('Never.'),
    };
    const { text, losses } = imported(app(nodes, 's>big s>list big:true>a list>each go>one'));
    const tools = { list: { effect: 'read', execute: ({ n }) => ({ items: [n, 2] }) } };
    expect((await converse(text, tools, '101')).words).toMatch(/^Big.\nItem 101.\nItem 2./);
    expect((await converse(text, tools, '7')).words).toMatch(/^Item 7.\nItem 2./);
    expect(losses.map(({ place }) => place)).toEqual(['"list" (code)', 'Parallel branches', '"stray" (answer)']);
  });

  it.each([
    ['s', 'sys.query'],
    ['s', 'sys', 'query'],
    ['sys', 'query'],
  ])('asks for the query that is written as %s %s', async (...selector) => {
    const nodes = {
      s: { type: 'start' },
      find: { type: 'code', variables: [{ variable: 'q', value_selector: selector }] },
    };
    const { calls } = await converse(
      imported(app(nodes, 's>find')).text,
      { find: { effect: 'read', execute() {} } },
      'tents',
    );
    expect(calls).toEqual([{ tool: 'find', args: { q: 'tents' } }]);
  });

  it("collects an iteration's outputs, and counts its rounds", async () => {
    const nodes = {
      s: START,
      list: { type: 'code' },
      each: {
        type: 'iteration',
        start_node_id: 'twice',
        iterator_selector: ['list', 'items'],
        output_selector: ['twice', 'n'],
      },
      twice: {
        type: 'code',
        parentId: 'each',
        variables: ['item', 'index'].map((variable) => ({ variable, value_selector: ['each', variable] })),
      },
      keep: { type: 'code', variables: [{ variable: 'all', value_selector: ['each', 'output'] }] },
    };
    const reading = (execute) => ({ effect: 'read', execute });
    const tools = {
      list: reading(() => ({ items: [10, 20] })),
      twice: reading(({ item, index }) => ({ n: 2 * item + index })),
      keep: reading(() => null),
    };
    const { calls } = await converse(imported(app(nodes, 's>list list>each each>keep')).text, tools, '1');
    expect(calls.at(-1)).toEqual({ tool: 'keep', args: { all: [20, 41] } });
  });

  const KINDS = {
    s: [
      { type: 'start', variables: [{ variable: 'File', type: 'file' }] },
      ['File', 'File.size', 'gone', 'sys.query', 'sys.files'],
    ],
    sort: [
      {
        type: 'question-classifier',
        classes: [
          { id: 'source', name: 'Billing' },
          { id: '2', name: 'Other' },
        ],
      },
      ['class_name', 'class_id', 'usage'],
    ],
    write: [
      {
        type: 'llm',
        error_strategy: 'default-value',
        structured_output: { schema: { properties: { n: { type: 'number' }, all: { type: 'array' } } } },
      },
      [
        'text',
        'usage.total_tokens',
        'structured_output',
        'structured_output.n',
        'structured_output.all',
        'error_message',
      ],
    ],
    pick: [
      { type: 'parameter-extractor', parameters: [{ name: 'city', type: 'string' }] },
      ['city', '__is_success', '__reason'],
    ],
    each: [{ type: 'iteration', iterator_selector: ['s', 'sys.files'] }, ['output']],
    merge: [
      {
        type: 'variable-aggregator',
        advanced_settings: { group_enabled: true, groups: [{ group_name: 'A', variables: [['s', 'File']] }] },
      },
      ['A.output'],
    ],
    conversation: [undefined, ['undeclared']],
    deleted: [undefined, ['text', 'body.id']],
  };
  function reading(ids, reference) {
    const nodes = Object.fromEntries(Object.entries(KINDS).flatMap(([id, [node]]) => (node ? [[id, node]] : [])));
    const edges = [...ids, 'say'].map((id, at) => `${ids[at - 1] ?? 's'}>${id}`).join(' ');
    return imported(app({ ...nodes, say: answer(reference) }, edges));
  }

  it('passes `check`, whatever its nodes read of each other', () => {
    const references = Object.entries(KINDS).flatMap(([id, [, outputs]]) =>
      outputs.map((output) => `{{#${id}.${output}#}}`),
    );
    const property = fc.property(
      fc.shuffledSubarray(['sort', 'write', 'pick', 'each', 'merge']),
      fc.subarray(references, { minLength: 1 }),
      (ids, read) => {
        const workflow = parseWorkflow(reading(ids, read.join(' ')).text, { file: 'w.md' });
        const diagnostics = checkWorkflows([workflow], { tools: {}, types: [], hasModel: true });
        expect(diagnostics.filter(({ severity }) => severity === 'error').map(({ message }) => message)).toEqual([]);
      },
    );
    fc.assert(property, { seed: 1, numRuns: 40 });
  });

  it("gives a class and a model's fields their values, and lists what has none", () => {
    const { text, losses } = reading(
      ['sort', 'write'],
      '{{#sort.class_name#}} {{#write.structured_output.n#}} {{#s.File.size#}}',
    );
    expect(text).toMatch(/of the class Billing:\n.*\n.*Set `class_name` to `.Billing.`/);
    expect(text).toMatch(/its n as `n` \(number\)/);
    expect(losses.filter(({ message }) => message.startsWith('No step'))).toEqual([
      { place: '"s" (start).File.size', message: 'No step gives it a value, so `File_size` is null.' },
    ]);
  });

  it.each([
    ['小支付-DEMO', 'xiaozhifu_demo'],
    ['Возврат товара', 'vozvrat_tovara'],
    ['Größe ändern 🎉', 'grosse_andern'],
    ['🎉', 'app'],
  ])('called %s is named %s', (title, name) => {
    expect(imported(app({ s: START, a: answer('a') }, 's>a').replace('Demo', title)).name).toBe(name);
  });

  it('copies no secret', () => {
    const secret = { environment_variables: [{ name: 'KEY', value: 'hunter2', value_type: 'secret' }] };
    const call = { ...pay, params: 'key:{{#env.KEY#}}', headers: 'Authorization: Bearer hunter2' };
    expect(JSON.stringify(imported(app({ s: START, call }, 's>call', secret)))).not.toContain('hunter2');
  });

  it.each([
    [app({ s: START, a: answer('a') }, 's>a a>s'), /round in a circle/],
    [app({ a: answer('a') }, 'a>a'), /no start node/],
    ['app: {}\nmodel_config: {}', /a prompt and no graph/],
    ['- 1', /^app.yml: .*expected object/],
  ])('refuses what is no graph of steps (%#)', (yaml, message) => {
    expect(() => imported(yaml)).toThrow(message);
  });

  it('is recognised by its content on the command line, and replaces nothing unasked', async () => {
    const cwd = folderWith({
      'heddle.config.mjs': 'export default {};',
      'greet.txt': app({ s: START, a: answer('Hi') }, 's>a'),
    });
    expect(await heddle(['import', 'greet.txt'], { cwd })).toMatchObject({ code: 0 });
    const [again, out] = await Promise.all([
      heddle(['import', 'greet.txt'], { cwd }),
      heddle(['export', 'greet', '--format', 'dify'], { cwd }),
    ]);
    expect(again).toMatchObject({ code: 1, stderr: expect.stringContaining('already exists') });
    expect(imported(out.stdout).text).toContain('Say "Hi"');
  });
});

describeWithData('dify', 'apps that Dify users built', (folder) => {
  it.each([
    ['chart-demo.yml', ['climate', 'zuheshuju']],
    ['payment-demo.yml', ['create_order', 'query_order']],
  ])('%s imports with its calls, and each tool to define is listed', (name, tools) => {
    const { text, losses } = imported(readFileSync(join(folder, name), 'utf8'));
    expect(callsIn(text).map((call) => call.split('(')[0])).toEqual(tools);
    for (const tool of tools) expect(JSON.stringify(losses)).toContain(`Define the tool \`${tool}\``);
  });
});

const python = process.env.HEDDLE_TEST_GRAPHON;

describeIf(python, 'set HEDDLE_TEST_GRAPHON to a Python with graphon', "Dify's own engine", () => {
  /** Gives apps to Graphon. A loopback server stands in for Dify's code sandbox and serves the tools. */
  async function graphon(jobs, results = {}) {
    const calls = [];
    const { origin, close } = await loopback(({ url, body }) => {
      if (url !== '/v1/sandbox/run') {
        calls.push([url.slice(1), body]);
        return url.slice(1) in results ? httpReply(200, results[url.slice(1)]) : httpReply(503);
      }
      const data = { stdout: '' };
      try {
        runInNewContext(body.code, { Buffer, console: { log: (stdout) => Object.assign(data, { stdout }) } });
      } catch (error) {
        data.error = error.message;
      }
      return httpReply(200, { code: 0, data });
    });
    onTestFinished(close);
    const running = promisify(execFile)(python, [inRoot('test/dify-engine.py')], { env: { PATH: process.env.PATH } });
    const local = jobs.map((job) => ({
      ...job,
      sandbox: origin,
      yaml: job.yaml.replace('https://tools.example.com', origin),
    }));
    running.child.stdin.end(JSON.stringify(local));
    return { outcomes: JSON.parse((await running).stdout), calls };
  }

  it('loads every example workflow, and refuses an app with a broken node', { timeout: 180_000 }, async () => {
    const apps = [...EXAMPLES.map(([, text]) => text), OPEN].map((text) => exported(text).yaml);
    const { outcomes } = await graphon(
      [...apps, apps[0].replace('method: post', 'method: yodel')].map((yaml) => ({ yaml })),
    );
    expect(outcomes.map(({ status }) => status)).toEqual([
      ...apps.map(() => 'loadable'),
      expect.stringContaining('Error'),
    ]);
  });

  it('runs exported apps to the same calls and words', { timeout: 180_000 }, async () => {
    const { yaml } = exported(read('withdraw_retirement_funds.md'));
    const inputs = { customer_id: '1001', withdrawal_amount: 250.5, consent: true };
    const jobs = [
      { yaml, inputs },
      { yaml, inputs: { ...inputs, consent: false } },
      { yaml, inputs: { ...inputs, withdrawal_amount: 5000 } },
      { yaml: exported(TEMPLATE['workflows/track_order.md']).yaml, inputs: { customer_id: '1' } },
    ];
    const { outcomes, calls } = await graphon(jobs, {
      check_withdrawal_eligibility_extra: { isEligible: true, balance: 1000 },
      process_retirement_withdrawal: { remainingBalance: 749.5 },
      complete_case: { reference: 'C-1' },
      get_orders: [
        { id: 1, item: 'Lamp', status: 'sent' },
        { id: 2, item: 'Desk', status: 'packed' },
      ],
    });
    expect(outcomes.map(({ status, answer }) => answer ?? status)).toEqual([
      expect.stringMatching(/\$250.50 is on its way to you, which leaves \$749.50.*case C-1/s),
      expect.stringMatching(/^Shall I withdraw \$250.50[^$]*case C-1/),
      expect.stringMatching(/^I'm sorry, I couldn't make the withdrawal/),
      expect.stringMatching(/Lamp, order 1: sent.*Desk, order 2: packed/s),
    ]);
    expect(calls.filter(([tool]) => tool === 'process_retirement_withdrawal')).toEqual([
      ['process_retirement_withdrawal', { customer_id: 1001, withdrawal_amount: 250.5 }],
    ]);
  });
});
