import { own } from '../json.ts';
import { capitalised } from '../words.ts';
import type { Signatures } from '../workflow/signature.ts';
import type { Workflow } from '../workflow/tree.ts';
import { stepsOf } from '../workflow/walk.ts';
import { nameFrom, phraseOf } from './induce/dialogue/wording.ts';
import { wrapsUp } from './induce/workflow.ts';
import { openingOf, type Run, shareOf } from './run.ts';
import { sentencesOf, stemsOf } from './said.ts';

const SAMPLE = 100;
const MAX_DESCRIPTION = 240;

/** A query is for several APIs, none of which is the main one. */
function describeApis(names: readonly string[], tools: Signatures): string {
  const room = MAX_DESCRIPTION / names.length;
  const parts = names.map((name) => {
    const [sentence = ''] = sentencesOf(own(tools, name)?.description.slice(0, 1000) ?? '');
    const isTelling = sentence.includes(' ') && sentence.length <= room;
    return isTelling ? sentence.replace(/\.$/, '') : capitalised(phraseOf(name));
  });
  return parts.join('; ');
}

/** A name and description from the tool that says most about a task: one of its own, which its requests speak of. */
export function describeTask(
  workflow: Workflow,
  runs: readonly Run[],
  tasks: readonly (readonly Run[])[],
  tools: Signatures,
): Pick<Workflow, 'name' | 'description'> {
  const some = runs.slice(0, SAMPLE);
  const requests = some.map((run) => stemsOf(openingOf(run)));
  const calling = (task: readonly Run[], tool: string) =>
    shareOf(task.slice(0, SAMPLE), ({ calls }) => calls.some((call) => call.tool === tool));
  const called = stepsOf(workflow).flatMap((step) => (step.kind === 'call' ? [step.tool] : []));
  const ranked = called.map((tool) => {
    const stems = [...stemsOf(phraseOf(tool))];
    const spoken =
      stems.reduce((sum, stem) => sum + shareOf(requests, (request) => request.has(stem)), 0) /
      Math.sqrt(stems.length || 1);
    const elsewhere = Math.max(0, ...tasks.map((task) => (task === runs ? 0 : calling(task, tool))));
    const isDeed = own(tools, tool)?.effect === 'write' && !wrapsUp(tool);
    return { tool, score: 2 * spoken + 0.5 * calling(runs, tool) - elsewhere + (isDeed ? 0.8 : 0) };
  });
  const tool = ranked.sort((a, b) => b.score - a.score)[0]?.tool ?? 'task';
  if (runs.every(({ isQuery }) => isQuery))
    return { name: nameFrom(phraseOf(tool), 'task'), description: describeApis([...new Set(called)], tools) };
  const told = own(tools, tool)?.description.replace(/\s+/g, ' ').trim().replace(/\.$/, '') ?? '';
  const description =
    told !== '' && told.length <= 100 ? told : phraseOf(tool).replace(/^./, (first) => first.toUpperCase());
  return { name: runs[0]?.logged?.workflow ?? nameFrom(phraseOf(tool), 'task'), description };
}
