import { isList, isObject, type Json, type JsonObject } from '../../json.ts';

function parsed(text: string): Json {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** The fields in which servers put an error, or its text. `raw` is where OpenRouter quotes the provider behind it. */
const FIELDS = ['error', 'errors', 'message', 'detail', 'msg', 'metadata', 'raw'];
const MAX_DEPTH = 8;

function texts(value: Json | undefined, depth: number): readonly string[] {
  if (depth > MAX_DEPTH) return [];
  if (isList(value)) return value.flatMap((each) => texts(each, depth + 1));
  if (isObject(value)) return FIELDS.flatMap((field) => texts(value[field], depth + 1));
  if (typeof value !== 'string') return [];
  const inner = parsed(value);
  if (typeof inner !== 'object') return [value];
  const found = texts(inner, depth + 1);
  return found.length > 0 || !/\w/.test(value) ? found : [value];
}

/** A provider's own words in the body of an error, whatever its shape. Empty if it has none. */
export function readErrorWords(body: string): string {
  return [...new Set(texts(body, 0))].join(': ');
}

const objectsIn = (list: Json | undefined) => (isList(list) ? list.filter(isObject) : []);

/** A model's refusal in either of OpenAI's formats, as an error. Some SDK packages read it as an empty or broken reply. */
function findRefusal({ choices, output }: JsonObject): JsonObject | undefined {
  const parts = [
    ...objectsIn(choices).map(({ message }) => message),
    ...objectsIn(output).flatMap(({ content }) => content),
  ];
  const message = parts.filter(isObject).find(({ refusal }) => refusal)?.refusal;
  return message ? { code: 'content_filter', message } : undefined;
}

/** The response as a failure if it holds an error under a status of success, as OpenRouter's do once they have begun. */
export async function revealError(response: Response): Promise<Response> {
  if (!response.ok) return response;
  // A body that cannot be read is reported by whoever reads it next.
  const text = await response
    .clone()
    .text()
    .catch(() => '');
  const [body] = [parsed(text)].flat();
  if (!isObject(body)) return response;
  const error = body.error || objectsIn(body.choices)[0]?.error || findRefusal(body);
  if (!error) return response;
  const code = isObject(error) ? Number(error.code) : Number.NaN;
  const status = Number.isInteger(code) && code >= 400 && code < 600 ? code : 502;
  return new Response(JSON.stringify({ error }), { status, headers: response.headers });
}
