import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { heddle } from '../../../test/cli.ts';
import { folderWith } from '../../../test/folders.ts';
import { scaffold } from '../init/scaffold.ts';

it('creates a project that passes check and serves its sample, with nothing installed', async () => {
  const cwd = folderWith();
  const made = await heddle(['init', 'my shop'], { cwd, env: { npm_package_name: '' } });
  expect(made.stdout).toContain("heddle chat --project 'my shop'");

  const run = (command) => heddle([command, '--project', 'my shop'], { cwd });
  const [check, chat] = await Promise.all([run('check'), run('chat')]);
  expect(check).toMatchObject({ code: 0, stdout: expect.stringContaining('no mistakes') });
  expect(chat).toMatchObject({ code: 0, stdout: expect.stringContaining('Your reference is R-A-101.') });
  expect(existsSync(join(cwd, 'my shop/.heddle'))).toBe(false);
});

it.each(['heddle.config.ts', 'heddle.config.mjs', 'workflows/refund_order.md'])(
  'writes nothing when %s exists',
  (name) => {
    const folder = folderWith({ [name]: 'mine' });
    expect(() => scaffold(folder)).toThrow(/already exists, so nothing was written/);
    expect(readdirSync(folder)).toHaveLength(1);
    expect(readFileSync(join(folder, name), 'utf8')).toBe('mine');
  },
);

it("keeps a repository's own .gitignore, and changes nothing when run again", () => {
  const folder = folderWith({ '.gitignore': 'build/\n' });
  expect(scaffold(folder).kept).toEqual(['.gitignore']);
  expect(scaffold(folder).created).toEqual([]);
  expect(readFileSync(join(folder, '.gitignore'), 'utf8')).toBe('build/\n');
});

it('refuses a file in the place of the folder', () => {
  expect(() => scaffold(join(folderWith({ notes: '' }), 'notes'))).toThrow(/notes is a file/);
});
