import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { z } from 'zod';
import { heddle } from '../../../test/cli.ts';
import { folderWith } from '../../../test/folders.ts';
import { endedBy, modelServer, scriptedModel } from '../../../test/models.ts';
import { gate } from '../../../test/project.ts';
import { schoolTools } from '../../../test/school.ts';
import { createChatModel } from '../../models/models.ts';
import { signaturesOf } from '../../tools/signatures.ts';
import { parseWorkflow } from '../../workflow/parse.ts';
import { MAX_ATTEMPTS } from './author.ts';
import { describeTools } from './describe-tools.ts';
import { importProse } from './import.ts';
import { importPolicy } from './policy.ts';
import { TASK_EXAMPLE, VERIFICATION_EXAMPLE } from './reference.ts';

const POLICY = '# School\n\n## Moving\n\nAsk before any change.\nOnly active courses.\n\n## Hours\n\nWe open at nine.';
const HOURS = '---\ntitle: Hear our hours\ndescription: Tells the hours\nexamples: [when]\n---\n- Say "At nine."';
const BROKEN = HOURS.replace('At nine.', 'At {hour}.');

const rule = (text, more = {}) => ({ line: 5, text, workflows: [], builtIn: null, gap: null, ...more });
const PLAN = {
  tasks: [
    { name: 'move_lessons', brief: 'Moves lessons.', tools: ['get_course', 'move_lessons'] },
    { name: 'tell_hours', brief: 'Tells the hours.', tools: [] },
  ],
  verification: { brief: 'By phone.', tools: ['find_by_phone'] },
  rules: [
    rule('Ask first.', { workflows: ['move_lessons', 'tell_hours'] }),
    rule('Only active courses.', { line: 6, workflows: ['move_lessons'] }),
    ...['Not late.', 'Same teacher.', 'Free slots.'].map((text) => rule(text, { workflows: ['move_lessons'] })),
    rule('Identify them.', { workflows: ['verify'] }),
    rule('One student.', { builtIn: 'one_customer' }),
    rule('Tell them their marks.', { builtIn: 'own_records' }),
    rule('Smile.', { line: 900, gap: 'It is about manner.' }),
  ],
  knowledge: [{ question: 'When do you open?', answer: 'We open\n\nat nine.' }],
};

/** A model that gives the plan, and for each workflow its replies in turn, the last one for ever. */
function author({ plan = PLAN, ...replies } = {}) {
  const left = { move_lessons: [TASK_EXAMPLE], verify: [VERIFICATION_EXAMPLE], tell_hours: [HOURS], ...replies };
  return (request) => {
    if (request.schema) return plan;
    const list = left[/^Write (\w+):/m.exec(request.text)[1]];
    const reply = list.length > 1 ? list.shift() : list[0];
    return typeof reply === 'function' ? reply(request) : reply;
  };
}

const tools = signaturesOf(schoolTools);
async function importing(script, options = {}, run = importPolicy) {
  const model = scriptedModel(script);
  const result = await run(POLICY, {
    name: 'school',
    file: 'school.md',
    tools,
    model: createChatModel(model),
    ...options,
  });
  const about = (name) => model.requests.filter(({ text }) => text.includes(`Write ${name}:`));
  return { ...result, requests: model.requests, about, names: result.workflows?.map(({ name }) => name) };
}

it('plans from the whole policy and the tools, then writes every workflow at once', async () => {
  const [script, all] = [author(), gate()];
  const { names, requests, knowledge, workflows } = await importing(async (request, index) => {
    if (index === 3) all.open();
    if (index > 0) await all.opened;
    return script(request);
  });
  expect(names).toEqual(['verify', 'move_lessons', 'tell_hours']);
  expect(requests).toHaveLength(4);
  expect(requests[0].last).toContain('3| ## Moving\n5| Ask before any change.');
  for (const { text } of requests) expect(text).toContain('status: "active"|"finished"');
  expect(workflows[1].text).not.toContain('<!--');
  expect(knowledge).toBe('## When do you open?\n\nWe open at nine.\n');
});

