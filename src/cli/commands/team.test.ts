import { expect, it, onTestFinished } from 'vitest';
import { heddle } from '../../../test/cli.ts';
import { folderWith } from '../../../test/folders.ts';
import { modelServer } from '../../../test/models.ts';

const CONFIG = `import { assistant, person, team } from 'heddle/team';
export default { teams: { tax: team({ members: [person({ name: 'ann' }), assistant({ name: 'bot' })] }) } };`;

it('saves a chat when the input ends, has `heddle inbox` answer it, and resumes it', { timeout: 180_000 }, async () => {
  const models = await modelServer(['Which year?\u001b[2J', 'Which form?', 'Filed. TERMINATE']);
  onTestFinished(models.close);
  const cwd = folderWith({ 'heddle.config.ts': CONFIG.replace('{ teams', `{ model: '${models.spec}', teams`) });
  const first = await heddle(['team', '-m', 'File it'], { cwd, input: '\uFEFF2026\r\n' });
  expect(first.stdout).toBe(
    'ann to bot\nFile it\n\nbot to ann\nWhich year?[2J\n\nann to bot\n2026\n\nbot to ann\nWhich form?\n\n',
  );
  const [, id] = /--resume (\w+)/.exec(first.stderr);
  expect((await heddle(['inbox', 'answer', `${id}-2`, 'The short one', '--by', 'ann'], { cwd })).code).toBe(0);
  const { code, stdout } = await heddle(['team', '--resume', id, '--json'], { cwd, input: '\n' });
  expect(code).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ reason: 'terminated', lastMessage: { text: 'Filed. TERMINATE' } });
});

it('names the team that was meant', async () => {
  const { code, stderr } = await heddle(['team', 'taxx'], { cwd: folderWith({ 'heddle.config.ts': CONFIG }) });
  expect([code, stderr]).toEqual([2, expect.stringContaining('Did you mean `tax`?')]);
});
