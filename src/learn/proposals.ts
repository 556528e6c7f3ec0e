import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { HeddleError } from '../errors.ts';
import { decode, readText } from '../files/text.ts';
import { type LearnedFrom, PROPOSALS } from '../runtime/erasing/drafts.ts';
import type { Project } from '../runtime/project.ts';
import { everyItem } from '../store/paging.ts';
import type { Store } from '../store/store.ts';
import { checkWorkflows } from '../workflow/check.ts';
import { byPlace, formatDiagnostic } from '../workflow/diagnostic.ts';
import { readWorkflow } from '../workflow/parse.ts';
import type { Diagnostic, Workflow } from '../workflow/tree.ts';
import { replaceFile } from './files.ts';
import type { Run } from './run.ts';

/** A new workflow, a change to one, or an answer for the knowledge, which waits for a person to decide. */
export interface Proposal {
  readonly id: string;
  readonly kind: 'draft' | 'change' | 'answer';
  /** Its name; for an answer, the question. */
  readonly workflow: string;
  /** The file that accepting it writes, from the project's folder. */
  readonly file: string;
  readonly status: 'open' | 'accepted' | 'rejected';
  readonly summary: string;
  /** The whole Markdown, as it would be. */
  readonly text: string;
  /** A unified diff from the file as it was. */
  readonly diff: string;
  /** The runs that speak for it. A note holds none of a customer's words or values. */
  readonly evidence: readonly { readonly place: string; readonly note: string }[];
  /** What the runs of a draft hold, and it does not. */
  readonly leftOut?: readonly string[];
  /** How many recorded runs are reproduced without it and with it. */
  readonly reproduced: { readonly before: number; readonly after: number; readonly of: number };
  /** Milliseconds since the epoch. */
  readonly createdAt: number;
  readonly decidedBy?: string;
}

/** What a proposal is made from. `original` is the file's text; a draft has none. */
export type Offered = Pick<
  Proposal,
  'workflow' | 'file' | 'summary' | 'text' | 'evidence' | 'leftOut' | 'reproduced'
> & {
  readonly original?: string;
  readonly kind?: 'answer';
  /** A draft's file exists already. */
  readonly isTaken?: boolean;
};

type Kept = { readonly proposal: Proposal; readonly original: string | null; readonly learnedFrom?: LearnedFrom };

const MAX_EVIDENCE = 50;

const isError = ({ severity }: Diagnostic) => severity === 'error';

// Only this file writes to the collection. Erasing and retention delete from it.
const keptIn = ({ value }: { readonly value: unknown }) => value as Kept;

function learnedFromAll(runs: readonly Run[], before?: LearnedFrom): LearnedFrom {
  const customers = runs.flatMap(({ customerId }) => (customerId === undefined ? [] : String(customerId)));
  return {
    customers: [...new Set([...(before?.customers ?? []), ...customers])],
    places: [...new Set([...(before?.places ?? []), ...runs.map(({ place }) => place)])],
  };
}

/**
 * Keeps a proposal, with whose `runs` it comes from, so that erasing any of them finds it. The same one made again stays
 * as it is, so one that was rejected does not come back.
 */
export async function propose(
  store: Store,
  { original, isTaken, ...offered }: Offered,
  runs: readonly Run[],
): Promise<Proposal> {
  const { file, text, evidence } = offered;
  const id = createHash('sha256')
    .update(JSON.stringify([file, original, text]))
    .digest('hex')
    .slice(0, 10);
  const from = original === undefined ? '/dev/null' : `a/${file}`;
  const proposal: Proposal = {
    ...offered,
    id,
    kind: offered.kind ?? (original === undefined ? 'draft' : 'change'),
    status: 'open',
    diff: createTwoFilesPatch(from, `b/${file}`, original ?? '', text, undefined, undefined, {
      context: 3,
      headerOptions: FILE_HEADERS_ONLY,
    }),
    evidence: evidence.slice(0, MAX_EVIDENCE),
    createdAt: Date.now(),
  };
  const known = await store.records.get(PROPOSALS, id);
  const before = known && keptIn(known);
  // A change that was accepted can be proposed again only because the file has been changed back.
  const isUndone = before?.proposal.status === 'accepted' && (original !== undefined || !isTaken);
  const kept: Kept = {
    proposal: before && !isUndone ? before.proposal : proposal,
    original: original ?? null,
    learnedFrom: learnedFromAll(runs, before?.learnedFrom),
  };
  await store.records.put(PROPOSALS, id, kept, { revision: known?.revision ?? 0 });
  return kept.proposal;
}

