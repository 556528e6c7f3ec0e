import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { readJson } from '../../files/json.ts';
import { fileError, shownPath } from '../../files/text.ts';
import { isList, isObject, type Json, own } from '../../json.ts';
import { splitWords } from '../../language/text.ts';
import { TOOL_NAME } from '../../tools/tool.ts';
import type { Signatures, ToolEffect } from '../../workflow/signature.ts';
import type { Run } from '../run.ts';
import { readToolFile, type ToolBenchApi } from './toolbench.ts';

/** The verbs that begin the name of a tool that changes nothing. */
export const READING_VERBS =
  /^(?:get|fetch|find|list|search|look|lookup|read|load|query|check|calculate|compute|estimate|evaluate|validate|quote|retrieve|show|view|is|has|count|describe|suggest)$/;

/** The file itself, or the files under a folder whose names end in one of these ways. */
export function filesAt(path: string, ending: RegExp): string[] {
  try {
    if (!statSync(path).isDirectory()) return [path];
    const names = readdirSync(path, { recursive: true, encoding: 'utf8' });
    return names
      .filter((name) => ending.test(name) && !/(?:^|[/\\])(?:\.|node_modules)/.test(name))
      .sort()
      .map((name) => join(path, name));
  } catch (error) {
    throw fileError(path, error);
  }
}

/** The APIs that ToolBench's tool or query files describe, by name. A path may be a folder of them. */
export function readApis(paths: readonly string[]): [string, ToolBenchApi][] {
  return paths
    .flatMap((path) => filesAt(path, /\.json$/i))
    .flatMap((file) =>
      [readJson(file)]
        .flat()
        // The queries of ToolBench's open-domain setting list no APIs.
        .filter((record) => !isObject(record) || 'api_list' in record || !('query' in record))
        .flatMap((record) => readToolFile(record, shownPath(file)))
        .map(([name, { signature, address }]): [string, ToolBenchApi] => [
          name,
          { signature, address: { ...address, category: address.category ?? basename(dirname(resolve(file))) } },
        ]),
    );
}

/** The signatures of those APIs. */
export function readCatalogue(paths: readonly string[]): Signatures {
  return Object.fromEntries(readApis(paths).map(([name, { signature }]) => [name, signature]));
}

/** A test for tool names, from a list in which `*` stands for any letters. */
export function allowing(patterns: readonly string[]): (tool: string) => boolean {
  const escaped = (text: string) => text.replace(/[^\w]/g, '\\$&');
  const tests = patterns.map((pattern) => new RegExp(`^${pattern.split(/\*+/).map(escaped).join('.*')}$`, 's'));
  return (tool) => tests.some((test) => test.test(tool));
}

function within(value: Json, schema: Json | undefined): Json {
  if (!isObject(schema)) return value;
  if (isList(value)) return value.map((item) => within(item, schema.items));
  const { properties, additionalProperties } = schema;
  if (!isObject(value) || !isObject(properties)) return value;
  const declared = Object.entries(value).filter(
    ([key]) => additionalProperties !== false || Object.hasOwn(properties, key),
  );
  return Object.fromEntries(declared.map(([key, item]) => [key, within(item, own(properties, key))]));
}

/** A run without the fields of results that the tools' schemas rule out, which no workflow could read. */
export function asDeclared(run: Run, tools: Signatures): Run {
  return {
    ...run,
    calls: run.calls.map((call) => ({ ...call, result: within(call.result, own(tools, call.tool)?.output) })),
  };
}

/** A signature for each tool that the runs call: the known one, or else one whose effect is guessed from its name. */
export function signaturesFor(runs: readonly Run[], known: Signatures): Signatures {
  const names = new Set(
    runs.flatMap(({ calls }) => calls.map(({ tool }) => tool)).filter((tool) => TOOL_NAME.test(tool)),
  );
  const guess = (name: string): ToolEffect => (READING_VERBS.test(splitWords(name)[0] ?? '') ? 'read' : 'write');
  return Object.fromEntries(
    [...names].map((name) => [name, own(known, name) ?? { description: '', effect: guess(name) }]),
  );
}
