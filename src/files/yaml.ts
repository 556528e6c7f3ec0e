import { createRequire } from 'node:module';
import type * as Yaml from 'yaml';
import { HeddleError, messageOf } from '../errors.ts';
import { readText, shownPath } from './text.ts';

const require = createRequire(import.meta.url);

const MAX_LOOKED_AT = 200;

const REMEDIES: Partial<Record<Yaml.ErrorCode, string>> = {
  TAB_AS_INDENT: 'Indent with spaces.',
  MULTIPLE_DOCS: 'Put each document in a file of its own.',
};

/** What pasting leaves behind. The parser blames something else for these, and most cannot be seen. */
const PASTED: readonly (readonly [pattern: RegExp, cause: string, remedy: string])[] = [
  [/^```/m, 'it has a Markdown fence', 'Remove the lines that start with ```.'],
  [/(?<=^ *)\t(?=[ \t]*\S)/m, 'a tab indents this line', 'Indent with spaces.'],
  [/(?<=^[ -]*(?:[\w-]+:)?)\u00A0/m, 'this is a no-break space', 'Replace each with a plain space.'],
];

/** Parses one YAML document, naming the line and column of a fault. An empty one is null. */
export function parseYaml(text: string, place: string): unknown {
  const { isScalar, LineCounter, parseDocument, visit }: typeof Yaml = require('yaml');
  const lineCounter = new LineCounter();
  const fault = (offset: number, cause: string, remedy: string) => {
    const { line, col } = lineCounter.linePos(offset);
    return new HeddleError(`${place}:${line}:${col} is not valid YAML: ${cause}. ${remedy}`);
  };
  // The library's own check for repeated keys is quadratic, so it is done below.
  const document = parseDocument(text, { lineCounter, merge: true, prettyErrors: false, uniqueKeys: false });
  const [error] = document.errors;
  if (error) {
    const { line } = lineCounter.linePos(error.pos[0]);
    const start = lineCounter.lineStarts[line - 1] ?? 0;
    const source = text.slice(start, Math.min(lineCounter.lineStarts[line] ?? Infinity, start + MAX_LOOKED_AT));
    for (const [pattern, cause, remedy] of PASTED) {
      const at = source.search(pattern);
      if (at >= 0) throw fault(start + at, cause, remedy);
    }
    const remedy =
      REMEDIES[error.code] ?? 'Check the indentation, and quote text that holds `: ` or starts with a symbol.';
    throw fault(error.pos[0], error.message.replace(/; please use .*/, ''), remedy);
  }
  const anchors = new Set<string>();
  visit(document, {
    Alias(_, { source, range }) {
      if (anchors.has(source)) return;
      throw fault(range?.[0] ?? 0, `no anchor is named \`${source}\``, 'Quote text that starts with `*`.');
    },
    Value(_, node) {
      if (node.anchor) anchors.add(node.anchor);
    },
    Map(_, map) {
      if (map.anchor) anchors.add(map.anchor);
      const keys = new Set<string>();
      for (const { key } of map.items) {
        if (!isScalar(key) || typeof key.value === 'symbol') continue;
        const name = String(key.value);
        const offset = key.range?.[0] ?? 0;
        if (keys.has(name)) throw fault(offset, `\`${name}\` is given twice`, 'Remove or rename one of the two.');
        keys.add(name);
      }
    },
  });
  try {
    return document.toJS({ maxAliasCount: 10_000 });
  } catch (cause) {
    throw new HeddleError(`${place} is not usable YAML: ${messageOf(cause)}. Check its anchors and aliases.`);
  }
}

/** A YAML file, however it was saved. */
export function readYaml(path: string): unknown {
  return parseYaml(readText(path), shownPath(path));
}
