import { isDeepStrictEqual } from 'node:util';
import type { CallToolResult, ListToolsResult, MCPClient } from '@ai-sdk/mcp';
import { HeddleError, messageOf } from '../errors.ts';
import { isList, isObject, type JsonObject } from '../json.ts';
import { namedFields } from './fields.ts';
import { addressOf, causeOf, parseExactly } from './http.ts';
import { Connection, type McpServer, START_TIMEOUT_MS } from './mcp-connection.ts';
import { checkOptions, notPerformed, type Offer, type SourceOptions, type ToolSource, toolsFrom } from './source.ts';
import { ToolFailure } from './tool.ts';

const MAX_PAGES = 1000;

/** An MCP server, and how its tools are taken. */
export interface McpOptions extends McpServer, SourceOptions {
  /** Promises that a tool that reports an error has changed nothing. Otherwise such a write's outcome is unknown. */
  readonly errorsChangeNothing?: boolean;
}

/** Each part of a result: its text, as JSON if that is an object or a list. One part stands alone. */
function partsOf(result: CallToolResult, parse: (text: string) => unknown = parseExactly): unknown {
  if (!isList(result.content)) return 'toolResult' in result ? result.toolResult : null;
  const values = result.content.map((part) => {
    if (!isObject(part) || typeof part.text !== 'string') return part;
    try {
      return /^\s*[{[]/.test(part.text) ? parse(part.text) : part.text;
    } catch {
      return part.text;
    }
  });
  return values.length > 1 ? values : values[0];
}

/** Whether a value holds a number that may be a 64-bit id which has lost its last digits. */
function isRounded(value: unknown): boolean {
  if (typeof value === 'number') return Math.abs(value) > Number.MAX_SAFE_INTEGER && Math.abs(value) <= 2 ** 64;
  return typeof value === 'object' && value !== null && Object.values(value).some(isRounded);
}

/** Structured content, or else the parts. The SDK rounds long numbers in the former, so those are read from its copy as text. */
function contentOf(result: CallToolResult): unknown {
  const { structuredContent: structured } = result;
  if (structured == null) return partsOf(result);
  if (!isRounded(structured)) return structured;
  // Python's servers put what is not an object under `result`, and send a list as one part for each item.
  const forms = (parts: unknown) => [parts, { result: parts }, { result: [parts] }];
  const at = forms(partsOf(result, JSON.parse)).findIndex((form) => isDeepStrictEqual(form, structured));
  if (at >= 0) return forms(partsOf(result))[at];
  throw new Error('The result holds a whole number that is too long to read exactly. Have the server send it as text.');
}

/** How the reference servers report that a tool ran, but returned what its schema forbids. The code is that of bad arguments. */
const BAD_RESULT = /Output validation|tools\/call result|structured content/i;

/** Whether a server's complaint says that it refused the call before running it. */
function isRefusal(message: string, code: unknown): boolean {
  const isInvalid =
    code === -32601 || code === -32602 || /^MCP error -3260[12]: (Input validation|Tool \S+ )/.test(message);
  return isInvalid && !BAD_RESULT.test(message);
}

function offerOf(
  listed: ListToolsResult['tools'][number],
  connection: Connection,
  options: McpOptions,
  label: string,
): Offer {
  const { name, description = listed.title, annotations } = listed;
  const call = async (args: JsonObject, signal: AbortSignal, isWrite: boolean, isFirst = true): Promise<unknown> => {
    const unreachable = (error: unknown) => {
      return notPerformed(
        `${label} cannot be reached: ${connection.safe(causeOf(error).message)}`,
        'unreachable',
        isWrite,
      );
    };
    const pending = connection.client();
    const client = await pending.catch((error) => Promise.reject(unreachable(error)));
    // The client offers no other way to call a tool.
    const { execute } = client.toolsFromDefinitions({ tools: [listed] })[name] ?? {};
    let result: CallToolResult;
    try {
      // An MCP tool answers once; only the SDK's general type allows a stream.
      result = (await execute?.(args, { toolCallId: name, messages: [], abortSignal: signal })) as CallToolResult;
    } catch (error) {
      const { statusCode: status, code, retryAfterMs } = isObject(error) ? error : {};
      // This is how a server that has restarted turns away the old session.
      if (isFirst && (status === 404 || status === 400)) {
        connection.forget(pending);
        client.close().catch(() => {});
        return call(args, signal, isWrite, false);
      }
      if (causeOf(error).unsent) throw unreachable(error);
      const message = connection.safe(messageOf(error));
      if (status === 429) throw Object.assign(notPerformed(message, 'refused', isWrite), { retryAfterMs });
      const isTurnedAway = typeof status === 'number' && status >= 400 && status < 499 && status !== 408;
      throw isTurnedAway || isRefusal(message, code)
        ? new ToolFailure(message, { code: 'refused' })
        : Object.assign(new Error(message), { retryAfterMs });
    }
    if (!result.isError) return contentOf(result);
    const said = partsOf(result) ?? `${name} reported an error.`;
    const message = connection.safe(typeof said === 'string' ? said : JSON.stringify(said));
    const isSure =
      !isWrite || (options.errorsChangeNothing && !BAD_RESULT.test(message)) || isRefusal(message, undefined);
    throw isSure ? new ToolFailure(message) : new Error(message);
  };
  return {
    name,
    readOnly: annotations?.readOnlyHint === true,
    define(isWrite) {
      const fields = namedFields(JSON.parse(JSON.stringify(listed.inputSchema)), `${label}: \`${name}\``);
      return {
        description,
        inputSchema: fields.schema,
        outputSchema: listed.outputSchema,
        execute: (args, { signal }) => call(fields.restore(args), signal, isWrite),
      };
    },
  };
}

async function listTools(client: MCPClient): Promise<ListToolsResult['tools']> {
  const tools: ListToolsResult['tools'] = [];
  let cursor: string | undefined;
  for (let page = 0; page < MAX_PAGES; page++) {
    const listed = await client.listTools({ params: { cursor }, options: { timeout: START_TIMEOUT_MS } });
    tools.push(...listed.tools);
    cursor = listed.nextCursor;
    if (!cursor) return tools;
  }
  throw new Error(`its list of tools has more than ${MAX_PAGES} pages`);
}

/** The tools of an MCP server. Each is a write unless it declares `readOnlyHint` or `tools` says otherwise. */
export function mcpTools(options: McpOptions): ToolSource {
  const kinds = { command: 'string', args: 'list', env: 'object', cwd: 'string', url: 'string' };
  checkOptions(options, { ...kinds, headers: 'object|function', errorsChangeNothing: 'boolean' }, 'mcpTools');
  const { command, url } = options;
  if ((command === undefined) === (url === undefined)) {
    throw new HeddleError('mcpTools needs one server. Give either `command`, to start one, or `url`.');
  }
  const label = `The MCP server ${url === undefined ? `\`${command}\`` : addressOf(url, 'mcpTools: `url`').origin}`;
  return {
    label,
    async open(folder) {
      const connection = new Connection(options, folder);
      try {
        const listed = await connection
          .client()
          .then(listTools)
          .catch((error) => {
            const remedy =
              url === undefined
                ? 'Check `command` and `args`, by running them yourself.'
                : 'Check `url` and `headers`.';
            const cause = connection.safe(causeOf(error).message).slice(0, 300);
            throw new HeddleError(`${label} did not list its tools: ${cause}. ${remedy}`, 'unavailable');
          });
        const offers = listed.map((each) => offerOf(each, connection, options, label));
        return { tools: toolsFrom(offers, options, label), close: () => connection.close() };
      } catch (error) {
        await connection.close();
        throw error;
      }
    },
  };
}