/** The drafts and proposed changes in a store, newest first. */
export async function listProposals(
  store: Store,
  { status }: { readonly status?: Proposal['status'] } = {},
): Promise<Proposal[]> {
  const proposals: Proposal[] = [];
  for await (const record of everyItem((cursor) => store.records.list(PROPOSALS, { cursor })))
    proposals.push(keptIn(record).proposal);
  return proposals.filter((each) => (status ?? each.status) === each.status).sort((a, b) => b.createdAt - a.createdAt);
}

async function recordOf(store: Store, id: string) {
  const record = await store.records.get(PROPOSALS, id);
  if (record) return record;
  throw new HeddleError(`There is no proposal ${id}. \`heddle learn list\` shows their ids.`, 'not-found');
}

/** One proposal, open or not. */
export async function getProposal(store: Store, id: string): Promise<Proposal> {
  return keptIn(await recordOf(store, id)).proposal;
}

/** Marks an open proposal and then acts on it. Of two people who decide at once, one is refused. */
async function decide(
  store: Store,
  id: string,
  decision: Pick<Proposal, 'status' | 'decidedBy'>,
  act?: (kept: Kept) => void,
) {
  const record = await recordOf(store, id);
  const kept = keptIn(record);
  const proposal = { ...kept.proposal, ...decision };
  const isOpen = kept.proposal.status === 'open';
  if (!isOpen || !(await store.records.put(PROPOSALS, id, { ...kept, proposal }, { revision: record.revision }))) {
    const status = isOpen ? 'decided' : kept.proposal.status;
    throw new HeddleError(
      `Proposal ${id} has already been ${status}. \`heddle learn list\` shows the open ones.`,
      'conflict',
    );
  }
  try {
    act?.(kept);
  } catch (error) {
    await store.records.put(PROPOSALS, id, kept);
    throw error;
  }
  return proposal;
}

/** The proposed workflow, what `check` finds in it, and any error that it would cause in the project's others. */
export function checkProposal({ sources, settings, signatures, models }: Project, { kind, file, text }: Proposal) {
  if (kind === 'answer') return { workflow: undefined, diagnostics: [] };
  const { workflow, diagnostics } = readWorkflow(text, { file });
  if (diagnostics.some(isError)) return { workflow, diagnostics };
  const check = (workflows: readonly Workflow[]) =>
    checkWorkflows(workflows, {
      tools: signatures,
      types: Object.keys(settings.types),
      hasModel: models.for('fulfil') !== undefined,
    });
  const all = [...sources.values()];
  const known = new Set(check(all.map((source) => source.workflow)).map(formatDiagnostic));
  const others = all.filter(({ path }) => path !== resolve(settings.folder, file));
  const caused = check([...others.map((source) => source.workflow), workflow]).filter(
    (each) => each.file === file || (isError(each) && !known.has(formatDiagnostic(each))),
  );
  return { workflow, diagnostics: [...diagnostics, ...caused].sort(byPlace) };
}

/**
 * Writes a proposal's file, with the line endings that it had. It refuses if the file has changed since, or if the
 * project would then not start.
 */
export function acceptProposal(
  store: Store,
  id: string,
  { project, by }: { readonly project: Project; readonly by?: string },
): Promise<Proposal> {
  return decide(store, id, { status: 'accepted', decidedBy: by }, ({ proposal, original }) => {
    const { file, text } = proposal;
    const path = resolve(project.settings.folder, file);
    const now = existsSync(path) ? readText(path) : null;
    if (now !== original) {
      const cause =
        original === null
          ? 'exists already. Move it away, or reject the draft'
          : 'has changed since this was proposed. Run `heddle learn refine` again';
      throw new HeddleError(`${file} ${cause}.`, 'conflict');
    }
    const error = checkProposal(project, proposal).diagnostics.find(isError);
    if (error)
      throw new HeddleError(
        `Nothing was written, because it would fail \`check\`: ${formatDiagnostic(error)}`,
        'conflict',
      );
    replaceFile(
      path,
      now !== null && decode(readFileSync(path)).includes('\r\n') ? text.replaceAll('\n', '\r\n') : text,
    );
  });
}

/** Closes a proposal and leaves the file as it is. */
export function rejectProposal(store: Store, id: string, { by }: { readonly by?: string } = {}): Promise<Proposal> {
  return decide(store, id, { status: 'rejected', decidedBy: by });
}
