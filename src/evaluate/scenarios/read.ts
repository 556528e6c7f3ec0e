import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument, visit } from 'yaml';
import { z } from 'zod';
import { HeddleError } from '../../errors.ts';
import { readText, shownPath } from '../../files/text.ts';
import { filesUnder } from '../../files/tree.ts';
import { parseYaml } from '../../files/yaml.ts';
import { isObject } from '../../json.ts';
import type { Project } from '../../runtime/project.ts';
import { Scenario, ScenarioFile } from './scenario.ts';

/** The largest file of scenarios. */
const MAX_SCENARIO_BYTES = 8 * 1024 * 1024;

const WORD_KEYS = new Set<unknown>([
  'name',
  'customer',
  'heddle',
  'never',
  'expertDeclines',
  'expertWrites',
  'fails',
  'breaks',
  'code',
]);
const DATA_KEYS = new Set<unknown>(['returns', 'when', 'inputs', 'expert', 'calls']);

/** Keys and positions that lead to a part of a scenario. */
export type Path = readonly PropertyKey[];

/** A scenario, with where its parts stand in its file. */
export interface Placed {
  readonly scenario: Scenario;
  readonly file: string;
  readonly lineOf: (path: Path) => number;
}

/** The folder that holds a project's scenarios. */
export function testsFolder({ settings }: Pick<Project, 'settings'>): string {
  return join(settings.folder, 'tests');
}

/** Words stay as they were typed: to YAML, the code `012345` is a number that has lost its zero. */
function keepWords(document: Document): void {
  visit(document, {
    Pair(_, { key, value }) {
      const name = isScalar(key) ? key.value : undefined;
      if (DATA_KEYS.has(name)) return visit.SKIP;
      if (name === 'customerId' && isScalar(value) && typeof value.value === 'number') {
        if (value.source !== undefined && String(value.value) !== value.source) value.value = value.source;
      }
      if (!WORD_KEYS.has(name) || isMap(value) || !isNode(value)) return undefined;
      visit(value, {
        Map: () => visit.SKIP,
        Scalar(_key, node) {
          if (node.value !== null && node.source !== undefined) node.value = node.source;
        },
      });
      return undefined;
    },
  });
}

function offsetOf(document: Document, path: Path): number {
  for (let length = path.length; length > 0; length--) {
    const parent = document.getIn(path.slice(0, length - 1), true);
    const key = isMap(parent) ? parent.items.find((pair) => String(pair.key) === path[length - 1])?.key : undefined;
    const node = key ?? document.getIn(path.slice(0, length), true);
    if (isNode(node) && node.range) return node.range[0];
  }
  return document.contents?.range?.[0] ?? 0;
}

/** The scenarios in a text: one, a list, or a list under `scenarios` with the setup that they share. */
export function parseScenarios(text: string, file: string): Placed[] {
  if (parseYaml(text, file) === null) return [];
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, merge: true, uniqueKeys: false });
  keepWords(document);
  const value: unknown = document.toJS({ maxAliasCount: -1 });
  const lineAt = (path: Path) => lineCounter.linePos(offsetOf(document, path)).line;
  const read = <T>(schema: z.ZodType<T>): T => {
    const parsed = schema.safeParse(value);
    if (parsed.success) return parsed.data;
    const faults = parsed.error.issues.slice(0, 10).map((issue) => {
      // A tool's only reply is read as a list of one, which the file does not have.
      const path = issue.path.filter((key, at) => key !== 0 || !isMap(document.getIn(issue.path.slice(0, at), true)));
      const keys = issue.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [];
      const name = keys.length > 0 ? undefined : path.findLast((key) => typeof key === 'string');
      return `${file}:${lineAt([...path, ...keys])} ${name ? `\`${name}\`: ` : ''}${issue.message}`;
    });
    throw new HeddleError(faults.join('\n'));
  };
  const place = (scenario: Scenario, root: Path): Placed => ({
    scenario,
    file,
    lineOf(path) {
      const shared = path[0] !== 'conversation' && !document.hasIn([...root, ...path]) && document.hasIn(path);
      return lineAt(shared && path.length > 0 ? path : [...root, ...path]);
    },
  });
  if (Array.isArray(value)) return read(z.array(Scenario)).map((scenario, index) => place(scenario, [index]));
  if (!isObject(value)) throw new HeddleError(`${file} holds no scenario. Start one with \`- name: …\`.`);
  if (!('scenarios' in value)) return [place(read(Scenario), [])];
  const { scenarios, ...shared } = read(ScenarioFile);
  return scenarios.map((own, index) =>
    place({ ...shared, ...own, tools: { ...shared.tools, ...own.tools } }, ['scenarios', index]),
  );
}

/** The scenarios in these files and folders, or else in the project's `tests` folder, which may be absent. */
export function readScenarios(project: Pick<Project, 'settings'>, paths: readonly string[] = []): Placed[] {
  const roots = paths.length > 0 ? paths : [testsFolder(project)].filter((folder) => existsSync(folder));
  const files = new Set(roots.flatMap((root) => filesUnder(root, /\.ya?ml$/i)));
  return [...files].flatMap((path) => parseScenarios(readText(path, MAX_SCENARIO_BYTES), shownPath(path)));
}
