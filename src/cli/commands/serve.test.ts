import { expect, it } from 'vitest';
import { heddle } from '../../../test/cli.ts';
import { folderWith } from '../../../test/folders.ts';
import { said } from '../../../test/project.ts';
import { serveProcess } from '../../../test/server.ts';
import { begin, shopFiles } from '../../../test/service-desk.ts';

it('prints a sign-in link whose key works, logs JSON without it, and stops cleanly', async () => {
  const { url, key, call, output, stop } = await serveProcess(folderWith(shopFiles), { env: { HEDDLE_API_KEY: '' } });
  expect(output.stdout).toContain(`${url}/#key=hok_`);
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  expect((await call('GET', '/v1/me')).body).toEqual({ role: 'operator' });
  expect(await stop()).toBe(0);
  const lines = output.stderr.trim().split('\n');
  expect(lines.map((line) => JSON.parse(line))).toContainEqual(
    expect.objectContaining({ route: '/v1/me', status: 200 }),
  );
  expect(output.stderr).not.toContain(key);
});

it('shares its inbox and its keys with `heddle inbox`', async () => {
  const folder = folderWith(shopFiles);
  const inbox = (...args) => heddle(['inbox', ...args, '--project', folder]);
  const { call, key, output } = await serveProcess(folder);
  expect(output.stdout).not.toContain(key);
  const [waiver, complaint] = [await begin(call, 'waiver', 'yes'), await begin(call, 'complaint')];
  const [approval, handOff] = [await waiver.request(), await complaint.request()];

  const [listed, shown, made] = await Promise.all([
    inbox('--team', 'supervisors', '--json'),
    inbox('show', approval.id),
    inbox('keys', 'create', 'sam', '--team', 'care,supervisors'),
  ]);
  expect(JSON.parse(listed.stdout)).toEqual([approval]);
  expect(shown.stdout).toMatch(/Waive the fee\?\n\nAnswer with +yes\/no/);
  const me = () => call('GET', '/v1/me', { key: made.stdout.trim() });
  expect((await me()).body).toEqual({ role: 'expert', name: 'sam', teams: ['care', 'supervisors'] });

  const [answered] = await Promise.all([
    inbox('answer', approval.id, 'yes', '--by', 'sam', '--json'),
    inbox('hand-back', handOff.id, 'That', 'is', 'sorted.'),
    inbox('keys', 'revoke', (await call('GET', '/v1/keys')).body.items[0].id),
  ]);
  expect(JSON.parse(answered.stdout)).toMatchObject({ answer: true, answeredBy: 'sam' });
  expect((await me()).status).toBe(401);
  expect(await inbox('decline', approval.id)).toMatchObject({ code: 1, stderr: expect.stringContaining('by sam') });
  expect(said((await call('GET', `${waiver.path}/messages`)).body)).toContain('The fee is waived.');
  expect(said((await call('GET', `${complaint.path}/messages`)).body)).toContain('That is sorted.');
}, 180_000);
