import type { CodeOptions } from './options.ts';
import { runInScratch } from './run.ts';

const MAX_LISTED = 300;

const LIST = `import importlib.metadata as m, sys
print(sys.version.split()[0], *sorted({(d.metadata['Name'] or '').lower() for d in m.distributions()} - {''}))`;

/** They come with Python, and a model that sees them tries to install more. */
const INSTALLERS = ['pip', 'setuptools', 'wheel'];

const known = new Map<string, string>();

/**
 * Tells a model which Python its code gets, as seen from inside the sandbox. Nothing, if that cannot be found out: the
 * first block that the model sends then shows why.
 */
export async function describePython(options: CodeOptions, project: string): Promise<string | undefined> {
  const { sandbox, python, image } = options;
  const key = JSON.stringify([sandbox, python, image, project, process.env.PATH]);
  if (known.has(key)) return known.get(key);
  const blocks = [{ tag: 'python', code: LIST }];
  const result = await runInScratch(blocks, { sandbox, python, image }, project).catch(() => undefined);
  if (result?.exitCode !== 0) return undefined;
  const [version, ...all] = result.output.trim().split('\n').at(-1)?.split(' ') ?? [];
  const names = all.filter((name) => !INSTALLERS.includes(name));
  const more = names.length > MAX_LISTED ? `, and ${names.length - MAX_LISTED} more` : '';
  const has = names.length > 0 ? `these packages: ${names.slice(0, MAX_LISTED).join(', ')}${more}` : 'no other package';
  const closed = sandbox === 'unconfined' ? '' : ' Nothing can be installed.';
  const text = `Code runs on Python ${version}, with its standard library and ${has}.${closed}`;
  known.set(key, text);
  return text;
}
