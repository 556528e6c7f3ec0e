import type { Command } from 'commander';
import { acceptProposal, getProposal, listProposals, type Proposal, rejectProposal } from '../../learn/proposals.ts';
import type { Config } from '../../runtime/config.ts';
import { loadConfig } from '../../runtime/config-file.ts';
import { inspectProject } from '../../runtime/project.ts';
import type { Store } from '../../store/store.ts';
import { learn } from '../learn/learning.ts';
import { printProposal, refine } from '../learn/refining.ts';
import { names, projectFolder, wholeNumber, withExamples } from '../options.ts';
import { inert, printJson, table } from '../output.ts';
import { withStore } from '../store.ts';

/** Does some work on the project's proposals, and prints its result. */
async function onProposals<T>(
  command: Command,
  work: (store: Store, config: Config) => Promise<T>,
  print: (result: T, folder: string) => void,
): Promise<void> {
  const config = await loadConfig(projectFolder(command));
  const { folder = '.' } = config;
  const result = await withStore(command, config, (store) => work(store, config));
  if (command.optsWithGlobals<{ json?: boolean }>().json) printJson(result);
  else print(result, folder);
}

function printList(proposals: readonly Proposal[]): void {
  const rows = proposals.map(({ id, kind, workflow, status, reproduced: { after, of }, summary }) => [
    id,
    kind,
    workflow,
    status,
    of > 0 ? `${after} of ${of}` : '–',
    summary,
  ]);
  console.log(
    rows.length > 0
      ? table(['Id', 'Kind', 'Workflow', 'Status', 'Reproduces', 'Summary'], rows)
      : 'Nothing waits for a decision.',
  );
}

/** `heddle learn`: learns workflows from transcripts, proposes changes to them, and lets a person decide. */
export function define(command: Command): void {
  const repeatable = (value: string, before: readonly string[] = []) => [...before, value];
  withExamples(
    command,
    'heddle learn transcripts.jsonl --out workflows',
    'heddle learn chats.jsonl --model openai/gpt-5',
    'heddle learn refine refund_order',
  )
    .argument(
      '[files...]',
      'JSON Lines of {messages}, exported conversations, ToolBench answers, folders of them, or a store',
    )
    .option('--out <dir>', "where to write the workflows (default: keep them as drafts in the project's store)")
    .option('--force', 'replace files of the same names')
    .option(
      '--hold-out <percent>',
      'the share of customers to test on and not learn from (default: 20)',
      wholeNumber(0, 90),
    )
    .option('--tools <path>', 'a ToolBench tool file, or a folder of them', repeatable)
    .option('--allow <names>', 'use only these tools, separated by commas; * stands for any letters', names)
    .option('--model <spec>', 'have this model read the dialogues and write the workflows, as free-form logs need')
    .option('--sample <n>', 'the most dialogues that the model reads (default: 300)', wholeNumber())
    .option('--judge [spec]', 'have a model mark each workflow')
    .option('--retrieval <dir>', 'also write corpus.tsv, test.query.txt and qrels.test.tsv, for heddle route --corpus')
    .option('--json', 'print JSON')
    .helpCommand(false)
    .action(learn);
  const add = (name: string, summary: string, example: string) =>
    withExamples(command.command(name).description(summary), `heddle learn ${name} ${example}`.trim());

  add('refine', 'Propose a change to a workflow from what went wrong', 'refund_order transcripts.jsonl')
    .argument('<workflow>', "the workflow's name")
    .argument('[files...]', "transcripts (default: the project's own log)")
    .action(refine);

  add('list', 'List the drafts and proposed changes that wait', '--all')
    .option('--all', 'also those that were accepted or rejected')
    .action(({ all }: { all?: boolean }, called: Command) =>
      onProposals(called, (store) => listProposals(store, all ? {} : { status: 'open' }), printList),
    );

  add('show', "Print a proposal's diff and evidence", '3f9a1c20be')
    .argument('<id>', "the proposal's id")
    .action((id: string, _, called: Command) => onProposals(called, (store) => getProposal(store, id), printProposal));

  add('accept', "Write a proposal's file, if it passes check and has not changed since", '3f9a1c20be')
    .argument('<id>', "the proposal's id")
    .action((id: string, _, called: Command) =>
      onProposals(
        called,
        async (store, config) => {
          const project = await inspectProject(config);
          await project.close();
          return acceptProposal(store, id, { project });
        },
        ({ file }) => console.log(inert(`Wrote ${file}.`)),
      ),
    );

  add('reject', 'Close a proposal, and leave the file as it is', '3f9a1c20be')
    .argument('<id>', "the proposal's id")
    .action((id: string, _, called: Command) =>
      onProposals(
        called,
        (store) => rejectProposal(store, id),
        () => console.log(`Rejected ${id}.`),
      ),
    );
}
