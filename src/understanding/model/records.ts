import { isList, isObject, type Json, type JsonObject, own } from '../../json.ts';
import { declaredArguments, neededArguments } from '../../workflow/signature.ts';
import { MAX_OWNED, type Records, type Told } from '../reader.ts';

/** The most characters of one record, and of all those that one message of a prompt holds. */
const MAX_LENGTH = { record: 12_000, all: 48_000 };

const LONG_OBJECT = 60;

const KEY = /^[A-Za-z_]\w*$/;
/** A text that needs no quotes: it cannot be taken for a number, a keyword or a sign. */
const PLAIN = /^(?!(?:true|false|null)$)[A-Za-z#][\w#@.-]*(?: [\w-]+){0,3}$/;

const keyOf = (key: string) => (KEY.test(key) ? key : JSON.stringify(key));

/** The keys of a list's records, if there are several and all have the same. */
function sharedKeys(list: readonly Json[]): string[] | undefined {
  const [first] = list;
  const keys = isObject(first) ? Object.keys(first) : [];
  const fits = (item: Json) =>
    isObject(item) && Object.keys(item).length === keys.length && keys.every((key) => Object.hasOwn(item, key));
  return list.length > 1 && keys.length > 1 && list.every(fits) ? keys : undefined;
}

/**
 * A value in fewer tokens than JSON takes: few quotes, and the keys of a list's records given once. With its `path`, a
 * long object that has been `seen` before is given by where it stands.
 */
export function compact(value: Json, path?: string, seen?: Map<string, string>): string {
  if (typeof value === 'string' && PLAIN.test(value)) return value;
  if (isObject(value)) {
    const at = (key: string) => (path !== undefined && KEY.test(key) ? `${path}.${key}` : undefined);
    const parts = Object.entries(value).map(([key, item]) => `${keyOf(key)}:${compact(item, at(key), seen)}`);
    const text = `{${parts.join(',')}}`;
    if (path === undefined || text.length < LONG_OBJECT) return text;
    const before = seen?.get(text);
    seen?.set(text, before ?? path);
    return before === undefined ? text : `=${before}`;
  }
  if (!isList(value)) return JSON.stringify(value);
  const keys = sharedKeys(value);
  if (!keys) return `[${value.map((item) => compact(item)).join(',')}]`;
  const rows = value.filter(isObject).map((item) => `{${keys.map((key) => compact(item[key] ?? null)).join(',')}}`);
  return `[each {${keys.map(keyOf).join(',')}}: ${rows.join(',')}]`;
}

/** The variables by which an answer's expressions know the records. */
export function recordVariables(told: readonly Told[]): JsonObject {
  return Object.fromEntries(told.map(({ result }, at) => [`r${at + 1}`, result]));
}

/** The records from one position on, a line each. */
export function describeRecords(told: readonly Told[], from = 0): string[] {
  let left = MAX_LENGTH.all;
  const seen = new Map<string, string>();
  return told.slice(from).map(({ tool, args, result }, at) => {
    const name = `r${from + at + 1}`;
    const whole = compact(result, name, seen);
    const room = Math.max(0, Math.min(MAX_LENGTH.record, left));
    left -= Math.min(room, whole.length);
    // A record mostly holds the id that it was fetched by.
    const given = Object.values(args).filter((each) => !whole.slice(0, room).includes(compact(each)));
    const cut = whole.length > room ? `${whole.slice(0, room)} (cut off here)` : whole;
    return `${name} = ${tool}(${given.map((each) => compact(each)).join(',')}) ${cut}`;
  });
}

/** The look-ups that can give more than the records have. */
export function describeLookUps({ tools }: Records, told: readonly Told[]): string[] {
  return Object.entries(tools).flatMap(([name, signature]) => {
    const { description, input, customer, owned } = signature;
    const needed = neededArguments(signature);
    const names = declaredArguments(input).filter((each) => each !== customer);
    const shown = told.filter(({ tool }) => tool === name).length;
    if (shown > 0 && shown < MAX_OWNED && names.length === (owned ? 1 : 0)) return [];
    const typed = names.map((each) => {
      const schema = isObject(input?.properties) ? own(input.properties, each) : undefined;
      const { type = 'string', enum: options } = isObject(schema) ? schema : {};
      const kind = options ?? (type === 'string' ? undefined : type);
      return `${each}${needed.includes(each) ? '' : '?'}${kind ? `: ${compact(kind)}` : ''}`;
    });
    return `- ${name}(${typed.join(', ')}) ${JSON.stringify(description.slice(0, 240))}`;
  });
}
