import { join } from 'node:path';
import { writeTogether } from '../files/write-together.ts';
import { maskMessage } from '../secrets/message.ts';
import { createNumbering } from '../secrets/numbering.ts';
import { parseWorkflow } from '../workflow/parse.ts';
import type { Drafted } from './drafts.ts';
import { openingOf } from './run.ts';

/** A text on one line, quoted as pandas and `heddle route` read it. A spreadsheet takes it for no formula. */
function cell(text: string): string {
  const line = text
    .replace(/\s+/g, ' ')
    .replace(/^[\s=+@-]+/, '')
    .trim();
  return line.includes('"') ? `"${line.replaceAll('"', '""')}"` : line;
}

const rows = (lines: readonly string[]) => lines.map((line) => `${line}\n`).join('');

/**
 * Writes Meta-Agent-Workflow's retrieval files, and returns their paths. The queries are a workflow's held-out requests,
 * or else its own. The corpus has no `examples`, since those would be the same requests.
 */
export function writeRetrievalFiles(drafts: readonly Drafted[], folder: string, force = false): string[] {
  const routed = drafts
    .map((draft) => ({ ...draft, workflow: parseWorkflow(draft.text) }))
    .filter(({ workflow }) => !workflow.role);
  const corpus = routed.map(({ name, workflow }, at) => {
    const content = { workflow_name: name, workflow_description: workflow.description ?? '' };
    return `${at + 1}\t${cell(JSON.stringify(content))}`;
  });
  const queries = routed.flatMap(({ runs: { heldOut, learnedFrom } }, at) =>
    (heldOut.length > 0 ? heldOut : learnedFrom).flatMap((run) => {
      const text = cell(maskMessage(openingOf(run), {}, createNumbering().replace));
      return text === '' ? [] : { text, entry: at + 1 };
    }),
  );
  const files = new Map([
    [join(folder, 'corpus.tsv'), rows(['wocid\tworkflow_content', ...corpus])],
    [join(folder, 'test.query.txt'), rows(queries.map(({ text }, at) => `${at + 1}\t${text}`))],
    [join(folder, 'qrels.test.tsv'), rows(queries.map(({ entry }, at) => `${at + 1}\t0\t${entry}\t1`))],
  ]);
  writeTogether(files, force);
  return [...files.keys()];
}
