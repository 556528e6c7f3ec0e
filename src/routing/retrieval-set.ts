// The tab-separated files of ToolBench and Meta-Agent-Workflow: a corpus, its queries, and which entries answer each.
import { parse } from 'csv-parse/sync';
import { HeddleError, messageOf } from '../errors.ts';
import { readTableText, shownPath } from '../files/text.ts';
import type { RoutingCase } from './measure.ts';
import type { RouterEntry } from './router.ts';

const HEADER = /^_?(?:(?:q|query|doc|woc|corpus|workflow)[-_ ]?)?id$/i;
/** The fields of a corpus entry that say what it does, in reading order. */
const DESCRIBING = [
  'category_name',
  'tool_name',
  'api_name',
  'workflow_name',
  'name',
  'title',
  'api_description',
  'workflow_description',
  'description',
  'text',
];

function rowsOf(path: string): { place: string; cells: string[] }[] {
  const [file, source] = [shownPath(path), readTableText(path)];
  const rows: { place: string; cells: string[] }[] = [];
  let idColumn = 0;
  const on_record = (record: string[], { lines }: { lines: number }) => {
    const trimmed = record.map((cell) => cell.trim());
    if (lines === 1)
      idColumn = Math.max(
        0,
        trimmed.findIndex((cell) => HEADER.test(cell)),
      );
    const cells = [trimmed[idColumn] ?? '', ...trimmed.toSpliced(idColumn, 1)].filter(Boolean);
    if (cells.length > 0 && !HEADER.test(cells[0] ?? '')) rows.push({ place: `${file}:${lines}`, cells });
    return null;
  };
  try {
    const delimiter = source.includes('\t') ? '\t' : ' ';
    parse(source, { delimiter, relax_column_count: true, relax_quotes: true, on_record });
  } catch (error) {
    throw new HeddleError(`${file} is not tab-separated text: ${messageOf(error)}. Check that every quote is closed.`);
  }
  if (rows.length === 0) throw new HeddleError(`${file} has no rows. Check the path.`);
  return rows;
}

/** Texts by id. The query file repeats a query for each entry that answers it. */
function textsOf(path: string): Map<string, string> {
  const texts = new Map<string, string>();
  for (const { place, cells } of rowsOf(path)) {
    const [id = '', ...rest] = cells;
    const text = rest.join(' ');
    if (text === '') throw new HeddleError(`${place} has no text. Write an id, a tab and the text.`);
    if ((texts.get(id) ?? text) !== text) throw new HeddleError(`${place} gives id ${id} a second text. Keep one.`);
    texts.set(id, text);
  }
  return texts;
}

function describe(content: string): string {
  try {
    const fields = JSON.parse(content);
    const parts = DESCRIBING.map((name) => fields[name]).filter((part) => typeof part === 'string' && part.trim());
    return parts.length > 0 ? parts.join(', ') : content;
  } catch {
    return content;
  }
}

/**
 * A corpus as router entries named by id, and its queries as cases. Without qrels, the right entry is the one with
 * the query's id. With them, queries that they do not judge are left out and counted.
 */
export function readRetrievalSet(files: { corpus: string; queries: string; qrels?: string | undefined }): {
  entries: RouterEntry[];
  cases: RoutingCase[];
  unjudged: number;
} {
  const [corpus, queries] = [textsOf(files.corpus), textsOf(files.queries)];
  const judgements = files.qrels
    ? rowsOf(files.qrels)
    : [...queries.keys()].map((id) => ({ place: `With no qrels, query ${id}`, cells: [id, id] }));
  const relevant = new Map<string, string[]>();
  for (const { place, cells } of judgements) {
    // TREC puts an unused column after the query; BEIR does not.
    const [query = '', entry, grade = '1'] = cells.length === 4 ? cells.toSpliced(1, 1) : cells;
    if (entry === undefined || Number.isNaN(Number(grade))) {
      throw new HeddleError(`${place} is not a judgement. Write a query id, 0, a corpus id and 1, with tabs between.`);
    }
    const lacks = (id: string, path: string) =>
      new HeddleError(`${place} needs id ${id}, which ${shownPath(path)} lacks. Use files of the same set.`);
    if (!queries.has(query)) throw lacks(query, files.queries);
    if (!corpus.has(entry)) throw lacks(entry, files.corpus);
    relevant.set(query, [...(relevant.get(query) ?? []), ...(Number(grade) > 0 ? [entry] : [])]);
  }
  return {
    entries: [...corpus].map(([name, content]) => ({
      name,
      nameInWords: '',
      description: describe(content),
      examples: [],
    })),
    cases: [...relevant].map(([id, workflows]) => ({ text: queries.get(id) ?? '', workflows })),
    unjudged: queries.size - relevant.size,
  };
}
