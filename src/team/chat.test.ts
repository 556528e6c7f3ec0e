import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { configListFromJson, guard, ToolFailure } from 'heddle';
import { assistant, person, resumeChat, runTeam, startChat, team } from 'heddle/team';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { folderWith } from '../../test/folders.ts';
import { httpReply, modelServer, scriptedModel, toolCalls } from '../../test/models.ts';
import { gate, manualClock, project } from '../../test/project.ts';
import { describeWithSandbox, fenced } from '../../test/sandbox.ts';
import { runtimeOf } from '../runtime/heddle.ts';

const pairOf = (bot, ann = { input: 'never' }, rest = {}) =>
  team({ members: [person({ name: 'ann', ...ann }), assistant({ name: 'bot', ...bot })], ...rest });
const lines = ({ messages }) => messages.map(({ from, text }) => `${from}: ${text}`);
const dataOf = (events, type) => events.filter((event) => event.type === type).map(({ data }) => data);
const question = (heddle) => vi.waitFor(async () => (await heddle.inbox.list())[0] ?? Promise.reject(), 20_000);

describe('a pair', () => {
  it('makes calls in order, and hands every kind of failure back to the model', async () => {
    const tools = {
      add: { effect: 'read', execute: ({ a, b }) => ({ sum: a + b }), limit: { calls: 1, per: '1 hour' } },
      refuse: { execute: () => Promise.reject(new ToolFailure('No funds')) },
    };
    const add = { tool: 'add', args: { a: 1, b: 2 } };
    const calls = toolCalls(add, { tool: 'constructor' }, { tool: 'add', args: '{oops' }, { tool: 'refuse' }, add);
    const model = scriptedModel([calls, 'It is 3. TERMINATE']);
    const result = await runTeam(pairOf({ model, tools }), 'Add');
    expect(result).toMatchObject({ status: 'done', reason: 'terminated', lastMessage: { from: 'bot', to: ['ann'] } });
    expect(lines(result)).toEqual(['ann: Add', 'bot: It is 3. TERMINATE']);
    expect(
      model.requests[1].messages
        .slice(2)
        .map(({ content }) => content)
        .join(''),
    ).toMatch(
      /^{"sum":3}Error: There is no tool constructor.*Error: The arguments must.*Error: No fundsError: add has reached its limit/,
    );
  });

  it('does not let the model repeat a write whose outcome is unknown', async () => {
    const execute = vi.fn(() => Promise.reject(new Error('socket hang up')));
    const model = scriptedModel([toolCalls({ tool: 'pay' }), toolCalls({ tool: 'pay' }), 'TERMINATE']);
    await runTeam(pairOf({ model, tools: { pay: { execute } } }), 'Pay');
    expect(execute).toHaveBeenCalledTimes(1);
    expect(model.requests[2].last).toContain('not made again');
  });

  it('asks for one summary, even after `exit` with a call pending', async () => {
    const model = scriptedModel([toolCalls({ tool: 'pay' }), 'Nothing was paid.\nTERMINATE']);
    const definition = pairOf({ model, tools: { pay: { execute() {} } } }, {}, { summary: { prompt: 'Sum up' } });
    const result = await runTeam(definition, 'Pay', { ask: () => 'exit' });
    expect(result).toMatchObject({ reason: 'exit', summary: 'Nothing was paid.' });
    expect(model.requests[1].messages.map(({ content }) => content)).toEqual(['Pay', '', 'USER INTERRUPTED', 'Sum up']);
  });

  it('gets exactly one response to each message once a member stops replying', async () => {
    const model = scriptedModel(['TERMINATE', 'Two', 'Three']);
    const { heddle } = await project({ teams: { pair: pairOf({ model }, { input: 'never', defaultReply: 'More' }) } });
    const chat = await startChat(heddle, 'pair', 'One');
    await chat.finish();
    await chat.stopReplying('ann');
    expect(await chat.send('Next')).toMatchObject({ reason: 'stopped', lastMessage: { text: 'Two' } });
    expect(model.requests).toHaveLength(2);
  });

  it('fails with the cause when the model does, and can go on afterwards', async () => {
    const model = scriptedModel([new Error('overloaded'), 'TERMINATE']);
    const { heddle } = await project({ model, teams: { pair: pairOf({}) } });
    const chat = await startChat(heddle, 'pair', 'One');
    expect(await chat.finish()).toMatchObject({ status: 'failed', error: expect.stringMatching(/^bot: .*overloaded/) });
    expect((await chat.send('Again')).status).toBe('done');
  });

  it('refuses a missing model, an unknown team and an empty message', async () => {
    const { heddle, open } = await project({ teams: { pair: pairOf({}) } });
    await expect(startChat(heddle, 'pair', 'Hi')).rejects.toThrow('`bot` has no model');
    await expect(startChat(heddle, 'piar', 'Hi')).rejects.toThrow('Did you mean `pair`');
    await expect(startChat(heddle, 'pair', ' ')).rejects.toThrow('cannot be empty');
    await expect(open({ teams: { pair: { members: [] } } })).rejects.toThrow('`teams` must be teams by name');
  });

  it('falls back through a config list, and answers a repeated chat from .cache/SEED', async () => {
    const down = await modelServer(() => httpReply(500));
    const up = await modelServer(['7 TERMINATE']);
    onTestFinished(() => Promise.all([down.close(), up.close()]));
    const list = [down, up].map(({ url }, at) => ({ model: `m${at}`, base_url: url, api_key: 'k', max_retries: 0 }));
    const folder = folderWith({ MODEL_LIST: JSON.stringify(list) });
    const model = configListFromJson('MODEL_LIST', { fileLocation: folder });
    const run = () => runTeam(pairOf({ model, modelOptions: { cacheSeed: 42 } }), 'Add', { folder });
    expect(lines(await run())).toEqual(lines(await run()));
    expect([down.requests.length, up.requests.length, readdirSync(join(folder, '.cache'))]).toEqual([2, 1, ['42']]);
  });
});