it('pairs each rule with its steps, with Heddle, or with nothing', async () => {
  const { rules, workflows } = await importing(author());
  const stepAt = ({ workflow, line }) => workflows.find(({ name }) => name === workflow).text.split('\n')[line - 1];
  expect(rules[0]).toMatchObject({ enforcedBy: 'steps', missingIn: ['tell_hours'] });
  expect(rules[1].steps.map(stepAt)).toEqual(["- If `course.status != 'active'`:"]);
  expect(rules[4].steps).toEqual(rules[3].steps);
  expect(rules[5].steps.map(stepAt)).toEqual(['    - Mark as verified.']);
  expect(rules.slice(6)).toMatchObject([
    { enforcedBy: 'heddle' },
    { enforcedBy: 'nothing', reason: 'No tool has `tell: true`.' },
    { enforcedBy: 'nothing', reason: 'It is about manner.', line: 10 },
  ]);
});

it('credits no rule to a paragraph or an open step, and lets the model keep a warning that it has seen', async () => {
  const marked = `${HOURS}\n- Be kind. <!-- rule 9 -->\n\nAlways smile. <!-- rule 9 -->`;
  const { rules, about, names } = await importing(author({ tell_hours: [marked] }));
  expect(rules[8].enforcedBy).toBe('nothing');
  expect(names).toContain('tell_hours');
  expect(about('tell_hours').map(({ last }) => last.includes('no exact form'))).toEqual([false, true]);
});

