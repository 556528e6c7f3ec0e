// Vectors on disk. Each file is written once, whole, so processes can share a folder with no lock. It holds a count,
// that many hashes of texts, and then their vectors as 32-bit floats.
import { createHash, randomUUID } from 'node:crypto';
import { mkdir, open, readdir, rename, rm, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { paced } from './pace.ts';

const KEY_BYTES = 16;
const UNUSED_MS = 90 * 24 * 3600 * 1000;

function keyOf(text: string): string {
  return createHash('sha256').update(text).digest().toString('hex', 0, KEY_BYTES);
}

function isUnit(vector: Float32Array): boolean {
  let squares = 0;
  for (const value of vector) squares += value * value;
  return Math.abs(squares - 1) < 1e-3;
}

async function readFileInto(path: string, wanted: Map<string, string>, found: Map<string, Float32Array>) {
  const file = await open(path);
  let stale = false;
  try {
    const { size, mtimeMs } = await file.stat();
    const count = (await file.read(Buffer.alloc(4), 0, 4, 0)).buffer.readUInt32LE();
    const start = 4 + count * KEY_BYTES;
    const width = (size - start) / count / 4;
    stale = Date.now() - mtimeMs > UNUSED_MS;
    if (!Number.isInteger(width) || width < 1) return;
    const keys = (await file.read(Buffer.alloc(start), 0, start, 0)).buffer.subarray(4);
    let floats: Float32Array | undefined;
    for (let at = 0; at < count; at++) {
      const text = wanted.get(keys.toString('hex', at * KEY_BYTES, (at + 1) * KEY_BYTES));
      if (text === undefined || found.has(text)) continue;
      floats ??= (await file.read(new Float32Array(count * width), 0, size - start, start)).buffer;
      const vector = floats.subarray(at * width, (at + 1) * width);
      if (isUnit(vector)) found.set(text, vector);
    }
    if (!floats) return;
    stale = false;
    await utimes(path, new Date(), new Date());
  } finally {
    await file.close();
    if (stale) await rm(path, { force: true });
  }
}

/** The vectors that `folder` holds for these texts. Damaged files are passed over, and long unused ones deleted. */
export async function readVectors(folder: string, texts: Iterable<string>): Promise<Map<string, Float32Array>> {
  const wanted = new Map<string, string>();
  await paced(texts, (text) => wanted.set(keyOf(text), text));
  const found = new Map<string, Float32Array>();
  for (const name of await readdir(folder).catch(() => [])) {
    if (name.endsWith('.vectors')) await readFileInto(join(folder, name), wanted, found).catch(() => {});
  }
  return found;
}

/** Adds vectors to `folder`. The texts themselves are not written. */
export async function writeVectors(folder: string, vectors: ReadonlyMap<string, Float32Array>): Promise<void> {
  const head = Buffer.alloc(4);
  head.writeUInt32LE(vectors.size);
  const keys = Buffer.from([...vectors.keys()].map(keyOf).join(''), 'hex');
  const floats = [...vectors.values()].map((each) => Buffer.from(each.buffer, each.byteOffset, each.byteLength));
  const draft = join(folder, randomUUID());
  await mkdir(folder, { recursive: true });
  try {
    await writeFile(draft, Buffer.concat([head, keys, ...floats]));
    await rename(draft, `${draft}.vectors`);
  } finally {
    await rm(draft, { force: true });
  }
}
