import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Config } from 'heddle';
import { parseJson } from '../../src/files/json.ts';
import { readText } from '../../src/files/text.ts';
import type { Tools } from '../../src/tools/tool.ts';

/** The airline's policy sets this time. The shop's rules do not depend on one. */
const now = () => new Date('2024-05-15T15:00:00-04:00');

/** One of the example projects, set up for the benchmark's data. */
export interface Domain {
  /** Its clock stands still, so a slow model makes nothing expire, and prompts are the same in every run. */
  readonly config: Config;
  /** The example's tools, over a fresh copy of the database. */
  freshTools(): Tools;
}

/** `folder` holds the domain's `db.json`. `procedures` holds `workflows/` and `knowledge/` to use in place of the example's. */
export async function loadDomain(name: string, folder: string, procedures?: string): Promise<Domain> {
  const example = new URL(`../../examples/${name}/`, import.meta.url);
  const { default: config }: { default: Config } = await import(new URL('heddle.config.ts', example).href);
  const { toolsFor }: { toolsFor(db: unknown, now: () => Date): Tools } = await import(
    new URL('tools.ts', example).href
  );
  const file = join(folder, 'db.json');
  const db = readText(file);
  return {
    config: {
      ...config,
      folder: fileURLToPath(example),
      ...(procedures !== undefined && {
        workflows: resolve(procedures, 'workflows'),
        knowledge: [resolve(procedures, 'knowledge')].filter((path) => existsSync(path)),
      }),
      store: ':memory:',
      now,
      timeZone: 'America/New_York',
      silence: { nudge: false, expire: false, close: false },
      lease: '1 day',
    },
    freshTools: () => toolsFor(parseJson(db, file), now),
  };
}
