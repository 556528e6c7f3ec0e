import { assistant, person, team } from 'heddle/team';
import { expect, it } from 'vitest';
import { scriptedModel } from '../../../test/models.ts';
import { describeWithSandbox, fenced } from '../../../test/sandbox.ts';
import { served } from '../../../test/server.ts';
import { runtimeOf } from '../../runtime/heddle.ts';

const REFUND = '---\ndescription: Refunds\n---\n# Refund\n\n1. Ask `billing` "Refund 80?" as `ok` (yes/no).\n';

async function asked(settings) {
  const site = await served({ workflows: { refund: REFUND }, ...settings });
  const chat = await site.heddle.start({ workflow: 'refund' });
  const [{ id }] = await site.heddle.inbox.list();
  const keyOf = async (name, teams) => (await site.call('POST', '/v1/keys', { body: { name, teams } })).body.key;
  const consult = (text, key) => site.call('POST', `/v1/inbox/${id}/consult`, { body: { text }, key });
  return { ...site, chat, id, keyOf, consult, read: (key) => site.call('GET', `/v1/inbox/${id}/consult`, { key }) };
}

it("keeps each expert's consultation to that expert, and away from the customer and the inbox", async () => {
  const model = scriptedModel(['It is within policy. TERMINATE', 'Yes.']);
  const { heddle, chat, id, keyOf, consult, read } = await asked({ model });
  const [sam, kim] = [await keyOf('sam', ['billing']), await keyOf('kim', ['billing'])];
  await consult('Is it fair?', sam);
  const { body } = await consult('Sure?', sam);
  expect(body.messages.map(({ from, text }) => `${from}: ${text}`)).toEqual([
    'expert: Is it fair?',
    'assistant: It is within policy.',
    'expert: Sure?',
    'assistant: Yes.',
  ]);
  expect(model.requests[0].text).toContain('Refund 80?');
  expect([(await read(sam)).body, (await read(kim)).body]).toEqual([body, { available: true, messages: [] }]);
  expect((await consult('Hello', await keyOf('lee', ['cards']))).status).toBe(404);
  expect((await heddle.inbox.list()).map((item) => item.id)).toEqual([id]);
  expect((await runtimeOf(heddle).store.list({ kind: 'team' })).items).toMatchObject([{ status: 'done' }]);
  expect(JSON.stringify(await chat.events())).not.toContain('policy');
  await heddle.inbox.answer(id, true, { by: 'sam' });
  expect((await consult('And now?', sam)).status).toBe(409);
});

it('says so when there is no model, or it fails', async () => {
  const without = await asked();
  expect((await without.read()).body.available).toBe(false);
  expect((await without.consult('Hello')).body.detail).toContain('has no model');
  const { consult } = await asked({ model: scriptedModel([new Error('overloaded'), 'Back.']) });
  expect((await consult('Hello')).status).toBe(503);
  expect((await consult('Hello again')).body.messages.at(-1).text).toBe('Back.');
});

describeWithSandbox('a `consult` team', () => {
  it('runs the code that the expert approves with an empty message', async () => {
    const model = scriptedModel([fenced('python', 'print(80 * 0.5)'), 'Half is 40.']);
    const members = [person({ name: 'me', code: { sandbox: 'bubblewrap' } }), assistant({ name: 'aide', model })];
    const { consult } = await asked({ teams: { consult: team({ members }) } });
    expect((await consult('Half?')).body.messages).toHaveLength(2);
    expect((await consult('')).body.messages.slice(2)).toEqual([
      { from: 'code', text: expect.stringContaining('40.0') },
      { from: 'assistant', text: 'Half is 40.' },
    ]);
  });
});
