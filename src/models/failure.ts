import { messageOf } from '../errors.ts';
import { isObject } from '../json.ts';
import { readRetryAfter } from '../tools/retry-after.ts';
import { ModelError, type ModelFault } from './model.ts';
import { readErrorWords } from './providers/errors.ts';
import type { Entry } from './spec.ts';

const MAX_DETAIL_LENGTH = 500;

/** Why one request failed. `message` starts with the model's name, and holds no key. */
export interface Failure {
  readonly fault: ModelFault;
  readonly message: string;
  /** Whether the same request may succeed shortly. */
  readonly passing: boolean;
  /** How long the server asked to be left alone. */
  readonly waitMs?: number;
  readonly status?: number;
  /** What the provider said, alone. */
  readonly words?: string;
}

/** Servers quote the key that they refuse, whole or in part, and so does `fetch` when a header is not valid. */
function withoutKeys(text: string, entry: Entry): string {
  const named = Object.entries(process.env).flatMap(([name, value = '']) => {
    return /KEY|TOKEN|SECRET|PASSWORD/i.test(name) && value.length >= 8 ? [value] : [];
  });
  const { apiKey = '', headers = {}, baseURL } = entry.provider ? entry : {};
  const query = baseURL ? [...new URL(baseURL).searchParams.values()] : [];
  const secrets = [apiKey, ...Object.values(headers), ...query, ...named].flatMap((each) => [
    each,
    ...each.split(/\s+/),
  ]);
  return secrets
    .filter((secret) => secret.length >= 4)
    .reduce((rest, secret) => rest.replaceAll(secret, '[key]'), text)
    .replace(/\b(sk-|Bearer\s+)[\w*.~+/=-]{6,}/g, '[key]');
}

/** Google gives the wait in the body of its error. */
function waitOf(headers: unknown, body: string): number | undefined {
  const seconds = /"retryDelay"\s*:\s*"(\d+(?:\.\d+)?)s"/.exec(body)?.[1];
  const asked = readRetryAfter((name) => (isObject(headers) ? headers[name] : undefined));
  return asked ?? (seconds === undefined ? undefined : Number(seconds) * 1000);
}

function remedyFor(status: number, detail: string): string {
  if (status < 400) return 'Redirects are not followed: give the final address.';
  if (status === 401 || status === 403 || /API key/i.test(detail)) return 'Check the key.';
  if (status === 404) return 'Check the name of the model and its address.';
  if (status === 402 || status === 429) return "Check the account's quota, or lower `concurrency`.";
  if (/json_schema|response_format/.test(detail)) return "If the server has no JSON schemas, set `json: 'prompt'`.";
  if (/support.{0,20}tool|tool.choice/i.test(detail)) return "If it has no tool calling, set `toolCalls: 'schema'`.";
  return status >= 500 ? 'Try again later, or list a second model to fall back on.' : "Check the model's settings.";
}

/** What an error thrown while asking a model amounts to. */
export function failureOf(error: unknown, entry: Entry): Failure {
  const failure = (fault: ModelFault, text: string, passing = false) => {
    return { fault, passing, message: text.startsWith(`${entry.name} `) ? text : `${entry.name} ${text}` };
  };
  if (error instanceof ModelError) return failure(error.fault, error.message);
  const { statusCode: status, responseBody = '', responseHeaders, isRetryable, name } = isObject(error) ? error : {};
  const body = String(responseBody);
  const isRefusal = typeof status === 'number' && status >= 300;
  const said = withoutKeys((isRefusal && readErrorWords(body)) || messageOf(error), entry)
    .replace(/\s+/g, ' ')
    .slice(0, MAX_DETAIL_LENGTH);
  const detail = said.replace(/[. ]+$/, '') || 'no reason given';
  if (/"(code|type)"\s*:\s*"(content_filter|content_policy_violation)"/.test(body)) {
    return failure('refused', `refused the request by its content filter: ${detail}.`);
  }
  if (isRefusal) {
    const isBusy = status === 408 || status === 409 || status === 429 || status >= 500;
    const text = `answered ${status}: ${detail}. ${remedyFor(status, detail)}`;
    const passing = isBusy && !body.includes('insufficient_quota');
    const waitMs = waitOf(responseHeaders, body);
    return { ...failure(passing ? 'unreachable' : 'rejected', text, passing), waitMs, status, words: detail };
  }
  if (name === 'AI_UnsupportedFunctionalityError') {
    return { ...failure('rejected', `cannot be sent this request: ${detail}.`), status: 400, words: detail };
  }
  if (isRetryable !== true && (typeof status === 'number' || name === 'AI_InvalidResponseDataError')) {
    return failure('malformed', `did not answer in its provider's format: ${detail}. Check its address.`);
  }
  return failure('unreachable', `could not be reached: ${detail}. Check its address and server.`, isRetryable === true);
}
