import { canonical, type Json, type JsonObject } from '../../json.ts';

/** One entry of a run: a call, or the paper's text for one (`tool: name(a=1, b=2)` or `agent: Name`). */
export type SequenceEntry = string | { readonly tool: string; readonly args?: JsonObject };

/** A call as it is compared. Two calls are the same when their `key` is. */
export interface ComparedCall {
  readonly tool: string;
  readonly key: string;
  /** Its arguments, each as one comparable text. */
  readonly pairs: readonly string[];
  /** The lower-cased name of the agent that made it, or '' when the run names none. */
  readonly agent: string;
}

/** A run as it is compared. */
export interface Sequence {
  readonly keys: readonly string[];
  readonly agents: readonly string[];
  readonly calls: readonly ComparedCall[];
}

const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/;
const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');

/** The paper's figures come from Python, whose `round` sends ties to the even neighbour. */
export function roundHalfEven(value: number): number {
  const rounded = Math.round(value);
  return rounded - value === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}

/** `july 13,2025` and `07/13/2025` as `2025-07-13`. Other text stays. */
function isoDate(text: string): string {
  const match = /^(?:(\d\d?)\/|([a-z]{3})[a-z]* )(\d\d?)[/, ](\d{4})$/.exec(text);
  const [, number, name = '', day = '', year] = match ?? [];
  const month = number ?? String(MONTHS.indexOf(name) + 1);
  return month === '0' ? text : `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`;
}

function paperValue(name: string, written: string): string {
  const value = written.replaceAll('_', ' ');
  if (name === 'departure_date') return isoDate(value);
  if (name === 'zip_code') return value.replace(/-0000$/, '');
  return NUMBER.test(value) ? String(roundHalfEven(Number(value))) : value;
}

/** The name and the argument text of `name(arguments)`. */
function splitCall(text: string): [name: string, args: string] {
  const open = text.indexOf('(');
  return open < 0 ? [text.trim(), ''] : [text.slice(0, open).trim(), text.slice(open + 1)];
}

function splitPair(piece: string): [name: string, value: string | undefined] {
  const at = piece.indexOf('=');
  return at < 0 ? [piece, undefined] : [piece.slice(0, at), piece.slice(at + 1)];
}

/** The paper's normalization, with its quirks: it ignores case and cents, and minds the order of arguments. */
function paperCall(written: string): Omit<ComparedCall, 'agent'> {
  const text = written.toLowerCase().replace(/\s+/g, ' ');
  const [tool, rest] = splitCall(text.replace(/ ?([.,=]) ?/g, '$1').trim());
  let end = rest.length;
  while (rest[end - 1] === ')') end--;
  const pieces = rest.slice(0, end).split(',');
  const date = pieces.findIndex((piece) => piece.startsWith('departure_date='));
  const args = (date < 0 ? pieces : [...pieces.slice(0, date), pieces.slice(date).join(',')])
    .map(splitPair)
    .map(([name, value]) => (value === undefined ? name : `${name}=${paperValue(name, value)}`))
    .join(',');
  const pairs = (args.split(/[()]/, 1)[0] ?? '').split(',').filter((pair) => pair.split('=').length === 2);
  return { tool, key: `${tool}(${args})`, pairs };
}

/** Text has no types, so a value counts as a number where it is spelled as JSON spells one, and fits a double. */
function writtenValue(text: string): Json {
  if (/^(true|false)$/i.test(text)) return text.toLowerCase() === 'true';
  if (/^(null|None)$/.test(text)) return null;
  return /^-?(0|[1-9]\d{0,14})(\.\d+)?$/.test(text) ? Number(text) : text;
}

function strictCall(tool: string, args: readonly (readonly [string, Json])[]): Omit<ComparedCall, 'agent'> {
  const pairs = args.map(([name, value]) => canonical([name, value])).sort();
  return { tool, key: `${tool}(${pairs.join(',')})`, pairs };
}

function strictWritten(written: string): Omit<ComparedCall, 'agent'> {
  const [tool, rest] = splitCall(written.trim());
  const pieces = rest.replace(/\)$/, '').split(/,(?=\s*\w+\s*=)/);
  const args = pieces.filter((piece) => piece.trim() !== '').map(splitPair);
  return strictCall(
    tool,
    args.map(([name, value = '']) => [name.trim(), writtenValue(value.trim())]),
  );
}

function callOf(entry: SequenceEntry, paper: boolean): Omit<ComparedCall, 'agent'> {
  if (typeof entry === 'string') return (paper ? paperCall : strictWritten)(entry.replace(/^\s*tool\s*:/i, ''));
  const args = Object.entries(entry.args ?? {});
  if (!paper) return strictCall(entry.tool, args);
  const written = args.map(([name, value]) => `${name}=${typeof value === 'string' ? value : canonical(value)}`);
  return paperCall(`${entry.tool}(${written.join(', ')})`);
}

/** Normalizes a run, strictly or by the paper's rules. */
export function readSequence(entries: readonly SequenceEntry[], paper: boolean): Sequence {
  const keys: string[] = [];
  const agents: string[] = [];
  const calls: ComparedCall[] = [];
  for (const entry of entries) {
    const named = typeof entry === 'string' ? /^\s*agent\s*:(.*)$/is.exec(entry)?.[1]?.trim() : undefined;
    if (named === undefined) {
      const call = { ...callOf(entry, paper), agent: agents.at(-1)?.toLowerCase() ?? '' };
      calls.push(call);
      keys.push(`tool:${call.key}`);
    } else {
      agents.push(paper ? named.toLowerCase().replace(/\s+/g, ' ') : named);
      keys.push(`agent:${agents.at(-1)}`);
    }
  }
  return { keys, agents, calls };
}
