import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { heddle } from '../../../test/cli.ts';
import { folderWith } from '../../../test/folders.ts';
import { modelServer } from '../../../test/models.ts';

const files = {
  'heddle.config.mjs': `
    export default { tools: {
      get_account: {
        effect: 'lookup',
        inputSchema: { type: 'object', properties: { customer_id: { type: 'integer' } } },
        execute({ customer_id }) {
          if (customer_id !== 42) throw new Error('No such customer');
          return { tier: 'gold', name: 'Ada', fee: 0 };
        },
      },
      charge_fee: { customer: false, execute: () => process.exit(9) },
      close_case: { customer: false, execute: () => process.exit(9) },
    } };`,
  'workflows/told.md':
    '---\nprose: true\n---\n1. Use `get_account`.\n2. If basic, `charge_fee`.\n3. Then `close_case`.',
  'workflows/fee.md': [
    '1. Call `get_account(customer_id)` as `account`.',
    '2. If `account.tier == "basic"`:',
    '   - Confirm "There is a fee of {money(account.fee)}. Go on?"',
    '   - Call `charge_fee(customer_id)`.',
    '3. Otherwise:',
    '   - Say "There is no fee for you."',
    '4. Say "Thank you, {account.name}."',
    '5. Call `close_case()`.',
  ].join('\n'),
};
const personalize = (...args) => heddle(['personalize', ...args], { cwd: folderWith(files) });

it('prints the smaller workflow, why it is smaller, its tools and its size, and stores nothing', async () => {
  const cwd = folderWith(files);
  const { code, stdout } = await heddle(['personalize', 'fee', '--customer', '42'], { cwd });
  expect(code).toBe(0);
  expect(stdout).toContain(
    '1. Set `account` to `{"name": "Ada"}`.\n2. Say "There is no fee for you. Thank you, {account.name}."',
  );
  expect(stdout).toContain(
    'is false, because get_account(customer_id: 42) gave tier = "gold". Removed lines 2, 3 and 4.',
  );
  expect(stdout).toMatch(/Tools\n {2}close_case\n/);
  const [before, after] = /Tokens +(\d+) +(\d+)/.exec(stdout).slice(1).map(Number);
  expect(after).toBeLessThan(before);
  expect(existsSync(join(cwd, '.heddle'))).toBe(false);
});

it('keeps a look-up that failed, says so, and fails', async () => {
  const { code, stdout, stderr } = await personalize('fee', '--customer', '7', '--json');
  expect(code).toBe(1);
  expect(stderr).toContain('get_account failed, so it stays in the workflow: No such customer');
  expect(JSON.parse(stdout)).toMatchObject({
    tools: ['get_account', 'charge_fee', 'close_case'],
    decisions: [],
    failures: [{ tool: 'get_account', args: { customer_id: 7 } }],
  });
});

it('says what is wrong with a call', async () => {
  const [unknown, nobody] = await Promise.all([personalize('fees', '--customer', '42'), personalize('fee')]);
  expect(unknown).toMatchObject({ code: 1, stderr: expect.stringContaining('Did you mean `fee`?') });
  expect(nobody).toMatchObject({ code: 2, stderr: expect.stringContaining('--customer') });
});

it('has a model shorten prose, and says why where none has', async () => {
  const server = await modelServer([{ steps: ['3. Then `close_case`.'], tools: ['close_case'] }, new Error('down')]);
  onTestFinished(() => server.close());
  const told = (...flags) => personalize('told', '--customer', '42', ...flags);
  const model = ['--model', `${server.spec}?retries=0`];
  const [short, alone] = await Promise.all([told(...model), told()]);
  expect(short).toMatchObject({ code: 0, stdout: expect.stringContaining('---\n\n3. Then `close_case`.\n') });
  expect(server.requests[0].last).toContain('"tier":"gold"');
  expect(alone.stdout).toContain('Only a model can shorten prose');
  expect(await told(...model)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('The whole procedure is used'),
  });
});
