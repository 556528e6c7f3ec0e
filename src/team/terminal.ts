import { createInterface, type Interface } from 'node:readline';
import type { InboxItem } from '../conversation/request.ts';

/** Asks people on standard error, and reads a line of standard input for each. Nothing is read before the first question. */
export function openTerminal({ showsChat }: { readonly showsChat: boolean }) {
  const lines: string[] = [];
  let reader: Interface | undefined;
  let ended = false;
  let notice = () => {};

  function open(): Interface {
    ended = process.stdin.readableEnded;
    return createInterface({ input: process.stdin, output: process.stderr, terminal: false })
      .on('line', (line) => {
        lines.push(line.replace(/^\uFEFF/, ''));
        notice();
      })
      .on('close', () => {
        ended = true;
        notice();
      });
  }

  return {
    /** The next line, or `undefined` when there will be none. */
    async ask({ summary, context }: InboxItem, signal: AbortSignal): Promise<string | undefined> {
      // What was typed before the question was shown must not approve code that the person has not seen.
      if (process.stdin.isTTY) {
        reader ??= open();
        await new Promise((resolve) => setTimeout(resolve, 50));
        lines.length = 0;
      }
      const prompt = `${showsChat ? `${summary}\n\n` : ''}${context.choices}\n${context.member}> `;
      process.stderr.write(prompt.replace(/[^\P{Cc}\n\t]/gu, ''));
      reader ??= open();
      signal.addEventListener('abort', () => notice());
      while (lines.length === 0 && !ended && !signal.aborted) {
        await new Promise<void>((resolve) => {
          notice = resolve;
        });
      }
      process.stderr.write('\n');
      return signal.aborted ? undefined : lines.shift();
    },
    close: () => reader?.close(),
  };
}
