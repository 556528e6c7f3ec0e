import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { folderWith } from '../../test/folders.ts';
import { project, said } from '../../test/project.ts';
import { runtimeOf } from './heddle.ts';

const BALANCE = '- Say "Account {customer_id} holds $5."';
const VERIFY = '---\nrole: verify\n---\n- Ask "Pet?" as `pet` (text).\n- If `pet == "Rex"`:\n  - Mark as verified.';

describe('a project with no verification', () => {
  const workflows = { balance: BALANCE, menu: '- Run `balance()`.', hours: '- Say "Nine to five."' };

  it.each([undefined, 'balance', 'menu'])(
    'refuses a mere claim for workflow %s, and names both ways out',
    async (workflow) => {
      const { heddle } = await project({ workflows });
      await expect(heddle.start({ customerId: '1001', workflow })).rejects.toThrow(
        /balance acts on it.*`role: verify`.*`verified: true`/,
      );
      expect((await runtimeOf(heddle).store.list()).items).toEqual([]);
    },
  );

  it('serves a proved customer, and anybody where no account is used', async () => {
    const { heddle } = await project({ workflows });
    const opening = async (options) => said(await (await heddle.start({ customerId: '1001', ...options })).latest());
    expect(await opening({ workflow: 'balance', verified: true })).toContain('Account 1001');
    expect(await opening({ workflow: 'hours' })).toContain('Nine to five.');
  });
});

describe('a reload', () => {
  it.each([
    ['emptied', ''],
    ['deleted', undefined],
    ['cut off before its last step', VERIFY.slice(0, VERIFY.indexOf('\n- If'))],
    ['stripped of its role', '- Say "Hello."'],
  ])('is refused when verification is %s, and the last good version stays', async (_, text) => {
    const { heddle, folder } = await project({ workflows: { balance: BALANCE } });
    const [runtime, path] = [runtimeOf(heddle), join(folder, 'workflows/verify.md')];
    writeFileSync(path, VERIFY);
    runtime.reload();
    if (text === undefined) rmSync(path);
    else writeFileSync(path, text);
    expect(() => runtime.reload()).toThrow(/verify\.md:1:1 After this edit nobody could be verified/);
    expect(said(await (await heddle.start({ customerId: '1001', workflow: 'balance' })).latest())).toContain('Pet?');

    writeFileSync(join(folder, 'workflows/moved.md'), VERIFY);
    rmSync(path, { force: true });
    runtime.reload();
    expect([...runtime.project.sources.keys()].sort()).toEqual(['balance', 'moved']);
  });

  it('is refused when a workflow is emptied', async () => {
    const { heddle, folder } = await project({ workflows: { balance: BALANCE } });
    writeFileSync(join(folder, 'workflows/balance.md'), '\n');
    expect(() => runtimeOf(heddle).reload()).toThrow('no steps left');
  });
});

it('warns at the start of each tool that an open task calls and that is gone', async () => {
  const steps = (credit) => `- Confirm "Move it?"\n- Call \`debit()\`.\n- Call \`${credit}()\`.`;
  const tool = { execute: () => true };
  const store = join(folderWith(), 'heddle.db');
  const before = await project({ store, workflows: { move: steps('credit') }, tools: { debit: tool, credit: tool } });
  const [open, finished] = await Promise.all([1, 2].map(() => before.heddle.start({ workflow: 'move' })));
  await finished.send('yes');
  await before.heddle.close();

  const renamed = { store, workflows: { move: steps('deposit') }, tools: { debit: tool, deposit: tool } };
  const { warnings, heddle } = await project(renamed);
  expect(warnings).toEqual([
    expect.stringContaining(`credit no longer exists, and open tasks call it: in ${open.id}.`),
  ]);
  await heddle.close();
  expect((await project({ ...renamed, tools: { ...renamed.tools, credit: tool } })).warnings).toEqual([]);
});

it('keeps the default store out of Git', async () => {
  const { folder } = await project({ store: undefined });
  expect(readFileSync(join(folder, '.heddle/.gitignore'), 'utf8')).toBe('*\n');
});
