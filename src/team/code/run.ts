import { randomUUID } from 'node:crypto';
import { mkdtemp, rm, unlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, posix, resolve } from 'node:path';
import { HeddleError } from '../../errors.ts';
import { conform } from '../../files/shape.ts';
import { type Block, blocksIn, extensionOf, filenameOf, type Language, languageOf } from './blocks.ts';
import { chooseSandbox } from './choose.ts';
import { measureFolder } from './disk.ts';
import { filenameFault, isWithin, openWorkFolder, realPathOf } from './folder.ts';
import { type CodeOptions, CodeOptionsSchema, limitsOf, MB } from './options.ts';
import { type Job, type Sandbox, WORK } from './sandbox.ts';
import { type CodeResult, supervise } from './supervise.ts';

const MAX_BLOCKS = 20;
const INTERPRETERS: Readonly<Record<Language, string>> = { python: 'python3', shell: 'bash', javascript: 'node' };
const PARSE = 'import ast, sys; ast.parse(sys.stdin.read())';

/** The file is written from inside the sandbox, so no link, however it is timed, leads the write to the host. */
const SAVE_AND_RUN = 'exec 2>&1; mkdir -p "$1" && cat > "$2" && exec "$3" "$2" < /dev/null';

const failure = (output: string): CodeResult => ({ exitCode: 1, output });

async function runBlock(block: Block, sandbox: Sandbox, place: Omit<Job, 'command' | 'language'>): Promise<CodeResult> {
  const language = languageOf(block);
  if (!language) return failure(`unknown language ${block.tag}`);
  const run = async (...command: string[]) =>
    supervise(await sandbox({ ...place, language, command }), `${block.code}\n`, place);
  if (block.tag === '' && language === 'python' && (await run('python3', '-I', '-c', PARSE)).exitCode !== 0)
    return failure('unknown language unknown');

  const kept = filenameOf(block);
  const fault = kept && filenameFault(kept, place.folder);
  if (fault) return failure(fault);
  const name = kept ?? `tmp_code_${randomUUID().slice(0, 8)}.${extensionOf(language, block.code)}`;
  try {
    const file = `./${name}`;
    const { exitCode, output } = await run(
      'sh',
      '-c',
      SAVE_AND_RUN,
      'sh',
      posix.dirname(file),
      file,
      INTERPRETERS[language],
    );
    // A name that differs in each run would keep the next request from ever being found in the cache.
    const shown = kept ?? name.replace(/_\w{8}\./, '.');
    const paths = [place.folder, WORK].flatMap((folder) => [`${folder}/${file}`, `${folder}/${name}`]);
    return { exitCode, output: [...paths, file, name].reduce((text, path) => text.split(path).join(shown), output) };
  } finally {
    if (!kept) await unlink(join(place.folder, name)).catch(() => {});
  }
}

/** Runs blocks in order, each as its own process, up to the first that fails. Paths are relative to `project`. */
export async function runBlocks(
  blocks: readonly Block[],
  options: CodeOptions & { readonly folder: string },
  project: string,
): Promise<CodeResult> {
  if (blocks.length > MAX_BLOCKS) return failure(`There are ${blocks.length} blocks, and the limit is ${MAX_BLOCKS}.`);
  const sandbox = await chooseSandbox(options.sandbox);
  const folder = openWorkFolder(resolve(project, options.folder), project);
  const python = options.python?.includes('/') ? resolve(project, options.python) : options.python;
  if (python?.includes('/') && isWithin(realPathOf(posix.dirname(python)), folder))
    throw new HeddleError('`code.python` is inside the work folder, where code could replace it. Move it out.');
  const place = { folder, project, python, image: options.image, limits: limitsOf(options) };
  const { diskMb } = place.limits;
  if ((await measureFolder(folder, diskMb * MB)) > diskMb * MB) {
    return failure(
      `Not run: the work folder holds more than ${diskMb} MB. Its owner can empty it, or raise \`diskMb\`.`,
    );
  }
  const outputs: string[] = [];
  for (const block of blocks) {
    const { exitCode, output } = await runBlock(block, sandbox, place);
    outputs.push(output);
    if (exitCode !== 0) return { exitCode, output: outputs.join('\n') };
  }
  return { exitCode: 0, output: outputs.join('\n') };
}

/** Runs blocks in a new work folder, which is deleted afterwards. */
export async function runInScratch(
  blocks: readonly Block[],
  options: CodeOptions,
  project: string,
): Promise<CodeResult> {
  const folder = await mkdtemp(join(tmpdir(), 'heddle-work-'));
  try {
    return await runBlocks(blocks, { ...options, folder }, project);
  } finally {
    await rm(folder, { recursive: true, force: true }).catch(() => {});
  }
}

/** Runs the fenced blocks of a text in a sandbox. It rejects if there is no block, or no sandbox. */
export async function runCode(text: string, options: CodeOptions = {}): Promise<CodeResult> {
  conform(CodeOptionsSchema, options, 'runCode');
  const blocks = blocksIn(String(text));
  if (blocks.length === 0)
    throw new HeddleError('runCode: the text has no code. Put it between a line of ```python and a line of ```.');
  const { folder } = options;
  if (folder === undefined) return runInScratch(blocks, options, process.cwd());
  return runBlocks(blocks, { ...options, folder }, process.cwd());
}
