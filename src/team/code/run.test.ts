import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { assistant, person, runCode, runTeam, team } from 'heddle/team';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { folderWith } from '../../../test/folders.ts';
import { httpReply, loopback, scriptedModel } from '../../../test/models.ts';
import { describeWithSandbox, fenced } from '../../../test/sandbox.ts';

afterEach(() => vi.unstubAllEnvs());

/** Whether a process has this word in its command line. */
function isRunning(word) {
  return readdirSync('/proc').some((pid) => {
    try {
      return /^\d+$/.test(pid) && readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(word);
    } catch {
      return false;
    }
  });
}

describeWithSandbox('code in bubblewrap', () => {
  const run = (text, options) => runCode(text, { sandbox: 'bubblewrap', ...options });
  const python = (code, options) => run(fenced('python', code), options);

  it('runs Python, shell and JavaScript in order, with only files between them', async () => {
    const folder = folderWith();
    const blocks = [
      fenced('python', "open('n.txt', 'w').write('6'); print('é one')"),
      fenced('sh', 'echo two $(cat n.txt)'),
      fenced('js', "console.log(7 * require('fs').readFileSync('n.txt', 'utf8'))"),
      fenced('js', "import os from 'node:os'; console.log(await os.hostname())"),
    ];
    expect(await run(blocks.join('\n'), { folder })).toEqual({
      exitCode: 0,
      output: 'é one\n\ntwo 6\n\n42\n\nsandbox\n',
    });
    expect(readdirSync(folder)).toEqual(['n.txt']);
  });

  it('runs a saved file by the name `python`, which the system may lack', async () => {
    const text = `${fenced('python', '# filename: six.py\nprint(6)')}\n${fenced('', 'python six.py')}`;
    expect(await run(text)).toEqual({ exitCode: 0, output: '6\n\n6\n' });
  });

  it('cuts a long output between characters', async () => {
    const { output } = await python("print('世' * 1000, end='')", { outputBytes: 100 });
    expect(output).toMatch(/^世{16}\n\[2900 bytes left out]\n世{16}$/);
  });

  it('stops at the first failure, and reports it the same way each time', async () => {
    const text = `${fenced('python', "print('before')\n1 / 0")}\n${fenced('sh', 'echo after')}`;
    const result = await run(text);
    expect(result.exitCode).toBe(1);
    expect(result.output).toMatch(/^before\n.*File "tmp_code.py", line 2.*ZeroDivisionError: division by zero\n$/s);
    expect(await run(text)).toEqual(result);
  });

  it('runs an untagged block only if it is Python or a command', async () => {
    expect((await run(fenced('', 'print(2)'))).output).toBe('2\n');
    expect((await run(fenced('', 'python3 -c "print(3)"'))).output).toBe('3\n');
    expect(await run(fenced('', 'The answer is 4.'))).toEqual({ exitCode: 1, output: 'unknown language unknown' });
    expect(await run(fenced('rust', 'fn main() {}'))).toEqual({ exitCode: 1, output: 'unknown language rust' });
  });

  it('cannot reach a listener that unconfined code reaches', async () => {
    const seen = [];
    const listener = await loopback(({ url }) => seen.push(url) && httpReply(200));
    onTestFinished(listener.close);
    const get = (path) =>
      `import http.client as h\nc = h.HTTPConnection('${listener.origin.slice(7)}', timeout=20)\nc.request('GET', '${path}'); c.getresponse()`;
    expect((await python(get('/confined'))).output).toContain('ConnectionRefusedError');
    await python(get('/unconfined'), { sandbox: 'unconfined' });
    expect(seen).toEqual(['/unconfined']);
  });

  it("sees neither the host's variables, nor its home folder, nor the project", async () => {
    const home = folderWith({ 'diary.txt': 'private' });
    vi.stubEnv('HOME', home);
    vi.stubEnv('HEDDLE_TEST_MARK', 'marked-value');
    const files = [join(home, 'diary.txt'), join(process.cwd(), 'package.json')];
    const { output } = await python(
      `import os\nprint([os.path.exists(f) for f in ${JSON.stringify(files)}], os.environ)\nprint(open('/proc/1/environ').read())`,
    );
    expect(output).toContain('[False, False]');
    expect(output).not.toMatch(/marked-value/);
  });

  it('can write only to the work folder and its own temporary ones, and has no capabilities', async () => {
    const { output } = await python(
      `import os\nprint([p for p in ['/', '/usr/bin', '/etc', '/dev', '/tmp', '/work'] if os.access(p, os.W_OK)])\nprint(open('/proc/self/status').read())`,
    );
    expect(output).toContain("['/tmp', '/work']");
    expect(output).toMatch(/CapEff:\s+0+\n/);
  });

  it.each(['bubblewrap', 'unconfined'])('kills the whole process tree at the time-out (%s)', async (sandbox) => {
    const word = `30.${process.pid}${sandbox.length}`;
    const detach = sandbox === 'bubblewrap' ? 'setsid ' : '';
    const running = run(fenced('sh', `${detach}sleep ${word} &\necho started\nsleep ${word}`), {
      sandbox,
      timeout: 2000,
    });
    expect(await running).toEqual({ exitCode: 1, output: 'started\nTimeout' });
    await vi.waitFor(() => expect(isRunning(word)).toBe(false), 10_000);
  });

  it('limits the memory of one process, of Node, and of several together', async () => {
    const options = { memoryMb: 96 };
    expect((await python('x = bytearray(200 * 2**20)', options)).output).toContain('MemoryError');
    const held = 'const held = Buffer.alloc(200 * 2 ** 20, 1); setTimeout(() => held.length, 20_000)';
    expect((await run(fenced('js', held), options)).output).toBe('Stopped: more than 96 MB of memory');
    const several = "import os, time\nos.fork(); os.fork()\nx = b'x' * (40 * 2**20)\ntime.sleep(20)";
    expect((await python(several, options)).output).toBe('Stopped: more than 96 MB of memory');
  });

  it('limits processes', async () => {
    const code = "import subprocess, time\nfor _ in range(40): subprocess.Popen(['sleep', '20'])\ntime.sleep(20)";
    const { exitCode, output } = await python(code, { processes: 16 });
    expect(exitCode).toBe(1);
    expect(output).toMatch(/more than 16 processes|Resource temporarily unavailable/);
  });

  it('limits the size of a file, and of the temporary folder', async () => {
    const write = (names) =>
      python(`for n in ${names}: open(n, 'wb').write(b'x' * 700_000 * (3 - len(${names})))`, { fileMb: 1 });
    expect((await write("['big']")).output).toContain('File too large');
    expect((await write("['/tmp/a', '/tmp/b']")).output).toContain('No space left');
  });

  it('limits all files together, in one block or over several, and then runs no more', async () => {
    const options = { folder: folderWith(), diskMb: 4 };
    const write = (name) => python(`open('${name}', 'wb').write(b'x' * 3 * 2**20)`, options);
    expect(await write('a')).toEqual({ exitCode: 0, output: '' });
    expect(await write('b')).toEqual({ exitCode: 1, output: 'Stopped: more than 4 MB of files' });
    expect((await write('c')).output).toMatch(/^Not run: .*`diskMb`/);
    expect(readdirSync(options.folder)).toEqual(['a', 'b']);
  });

  it.each([
    ['large files', "for n in range(8): open(f'{n}', 'wb').write(b'x' * 43 * 2**20)", undefined],
    ['empty files', "os.makedirs('a/b')\nfor n in range(600): open(f'a/b/{n}', 'w')", 2],
    ['files with no name', "f = tempfile.TemporaryFile(dir='.'); f.write(b'x' * 3 * 2**20)", 2],
  ])('stops a program that fills the disk with %s', async (_, code, diskMb) => {
    const { output } = await python(`import os, tempfile, time\n${code}\ntime.sleep(20)`, { diskMb });
    expect(output).toBe(`Stopped: more than ${diskMb ?? 256} MB of files`);
  });

  it('keeps the start and the end of a long output, and stops a flood', async () => {
    const { output } = await python("print('start' + 'x' * 100_000 + 'end')", { outputBytes: 200 });
    expect(output).toMatch(/^startx{95}\n\[99809 bytes left out\]\nx{96}end\n$/);
    const flood = await python("for _ in range(64): print('x' * 2**20)");
    expect(flood.output).toMatch(/Stopped: more than 16 MB of output$/);
    expect(flood.output.length).toBeLessThan(16_200);
  });

  it('keeps a named file, whatever its name looks like', async () => {
    const folder = folderWith();
    expect((await python('# filename: -x/$(a) b.py\nprint(1)', { folder })).output).toBe('1\n');
    expect(readFileSync(join(folder, '-x/$(a) b.py'), 'utf8')).toContain('print(1)');
  });

  it('lets no filename leave the work folder, by its path or through a link', async () => {
    const outside = folderWith({ 'kept.py': 'kept', 'work/.keep': '' });
    const folder = join(outside, 'work');
    symlinkSync(outside, join(folder, 'up'));
    await run(fenced('sh', `ln -s ${outside}/kept.py link.py; ln -s ${outside}/new.py dangling.py`), { folder });
    for (const name of ['../new.py', 'a/../../new.py', `${outside}/new.py`, 'up/new.py', 'link.py', 'dangling.py']) {
      const { exitCode, output } = await python(`# filename: ${name}\nprint(1)`, { folder });
      expect([exitCode, output]).toEqual([1, expect.stringMatching(/leaves the work folder|through a link/)]);
    }
    expect(readdirSync(outside)).toEqual(['kept.py', 'work']);
    expect(readFileSync(join(outside, 'kept.py'), 'utf8')).toBe('kept');
  });

  it('refuses a work folder that holds the home folder', async () => {
    const folder = folderWith({ 'me/.profile': '' });
    vi.stubEnv('HOME', join(folder, 'me'));
    await expect(python('print(1)', { folder })).rejects.toThrow('holds the project or the home folder');
  });

  it("uses a virtual environment's packages, unless code could rewrite it", async () => {
    const folder = folderWith();
    execFileSync('python3', ['-m', 'venv', '--without-pip', join(folder, 'env')]);
    const chosen = join(folder, 'env/bin/python');
    expect((await python('import sys; print(sys.prefix)', { python: chosen })).output).toBe(`${folder}/env\n`);
    await expect(python('print(1)', { python: chosen, folder })).rejects.toThrow('inside the work folder');
  });

  /** Puts a new virtual environment first on the PATH, with one package. */
  function activate() {
    const folder = folderWith();
    const env = join(folder, 'env');
    execFileSync('python3', ['-m', 'venv', '--without-pip', env]);
    const files = { 'abacus.py': 'SIX = 6', 'abacus-1.0.dist-info/METADATA': 'Name: Abacus\nVersion: 1.0\n' };
    const [version] = readdirSync(join(env, 'lib'));
    cpSync(folderWith(files), join(env, 'lib', version, 'site-packages'), { recursive: true });
    vi.stubEnv('PATH', `${env}/bin:${process.env.PATH}`);
    return { folder, env };
  }

  it('uses the Python on the PATH, and tells the model of its packages', async () => {
    activate();
    const model = scriptedModel([fenced('python', 'import abacus; print(abacus.SIX)'), 'TERMINATE']);
    const members = [person({ name: 'user', input: 'never', code: true }), assistant({ name: 'coder', model })];
    await runTeam(team({ members }), 'What is six?');
    expect(model.requests[0].system).toMatch(
      /Python 3\.[\d.]+, with its standard library and these packages: abacus\./,
    );
    expect(JSON.stringify(model.requests[1].messages)).toContain('Code output: \\n6');
  });

  it('refuses a Python on the PATH that code could rewrite, or that would show it the home folder', async () => {
    const { folder, env } = activate();
    await expect(python('print(1)', { folder })).rejects.toThrow('which is on the PATH');
    vi.stubEnv('HOME', env);
    await expect(python('print(1)')).rejects.toThrow('installed straight in');
  });
});

