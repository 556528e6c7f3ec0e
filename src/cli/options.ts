import { type Command, InvalidArgumentError } from 'commander';

/** The folder given with `--project`. */
export function projectFolder(command: Command): string {
  return command.optsWithGlobals<{ project: string }>().project;
}

/** Ends a command's help with examples of its use. */
export function withExamples(command: Command, ...lines: readonly string[]): Command {
  return command.addHelpText('after', `\nExample${lines.length > 1 ? 's' : ''}:\n  ${lines.join('\n  ')}`);
}

/** A parser for an option that takes a whole number. */
export function wholeNumber(least = 1, most = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    const value = /^\d+$/.test(text.trim()) ? Number(text) : Number.NaN;
    if (value >= least && value <= most) return value;
    const range = most === Number.MAX_SAFE_INTEGER ? `of at least ${least}` : `from ${least} to ${most}`;
    throw new InvalidArgumentError(`Give a whole number ${range}.`);
  };
}

/** A parser for an option that can be repeated, or given a list with commas. */
export function names(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...text.split(',').flatMap((name) => name.trim() || [])];
}
