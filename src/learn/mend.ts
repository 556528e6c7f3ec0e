import { existsSync, statSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { HeddleError } from '../errors.ts';
import { shownPath } from '../files/text.ts';
import { splitWords } from '../language/text.ts';
import { createKnowledge } from '../routing/knowledge.ts';
import { type Project, pathsOf, sourceNamed } from '../runtime/project.ts';
import { routableIn } from '../runtime/runtime.ts';
import { readWorkflow } from '../workflow/parse.ts';
import { scrubberFor } from './privacy.ts';
import type { Offered } from './proposals.ts';
import { withExamples } from './refine/edit.ts';
import { routesOf } from './refine/routing.ts';
import { openingOf, type Run } from './run.ts';

/** Recorded messages, each the opening of a run: those to mend, and others that a change might also reach. */
export interface Recorded {
  readonly troubled: readonly Run[];
  readonly others: readonly Run[];
}

/** A proposal, and the recorded messages that it would send another way. `null` is nowhere. */
export interface Mending {
  readonly offered: Offered;
  readonly changes: readonly { readonly run: Run; readonly before: string | null; readonly after: string | null }[];
}

type Ways = ReadonlyMap<Run, string | null | undefined>;

/** A text on one line, without names, numbers, addresses or anything from these customers' records. */
export function withoutDetails(text: string, runs: readonly Run[]): string {
  const line = text.replace(/[{}]/g, '').replace(/\s+/g, ' ').trim();
  return runs.reduce((rest, run) => scrubberFor([run])(rest, run), line);
}

function safeWords(text: string, runs: readonly Run[]): string {
  const safe = withoutDetails(text, runs);
  if (splitWords(safe).length > 0) return safe;
  throw new HeddleError('Nothing is left of those words without the details. Word them with no names or numbers.');
}

const fileOf = ({ settings }: Project, path: string) => relative(settings.folder, path).replaceAll(sep, '/');

function compared({ troubled, others }: Recorded, before: Ways, after: Ways, wanted: string) {
  const changes = [...troubled, ...others]
    .map((run) => ({ run, before: before.get(run) ?? null, after: after.get(run) ?? null }))
    .filter((each) => each.before !== each.after);
  const right = (ways: Ways) => troubled.filter((run) => ways.get(run) === wanted).length;
  const note = (way: string | null) => (way ? `would go to ${way}` : 'would no longer go anywhere');
  return {
    changes,
    grounds: {
      evidence: changes.map(({ run, after }) => ({ place: run.place, note: note(after) })),
      reproduced: { before: right(before), after: right(after), of: troubled.length },
    },
  };
}

/** Proposes a routing example for a workflow. */
export async function exampleFor(project: Project, name: string, words: string, recorded: Recorded): Promise<Mending> {
  const source = sourceNamed(project, name);
  if (!routableIn(project).includes(source.workflow))
    throw new HeddleError(`${name} is not a workflow that a customer can ask for. Choose another.`);
  const example = safeWords(words, recorded.troubled);
  if (source.workflow.examples.includes(example))
    throw new HeddleError(`${name} has that example already. Word it another way.`, 'conflict');
  const text = withExamples(source.text, [example]);
  const { workflow } = readWorkflow(text, { file: source.workflow.file });
  if (!workflow.examples.includes(example))
    throw new HeddleError(`${shownPath(source.path)}: nothing can be added to its \`examples\`. Write them as a list.`);
  const workflows = project.workflows.map((each) => (each === source.workflow ? workflow : each));
  const runs = [...recorded.troubled, ...recorded.others];
  const [before, after] = [await routesOf(project, runs), await routesOf({ ...project, workflows }, runs)];
  const { changes, grounds } = compared(recorded, before, after, name);
  const summary = 'Add an example for requests that did not lead here';
  const file = fileOf(project, source.path);
  return { changes, offered: { workflow: name, file, summary, original: source.text, text, ...grounds } };
}

function knowledgeFolder(project: Project): string {
  if (project.config.knowledge === undefined) return resolve(project.settings.folder, 'knowledge');
  const folder = pathsOf(project, 'knowledge').find((path) => statSync(path, { throwIfNoEntry: false })?.isDirectory());
  if (folder) return folder;
  throw new HeddleError("The config's `knowledge` names no folder to write the answer into. Add one to it.");
}

/** The heading of the passage that answers each run's opening. */
async function answersOf({ config, settings }: Project, documents: Project['documents'], runs: readonly Run[]) {
  const { folder, warn } = settings;
  const knowledge = createKnowledge({ documents, embeddings: config.embeddings, folder, warn });
  try {
    const found = new Map<Run, string | undefined>();
    for (const run of runs) found.set(run, (await knowledge.find(openingOf(run)))[0]?.heading);
    return found;
  } finally {
    await knowledge.close();
  }
}

/** Proposes an answer, in a file of its own among the project's knowledge. The answer is a person's, and stays as it is. */
export async function answerFor(project: Project, words: string, answer: string, recorded: Recorded): Promise<Mending> {
  const question = safeWords(words, recorded.troubled).replace(/^#+\s*/, '');
  const name = (question.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ['answer']).join('-');
  const path = join(knowledgeFolder(project), `${[...name].slice(0, 50).join('')}.md`);
  if (existsSync(path))
    throw new HeddleError(`${shownPath(path)} exists already. Edit it, or word the question another way.`, 'conflict');
  const text = `## ${question}\n\n${answer.replace(/\r\n?/g, '\n').trim()}\n`;
  const runs = [...recorded.troubled, ...recorded.others];
  const before = await answersOf(project, project.documents, runs);
  const after = await answersOf(project, [...project.documents, { file: shownPath(path), text }], runs);
  const { changes, grounds } = compared(recorded, before, after, question);
  const summary = 'Answer a question that had no answer';
  return {
    changes,
    offered: { kind: 'answer', workflow: question, file: fileOf(project, path), summary, text, ...grounds },
  };
}
