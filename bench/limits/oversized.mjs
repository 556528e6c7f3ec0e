// Gives the built package inputs far past each of its limits, and prints a line of JSON for each refusal.
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createHeddle, HeddleError } from 'heddle';
import { readTranscripts } from 'heddle/learn';

const folder = mkdtempSync(join(tmpdir(), 'heddle-limits-'));
const MEBIBYTE = 'a'.repeat(2 ** 20);

/** Writes a file that may be larger than this process can hold. */
function save(path, head, mebibytes = 0) {
  writeFileSync(path, head);
  for (let count = 0; count < mebibytes; count++) appendFileSync(path, MEBIBYTE);
  return path;
}

function project(workflow, { mebibytes, result } = {}) {
  const root = mkdtempSync(join(folder, 'project-'));
  mkdirSync(join(root, 'workflows'));
  save(join(root, 'workflows/main.md'), workflow, mebibytes);
  const tools = { list: { effect: 'read', execute: () => result } };
  return () => createHeddle({ folder: root, store: ':memory:', embeddings: false, tools });
}

/** Starts a workflow, and gives the reason with which it goes to a person. */
function running(workflow, { message, ...options } = {}) {
  const open = project(workflow, options);
  return async () => {
    const heddle = await open();
    try {
      const chat = await heddle.start({ workflow: 'main' });
      if (message) await chat.send(message);
      return (await heddle.inbox.list())[0]?.question;
    } finally {
      await heddle.close();
    }
  };
}

function reading(head, mebibytes) {
  const file = save(join(folder, 'runs.jsonl'), head, mebibytes);
  return async () => {
    const warnings = [];
    await readTranscripts([file], { warn: (message) => warnings.push(message) });
    return warnings[0];
  };
}

const lines = (count, line) => Array.from({ length: count }, (_, at) => line(at)).join('\n');
const nested = (depth, text) => lines(depth, (at) => `${'  '.repeat(at)}- ${text}`);
const aliases = lines(12, (at) => `  - &k${at + 1} [${`*k${at}, `.repeat(9)}]`);
const circle = {};
circle.self = circle;

const CASES = {
  'A workflow of 200 MiB': () => project('- Say "', { mebibytes: 200 }),
  'A workflow of 100,000 steps': () => project('- Stop.\n'.repeat(100_000)),
  'Steps nested 900 deep': () => project(nested(900, 'If `true`:')),
  'Front matter whose aliases multiply': () => project(`---\nexamples:\n  - &k0 [a]\n${aliases}\n---\n- Stop.`),
  'An expression of 900,000 characters': () => project(`- Set \`a\` to \`${'1 + '.repeat(225_000)}1\`.`),
  'An expression nested 50,000 deep': () => project(`- Set \`a\` to \`${'('.repeat(50_000)}1${')'.repeat(50_000)}\`.`),
  'An expression of a billion operations': () =>
    running('- Call `list()` as `l`.\n- Say "{l.all(a, l.all(b, l.all(c, true)))}"', { result: Array(1000).fill(1) }),
  'A text that doubles 1,000 times': () =>
    running('- Set `a` to `"a"`.\n- Repeat up to 1000 times:\n  - Set `a` to `a + a`.'),
  'A loop of a billion rounds': () => project('- Repeat up to 1000000000 times:\n  - Do nothing.'),
  'Nested loops of a billion rounds': () => running(`${nested(3, 'Repeat up to 1000 times:')}\n      - Do nothing.`),
  'A loop that says a mebibyte 1,000 times': () =>
    running('- Call `list()` as `l`.\n- Repeat up to 1000 times:\n  - Say "{l}!"', { result: MEBIBYTE }),
  'Loops that say a million messages': () => running(`${nested(2, 'Repeat up to 1000 times:')}\n    - Say "Hello."`),
  'Loops that make a million calls': () => running(`${nested(2, 'Repeat up to 1000 times:')}\n    - Call \`list()\`.`),
  'A message of 50 MiB': () => running('- Ask "What?" as `a` (text).', { message: MEBIBYTE.repeat(50) }),
  'A tool result of a billion values': () =>
    running('- Call `list()`.', { result: Array(1000).fill(Array(1000).fill(Array(1000).fill(1))) }),
  'A tool result that contains itself': () => running('- Call `list()`.', { result: circle }),
  'A transcript line of 200 MiB': () => reading('{"messages": "', 200),
  'A transcript nested 10,000,000 deep': () => reading(`{"messages": ${'['.repeat(1e7)}${']'.repeat(1e7)}}`),
};

try {
  await running('- Stop.')();
  for (const [input, prepare] of Object.entries(CASES)) {
    const attempt = prepare();
    const from = performance.now();
    const refusal = await attempt().catch((error) => {
      if (!(error instanceof HeddleError)) throw error;
      return error.message;
    });
    console.log(JSON.stringify({ input, refusal, ms: performance.now() - from }));
  }
} finally {
  rmSync(folder, { recursive: true, force: true });
}
