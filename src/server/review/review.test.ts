import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { said, say } from '../../../test/project.ts';
import { returns } from '../../../test/returns.ts';
import { served } from '../../../test/server.ts';
import { describeEachStore } from '../../../test/stores.ts';
import { Review } from './schemas.ts';

async function shopAt(store = ':memory:') {
  const running = await served({ ...returns, store });
  const talk = async (customerId, ...texts) =>
    say(await running.heddle.start({ customerId, verified: true }), ...texts);
  const groups = async (query = '') => Review.parse((await running.call('GET', `/v1/review?${query}`)).body).groups;
  const propose = ({ kind, label }, remedy) =>
    running.call('POST', '/v1/review/proposals', { body: { kind, label, ...remedy } });
  return { ...running, talk, groups, propose };
}

describeEachStore('the review', (newLocation) => {
  it('groups what went wrong, ranks it by how often, and forgets an erased customer', async () => {
    const { call, talk, groups } = await shopAt(await newLocation());
    await talk('ann', 'My kettle arrived broken');
    await talk('bob', 'the kettle arrived broken, 4471');
    await talk('cat', 'Kettles arrived broken');
    await talk('dan', 'I want a refund', 'blorp', 'fnord');
    await talk('eve', 'I want a refund', 'Do you have parking?');
    await talk('fay', 'I want a refund', 'I think it was 3 of them', 'no, make it 4');
    expect((await groups()).map(({ kind, count, latest }) => [kind, count, latest])).toEqual([
      ['unrouted', 3, 'Kettles arrived broken'],
      ['unclear', 2, expect.stringMatching(/blorp|fnord/)],
      ['corrected', 1, 'no, make it 4'],
      ['unanswered', 1, 'Do you have parking?'],
    ]);
    await call('DELETE', '/v1/customers/cat');
    await call('DELETE', '/v1/customers/eve');
    expect(await groups('kind=unrouted')).toMatchObject([{ count: 2, latest: 'the kettle arrived broken, 4471' }]);
    expect(await groups('kind=unanswered')).toEqual([]);
  });
});

it('proposes an example without the customer’s details, and the proposal goes with the customer', async () => {
  const { call, talk, groups, propose } = await shopAt();
  const wording = 'My kettle arrived broken, number 4471, ann@example.com';
  await talk('ann', wording);
  const [group] = await groups();
  const { body } = await propose(group, { wording, workflow: 'refund' });
  expect(body.changes).toMatchObject([{ text: wording, before: null, after: 'refund' }]);
  const proposal = (await call('GET', `/v1/proposals/${body.proposal}`)).body;
  expect(proposal.diff).toContain('My kettle arrived broken');
  expect(JSON.stringify([proposal.text, proposal.diff, proposal.evidence.map(({ note }) => note)])).not.toMatch(
    /4471|ann@/,
  );
  expect((await propose(group, { wording: '4471', workflow: 'refund' })).body.detail).toContain('Nothing is left');
  await call('DELETE', '/v1/customers/ann');
  expect((await call('GET', `/v1/proposals/${body.proposal}`)).status).toBe(404);
  expect((await propose(group, { wording, workflow: 'refund' })).status).toBe(404);
});

it('writes an answer into the knowledge once it is accepted, and the next customer gets it', async () => {
  const { call, talk, groups, propose, folder } = await shopAt();
  const [wording, answer] = ['Do you have parking?', 'Yes, at 12 Mill Lane.'];
  await talk('eve', 'I want a refund', wording);
  const { body } = await propose((await groups())[0], { wording, answer });
  expect(body.changes).toMatchObject([{ text: wording, before: null, after: wording }]);
  const file = join(folder, 'knowledge/do-you-have-parking.md');
  expect(existsSync(file)).toBe(false);
  expect((await call('GET', `/v1/proposals/${body.proposal}`)).body).toMatchObject({ kind: 'answer', diagnostics: [] });
  expect((await call('POST', `/v1/proposals/${body.proposal}/accept`)).status).toBe(200);
  expect(readFileSync(file, 'utf8')).toBe(`## ${wording}\n\n${answer}\n`);
  expect(said(await talk('gus', 'I want a refund', wording))).toContain(answer);
});
