import { randomUUID } from 'node:crypto';
import { type ChatResult, runCode } from 'heddle/team';
import type { Problem } from './problems.ts';
import { AUTHORS } from './shapes.ts';

const BLOCKS = /^ *```(?:python3?|py)? *\r?\n([\s\S]*?)^ *```/gim;

async function passes(code: string, { stub, test, entryPoint }: Problem & { kind: 'code' }): Promise<boolean> {
  // Code that exits early has not passed, so only the line after the tests counts.
  const proof = randomUUID();
  const parts = [stub, code, test, `check(${entryPoint})`].map((part) => Buffer.from(part).toString('hex'));
  const program = [
    'import contextlib, io',
    'names = {"__name__": "solution"}',
    'with contextlib.redirect_stdout(io.StringIO()):',
    `    for part in ${JSON.stringify(parts)}: exec(bytes.fromhex(part), names)`,
    `print("${proof}")`,
  ].join('\n');
  const { output } = await runCode(`\`\`\`python\n${program}\n\`\`\``, { timeout: '10 seconds' });
  return output.includes(proof);
}

/** Whether a team solved its problem. Code runs in the sandbox, against tests that the team never saw. */
export async function isSolved(
  problem: Problem,
  { messages, summary = '' }: Pick<ChatResult, 'messages' | 'summary'>,
): Promise<boolean> {
  switch (problem.kind) {
    case 'code': {
      const code = messages
        .filter(({ from }) => AUTHORS.includes(from))
        .flatMap(({ text }) => [...text.matchAll(BLOCKS)].map(([, block = '']) => block))
        .findLast((block) => block.includes(`def ${problem.entryPoint}`));
      return code !== undefined && passes(code, problem);
    }
    case 'number':
      return (
        Number(
          summary
            .match(/-?\d[\d,]*(\.\d+)?/g)
            ?.at(-1)
            ?.replaceAll(',', ''),
        ) === problem.answer
      );
    case 'choice':
      // "A" and "I" before a word are words.
      return /\b(?![AI] (?!is\b)[a-z])[A-J]\b/.exec(summary)?.[0] === problem.answer;
  }
}
