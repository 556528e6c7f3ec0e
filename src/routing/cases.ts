import { extname } from 'node:path';
import { HeddleError } from '../errors.ts';
import { columnKey, parseCsv, requireColumn } from '../files/csv.ts';
import { parseJson, readJsonLines } from '../files/json.ts';
import { readTableText, shownPath } from '../files/text.ts';
import { suggest } from '../suggest.ts';
import type { RoutingCase } from './measure.ts';

const TEXT = ['text', 'query', 'request', 'utterance', 'message', 'question'] as const;
const LABEL = ['workflow', 'workflows', 'intent', 'label', 'expected', 'relevant', 'category'] as const;
const OUT_OF_SCOPE = new Set(['', 'oos', 'none', 'null', 'outofscope', 'n/a']);

interface Labelled {
  readonly place: string;
  readonly text: unknown;
  readonly label: unknown;
}

function fromRecord(record: unknown, place: string): Labelled {
  const fields = new Map(Object.entries(record ?? {}).map(([key, value]) => [columnKey(key), value]));
  const [text, label] = [TEXT, LABEL].map((names) => fields.get(names.find((name) => fields.has(name)) ?? ''));
  if (label === undefined) {
    throw new HeddleError(`${place} has no \`workflow\` or \`intent\`. Write {"text": "…", "workflow": "…" or null}.`);
  }
  return { place, text, label };
}

async function readLabelled(path: string): Promise<Labelled[]> {
  const [file, source] = [shownPath(path), readTableText(path)];
  const isTable = ['.csv', '.tsv'].includes(extname(path).toLowerCase());
  if (!isTable && /^\s*\[/.test(source)) {
    return [parseJson(source, file)].flat().map((record, at) => fromRecord(record, `${file}, case ${at + 1},`));
  }
  if (!isTable && (/^\s*\{/.test(source) || /json/i.test(extname(path)))) return readJsonLines(path, fromRecord);
  const table = parseCsv(source, file, { columns: [...TEXT, ...LABEL] });
  const [text, label] = [requireColumn(table, ...TEXT), requireColumn(table, ...LABEL)];
  return table.rows.map(({ line, cells }) => ({ place: `${file}:${line}`, text: cells[text], label: cells[label] }));
}

/**
 * Reads labelled requests from JSON Lines, a JSON list, CSV or TSV. A label must be one of `workflows`, in any case
 * or spacing; an empty one, `oos` or `none` marks a request that nothing should fit.
 */
export async function readCases(path: string, workflows: readonly string[]): Promise<RoutingCase[]> {
  const exact = new Set(workflows);
  const byKey = new Map(workflows.map((name) => [columnKey(name), name]));
  const cases = (await readLabelled(path)).map(({ place, text, label }) => {
    if ((typeof text !== 'string' && typeof text !== 'number') || String(text).trim() === '') {
      throw new HeddleError(`${place} has no \`text\`. Give the customer's request.`);
    }
    const named = [label ?? []].flat().flatMap((each) => {
      const given = typeof each === 'string' ? each : JSON.stringify(each);
      const name = exact.has(given) ? given : byKey.get(columnKey(given));
      if (name !== undefined || OUT_OF_SCOPE.has(columnKey(given))) return name ?? [];
      throw new HeddleError(
        `${place} names \`${given}\`, which is not a workflow to route to. ${suggest(given, workflows)}`,
      );
    });
    return { text: String(text), workflows: named };
  });
  if (cases.length === 0) throw new HeddleError(`${shownPath(path)} has no cases. Add a request and its workflow.`);
  return cases;
}
