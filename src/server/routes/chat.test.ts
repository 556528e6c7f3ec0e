import { describe, expect, it } from 'vitest';
import { served } from '../../../test/server.ts';
import { begin, shop } from '../../../test/service-desk.ts';

const HOUR = 3_600_000;

describe('a rating', () => {
  it('is offered once a task has ended, and is logged with its comment masked and no reply', async () => {
    const { call } = await served(shop);
    const chat = await begin(call, 'refund', '$20');
    const transcript = async () => (await call('GET', `${chat.path}/messages`, { key: chat.token })).body;
    const rate = async (body) => (await call('POST', `${chat.path}/rating`, { key: chat.token, body })).status;
    const logged = async (wanted) => (await call('GET', chat.path)).body.events.filter(({ type }) => type === wanted);
    const [{ task }] = (await logged('task.started')).map(({ data }) => data);
    expect((await transcript()).unrated).toBeUndefined();
    expect(await rate({ task, score: 5 })).toBe(400);

    await chat.send('yes');
    const { unrated, messages } = await transcript();
    expect(unrated).toBe(task);
    for (const score of [0, 6, 2.5]) expect(await rate({ task, score })).toBe(400);
    expect(await rate({ task, score: 4, comment: 'Quick. My card is 4111 1111 1111 1111' })).toBe(204);

    const ratings = (await logged('rating')).map(({ data }) => data);
    expect(ratings).toEqual([{ task, score: 4, comment: expect.stringContaining('Quick. My card is •') }]);
    expect(ratings[0].comment).not.toContain('4111');
    const after = await transcript();
    expect([after.unrated, after.messages]).toEqual([undefined, messages]);
  });
});

describe('a start with `resume`', () => {
  async function signedIn() {
    let time = Date.now();
    const { call } = await served({ ...shop, now: () => time });
    const start = async (customerId) =>
      (await call('POST', '/v1/conversations', { body: { customerId, verified: true, resume: true } })).body;
    const send = async ({ id, token }, text) =>
      (await call('POST', `/v1/conversations/${id}/messages`, { key: token, body: { text } })).body;
    const wait = (ms) => {
      time += ms;
    };
    return { call, start, send, wait };
  }

  it('gives the same customer their conversation again, with no new proof after a silence', async () => {
    const { start, send, wait } = await signedIn();
    const first = await start('42');
    expect((await start('43')).id).not.toBe(first.id);
    wait(2 * HOUR);
    expect(await start('42')).toMatchObject({ id: first.id, token: first.token });
    expect((await send(first, 'I want a refund')).asking.fields[0].name).toBe('amount');
  });

  it('gives a new one once the last has closed or had its token replaced, and needs a verified customer', async () => {
    const { call, start, wait } = await signedIn();
    const first = await start('42');
    wait(1000 * HOUR);
    const second = await start('42');
    expect(second.id).not.toBe(first.id);
    await call('POST', `/v1/conversations/${second.id}/token`);
    expect((await start('42')).id).not.toBe(second.id);
    expect((await call('POST', '/v1/conversations', { body: { customerId: '42', resume: true } })).status).toBe(400);
  });
});

describe("a closed conversation's token", () => {
  it('starts one more, which is not verified', async () => {
    const { call } = await served(shop);
    const chat = await begin(call, 'complaint');
    const next = () => call('POST', `${chat.path}/next`, { key: chat.token });
    expect((await next()).status).toBe(409);
    await call('POST', `/v1/inbox/${(await chat.request()).id}/close`, { body: {} });
    const { id } = (await next()).body;
    expect((await next()).body.id).toBe(id);
    const [started] = (await call('GET', `/v1/conversations/${id}`)).body.events;
    expect(started.data).toMatchObject({ customerId: null, verified: false });
  });
});
