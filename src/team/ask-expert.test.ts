import { askExpert, assistant, person, runTeam, startChat, team } from 'heddle/team';
import { expect, it, vi } from 'vitest';
import { reviewer, scriptedModel, toolCalls } from '../../test/models.ts';
import { manualClock, project, said } from '../../test/project.ts';
import { runtimeOf } from '../runtime/heddle.ts';

const workflow = (steps) => `---\ndescription: Tax questions\n---\n# Tax\n\n${steps}\n`;
const EXACT = workflow(
  '1. Call `ask_expert(message: "Is card 4111 1111 1111 1111 taxed?")` as `advice`.\n   - If it fails:\n     1. Say "No advice: {error.code}."\n     2. Stop.\n2. Say "Advice: {advice}"',
);
const soon = (check) => vi.waitFor(check, 20_000);
const question = (heddle) => soon(async () => (await heddle.inbox.list())[0] ?? Promise.reject());

function expertTool(options) {
  const model = scriptedModel(({ last }) => (last.startsWith('Sum up') ? 'It is not. TERMINATE' : 'I think not.'));
  return {
    model,
    ask_expert: askExpert({ expert: 'tax', assistant: assistant({ name: 'helper', model }), ...options }),
  };
}

async function waiting(options, settings) {
  const { model, ask_expert } = expertTool(options);
  const running = await project({ workflows: { tax: EXACT }, tools: { ask_expert }, ...settings });
  const chat = await running.heddle.start({ workflow: 'tax', customerId: '7' });
  return { ...running, model, chat, item: await question(running.heddle) };
}

function studentTeam(ask_expert) {
  const call = (message) => ({ tool: 'ask_expert', args: { message } });
  const model = scriptedModel([toolCalls(call('First?'), call('Second?')), ({ last }) => `${last} TERMINATE`]);
  return team({
    members: [person({ name: 'student', input: 'never' }), assistant({ name: 'tutor', model, tools: { ask_expert } })],
  });
}

it("gives an exact step the summary after a restart, and keeps cards out of the expert's chat", async () => {
  const { heddle, open, chat, item } = await waiting({}, { store: 'db' });
  expect((await chat.latest()).status).toBe('waiting-for-expert');
  expect(item.team).toBe('tax');
  expect(item.summary).not.toContain('4111 1111');
  await heddle.close();
  const later = await open();
  await later.inbox.answer(item.id, '', { by: 'sam' });
  const resumed = await later.resume(chat.id);
  await soon(async () => expect(said(await resumed.latest())).toContain('Advice: It is not.'));
});

it('works in an open step', async () => {
  const model = scriptedModel([
    toolCalls({ tool: 'ask_expert', args: { message: 'Taxed?' } }),
    ({ text }) => toolCalls({ tool: 'finish', args: { message: /It is not/.test(text) ? 'Untaxed.' : 'Lost.' } }),
  ]);
  const workflows = { tax: workflow('1. Find out with `ask_expert` whether it is taxed, and tell the customer.') };
  const { heddle } = await project({
    workflows,
    tools: { ask_expert: expertTool().ask_expert },
    model,
    models: { guard: reviewer() },
  });
  const chat = await heddle.start({ workflow: 'tax' });
  await heddle.inbox.answer((await question(heddle)).id, 'exit', { by: 'sam' });
  await soon(async () => expect(said(await chat.latest())).toContain('Untaxed.'));
});

it('fails the step when the expert declines', async () => {
  const { heddle, chat, item } = await waiting();
  await heddle.inbox.decline(item.id, { by: 'sam' });
  await soon(async () => expect(said(await chat.latest())).toContain('No advice: declined.'));
});

it.each(['cancels', 'has waited too long'])('withdraws the question when the customer %s', async (how) => {
  const clock = manualClock();
  const { heddle, chat, item } = await waiting({ timeout: '5 minutes' }, { now: clock.now });
  if (how === 'cancels') await chat.send('cancel');
  else clock.advance(6);
  await soon(async () => expect((await heddle.inbox.get(item.id)).status).toBe('withdrawn'));
});

it('withdraws at the next start a question that a dying process left behind', async () => {
  const { heddle, open, chat, item } = await waiting({}, { store: 'db' });
  const listing = vi.spyOn(runtimeOf(heddle).store, 'list').mockResolvedValue({ items: [] });
  await chat.send('cancel');
  expect([listing.mock.calls.length > 0, (await heddle.inbox.get(item.id)).status]).toEqual([true, 'open']);
  await heddle.close();
  const later = await open();
  await soon(async () => expect((await later.inbox.get(item.id)).status).toBe('withdrawn'));
});

it("erases the expert's chat with the customer", async () => {
  const { heddle, item } = await waiting();
  await heddle.erase('7');
  expect(await runtimeOf(heddle).store.snapshot(item.conversationId)).toBeUndefined();
});

it('opens one chat however often the same call is made', async () => {
  const { ask_expert, model } = expertTool();
  const execute = async (args, context) =>
    (await ask_expert.execute(args, context)) && ask_expert.execute(args, context);
  const { heddle } = await project({ workflows: { tax: EXACT }, tools: { ask_expert: { ...ask_expert, execute } } });
  await heddle.start({ workflow: 'tax' });
  await question(heddle);
  expect((await runtimeOf(heddle).store.list({ kind: 'team' })).items).toHaveLength(1);
  expect(model.requests).toHaveLength(1);
});

it('opens a fresh pair for each call in a team, which sees only the message', async () => {
  const { ask_expert, model } = expertTool();
  const result = await runTeam(studentTeam(ask_expert), 'Homework', { teams: ['tax'], ask: () => 'exit' });
  expect(result.lastMessage.text).toMatch(/It is not. TERMINATE$/);
  expect(model.requests[2].messages).toEqual([{ role: 'user', content: 'Second?' }]);
});

it('withdraws the question when the team chat is cancelled', async () => {
  const { heddle } = await project({ teams: { homework: studentTeam(expertTool().ask_expert) } });
  const chat = await startChat(heddle, 'homework', 'Homework');
  const item = await question(heddle);
  await expect(chat.send('Hurry')).rejects.toThrow('The chat waits');
  await chat.cancel();
  await soon(async () => expect((await heddle.inbox.get(item.id)).status).toBe('withdrawn'));
});
