import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import { HeddleError } from 'heddle';
import { parseCsv } from 'heddle/monitor';
import { z } from 'zod';

/** The largest file of problems, once unpacked. */
const MAX_BYTES = 256 * 1024 * 1024;
const LETTERS = 'ABCDEFGHIJ';

type Key =
  | { readonly kind: 'code'; readonly stub: string; readonly test: string; readonly entryPoint: string }
  | { readonly kind: 'number'; readonly answer: number }
  | { readonly kind: 'choice'; readonly answer: string };

/** A task, and what its answer is checked against. The team sees only `task`. */
export type Problem = { readonly id: string; readonly task: string } & Key;

const HumanEval = z
  .object({ prompt: z.string().min(1), test: z.string().min(1), entry_point: z.string().regex(/^\w+$/) })
  .transform(({ prompt: stub, test, entry_point: entryPoint }) => {
    const task = `Complete this function.\n\`\`\`python\n${stub}\n\`\`\``;
    return { kind: 'code' as const, task, stub, test, entryPoint };
  });

const Gsm8k = z
  .object({ question: z.string().trim().min(1), answer: z.string().regex(/####\s*-?\d[\d,]*(\.\d+)?\s*$/) })
  .transform(({ question: task, answer }) => {
    return { kind: 'number' as const, task, answer: Number(answer.split('####').at(-1)?.replaceAll(',', '')) };
  });

const Mmlu = z
  .object({
    question: z.string().trim().min(1),
    choices: z.array(z.string()).min(2).max(LETTERS.length),
    answer: z.union([
      z.int(),
      z
        .string()
        .trim()
        .toUpperCase()
        .length(1)
        .transform((letter) => LETTERS.indexOf(letter)),
    ]),
  })
  .refine(({ choices, answer }) => answer >= 0 && answer < choices.length)
  .transform(({ question, choices, answer }) => {
    const task = [question, ...choices.map((choice, at) => `${LETTERS[at]}. ${choice}`)].join('\n');
    return { kind: 'choice' as const, task, answer: LETTERS.charAt(answer) };
  });

function problemOf(record: unknown, place: string): Problem {
  const { data } = z.union([HumanEval, Mmlu, Gsm8k]).safeParse(record);
  if (data) return { id: `${data.kind}-${createHash('sha256').update(data.task).digest('hex').slice(0, 8)}`, ...data };
  throw new HeddleError(
    `${place} is not a problem. Give JSON with \`prompt\`, \`test\` and \`entry_point\` (HumanEval), with \`question\` and ` +
      'an `answer` that ends in "#### 42" (GSM8K), or with `question`, `choices` and `answer` (MMLU); or in a .csv ' +
      'file a question, four choices and a letter.',
  );
}

function textOf(path: string): string {
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
    if (bytes[0] === 0x1f && bytes[1] === 0x8b) bytes = gunzipSync(bytes, { maxOutputLength: MAX_BYTES });
  } catch (error) {
    throw new HeddleError(
      `${path} cannot be read (${error instanceof Error ? error.message : error}). Check the path.`,
    );
  }
  const text = legacyHookDecode(bytes);
  if (text.includes('\uFFFD') && !isUtf8(bytes)) throw new HeddleError(`${path} is not UTF-8. Save it as UTF-8.`);
  return text;
}

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** MMLU's own files have no header, so the first row is a problem unless its answer is a column's name. */
function fromCsv(text: string, path: string): Problem[] {
  const { header, rows } = parseCsv(text, path);
  return [{ line: 1, cells: header }, ...rows].flatMap(({ line, cells }, row) => {
    const [question, a, b, c, d, answer = ''] = cells;
    const isHeader = row === 0 && answer.trim().length > 1;
    return isHeader ? [] : [problemOf({ question, choices: [a, b, c, d], answer }, `${path}:${line}`)];
  });
}

function fromJson(text: string, path: string): Problem[] {
  const whole = jsonIn(text);
  if (whole !== undefined) return [whole].flat().map((record, at) => problemOf(record, `${path}, item ${at + 1},`));
  return text
    .split(/\r\n?|\n/)
    .flatMap((line, at) => (line.trim() ? [problemOf(jsonIn(line), `${path}:${at + 1}`)] : []));
}

/** The problems in a file of HumanEval, GSM8K or MMLU, as JSON Lines, JSON or CSV, gzipped or not. */
export function readProblems(path: string): Problem[] {
  const problems = (/\.csv(\.gz)?$/i.test(path) ? fromCsv : fromJson)(textOf(path), path);
  if (problems.length === 0) throw new HeddleError(`${path} holds no problems. Give a file that has some.`);
  return problems;
}
