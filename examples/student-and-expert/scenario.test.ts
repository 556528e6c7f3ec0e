import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { expect, it, onTestFinished, vi } from 'vitest';
import { describeWithBrowser, signIn } from '../../test/browser.ts';
import { startHeddle } from '../../test/cli.ts';
import { folderWith } from '../../test/folders.ts';
import { modelServer, toolCalls } from '../../test/models.ts';
import { describeWithSandbox, fenced } from '../../test/sandbox.ts';
import { serveProcess } from '../../test/server.ts';

const PROGRAM = 'print(sum((n % 3 == 0) != (n % 7 == 0) for n in range(1, 501)))';
const PATIENCE = 90_000;

/** Both assistants. Neither knows the answer: each repeats the number that it was given. */
function reply({ tools, messages, last, text }) {
  if (tools.includes('ask_expert')) {
    return messages.length === 1 ? toolCalls({ tool: 'ask_expert', args: { message: last } }) : `${last} TERMINATE`;
  }
  const printed = /Code output: \n(\d+)/.exec(text)?.[1];
  if (!printed) return fenced('python', PROGRAM);
  return last.startsWith('exitcode') ? `It printed ${printed}. TERMINATE` : `Counting gives ${printed}.`;
}

describeWithSandbox('the student and the expert', () => {
  describeWithBrowser('in two processes and a browser', () => {
    it('get the answer from real Python, though the server is killed meanwhile', { timeout: 300_000 }, async () => {
      const models = await modelServer(reply);
      onTestFinished(models.close);
      const folder = folderWith({
        'heddle.config.ts': readFileSync(new URL('heddle.config.ts', import.meta.url)),
        OAI_CONFIG_LIST: JSON.stringify([{ model: 'scripted', base_url: models.url, api_key: 'none' }]),
      });
      const env = { OAI_CONFIG_LIST: '' };
      const student = startHeddle(['team', '--project', folder], { env });
      const left = once(student, 'close');
      onTestFinished(() => student.kill('SIGKILL'));
      let screen = '';
      for (const stream of [student.stdout, student.stderr]) {
        stream.on('data', (text) => {
          screen += text;
        });
      }
      const shows = (text) => vi.waitFor(() => expect(screen).toContain(text), PATIENCE);

      const first = await serveProcess(folder, { env });
      await shows('Waiting for expert');
      const { key } = (await first.call('POST', '/v1/keys', { body: { name: 'Emmy', teams: ['maths'] } })).body;
      const { page, go } = await signIn(first.url, key, '/inbox');
      const openQuestion = async (showing) => {
        await page
          .getByRole('list', { name: 'Requests' })
          .getByRole('link', { name: /divisible by 3/ })
          .click();
        await page.getByText(showing).first().waitFor();
      };
      await openQuestion(PROGRAM);

      await first.stop('SIGKILL');
      const second = await serveProcess(folder, { env, args: ['--port', new URL(first.url).port] });
      await page.getByRole('button', { name: 'Send answer' }).click();
      await shows('It printed 191.');
      await go('/inbox');
      await page.reload();
      await openQuestion('It printed 191.');
      await page.getByLabel('Your answer').fill('exit');
      await page.getByRole('button', { name: 'Send answer' }).click();

      await shows('student> ');
      student.stdin.write('\n');
      expect((await left)[0]).toBe(0);
      expect(screen).toContain('assistant_for_student to student\nCounting gives 191. TERMINATE');
      expect(models.requests).toHaveLength(5);
      const { items } = (await second.call('GET', '/v1/inbox?team=maths&status=answered')).body;
      expect(items.map(({ answer, answeredBy }) => [answer, answeredBy])).toEqual([
        ['', 'Emmy'],
        ['exit', 'Emmy'],
      ]);
    });
  });
});
