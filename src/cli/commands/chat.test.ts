import { fileURLToPath } from 'node:url';
import { expect, it, onTestFinished, vi } from 'vitest';
import { heddle, startHeddle } from '../../../test/cli.ts';
import { folderWith } from '../../../test/folders.ts';
import { createHeddle } from '../../index.ts';

const example = fileURLToPath(new URL('../../../examples/support', import.meta.url));

const shop = () =>
  folderWith({
    'workflows/refund.md': `
1. Ask "How much?" as \`amount\` (money).
2. Ask \`supervisors\` "Refund {amount}?" as \`approved\` (yes/no).
3. Say "Approved: {approved}."`,
  });

it('plays the first sample when it has no terminal and no input, and explains it', async () => {
  const { code, stdout } = await heddle(['chat', '--project', example, '--explain']);
  expect(code).toBe(0);
  expect(stdout).toMatch(/early look-up +check_account_status_extra\(customer_id: 1001\)/);
  expect(stdout).toMatch(/decision +Line \d+: `account.status == "suspended"` is false/);
  expect(stdout).toMatch(/step +process_payment:\d+ +If `fraud.flagged`: → no/);
  expect(stdout).toContain("Heddle  Thank you. I've sent you a receipt for €306.00.");
  expect(stdout).not.toContain('481516');
});

it('takes each piped line as a message, and resumes with what was said before', async () => {
  const cwd = shop();
  const first = await heddle(['chat', '--workflow', 'refund'], { cwd });
  const [, id] = /--resume (\w+)/.exec(first.stderr);
  const second = await heddle(['chat', '--resume', id, '--json'], { cwd, input: '\ufeff\r\n50\r\n' });
  const replies = second.stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(replies).toMatchObject([
    { conversationId: id, messages: [{ text: 'How much?' }], asking: { fields: [{ name: 'amount', type: 'money' }] } },
    { conversationId: id, status: 'waiting-for-expert' },
  ]);
});

it('prints a reply that arrives later, from another process', async () => {
  const folder = shop();
  const chat = startHeddle(['chat', '--workflow', 'refund'], { cwd: folder });
  onTestFinished(() => chat.kill());
  let output = '';
  chat.stdout.on('data', (text) => {
    output += text;
  });
  const shown = (text) => vi.waitFor(() => expect(output).toContain(text), { timeout: 50_000 });
  await shown('How much?');
  chat.stdin.write('50\n');
  await shown('checking with a colleague');

  const desk = await createHeddle({ folder });
  onTestFinished(() => desk.close());
  const [question] = await desk.inbox.list();
  await desk.inbox.answer(question.id, true, { by: 'sam' });
  await shown('Approved: yes.');
  chat.stdin.end();
  expect(await new Promise((resolve) => chat.on('close', resolve))).toBe(0);
});

it.each([
  [['--verified'], 2, /Name them with --customer/],
  [[], 2, /no sample to play/],
  [['--workflow', 'refnd'], 1, /Did you mean `refund`/],
])('explains what is wrong with %j', async (args, code, message) => {
  expect(await heddle(['chat', ...args], { cwd: shop() })).toMatchObject({
    code,
    stderr: expect.stringMatching(message),
  });
});
