import { createHash } from 'node:crypto';
import { basename, extname } from 'node:path';
import { z } from 'zod';
import { HeddleError } from '../../errors.ts';
import { parseJson, readJsonLines } from '../../files/json.ts';
import { conform } from '../../files/shape.ts';
import { readText, shownPath } from '../../files/text.ts';
import { isObject } from '../../json.ts';
import { masked } from '../journal.ts';
import { type Entry, EntrySchema, type Recording } from '../recording.ts';
import { fromAgentMonitor } from './agent-monitor.ts';
import { fromChat } from './chats.ts';

const Entries = z.object({ entries: z.array(EntrySchema) });

const isMessageList = (value: unknown) => Array.isArray(value) && isObject(value[0]) && 'role' in value[0];

function entriesIn(value: unknown, place: string): readonly Entry[] {
  if (isObject(value) && 'History' in value) return fromAgentMonitor(value, place);
  if (isObject(value) && 'entries' in value) return conform(Entries, value, place).entries;
  if (isMessageList(value) || (isObject(value) && (value.messages || value.history))) return fromChat(value, place);
  throw new HeddleError(
    `${place} is not a run. Give an object with \`entries\` (Heddle), \`History\` (AgentMonitor), \`history\` ` +
      '(Who&When) or `messages` (OpenAI), or a list of OpenAI messages.',
  );
}

/** One run in any known format, with its secrets masked. Without an `id` it gets one from `name` and its content. */
export function parseRecording(value: unknown, place = 'The run', name = 'run'): Recording {
  const entries = conform(Entries, { entries: entriesIn(value, place) }, place).entries.map(masked);
  const given = isObject(value) ? value.id : undefined;
  if ((typeof given === 'string' && given !== '') || typeof given === 'number') return { id: String(given), entries };
  return { id: `${name}-${createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 12)}`, entries };
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** The runs in a JSON file, which holds one or a list, or in a JSON Lines file. */
export async function readRecordings(path: string): Promise<Recording[]> {
  const name = basename(path, extname(path));
  const file = shownPath(path);
  const text = /\.(jsonl|ndjson)$/i.test(path) ? undefined : readText(path).trim();
  const found =
    text === undefined || (text.includes('\n') && isJson(text.slice(0, text.indexOf('\n'))))
      ? await readJsonLines(path, (value, place) => ({ value, place }))
      : [{ value: parseJson(text, file), place: file }];
  const values = found.map(({ value }) => value);
  // One message on each line is one chat.
  const runs = (isMessageList(values) ? [{ value: values, place: file }] : found).flatMap(({ value, place }) => {
    if (!Array.isArray(value) || isMessageList(value)) return [parseRecording(value, place, name)];
    return value.map((each, at) => parseRecording(each, `${place}, run ${at + 1}`, name));
  });
  if (runs.length === 0) throw new HeddleError(`${file} holds no runs. Check that it is the right file.`);
  // Runs that are alike, or that were given one id, are still different runs.
  const seen = new Map<string, number>();
  return runs.map(({ id, entries }) => {
    const count = (seen.get(id) ?? 0) + 1;
    seen.set(id, count);
    return { id: count === 1 ? id : `${id}~${count}`, entries };
  });
}
