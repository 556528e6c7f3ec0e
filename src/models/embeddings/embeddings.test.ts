import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { freshCache, tinyModel } from '../../../test/embeddings.ts';
import { folderWith } from '../../../test/folders.ts';
import { openEmbedder } from './embeddings.ts';
import { DEFAULT_MODEL } from './hub.ts';

const model = tinyModel(['cat', 'kitten'], ['car']);

function open(embeddings, folder = '.') {
  const warnings = [];
  const embedder = openEmbedder({ embeddings, folder, warn: (message) => warnings.push(message) });
  onTestFinished(() => embedder?.close());
  return { embedder, warnings };
}

function serveModel(response, file) {
  if (model[file]) response.end(model[file]);
  else response.writeHead(404).end();
}

async function hub(answer = serveModel) {
  const requests = [];
  const server = createServer((request, response) => {
    if (request.method === 'GET') requests.push(request);
    answer(response, request.url.split(/\/resolve\/\w+\//)[1], request);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { requests, cache: freshCache({ HF_ENDPOINT: `http://127.0.0.1:${server.address().port}/` }) };
}

const COMMIT = 'c0'.repeat(20);

/** Answers as the hub does: with a redirect to its storage that states the commit, and the checksum of these files. */
const stating =
  (files) =>
  (response, file, { url }) => {
    if (url.startsWith('/storage/') || !files[file]) return serveModel(response, file);
    const etag = `"${createHash('sha256').update(files[file]).digest('hex')}"`;
    response.writeHead(302, { location: `/storage${url}`, 'x-repo-commit': COMMIT, 'x-linked-etag': etag }).end();
  };

const filesUnder = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile());

describe('a model in a folder', () => {
  it('gives the mean of the tokens, at length one', async () => {
    freshCache();
    const { embedder } = open('.', folderWith(model));
    expect([...(await embedder.query('Kitten'))]).toEqual([0, 1, 0]);
    expect([...(await embedder.query('cat car'))]).toEqual([
      0,
      expect.closeTo(Math.SQRT1_2),
      expect.closeTo(Math.SQRT1_2),
    ]);
  });

  it('takes the first token when the model says so', async () => {
    freshCache();
    const { embedder } = open(folderWith({ ...model, '1_Pooling/config.json': '{"pooling_mode_cls_token":true}' }));
    expect([...(await embedder.query('car cat cat'))]).toEqual([0, 0, 1]);
  });

  it.each([
    ['is missing', {}, './absent', /does not exist/],
    ['has no weights', { 'tokenizer.json': '{}' }, '.', /needs tokenizer.json and onnx\/model.onnx/],
    ['is damaged', { ...model, 'onnx/model.onnx': 'not a model' }, '.', /do not run/],
  ])('is given up with one warning when it %s', async (_, files, setting, cause) => {
    freshCache();
    const { embedder, warnings } = open(setting, folderWith(files));
    expect(await embedder.index(['cat'])).toBeUndefined();
    expect(await embedder.query('cat')).toBeUndefined();
    expect(warnings).toEqual([expect.stringMatching(cause)]);
  });

  it('lets the process end without being closed', async () => {
    freshCache();
    const script = `const { openEmbedder } = await import(${JSON.stringify(new URL('./embeddings.ts', import.meta.url))});
      const vector = await openEmbedder({ embeddings: '.', folder: '.', warn: console.error }).query('car');
      process.exitCode = vector[2] === 1 ? 7 : 1;`;
    const args = ['--import', import.meta.resolve('tsx'), '--input-type=module', '-e', script];
    expect((await once(spawn(process.execPath, args, { cwd: folderWith(model) }), 'exit'))[0]).toBe(7);
  });
});

describe('the cache of vectors', () => {
  it('embeds only what changed, recovers from damage, and keeps no text and no request', async () => {
    const cache = freshCache();
    const { embedder } = open(folderWith(model));
    const first = await embedder.index(['my cat', 'my car', 'my cat']);
    expect(first.embedded).toBe(2);
    expect(await embedder.index(['my cat', 'my car', 'my cat'])).toEqual({ ...first, embedded: 0 });
    expect((await embedder.index(['my cat', 'my kitten'])).embedded).toBe(1);

    const files = filesUnder(cache);
    await embedder.query('a private car');
    expect(filesUnder(cache)).toEqual(files);
    for (const file of files) expect(readFileSync(file, 'latin1')).not.toContain('my ');

    for (const file of files) truncateSync(file, statSync(file).size - 3);
    expect(await embedder.index(['my cat', 'my car', 'my cat'])).toEqual(first);
  });

  it('is not shared by different models', async () => {
    freshCache();
    await open(folderWith(model)).embedder.index(['cat']);
    const { vectors } = await open(folderWith(tinyModel(['car'], ['cat']))).embedder.index(['cat']);
    expect([...vectors[0]]).toEqual([0, 0, 1]);
  });

  it('is done without when it cannot be written', async () => {
    writeFileSync(join(freshCache(), 'vectors'), 'a file in the way');
    const { embedder, warnings } = open(folderWith(model));
    expect((await embedder.index(['cat'])).vectors).toHaveLength(1);
    expect(warnings).toEqual([expect.stringContaining('Vectors are not being kept')]);
  });
});

describe('a model on the hub', () => {
  it('is downloaded once, with the token, and then works offline', async () => {
    const { requests } = await hub();
    vi.stubEnv('HF_TOKEN', 'hf_example');
    vi.stubEnv('HEDDLE_EMBEDDINGS', 'acme/tiny');
    const [one, two] = [open().embedder, open().embedder];
    await Promise.all([one.query('cat'), two.query('cat')]);
    expect(requests.map(({ url }) => url).filter((url) => url.endsWith('/model.onnx'))).toEqual([
      '/acme/tiny/resolve/main/onnx/model.onnx',
    ]);
    expect(requests[0].headers.authorization).toBe('Bearer hf_example');

    await one.close();
    expect(await two.query('car')).toHaveLength(3);
    await two.close();
    vi.stubEnv('HF_HUB_OFFLINE', '1');
    expect(await open().embedder.query('car')).toHaveLength(3);
  });

  it.each([
    ['does not have it', (response) => response.writeHead(404).end(), /Check the name/],
    ['is down', (response) => response.writeHead(503).end(), /status 503/],
    ['is a login page', (response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<p>'), /web page/],
    [
      'breaks off',
      (response, file, { method }) =>
        file.endsWith('.onnx') && method === 'GET'
          ? response.writeHead(200, { 'content-length': 999 }).write('half', () => response.destroy())
          : serveModel(response, file),
      /could not be downloaded/,
    ],
    [
      'sends other weights than it states',
      stating({ ...model, 'onnx/model.onnx': 'others' }),
      /model.onnx .*checksum is wrong/,
    ],
  ])('leaves nothing behind and warns once when the hub %s', async (_, answer, cause) => {
    const { cache } = await hub(answer);
    const [one, two] = [open('acme/tiny'), open('acme/tiny')];
    expect([await one.embedder.query('cat'), await two.embedder.query('cat')]).toEqual([undefined, undefined]);
    expect([...one.warnings, ...two.warnings]).toEqual([expect.stringMatching(cause)]);
    expect(filesUnder(cache)).toEqual([]);
  });

  it.each([
    ['acme/tiny', 'main'],
    ['acme/tiny@v2', 'v2'],
  ])('%s has all its files from the commit that %s was at', async (setting, revision) => {
    const { requests } = await hub(stating(model));
    expect(await open(setting).embedder.query('car')).toHaveLength(3);
    const asked = requests.flatMap(({ url }) => /^\/acme\/tiny\/resolve\/(\w+)/.exec(url)?.[1] ?? []);
    expect(asked).toEqual([revision, COMMIT, COMMIT, COMMIT, COMMIT]);
  });

  it('is, by default, one known commit, and no other files are taken for it from the hub or the cache', async () => {
    const { requests, cache } = await hub(stating(model));
    cpSync(folderWith(model), join(cache, 'models', DEFAULT_MODEL), { recursive: true });
    vi.stubEnv('HEDDLE_EMBEDDINGS', '');
    const { embedder, warnings } = open();
    expect([await embedder.query('cat'), warnings]).toEqual([
      undefined,
      [expect.stringContaining('checksum is wrong')],
    ]);
    expect(requests[0].url).toMatch(/resolve\/[\da-f]{40}\/tokenizer.json$/);
  });

  it('is kept under HF_HOME', async () => {
    await hub();
    const home = folderWith();
    vi.stubEnv('HEDDLE_CACHE', '');
    vi.stubEnv('HF_HOME', home);
    await open('acme/tiny').embedder.query('cat');
    expect(filesUnder(home)).toContain(join(home, 'heddle/models/acme/tiny/tokenizer.json'));
  });

  it("is read from the cache of Hugging Face's own clients", async () => {
    const { requests } = await hub();
    const snapshot = Object.entries(model).map(([file, bytes]) => [
      `hub/models--acme--tiny/snapshots/${COMMIT}/${file}`,
      bytes,
    ]);
    vi.stubEnv('HF_HOME', folderWith({ 'hub/models--acme--tiny/refs/main': COMMIT, ...Object.fromEntries(snapshot) }));
    expect(await open('acme/tiny').embedder.query('car')).toHaveLength(3);
    expect(requests).toEqual([]);
  });

  it('is not asked for when HF_HUB_OFFLINE is set', async () => {
    const { requests } = await hub();
    vi.stubEnv('HF_HUB_OFFLINE', '1');
    const { embedder, warnings } = open('acme/tiny');
    await embedder.query('cat');
    expect([requests, warnings]).toEqual([[], [expect.stringContaining('HF_HUB_OFFLINE')]]);
  });

  it('stops downloading when it is closed', async () => {
    const { requests } = await hub((response, _, { method }) => method === 'HEAD' && response.end());
    const { embedder, warnings } = open('acme/tiny');
    await vi.waitUntil(() => requests.length > 0, 30_000);
    await embedder.close();
    expect([await embedder.query('cat'), warnings]).toEqual([undefined, []]);
  });
});

it('is off by the setting, or by the variable when there is no setting', () => {
  freshCache({ HEDDLE_EMBEDDINGS: 'OFF' });
  expect(open().embedder).toBeUndefined();
  vi.stubEnv('HEDDLE_EMBEDDINGS', 'acme/tiny');
  expect(open(false).embedder).toBeUndefined();
});
