import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { ConversationEvent } from '../../conversation/events.ts';
import type { Progress } from '../../files/progress.ts';
import { shownPath } from '../../files/text.ts';
import { alreadyExists, writeText } from '../../files/write.ts';
import { type Project, sourceNamed } from '../../runtime/project.ts';
import { branchesOf, takenIn, type WorkflowBranch } from './coverage.ts';
import { printScenarios } from './print.ts';
import { testsFolder } from './read.ts';
import { fileNameOf, scenarioOf } from './record.ts';
import type { Scenario, Turn } from './scenario.ts';
import { type FoundPath, searchPaths, type Unreached } from './search.ts';

const HEADER =
  'Written by `heddle test --generate`. These record what the workflow does, so read them before you rely on them.';

/** The turns that were played, each with what Heddle said to it. A model's words would differ, and are left out. */
function withWords({ conversation }: Scenario, events: readonly ConversationEvent[]): Turn[] {
  const said: string[][] = [[]];
  for (const { type, from, data } of events) {
    const acts =
      (type === 'message' && from === 'customer') || (type === 'request.ended' && data.status !== 'withdrawn');
    if (acts) said.push([]);
    else if (type === 'message') said.at(-1)?.push(data.text);
  }
  return [{}, ...conversation].flatMap((turn, index) => {
    const words = said[index] ?? [];
    if (words.length === 0) return index === 0 ? [] : [turn];
    return [{ ...turn, heddle: words.length === 1 ? words[0] : words }];
  });
}

/** Names a path by the rarest of the branches that it adds, which is what sets it apart. */
function nameOf({ workflow, covers }: FoundPath, all: readonly FoundPath[]): string {
  const takers = ({ id }: WorkflowBranch) => all.filter(({ events }) => takenIn(events).has(id)).length;
  const [rarest] = covers.toReversed().sort((a, b) => takers(a) - takers(b));
  return rarest ? `${workflow}, when ${rarest.when}` : `${workflow} runs to its end`;
}

function tidy(project: Project, paths: readonly FoundPath[]): Scenario[] {
  const { mode, guards } = project.settings;
  const names = paths.map((path) => nameOf(path, paths));
  return paths.map(({ scenario, events }, index) => {
    const name = names[index] ?? '';
    const before = names.slice(0, index).filter((other) => other === name).length;
    return {
      ...scenario,
      name: before > 0 ? `${name} (${before + 1})` : name,
      conversation: mode === 'guided' || guards.length > 0 ? scenario.conversation : withWords(scenario, events),
      expect: scenarioOf(project, events).expect,
    };
  });
}

/** Writes scenarios for every branch to `tests/generated/`, a file for each workflow. Nothing is replaced without `force`. */
export async function generateScenarios(
  project: Project,
  options: {
    readonly workflows?: readonly string[];
    readonly seed?: number;
    readonly force?: boolean;
    readonly progress?: Progress;
  },
): Promise<{ files: { file: string; scenarios: number; covered: number; total: number }[]; unreached: Unreached[] }> {
  const workflows = options.workflows?.map((name) => sourceNamed(project, name).workflow) ?? project.workflows;
  const pathFor = (name: string) => join(testsFolder(project), 'generated', `${fileNameOf(name)}.yaml`);
  const taken = options.force ? undefined : workflows.map(({ name }) => pathFor(name)).find((path) => existsSync(path));
  if (taken) throw alreadyExists(taken);
  const { found, unreached } = await searchPaths(project, options);
  const files = workflows.flatMap((workflow) => {
    const paths = found.filter((path) => path.workflow === workflow.name);
    if (paths.length === 0) return [];
    writeText(pathFor(workflow.name), printScenarios(tidy(project, paths), HEADER), options.force ?? false);
    const covered = paths.reduce((sum, { covers }) => sum + covers.length, 0);
    return [
      { file: shownPath(pathFor(workflow.name)), scenarios: paths.length, covered, total: branchesOf(workflow).length },
    ];
  });
  return { files, unreached };
}
