import { delimiter, dirname } from 'node:path';
import { HeddleError, messageOf } from '../../errors.ts';
import { openBubblewrap } from './bubblewrap.ts';
import { openDocker } from './docker.ts';
import type { CodeOptions } from './options.ts';
import { findPython } from './programs.ts';
import { ENVIRONMENT, type Sandbox } from './sandbox.ts';

const OPENERS = { bubblewrap: openBubblewrap, docker: openDocker } as const;

/** Only a sandbox that works is remembered, so one that is installed later is found. */
const opened = new Map<string, Sandbox>();

const unconfined: Sandbox = async ({ command: [command = '', ...args], folder, python }) => {
  const found = await findPython(python);
  const folders = [found?.path ?? process.execPath, process.execPath].map((path) => dirname(path));
  const env = { ...ENVIRONMENT, PATH: [...folders, process.env.PATH].join(delimiter), HOME: folder };
  return { command, args, cwd: folder, env, watched: process.platform === 'linux' };
};

/** The wanted sandbox. With none at hand it refuses, and says how to get one. */
export async function chooseSandbox(wanted: CodeOptions['sandbox'] = 'auto'): Promise<Sandbox> {
  if (wanted === 'unconfined') return unconfined;
  const faults: string[] = [];
  for (const name of wanted === 'auto' ? (['bubblewrap', 'docker'] as const) : [wanted]) {
    const key = `${name} ${process.env.PATH}`;
    try {
      const sandbox = opened.get(key) ?? (await OPENERS[name]());
      opened.set(key, sandbox);
      return sandbox;
    } catch (error) {
      faults.push(`${name}: ${messageOf(error)}`);
    }
  }
  throw new HeddleError(
    `The code was not run, because there is no sandbox (${faults.join('; ')}). On Linux install bubblewrap (\`apt install bubblewrap\`) and allow it user namespaces; elsewhere start Docker. To run code with all of this user's rights, set \`code: { sandbox: 'unconfined' }\`.`,
    'unavailable',
  );
}
