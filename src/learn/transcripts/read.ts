import { z } from 'zod';
import { fromLog } from '../../conversation/events.ts';
import { HeddleError, isHeddleError, messageOf } from '../../errors.ts';
import { type JsonLine, readJson, streamJsonLines } from '../../files/json.ts';
import { conform } from '../../files/shape.ts';
import { firstBytes, shownPath } from '../../files/text.ts';
import { isList, isObject, type Json } from '../../json.ts';
import { seeded } from '../../monitor/random.ts';
import { CONVERSATION } from '../../runtime/snapshots.ts';
import { openStore } from '../../store/open.ts';
import { everyItem } from '../../store/paging.ts';
import type { Store } from '../../store/store.ts';
import { TOOL_NAME } from '../../tools/tool.ts';
import type { Signatures, ToolSignature } from '../../workflow/signature.ts';
import type { Run } from '../run.ts';
import { allowing, filesAt } from './catalogue.ts';
import { readChat } from './chat.ts';
import { readLog } from './log.ts';
import { readAnswer } from './toolbench.ts';

/** What some transcripts hold. */
export interface Transcripts {
  /** All the runs, or a random sample of `MAX_RUNS` of them. */
  readonly runs: readonly Run[];
  /** How many runs there were. */
  readonly total: number;
  /** The tools that the transcripts themselves describe. */
  readonly tools: Signatures;
  /** How many records were bad, and how many were ToolBench runs that did not win. */
  readonly skipped: { readonly bad: number; readonly lost: number };
}

/** How to read transcripts. */
export interface ReadOptions {
  /** Tool names, in which `*` stands for any letters. Calls of other tools are left out. */
  readonly allow?: readonly string[];
  /** Told of each bad record, with its place. */
  readonly warn?: (message: string) => void;
}

/** The most runs that are held in memory. */
const MAX_RUNS = 20_000;

const Log = z.object({
  events: z.array(
    z.object({
      stream: z.string(),
      sequence: z.number(),
      time: z.string(),
      from: z.string(),
      type: z.string(),
      version: z.number(),
      data: z.custom<Json>(isObject),
    }),
  ),
});

/** The records of a JSON Lines file, or of a JSON file that holds one record or a list of them. */
async function* recordsIn(path: string): AsyncGenerator<JsonLine> {
  const start = firstBytes(path).replace(/^[^[{]*|\0/g, '');
  if (!/^(?:\[\s*\{|\{[ \t]*[\r\n])/.test(start)) return yield* streamJsonLines(path);
  let whole: unknown;
  try {
    whole = readJson(path);
  } catch (error) {
    if (/\.json$/i.test(path) || (isHeddleError(error) && error.code !== 'invalid')) throw error;
    return yield* streamJsonLines(path);
  }
  const place = shownPath(path);
  if (!isList(whole)) yield { place, line: 1, value: whole };
  else yield* whole.map((value, at) => ({ place: `${place}[${at}]`, line: 1, value }));
}

async function* runsInStore(store: Store): AsyncGenerator<Run> {
  for await (const { id } of everyItem((cursor) => store.list({ kind: CONVERSATION, limit: 500, cursor })))
    yield* readLog(fromLog(await store.events(id)), id);
}

/**
 * Reads files, folders of them, and stores (a SQLite file, a `postgres://` URL or an open store). Each record may be an
 * OpenAI chat, an exported conversation or a ToolBench answer. A bad one is reported and skipped.
 */
export async function readTranscripts(
  sources: readonly (string | Store)[],
  options: ReadOptions = {},
): Promise<Transcripts> {
  const runs: Run[] = [];
  const tools = new Map<string, ToolSignature>();
  const skipped = { bad: 0, lost: 0 };
  const random = seeded(1);
  const isAllowed = allowing(options.allow ?? ['*']);
  let total = 0;
  const skip = (message: string) => {
    skipped.bad++;
    options.warn?.(message);
  };

  function keep(run: Run): void {
    const calls = run.calls.filter(({ tool }) => isAllowed(tool));
    const odd = calls.find(({ tool }) => !TOOL_NAME.test(tool));
    if (odd) {
      const name = JSON.stringify(odd.tool.slice(0, 80));
      skip(`${run.place} calls ${name}, which cannot be a tool's name. Use letters, digits and underscores.`);
      return;
    }
    const slot = ++total <= MAX_RUNS ? runs.length : Math.floor(random() * total);
    if (slot < MAX_RUNS) runs[slot] = { ...run, calls };
  }

  function take(value: unknown, place: string): void {
    if (isObject(value) && 'answer_generation' in value) {
      const answer = readAnswer(value, place);
      for (const entry of Object.entries(answer?.tools ?? {})) tools.set(...entry);
      if (answer) keep(answer.run);
      else skipped.lost++;
    } else if (isObject(value) && 'messages' in value) keep(readChat(value, place));
    else if (isObject(value) && 'events' in value)
      readLog(fromLog(conform(Log, value, place).events), place).forEach(keep);
    else
      throw new HeddleError(
        `${place} is no transcript. Give {"messages": […]}, an exported conversation or a ToolBench answer.`,
      );
  }

  async function takeFile(path: string): Promise<void> {
    for await (const record of recordsIn(path)) {
      try {
        if (record.problem === undefined) take(record.value, record.place);
        else skip(`${record.place} ${record.problem}`);
      } catch (error) {
        skip(
          isHeddleError(error)
            ? error.message
            : `${record.place} cannot be read: ${messageOf(error)}. Export it again.`,
        );
      }
    }
  }

  for (const source of sources) {
    const isUrl = typeof source === 'string' && /^postgres(?:ql)?:\/\//i.test(source);
    for (const each of typeof source === 'string' && !isUrl ? filesAt(source, /\.(?:jsonl?|ndjson)$/i) : [source]) {
      if (typeof each === 'string' && !isUrl && !firstBytes(each).startsWith('SQLite format 3')) {
        await takeFile(each).catch((error) => {
          if (!isHeddleError(error)) throw error;
          skip(error.message);
        });
        continue;
      }
      const store = typeof each === 'string' ? await openStore(each) : each;
      try {
        for await (const run of runsInStore(store)) keep(run);
      } finally {
        if (store !== each) await store.close();
      }
    }
  }
  return { runs, total, tools: Object.fromEntries(tools), skipped };
}
