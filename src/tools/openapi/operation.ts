import { isList, isObject, type Json, type JsonObject } from '../../json.ts';
import { identifierOf } from '../source.ts';
import { type ApiDocument, resolved } from './document.ts';
import { inlined } from './schemas.ts';

const METHODS = ['get', 'head', 'post', 'put', 'patch', 'delete'];

/** OpenAPI says to ignore the first three as parameters; the rest belong to the connection. */
const OWN_HEADERS = [
  'accept',
  'content-type',
  'authorization',
  'host',
  'content-length',
  'transfer-encoding',
  'connection',
];

/** One method of one path. */
export interface Operation {
  readonly name: string;
  readonly method: string;
  readonly path: string;
  readonly item: JsonObject;
  readonly definition: JsonObject;
}

/** A value sent in the path, the query, a header or a cookie, and the argument that gives it. */
export interface Parameter {
  readonly argument: string;
  readonly name: string;
  readonly in: string;
  readonly style: string;
  readonly explode: boolean;
}

/** How an operation's arguments make a request. A body is the argument named `whole`, or else all those left over. */
export interface Plan {
  readonly input: JsonObject;
  readonly parameters: readonly Parameter[];
  readonly body?: Body;
}

/** A request's body. `encoding` says, for a form, how each field is written. */
export interface Body {
  readonly type: string;
  readonly schema: JsonObject;
  readonly encoding: JsonObject;
  readonly whole?: string;
  readonly required: boolean;
}

/** Whether a media type is JSON. */
export function isJsonType(type: string): boolean {
  return /[/+]json\s*(;|$)/i.test(type);
}

/** Every operation of a document. One with no `operationId` is named for its method and path. */
export function operationsOf(document: ApiDocument): readonly Operation[] {
  const paths = Object.entries(resolved(document.root.paths, document)).filter(([path]) => path.startsWith('/'));
  return paths.flatMap(([path, given]) => {
    const item = resolved(given, document);
    return METHODS.flatMap((method) => {
      const definition = item[method];
      if (!isObject(definition)) return [];
      const name = String(definition.operationId || identifierOf(`${method} ${path}`));
      return [{ name, method: method.toUpperCase(), path, item, definition }];
    });
  });
}

interface Media {
  readonly type: string;
  readonly schema: Json | undefined;
  readonly encoding: JsonObject;
}

function mediaOf(holder: JsonObject): Media | undefined {
  const content = isObject(holder.content) ? holder.content : {};
  const types = Object.keys(content);
  const type = types.find(isJsonType) ?? types.find((each) => each.includes('urlencoded')) ?? types[0];
  if (type === undefined) return undefined;
  const media = content[type];
  const { schema, encoding } = isObject(media) ? media : {};
  return { type: type.includes('*') ? 'application/json' : type, schema, encoding: isObject(encoding) ? encoding : {} };
}

/** The parameters of the operation, those of its path that it does not replace, and any in the path left undeclared. */
function declaredParameters({ path, item, definition }: Operation, document: ApiDocument): readonly JsonObject[] {
  const implied = [...path.matchAll(/\{([^{}]+)\}/g)].map(([, name = '']) => ({ name, in: 'path' }));
  const listed = [item.parameters, definition.parameters].flatMap((list) => (isList(list) ? list : []));
  const all = [...implied, ...listed].map((each) => resolved(each, document)).filter(({ name }) => name);
  return [...new Map(all.map((each) => [`${each.in} ${each.name}`, each])).values()];
}

/** `isSupplied` says which parameters Heddle fills in itself, and so are no arguments. */
export function planOf(
  operation: Operation,
  document: ApiDocument,
  isSupplied: (place: string, name: string) => boolean,
): Plan {
  const fields = new Map<string, { readonly schema: Json; readonly required: boolean }>();
  const isTaken = (name: string) => [...fields.keys()].some((each) => identifierOf(each) === identifierOf(name));
  const parameters: Parameter[] = [];
  for (const parameter of declaredParameters(operation, document)) {
    const [name, place] = [String(parameter.name), String(parameter.in)];
    if (isSupplied(place, name) || (place === 'header' && OWN_HEADERS.includes(name.toLowerCase()))) continue;
    const media = mediaOf(parameter);
    const usual = place === 'query' || place === 'cookie' ? 'form' : 'simple';
    const style = media && isJsonType(media.type) ? 'json' : String(parameter.style ?? usual);
    const isElsewhere = parameters.some((each) => each.in !== place && identifierOf(each.name) === identifierOf(name));
    const argument = isElsewhere ? `${place}_${name}` : name;
    const schema = inlined(media?.schema ?? parameter.schema, document, 'request');
    // An id too long for a number is held as text.
    const long = schema.type === 'integer' &&
      schema.format === 'int64' && { type: ['integer', 'string'], pattern: '^-?\\d+$' };
    const described = typeof parameter.description === 'string' && { description: parameter.description };
    fields.set(argument, {
      schema: { ...schema, ...long, ...described },
      required: place === 'path' || parameter.required === true,
    });
    parameters.push({ argument, name, in: place, style, explode: (parameter.explode ?? style === 'form') === true });
  }

  const requestBody = resolved(operation.definition.requestBody, document);
  const media = /^(GET|HEAD)$/.test(operation.method) ? undefined : mediaOf(requestBody);
  let body: Plan['body'];
  if (media) {
    const schema = inlined(media.schema, document, 'request');
    const own = Object.entries(isObject(schema.properties) ? schema.properties : {});
    const required = requestBody.required === true;
    const hasFields = isJsonType(media.type) || /urlencoded|form-data/.test(media.type);
    const listsFields = own.length > 0 ? !schema.additionalProperties : schema.additionalProperties === false;
    const isFlat = hasFields && listsFields && !schema.anyOf;
    if (isFlat && !own.some(([name]) => isTaken(name))) {
      const needed = isList(schema.required) && required ? schema.required : [];
      for (const [name, field] of own) fields.set(name, { schema: field, required: needed.includes(name) });
      body = { ...media, schema, required };
    } else {
      const whole = isTaken('body') ? 'request_body' : 'body';
      fields.set(whole, { schema: hasFields ? schema : { type: 'string' }, required });
      body = { ...media, schema, whole, required };
    }
  }
  const properties = Object.fromEntries([...fields].map(([name, { schema }]) => [name, schema]));
  const required = [...fields].flatMap(([name, field]) => (field.required ? [name] : []));
  return { input: { type: 'object', properties, required, additionalProperties: false }, parameters, body };
}

/** The schema of what an operation returns when it succeeds, if that is JSON and the document says. */
export function outputOf({ definition }: Operation, document: ApiDocument): JsonObject | undefined {
  const successes = Object.entries(resolved(definition.responses, document)).filter(([status]) => /^2/.test(status));
  const schemas = successes.flatMap(([, response]) => {
    const media = mediaOf(resolved(response, document));
    if (!media?.schema || !isJsonType(media.type)) return [];
    const text = JSON.stringify(media.schema);
    const schema = document.outputs.get(text) ?? inlined(media.schema, document, 'response');
    document.outputs.set(text, schema);
    return [schema];
  });
  return schemas.length > 1 ? { anyOf: schemas } : schemas[0];
}