describe('without bubblewrap', () => {
  it('refuses, says how to get a sandbox, and runs nothing', async () => {
    const folder = folderWith();
    vi.stubEnv('PATH', folder);
    await expect(runCode(fenced('sh', ': > ran'), { folder })).rejects.toThrow(
      /no sandbox.*apt install bubblewrap.*unconfined/,
    );
    expect(existsSync(join(folder, 'ran'))).toBe(false);
  });

  it('asks a stand-in for Docker for a confined container, and removes it at the time-out', async () => {
    const bin = folderWith({ docker: '#!/bin/sh\necho "$@" >> "$0.log"\n[ "$1" != run ] || exec /bin/sleep 20\n' });
    chmodSync(join(bin, 'docker'), 0o755);
    vi.stubEnv('PATH', bin);
    expect(await runCode(fenced('python', 'print(1)'), { timeout: 1000 })).toEqual({ exitCode: 1, output: 'Timeout' });
    const log = readFileSync(join(bin, 'docker.log'), 'utf8');
    expect(log).toMatch(/--network none --read-only --cap-drop ALL .*--memory 512m .*--pids-limit 128/);
    expect(log).toContain(`rm --force ${/--name (\S+)/.exec(log)[1]}`);
  });

  it('names a misspelt option', async () => {
    await expect(runCode(fenced('sh', 'true'), { timeOut: 1 })).rejects.toThrow('timeOut');
  });
});
