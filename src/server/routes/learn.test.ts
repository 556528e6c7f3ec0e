import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { said } from '../../../test/project.ts';
import { served } from '../../../test/server.ts';
import { propose } from '../../learn/proposals.ts';
import { runtimeOf } from '../../runtime/heddle.ts';

const greeting = (step) => `---\ndescription: Greet\nverify: false\n---\n1. ${step}\n`;
const original = greeting('Say "Hello."');

async function reviewing() {
  const site = await served({ workflows: { greet: original } });
  const file = 'workflows/greet.md';
  const facts = {
    workflow: 'greet',
    file,
    original,
    summary: 'A change',
    evidence: [],
    reproduced: { before: 1, after: 2, of: 2 },
  };
  const offer = (step) => propose(runtimeOf(site.heddle).store, { ...facts, text: greeting(step) }, []);
  return { ...site, offer, written: () => readFileSync(join(site.folder, file), 'utf8') };
}

it('runs an accepted change at once, and takes no second decision', async () => {
  const { call, offer, heddle, written } = await reviewing();
  const { id, text } = await offer('Say "Good day."');
  const accepted = await call('POST', `/v1/proposals/${id}/accept`, { body: { by: 'sam' } });
  expect(accepted.body).toMatchObject({ status: 'accepted', decidedBy: 'sam' });
  expect(written()).toBe(text);
  expect(said(await (await heddle.start({ workflow: 'greet' })).latest())).toContain('Good day.');
  expect((await call('POST', `/v1/proposals/${id}/reject`)).status).toBe(409);
});

it('writes nothing that would fail check, and leaves the proposal open', async () => {
  const { call, offer, written } = await reviewing();
  const { id } = await offer('Call `missing_tool()`.');
  const refused = await call('POST', `/v1/proposals/${id}/accept`);
  expect([refused.status, refused.body.detail]).toEqual([409, expect.stringContaining('missing_tool')]);
  expect(written()).toBe(original);
  const { body } = await call('GET', `/v1/proposals/${id}`);
  expect(body.status).toBe('open');
  expect(body.diagnostics).toContainEqual(expect.objectContaining({ severity: 'error', line: 5 }));
});

it('pages on past a proposal that was decided meanwhile', async () => {
  const { call, offer } = await reviewing();
  const ids = [];
  for (const word of ['A', 'B', 'C']) ids.push((await offer(`Say "${word}."`)).id);
  const first = (await call('GET', '/v1/proposals?limit=2')).body;
  await call('POST', `/v1/proposals/${first.next}/reject`);
  const second = (await call('GET', `/v1/proposals?limit=2&cursor=${first.next}`)).body;
  expect([...first.items, ...second.items].map(({ id }) => id).sort()).toEqual(ids.sort());
  expect(second.next).toBeUndefined();
});
