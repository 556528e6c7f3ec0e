import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { folderWith } from '../../test/folders.ts';
import { removeWorkFolders } from './work-folders.ts';

it('deletes the named work folders, and nothing that a name could point to', async () => {
  const folder = folderWith({ '.heddle/work/t1/a.py': '', '.heddle/work/t2/a.py': '' });
  await removeWorkFolders(folder, ['t1', 't3', '..', '', 't1/../t2']);
  expect(readdirSync(join(folder, '.heddle/work'))).toEqual(['t2']);
});