it.each([
  [
    'an error',
    TASK_EXAMPLE.replace('.course_ids', '.course_id'),
    /Did you mean `student.course_ids`.*\n {2}at: - For each/,
  ],
  ['a write with no Confirm', TASK_EXAMPLE.replace('- Confirm', '- Say'), /warning: .*Confirm/],
  ['a planned write that is left out', HOURS, /call `move_lessons`, and no step does/],
  ['a task that skips verification', TASK_EXAMPLE.replace('title:', 'verify: false\ntitle:'), /Remove .*`verify`/],
  ['a refusal to write it', 'I would rather not.', /There are no steps/],
])('repairs %s', async (_, first, complaint) => {
  const fenced = `Here it is:\n\`\`\`markdown\n${TASK_EXAMPLE}\n\`\`\`\nEnjoy!`;
  const { about, workflows } = await importing(author({ move_lessons: [first, fenced] }));
  expect(about('move_lessons')).toHaveLength(2);
  expect(about('move_lessons')[1].last).toMatch(complaint);
  expect(workflows[1]).toMatchObject({
    warnings: [],
    text: expect.stringMatching(/^---\nname: move_lessons\n.*"\n$/s),
  });
});

it('leaves out a workflow that is not repaired in a few rounds, and does not credit its marks', async () => {
  let round = 0;
  const wrong = () => `${BROKEN.replace('{hour}', `{hour${round++}}`)} <!-- rule 9 -->`;
  const { names, failed, rules } = await importing(author({ tell_hours: [wrong] }));
  expect([names, round]).toEqual([['verify', 'move_lessons'], MAX_ATTEMPTS]);
  expect(failed).toMatchObject([{ name: 'tell_hours', reason: expect.stringContaining('hour3') }]);
  expect(rules[8].enforcedBy).toBe('nothing');
});

it.each([BROKEN, endedBy('length')])('keeps a usable draft when its repair is worse', async (repair) => {
  const { workflows } = await importing(author({ tell_hours: ['- Say "At nine."', repair] }));
  expect(workflows[2]).toMatchObject({ text: expect.stringContaining('At nine.'), warnings: [{ code: 'import' }] });
});

it('does not replace a workflow with one that breaks its callers', async () => {
  const workflows = [
    parseWorkflow('---\ninputs: [day]\n---\n- Say "{day}"', { file: 'tell_hours.md' }),
    parseWorkflow('- Run `tell_hours(day: 1)`.', { file: 'caller.md' }),
  ];
  expect((await importing(author(), { workflows })).failed).toMatchObject([{ name: 'tell_hours' }]);
});

it("keeps the project's verification, and pairs its rules with it", async () => {
  const own = parseWorkflow('---\nrole: verify\n---\n- Mark as verified.', { file: 'sign_in.md' });
  const { names, rules } = await importing(author(), { workflows: [own] });
  expect(names).toEqual(['move_lessons', 'tell_hours']);
  expect(rules[5].steps).toEqual([{ workflow: 'sign_in', line: 4 }]);
});

it("makes a model's names fit for files, each taken once", async () => {
  const tasks = ['../../Tell Hours', 'tell_hours', 'verify'].map((name) => ({ name, brief: '', tools: ['unknown'] }));
  const plan = { ...PLAN, tasks, verification: null };
  const { names } = await importing((request) => (request.schema ? plan : HOURS));
  expect(names).toEqual(['tell_hours', 'tell_hours_2', 'verify_2']);
});

it('fails when the model cannot be reached, and does not pass that off as its verdict', async () => {
  await expect(importing(author({ verify: [new Error('connection refused')] }))).rejects.toThrow(/connection refused/);
});

it('makes one workflow of a single procedure, and leaves it open if the model cannot', async () => {
  const exact = await importing(author({ school: [TASK_EXAMPLE] }), {}, importProse);
  expect(parseWorkflow(exact.text)).toMatchObject({ name: 'school', title: 'Move lessons' });
  expect([exact.requests.length, exact.instructions]).toEqual([2, 9]);
  expect(exact.open.map(({ text }) => text)).toEqual(['Identify them.', 'Tell them their marks.', 'Smile.']);
  const open = await importing(author({ school: [BROKEN] }), {}, importProse);
  expect(open.text).toContain('We open at nine.');
  expect(open.open[0].reason).toMatch(/kept a mistake/);
});

it('describes a record once, and one that holds itself', () => {
  const part = z.object({
    id: z.string(),
    note: z.string().nullable().optional().describe('For staff'),
    get parts() {
      return z.array(part);
    },
  });
  const get = { effect: 'read', customer: false, inputSchema: z.object({}), outputSchema: part, execute: () => {} };
  const described = describeTools(signaturesOf({ first: get, second: get }));
  expect(described).toContain('first() -> {id: string, note?: string|null /* For staff */, parts: [<like first()>]}');
  expect(described).toContain('second() -> <like first()>');
});

describe('heddle import', () => {
  async function command(script, files = {}) {
    const plain = Object.entries(tools).map(([name, { input, output, ...rest }]) => [
      name,
      { ...rest, inputSchema: input, outputSchema: output },
    ]);
    const config = `const tools = ${JSON.stringify(Object.fromEntries(plain))};
      for (const tool of Object.values(tools)) tool.execute = () => null;
      export default { tools };`;
    const cwd = folderWith({ 'heddle.config.mjs': config, 'school.md': POLICY, ...files });
    const server = await modelServer(script);
    onTestFinished(() => server.close());
    const run = (...flags) => heddle(['import', 'school.md', '--model', `${server.spec}?retries=0`, ...flags], { cwd });
    return { cwd, run, requests: server.requests };
  }

  it('writes a project that starts, with a draft beside it, and lists the rules', async () => {
    const { cwd, run } = await command(author({ tell_hours: [BROKEN] }));
    const { code, stdout, stderr } = await run();
    expect(code).toBe(1);
    expect(readdirSync(join(cwd, 'workflows'))).toEqual(['move_lessons.md', 'tell_hours.md.draft', 'verify.md']);
    expect(readFileSync(join(cwd, 'knowledge/school.md'), 'utf8')).toContain('When do you open?');
    expect(stdout).toContain('school.md:6 Only active courses.\n    workflows/move_lessons.md:18\n');
    expect(stdout).toContain("the model's claim");
    expect(stderr).toMatch(/Repairing tell_hours.*\[4\/4\].*tell_hours\.md\.draft: The model kept a mistake/s);
    expect(await heddle(['check'], { cwd })).toMatchObject({ code: 0 });
  });

  it('replaces a file only with --force, and says so before the slow part', async () => {
    const { cwd, run, requests } = await command(author(), { 'knowledge/school.md': 'Mine.' });
    expect(await run()).toMatchObject({ code: 1, stderr: expect.stringContaining('already exists') });
    expect([requests.length, existsSync(join(cwd, 'workflows'))]).toEqual([1, false]);
    const forced = await run('--force', '--json');
    expect([forced.code, JSON.parse(forced.stdout).files.length]).toEqual([0, 4]);
  });

  it.each([
    ['the model fails', author({ tell_hours: [new Error('out of order')] }), {}, 'out of order'],
    ['one file cannot be written', author(), { knowledge: 'A file is in the way.' }, 'knowledge'],
  ])('writes nothing when %s', async (_, script, files, cause) => {
    const { cwd, run } = await command(script, files);
    expect(await run()).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
    expect(readdirSync(cwd, { recursive: true }).filter((path) => /workflows./.test(path))).toEqual([]);
  });

  it('makes one workflow with --out', async () => {
    const { cwd, run } = await command(author({ school: [TASK_EXAMPLE] }));
    expect((await run('--out', 'one.md')).stdout).toContain('one.md:18');
    expect(readdirSync(cwd).sort()).toEqual(['heddle.config.mjs', 'one.md', 'school.md']);
  });
});
