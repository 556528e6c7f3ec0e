import { resolve } from 'node:path';
import type { Command } from 'commander';
import { scaffold } from '../init/scaffold.ts';
import { commandLine } from '../next-command.ts';
import { projectFolder, withExamples } from '../options.ts';
import { paint, printJson } from '../output.ts';

/** `heddle init`. */
export function define(command: Command): void {
  withExamples(command, 'heddle init my-agent')
    .argument('[dir]', 'the folder to create it in (default: the project folder)')
    .option('--json', 'print the list of files as JSON')
    .action((dir: string | undefined, { json }: { json?: boolean }) => {
      const folder = resolve(projectFolder(command), dir ?? '.');
      const { created, kept } = scaffold(folder);
      if (json) return printJson({ folder, created, kept });
      for (const name of created) console.log(`${paint('green', 'created')}  ${name}`);
      for (const name of kept) console.log(`${paint('dim', 'kept')}     ${name}`);
      if (kept.includes('.gitignore')) console.log('\nMake sure that .gitignore lists .heddle/ and .env.');
      console.log(
        `\nTalk to it:     ${commandLine('chat', folder)}\nAfter an edit:  ${commandLine('check', folder)}\nTest it:        ${commandLine('test', folder)}`,
      );
    });
}
