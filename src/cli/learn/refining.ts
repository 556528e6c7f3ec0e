import type { Command } from 'commander';
import { showProgress } from '../../files/progress.ts';
import { type Proposal, propose } from '../../learn/proposals.ts';
import { refineWorkflow } from '../../learn/refine/refine.ts';
import { loadConfig } from '../../runtime/config-file.ts';
import { loadProject, sourceNamed } from '../../runtime/project.ts';
import { commandLine } from '../next-command.ts';
import { projectFolder } from '../options.ts';
import { inert, paint, printJson } from '../output.ts';
import { withStore } from '../store.ts';
import { readRuns } from './inputs.ts';

const SHOWN_EVIDENCE = 10;

/** Prints a proposal's diff and evidence, and how to decide it. */
export function printProposal(proposal: Proposal, folder: string): void {
  const { id, kind, status, summary, diff, evidence, leftOut = [], reproduced } = proposal;
  console.log(`${paint('bold', inert(summary))}\n`);
  for (const line of inert(diff).trimEnd().split('\n'))
    console.log(/^[+-]/.test(line) ? paint(line.startsWith('+') ? 'green' : 'red', line) : line);
  const { before, after, of } = reproduced;
  const change = kind === 'draft' ? '' : after > before ? `, up from ${before}` : ', as before';
  if (leftOut.length > 0) console.log(inert(`\nLeft out:\n  ${leftOut.join('\n  ')}`));
  if (of > 0) console.log(`\nIt reproduces ${after} of ${of} runs${change}.`);
  for (const { place, note } of evidence.slice(0, SHOWN_EVIDENCE)) console.log(inert(`  ${place}: ${note}`));
  const [accept, reject] = ['accept', 'reject'].map((verb) => commandLine(`learn ${verb} ${id}`, folder));
  console.log(
    status === 'open'
      ? `\nNothing has changed yet. Decide with \`${accept}\` or \`${reject}\`.`
      : `\nIt was ${status}.`,
  );
}

/** Looks for a change to a workflow in some files, or else in the project's own log, and keeps it as a proposal. */
export async function refine(name: string, files: readonly string[], _: unknown, command: Command): Promise<void> {
  const { allow, json } = command.optsWithGlobals<{ allow?: string[]; json?: boolean }>();
  const project = await loadProject(await loadConfig(projectFolder(command)));
  try {
    sourceNamed(project, name);
    const { runs } = await (files.length > 0
      ? readRuns(files, allow)
      : withStore(command, project.config, (store) => readRuns([store], allow)));
    const { change, ...found } = await refineWorkflow(project, name, runs, { progress: showProgress('Refining') });
    const proposal =
      change && (await withStore(command, project.config, (store) => propose(store, change, runs), true));
    if (json) return printJson({ workflow: name, ...found, proposal: proposal ?? null });
    if (proposal) printProposal(proposal, project.settings.folder);
    else console.log(`${name} reproduces ${found.reproduced} of its ${found.runs} runs. There is no change to offer.`);
    for (const reason of found.withheld) console.log(inert(`\nNot offered: ${reason}`));
    if (found.findings.length > 0) console.log('\nWhere it needed help:');
    for (const { line, note, places } of found.findings)
      console.log(
        inert(`  ${line === undefined ? '' : `Line ${line}: `}${note} (${places.length} in all, such as ${places[0]})`),
      );
    if (found.candidates.length > 0) console.log('\nRequests that no workflow fits:');
    for (const { examples, places } of found.candidates)
      console.log(
        inert(
          `  ${places.length} like ${
            examples
              .slice(0, 2)
              .map((text) => `"${text}"`)
              .join(' or ') || places[0]
          }`,
        ),
      );
  } finally {
    await project.close();
  }
}
