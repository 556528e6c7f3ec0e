import { onTestFinished, vi } from 'vitest';
import { folderWith } from './folders.ts';
import { describeIf } from './needs.ts';

const varint = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...varint(value >> 7)]);

/** Protocol Buffers from `[field number, integer | text | bytes]` pairs. */
function message(...fields) {
  const encode = ([field, value]) =>
    typeof value === 'number'
      ? [field << 3, ...varint(value)]
      : [(field << 3) | 2, ...varint(Buffer.from(value).length), ...Buffer.from(value)];
  return Buffer.from(fields.flatMap(encode));
}

/** The files of a real, tiny ONNX model, in which the words of each group share one dimension. */
export function tinyModel(...groups) {
  const words = ['[UNK]', ...groups.flat()];
  const width = groups.length + 1;
  const table = new Float32Array(words.length * width);
  for (const [at, word] of words.entries()) {
    table[at * width + 1 + groups.findIndex((group) => group.includes(word))] = at === 0 ? 0.1 : 1;
  }
  const tensor = (name, type) => message([1, name], [2, message([1, message([1, type])])]);
  const graph = message(
    [1, message([1, 'table'], [1, 'input_ids'], [2, 'last_hidden_state'], [4, 'Gather'])],
    [2, 'tiny'],
    [5, message([1, words.length], [1, width], [2, 1], [8, 'table'], [9, table.buffer])],
    [11, tensor('input_ids', 7)],
    [12, tensor('last_hidden_state', 1)],
  );
  const vocab = Object.fromEntries(words.map((word, at) => [word, at]));
  return {
    'onnx/model.onnx': message([1, 8], [7, graph], [8, message([2, 13])]),
    'tokenizer.json': JSON.stringify({
      added_tokens: [],
      normalizer: { type: 'Lowercase' },
      pre_tokenizer: { type: 'BertPreTokenizer' },
      post_processor: null,
      decoder: null,
      model: { type: 'WordPiece', unk_token: '[UNK]', continuing_subword_prefix: '##', vocab },
    }),
  };
}

/** Gives the test an empty cache folder and these variables, and returns the folder. */
export function freshCache(env = {}) {
  const cache = folderWith();
  for (const [name, value] of Object.entries({
    HEDDLE_CACHE: cache,
    HF_HOME: cache,
    HF_HUB_CACHE: '',
    HF_TOKEN: '',
    HF_HUB_OFFLINE: '',
    ...env,
  })) {
    vi.stubEnv(name, value);
  }
  onTestFinished(() => void vi.unstubAllEnvs());
  return cache;
}

/** A suite that needs a real sentence model, which it is given as an `embeddings` setting. */
export function describeWithEmbeddings(title, suite) {
  const model = process.env.HEDDLE_TEST_EMBEDDINGS;
  describeIf(model, 'set HEDDLE_TEST_EMBEDDINGS=Xenova/all-MiniLM-L6-v2 to download it', title, () => suite(model));
}
