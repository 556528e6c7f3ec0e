import { isList, isObject, type Json, type JsonObject, own, sameJson } from '../../json.ts';
import { ToolFailure } from '../tool.ts';
import { type Body, isJsonType, type Parameter, type Plan } from './operation.ts';

const SEPARATORS: Readonly<Record<string, string>> = { spaceDelimited: '%20', pipeDelimited: '|' };

/** The parts of a request that come from a call's arguments, already encoded. */
export interface RequestParts {
  readonly path: string;
  readonly query: readonly string[];
  readonly headers: readonly [string, string][];
  readonly body?: string | FormData;
}

function textOf(value: Json): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** Half a surrogate pair, on which `encodeURIComponent` throws, becomes the replacement character. */
function encode(value: Json): string {
  return encodeURIComponent(Buffer.from(textOf(value)).toString());
}

/** Keeps printable ASCII, so that no value can end its header or start another. */
function encodeHeader(value: Json): string {
  return textOf(value).replace(/[^ -~]+/g, encode);
}

/** A value's items, or its keys and values, each encoded. */
function piecesOf(value: Json, explode: boolean, encoded: (value: Json) => string): string[] {
  if (!isObject(value)) return (isList(value) ? value : [value]).map(encoded);
  return Object.entries(value).flatMap(([key, item]) => {
    return explode ? [`${encoded(key)}=${encoded(item)}`] : [encoded(key), encoded(item)];
  });
}

/** `name[key][0]` and its value, for values at any depth. */
function bracketed(name: string, value: Json): [name: string, value: Json][] {
  if (value === null) return [];
  if (typeof value !== 'object') return [[name, value]];
  return Object.entries(value).flatMap(([key, item]) => bracketed(`${name}[${key}]`, item));
}

/** A value as `name=value` pairs. */
function pairsOf({ name, style, explode }: Pick<Parameter, 'name' | 'style' | 'explode'>, value: Json): string[] {
  if (style === 'deepObject') return bracketed(name, value).map((pair) => pair.map(encode).join('='));
  const pieces = piecesOf(value, explode, encode);
  if (explode) return isObject(value) ? pieces : pieces.map((piece) => `${encode(name)}=${piece}`);
  return [`${encode(name)}=${pieces.join(own(SEPARATORS, style) ?? ',')}`];
}

function pathPart(parameter: Parameter, value: Json): string {
  const { style, explode } = parameter;
  if (style === 'matrix') return `;${pairsOf(parameter, value).join(';')}`;
  const pieces = piecesOf(value, explode, encode);
  return style === 'label' ? `.${pieces.join(explode ? '.' : ',')}` : pieces.join(',');
}

function pathOf(template: string, values: ReadonlyMap<string, string>): string {
  const segments = template.split('/').map((segment) => {
    const filled = segment.replace(/\{([^{}]+)\}/g, (_, name) => values.get(name) ?? '');
    // However they are encoded, clients and servers read these as steps to another path.
    if (filled === segment || !/^\.{0,2}$/.test(filled)) return filled;
    const message = `\`${segment}\` cannot be ${JSON.stringify(filled)}, which would address something else.`;
    throw new ToolFailure(message, { code: 'invalid_arguments' });
  });
  return segments.join('/');
}

/** A form has no way to write an empty list. Where the schema offers empty text for that, as Stripe's does, it is sent. */
function withEmptyLists(value: Json, schema: Json | undefined): Json {
  if (!isObject(schema)) return value;
  const options = [schema, schema.anyOf ?? []].flat().filter(isObject);
  if (isList(value)) {
    if (value.length === 0 && options.some((option) => sameJson(option.enum ?? null, ['']))) return '';
    return value.map((item) => withEmptyLists(item, options.find(({ items }) => items)?.items));
  }
  if (!isObject(value)) return value;
  const fields = options.map(({ properties }) => properties).filter(isObject);
  const schemaOf = (key: string) => fields.map((each) => own(each, key)).find(Boolean);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withEmptyLists(item, schemaOf(key))]));
}

/** One field of a form, by its declared style. With none, each item of a list is a field, and an object is JSON. */
function formParts(name: string, value: Json, encoding: Json | undefined): { pair: string; contentType?: string }[] {
  const declared = isObject(encoding) ? encoding : {};
  if (['style', 'explode', 'allowReserved'].some((key) => key in declared)) {
    const { style = 'form', explode = style === 'form' } = declared;
    return pairsOf({ name, style: String(style), explode: explode === true }, value).map((pair) => ({ pair }));
  }
  const [contentType = ''] = String(declared.contentType ?? '').split(',');
  const isJson = isJsonType(contentType);
  return (isList(value) ? value : [value]).map((item) => ({
    pair: `${encode(name)}=${encode(isJson ? JSON.stringify(item) : item)}`,
    ...(isJson && { contentType }),
  }));
}

function bodyOf(value: Json, { type, schema, encoding }: Body): string | FormData {
  const isMultipart = type.includes('form-data');
  if (!isMultipart && !type.includes('urlencoded'))
    return type.includes('json') ? JSON.stringify(value) : textOf(value);
  const given = withEmptyLists(value, schema);
  const fields = Object.entries(isObject(given) ? given : {}).filter(([, item]) => item !== null);
  const parts = fields.flatMap(([name, item]) => formParts(name, item, own(encoding, name)));
  if (!isMultipart) return parts.map(({ pair }) => pair).join('&');
  const form = new FormData();
  for (const { pair, contentType } of parts) {
    const [name = '', text = ''] = pair.split('=').map(decodeURIComponent);
    form.append(name, contentType ? new Blob([text], { type: contentType }) : text);
  }
  return form;
}

/** Puts each argument in its place, by OpenAPI's styles. A value can never alter the shape of the request. */
export function requestFor(template: string, { parameters, body }: Plan, args: JsonObject): RequestParts {
  const inPath = new Map<string, string>();
  const query: string[] = [];
  const cookies: string[] = [];
  const headers: [string, string][] = [];
  for (const parameter of parameters) {
    const given = own(args, parameter.argument) ?? null;
    if (given === null) continue;
    const value = parameter.style === 'json' ? JSON.stringify(given) : given;
    if (parameter.in === 'path') inPath.set(parameter.name, pathPart(parameter, value));
    else if (parameter.in === 'header')
      headers.push([parameter.name, piecesOf(value, parameter.explode, encodeHeader).join(',')]);
    else (parameter.in === 'cookie' ? cookies : query).push(...pairsOf(parameter, value));
  }
  if (cookies.length > 0) headers.push(['cookie', cookies.join('; ')]);
  const parts = { path: pathOf(template, inPath), query, headers };
  if (!body) return parts;

  const rest = Object.entries(args).filter(([name]) => !parameters.some(({ argument }) => argument === name));
  const value = body.whole === undefined ? Object.fromEntries(rest) : own(args, body.whole);
  if (value === undefined || (rest.length === 0 && !body.required)) return parts;
  const sent = bodyOf(value, body);
  if (typeof sent === 'string') headers.push(['content-type', body.type]);
  return { ...parts, body: sent };
}