describe('in the store', () => {
  it('waits in the inbox over a restart, and logs who answered', async () => {
    const teams = { pair: pairOf({ model: scriptedModel(['Which year?', 'Noted. TERMINATE']) }, { inbox: 'tax' }) };
    const { heddle, open } = await project({ teams, store: 'db' });
    const { id } = await startChat(heddle, 'pair', 'File it');
    const item = await question(heddle);
    expect(item).toMatchObject({ team: 'tax', question: 'File it', summary: 'ann: File it\n\nbot: Which year?' });
    await heddle.close();

    const later = await open();
    await later.inbox.answer(item.id, '2026', { by: 'sam' });
    await later.inbox.answer((await question(later)).id, '', { by: 'sam' });
    const chat = await resumeChat(later, id);
    expect((await chat.latest()).reason).toBe('terminated');
    expect(dataOf(await chat.events(), 'message')[2]).toMatchObject({ text: '2026', by: 'sam' });
  });

  it('expires a question at its deadline', async () => {
    const clock = manualClock();
    const teams = { pair: pairOf({ model: scriptedModel(['Hm']) }, { inbox: 'tax', timeout: '1 hour' }) };
    const { heddle } = await project({ teams, now: clock.now });
    const chat = await startChat(heddle, 'pair', 'File it');
    await question(heddle);
    clock.advance(61);
    expect(await chat.finish()).toMatchObject({ status: 'failed', reason: 'expired' });
  });

  it.each([
    [false, 1, /may or may not have taken effect/],
    [true, 2, /^paid$/],
  ])('after a worker is lost in a write with idempotent %s, calls it %i time(s)', async (idempotent, times, told) => {
    const stalled = gate();
    const keys = [];
    const execute = (_, { idempotencyKey }) => (keys.push(idempotencyKey) === 1 ? stalled.opened : 'paid');
    const model = scriptedModel([toolCalls({ tool: 'pay' }), 'TERMINATE']);
    const teams = { pair: pairOf({ model, tools: { pay: { idempotent, execute } } }) };
    const { heddle, open } = await project({ teams, store: 'db', lease: 200 });
    vi.spyOn(runtimeOf(heddle).store, 'renew').mockResolvedValue(true);
    const { id } = await startChat(heddle, 'pair', 'Pay');
    await vi.waitFor(() => expect(keys).toHaveLength(1), 20_000);
    const result = await (await resumeChat(await open({ lease: 10_000 }), id)).finish();
    stalled.open('late');
    expect([result.status, keys]).toEqual(['done', Array(times).fill(keys[0])]);
    expect(model.requests[1].last).toMatch(told);
  });

  it('leaves a running chat between two turns when it closes, for the next process', async () => {
    const [asked, answered] = [gate(), gate()];
    const model = scriptedModel([() => asked.open() ?? answered.opened, 'TERMINATE']);
    const teams = { pair: pairOf({ model }, { input: 'never', defaultReply: 'More' }) };
    const { heddle, open } = await project({ teams, store: 'db' });
    const { id } = await startChat(heddle, 'pair', 'Go');
    await asked.opened;
    const closing = heddle.close();
    answered.open('Half');
    await closing;
    expect(model.requests).toHaveLength(1);
    const result = await (await resumeChat(await open(), id)).finish();
    expect(lines(result)).toEqual(['ann: Go', 'bot: Half', 'ann: More', 'bot: TERMINATE']);
  });
});

