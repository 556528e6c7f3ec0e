import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { folderWith } from '../../../test/folders.ts';
import { said } from '../../../test/project.ts';
import { eventsAt, served, serveProcess } from '../../../test/server.ts';
import { begin, keyFor, shop, shopFiles } from '../../../test/service-desk.ts';
import { describeEachSharedStore } from '../../../test/stores.ts';

const ACTIONS = { claim: {}, release: {}, answer: { value: true }, decline: {}, messages: { text: 'Hi' }, close: {} };

describeEachSharedStore('two processes', (newLocation) => {
  it('take one of two answers that two people give at once, and make its write once', async () => {
    const folder = folderWith(shopFiles);
    const args = ['--store', await newLocation()];
    const servers = await Promise.all([serveProcess(folder, { args }), serveProcess(folder, { args })]);
    const { call } = servers[0];
    const people = [await keyFor(call, 'sam', 'supervisors'), await keyFor(call, 'kim', 'supervisors')];
    for (let round = 1; round <= 5; round++) {
      const chat = await begin(call, 'waiver', 'yes');
      const path = `/v1/inbox/${(await chat.request()).id}/answer`;
      const answers = await Promise.all(
        servers.map((server, at) => server.call('POST', path, { key: people[at].key, body: { value: true } })),
      );
      expect(answers.map(({ status }) => status).sort()).toEqual([200, 409]);
      const { name } = people[answers.findIndex(({ status }) => status === 200)];
      const stream = await eventsAt(`${servers[1].url}${chat.path}/events`, {
        authorization: `Bearer ${servers[1].key}`,
      });
      const events = await stream.until(({ type }) => type === 'task.ended');
      expect(events.filter(({ type }) => type === 'request.ended').map(({ data }) => data.by)).toEqual([name]);
    }
    expect(await Promise.all(servers.map(({ stop }) => stop()))).toEqual([0, 0]);
    expect(readFileSync(join(folder, 'waived'), 'utf8')).toBe('once\n'.repeat(5));
  }, 180_000);
});

describe('an expert', () => {
  it("cannot tell another team's item from one that does not exist", async () => {
    const { call } = await served(shop);
    const approval = await (await begin(call, 'waiver', 'yes')).request();
    const handOff = await (await begin(call, 'complaint')).request();
    const { key } = await keyFor(call, 'sam', 'care');
    const listed = async (query) => (await call('GET', `/v1/inbox?${query}`, { key })).body.items;
    expect(await listed('')).toEqual([handOff]);
    expect([await listed('team=supervisors'), await listed(`conversation=${approval.conversationId}`)]).toEqual([
      [],
      [],
    ]);
    const absent = (await call('GET', '/v1/inbox/nothing', { key })).body;
    expect(absent.status).toBe(404);
    expect((await call('GET', `/v1/inbox/${approval.id}`, { key })).body).toEqual(absent);
    for (const [action, body] of Object.entries({ ...ACTIONS, 'hand-back': {} }))
      expect((await call('POST', `/v1/inbox/${approval.id}/${action}`, { key, body })).body).toEqual(absent);
    expect((await call('GET', `/v1/inbox/${approval.id}`)).body).toEqual(approval);
  });

  it('answers in their own name, with a value of the right type, unless someone else has the claim', async () => {
    const { call, argsOf } = await served(shop);
    const { id } = await (await begin(call, 'waiver', 'yes')).request();
    const [sam, kim] = [await keyFor(call, 'sam', 'supervisors'), await keyFor(call, 'kim', 'supervisors')];
    const act = ({ key }, action, body) => call('POST', `/v1/inbox/${id}/${action}`, { key, body });
    expect((await act(kim, 'claim')).body.claimedBy).toBe('kim');
    for (const [action, body] of Object.entries(ACTIONS)) expect((await act(sam, action, body)).status).toBe(409);
    await act({}, 'release', { by: 'kim' });
    expect((await act(sam, 'answer', { value: true, by: 'kim' })).status).toBe(403);
    expect((await act(sam, 'answer', { value: 'purple' })).status).toBe(400);
    expect((await act(sam, 'answer', {})).status).toBe(400);
    expect((await act(sam, 'close')).body.detail).toContain('no hand-off');
    expect(argsOf('waive')).toEqual([]);
    expect((await act(sam, 'answer', { value: 'yes' })).body).toMatchObject({ answer: true, answeredBy: 'sam' });
    expect(argsOf('waive')).toHaveLength(1);
  });

  it('takes a conversation over, reads its messages only while holding it, and stays unnamed', async () => {
    const { call, url } = await served(shop);
    const chat = await begin(call, 'complaint');
    const { id } = await chat.request();
    const { key } = await keyFor(call, 'samira', 'care');
    const read = (path) => call('GET', path, { key });
    expect((await read(`${chat.path}/messages`)).status).toBe(403);

    await call('POST', `/v1/inbox/${id}/messages`, { key, body: { text: 'What went wrong?' } });
    await chat.send('It came broken');
    expect((await read(`${chat.path}/messages`)).body.messages.slice(-2)).toMatchObject([
      { from: 'expert', text: 'What went wrong?' },
      { from: 'customer', text: 'It came broken' },
    ]);
    expect((await read(chat.path)).status).toBe(403);
    const theirs = await eventsAt(`${url}${chat.path}/events`, { authorization: `Bearer ${key}` });
    await theirs.until(({ data }) => data.text === 'It came broken');

    await call('POST', `/v1/inbox/${id}/hand-back`, { key, body: { message: 'A new one is coming.' } });
    expect(said(await chat.send('I want a refund'))).toContain('How much');
    expect((await read(`${chat.path}/messages`)).status).toBe(403);
    await theirs.until();
    expect(theirs.text()).not.toMatch(/I want a refund|request\.opened/);
    const own = await eventsAt(`${url}${chat.path}/events?token=${chat.token}`);
    await own.until(({ data }) => data.text === 'A new one is coming.');
    expect(own.text()).not.toContain('samira');
  });

  it('closes a conversation', async () => {
    const { call } = await served(shop);
    const chat = await begin(call, 'complaint');
    await call('POST', `/v1/inbox/${(await chat.request()).id}/close`);
    expect((await call('GET', `${chat.path}/messages`)).body.status).toBe('closed');
  });
});
