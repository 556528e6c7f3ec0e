import { spawnSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { folderWith } from './folders.ts';

const check = (files) =>
  spawnSync(process.execPath, ['scripts/check-imports.mjs', folderWith(files)], { encoding: 'utf8' });

it.each(["import type { A } from './a.ts';", "export * from './a.ts';", "await import('./a.ts');"])(
  'names the files of a circle that ends with %s',
  (line) => {
    const files = { 'store/a.ts': "import { b } from './b.ts';", 'store/b.ts': "import './c.ts';" };
    expect(check({ ...files, 'store/c.ts': '' }).status).toBe(0);
    const { status, stderr } = check({ ...files, 'store/c.ts': line });
    expect(status).toBe(1);
    expect(stderr).toMatch(/^store.a\.ts → store.b\.ts → store.c\.ts → store.a\.ts: a circle/);
  },
);

it('refuses an import from a later folder, and I/O in a pure one', () => {
  const { stderr } = check({ 'workflow/a.ts': "import '../store/b.ts';\nimport 'node:fs';", 'store/b.ts': '' });
  expect(stderr).toMatch(/which comes later.*in a pure folder/s);
});