describe('rounds', () => {
  const counting = (name, reactsTo, rest) => {
    const model = scriptedModel((_, index) => `${name}${index + 1}`);
    return assistant({ name, reactsTo, model, ...rest });
  };

  it('has members speak in order, each to those who react to it, and the summary sees all', async () => {
    const members = [
      counting('coder', ['task', 'reviewer']),
      counting('tester', ['coder']),
      counting('reviewer', ['tester']),
      counting('browser', ['task']),
      counting('extractor', []),
    ];
    const result = await runTeam(team({ members, rounds: 2, summary: { prompt: 'Answer?' } }), 'Sort');
    expect(result.messages.map(({ text }) => text).join(' ')).toBe(
      'Sort coder1 tester1 reviewer1 browser1 coder2 tester2 reviewer2 Answer? extractor1',
    );
    expect(result).toMatchObject({ reason: 'rounds', summary: 'extractor1' });
    expect(members[0].model.requests[1].messages.map(({ content }) => content)).toEqual([
      'task: Sort',
      'coder1',
      'reviewer: reviewer1',
    ]);
    expect(members[4].model.requests[0].text).toMatch(/task: Sort.*browser1.*reviewer2.*Answer\?/s);
  });

  it('has an assistant make its own calls within its turn', async () => {
    const model = scriptedModel([toolCalls({ tool: 'search' }), ({ last }) => `Found ${last}`]);
    const browser = assistant({ name: 'browser', model, tools: { search: { effect: 'read', execute: () => 'it' } } });
    const result = await runTeam(team({ members: [browser, counting('writer', ['browser'])], rounds: 1 }), 'Look');
    expect(lines(result)).toEqual(['task: Look', 'browser: Found it', 'writer: writer1']);
  });

  it('keeps both versions of what turbulence and guards change', async () => {
    const turbulence = { input: (text) => `${text}?`, output: (text) => text.toUpperCase() };
    const members = [counting('a', undefined, { turbulence, guards: [guard.pattern('1')] }), counting('b')];
    const { events } = await runTeam(team({ members, rounds: 2 }), 'Go');
    expect(members[0].model.requests[1].text).toContain('task: Go?\nA[redacted]\nb: b1?');
    expect(dataOf(events, 'message.disturbed').map(({ original, text }) => `${original} ${text}`)).toEqual([
      'Go Go?',
      'a1 A1',
      'b1 b1?',
      'a2 A2',
    ]);
    expect(dataOf(events, 'reply.guarded')).toMatchObject([{ verdict: 'edit', original: 'A1', text: 'A[redacted]' }]);
  });

  it('never delivers a blocked reply', async () => {
    const run = (rest) =>
      runTeam(team({ members: [counting('a', undefined, { guards: [() => false], ...rest })], rounds: 1 }), 'Go');
    expect(await run()).toMatchObject({ status: 'failed', messages: [{ text: 'Go' }] });
    expect((await run({ fallback: 'Withheld' })).lastMessage.text).toBe('Withheld');
  });
});

describeWithSandbox('a pair with code', () => {
  it("sends back the exit code and the output, and deletes the chat's own folder at the end", async () => {
    const folder = folderWith();
    const model = scriptedModel([
      fenced('sh', 'echo 6 > n; exit 3'),
      fenced('python', "print(7 * int(open('n').read()))"),
      'TERMINATE',
    ]);
    const result = await runTeam(pairOf({ model }, { input: 'never', code: { sandbox: 'bubblewrap' } }), 'Go', {
      folder,
    });
    expect(result.messages[2].text).toBe('exitcode: 3 (execution failed)\nCode output: \n');
    expect(result.messages[4].text).toBe('exitcode: 0 (execution succeeded)\nCode output: \n42\n');
    expect(readdirSync(join(folder, '.heddle/work'))).toEqual([]);
  });
});
