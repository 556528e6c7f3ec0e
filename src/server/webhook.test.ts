import { createHmac } from 'node:crypto';
import { expect, it, onTestFinished, vi } from 'vitest';
import { loopback } from '../../test/models.ts';
import { project } from '../../test/project.ts';
import { serve } from '../../test/server.ts';
import { shop } from '../../test/service-desk.ts';
import { describeEachSharedStore } from '../../test/stores.ts';
import { signatureOf } from './webhook.ts';

const secret = 'a secret of the receiver';

/** A receiver that answers with these statuses, and then with 204. */
async function receiver(...statuses) {
  const received = [];
  const { origin: url, close } = await loopback(({ headers, text, body }, response) => {
    received.push({ headers, body: text, data: body.data });
    response.writeHead(statuses.shift() ?? 204).end();
  });
  onTestFinished(close);
  const reach = (count) => vi.waitFor(() => expect(received.length).toBeGreaterThanOrEqual(count), { timeout: 30_000 });
  return { url, received, reach };
}

it('gives the signature of the Standard Webhooks project’s published example', () => {
  const key = 'whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw';
  expect(signatureOf(key, 'msg_p5jXN8AQM9LWM0D4loKWxJek', '1614265330', '{"test": 2432232314}')).toBe(
    'v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=',
  );
});

describeEachSharedStore('the webhook', (newLocation) => {
  it("announces each of its teams' items once, from one of two servers, whoever made it", async () => {
    const { url, received, reach } = await receiver();
    const webhook = { url, secret, teams: ['care'] };
    const { heddle, open } = await project({ ...shop, store: await newLocation(), webhook });
    const servers = [await serve(await open()), await serve(await open())];
    await (await heddle.start({ workflow: 'waiver' })).send('yes');
    for (let count = 0; count < 20; count++) await heddle.start({ workflow: 'complaint' });
    await reach(20);
    await Promise.all(servers.map(({ server }) => server.close()));

    const items = await heddle.inbox.list({ team: 'care' });
    expect(received.map(({ data }) => data.id).sort()).toEqual(items.map(({ id }) => id).sort());
    const [{ headers, body, data }] = received;
    const signed = `${headers['webhook-id']}.${headers['webhook-timestamp']}.${body}`;
    expect(headers['webhook-signature']).toBe(`v1,${createHmac('sha256', secret).update(signed).digest('base64')}`);
    expect(Object.keys(data)).toEqual(['id', 'conversationId', 'kind', 'team', 'question', 'type']);
  });

  it('goes on after a restart: it retries what failed, sends what is new and repeats nothing', async () => {
    const { url, received, reach } = await receiver(204, 500);
    const { heddle, open } = await project({ ...shop, store: await newLocation(), webhook: { url, secret } });
    const complain = async () => (await heddle.start({ workflow: 'complaint' })).id;
    const before = await serve(heddle);
    const delivered = await complain();
    await reach(1);
    const failed = await complain();
    await reach(2);
    await before.server.close();
    const missed = await complain();

    const after = await serve(await open());
    await reach(4);
    await after.server.close();
    const attempts = (id) => received.filter(({ data }) => data.conversationId === id);
    expect([delivered, failed, missed].map((id) => attempts(id).length)).toEqual([1, 2, 1]);
    expect(new Set(attempts(failed).map(({ headers }) => headers['webhook-id'])).size).toBe(1);
  });
});
