// Stand-ins for the providers' own APIs. Each plays a script, as `scriptedModel` does, and refuses what the real one is
// known to refuse, in its words. The rules come from the providers' SDK packages and from public reports of their errors.
import { httpReply, isHttpReply, loopback, script } from './models.ts';

/** How many tokens a model that reasons spends before it replies. */
const THINKING = 3000;

class Refusal extends Error {
  constructor(message, status = 400) {
    super(message);
    this.status = status;
  }
}

function refuseIf(condition, message, status = 400) {
  if (condition) throw new Refusal(message, status);
}

function someSchema(schema, test) {
  return schema instanceof Object && (test(schema) || Object.values(schema).some((each) => someSchema(each, test)));
}

const UNIONS = ['oneOf', 'anyOf', 'allOf'];

function checkOpenAiTool({ name, parameters }) {
  refuseIf(!/^[\w-]+$/.test(name), "Invalid 'tools[0].name': string does not match pattern '^[a-zA-Z0-9_-]+$'.");
  refuseIf(name.length > 64, "Invalid 'tools[0].name': string too long. Expected a string with maximum length 64.");
  refuseIf(
    parameters.type !== 'object' || [...UNIONS, 'enum', 'not'].some((key) => key in parameters),
    `Invalid schema for function '${name}': schema must have type 'object' and not have 'oneOf'/'anyOf'/'allOf'/'enum'/'not' at the top level.`,
  );
  refuseIf(
    someSchema(parameters, ({ type, items }) => type === 'array' && !items),
    `Invalid schema for function '${name}': array schema missing items.`,
  );
}

const GEMINI_UNSIGNED = 'Function call is missing a thought_signature in functionCall parts.';
const isSignature = (value) => /^signed-\d+$|^skip_thought_signature_validator$/.test(value);
const starves = (model, limit) => model.reasons && limit !== undefined && limit <= THINKING;

async function responses(body, model, answer) {
  const { input, tools = [], include = [] } = body;
  const unknown = ['seed', 'stop', 'max_tokens', 'max_completion_tokens', 'reasoning_effort'].find(
    (key) => key in body,
  );
  refuseIf(unknown, `Unknown parameter: '${unknown}'.`);
  refuseIf(
    model.reasons && 'temperature' in body,
    "Unsupported parameter: 'temperature' is not supported with this model.",
  );
  refuseIf(!model.reasons && include.length > 0, 'Encrypted content is not supported with this model.');
  tools.forEach(checkOpenAiTool);
  for (const [index, item] of input.entries()) {
    const isLost = item.type === 'item_reference' || (item.type === 'reasoning' && !item.encrypted_content);
    refuseIf(isLost && body.store === false, `Item with id '${item.id}' not found.`, 404);
    refuseIf(
      item.type === 'reasoning' && !isSignature(item.encrypted_content),
      'The encrypted content could not be verified.',
    );
    refuseIf(
      model.reasons &&
        item.type === 'function_call' &&
        item.id &&
        !input.slice(0, index).some(({ type }) => type === 'reasoning'),
      `Item '${item.id}' of type 'function_call' was provided without its required 'reasoning' item.`,
    );
    refuseIf(item.call_id?.length > 64, `Invalid 'input[${index}].call_id': string too long.`);
  }
  const isStarved = starves(model, body.max_output_tokens);
  const { text, calls, signature } = isStarved ? { calls: [] } : await answer();
  const encrypted_content = include.includes('reasoning.encrypted_content') ? signature : null;
  const content = [{ type: 'output_text', text, annotations: [] }];
  return {
    id: `resp_${signature}`,
    created_at: 1,
    model: body.model,
    error: null,
    incomplete_details: isStarved ? { reason: 'max_output_tokens' } : null,
    output: [
      ...(model.reasons ? [{ type: 'reasoning', id: `rs_${input.length}`, summary: [], encrypted_content }] : []),
      ...(text ? [{ type: 'message', id: 'msg_1', role: 'assistant', content }] : []),
      ...calls.map(({ id, tool, args }) => ({
        type: 'function_call',
        id: `fc_${id}`,
        call_id: id,
        name: tool,
        arguments: args,
      })),
    ],
    usage: {
      input_tokens: 10,
      output_tokens: 5,
      total_tokens: 15,
      output_tokens_details: { reasoning_tokens: model.reasons ? 3 : 0 },
    },
  };
}

/** What is behind a Chat Completions endpoint: its rules, and what it adds to a message that has calls. */
const FAMILIES = {
  openai: {
    check(body, { reasons }) {
      refuseIf(
        reasons && 'max_tokens' in body,
        "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
      );
      refuseIf(
        reasons && (body.temperature ?? 1) !== 1,
        "Unsupported value: 'temperature' does not support 0 with this model. Only the default (1) value is supported.",
      );
      refuseIf(
        reasons && body.tools && body.reasoning_effort !== 'none',
        `Function tools with reasoning_effort are not supported for ${body.model} in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.`,
      );
      const isLong = body.messages.some(({ tool_calls = [] }) => tool_calls.some(({ id }) => id.length > 40));
      refuseIf(isLong, "Invalid 'messages[1].tool_calls[0].id': string too long.");
    },
  },
  gemini: {
    check({ messages }) {
      for (const { tool_calls: [first] = [] } of messages) {
        refuseIf(first && !isSignature(first.extra_content?.google?.thought_signature), GEMINI_UNSIGNED);
      }
    },
    sign(message, thought_signature) {
      message.tool_calls[0].extra_content = { google: { thought_signature } };
    },
    error: (error) => [{ error }],
  },
  openrouter: {
    check({ messages }) {
      for (const { tool_calls, reasoning_details } of messages) {
        refuseIf(tool_calls && !isSignature(reasoning_details?.[0]?.data), GEMINI_UNSIGNED);
      }
    },
    sign(message, data) {
      message.reasoning_details = [
        { type: 'reasoning.encrypted', data, id: message.tool_calls[0].id, format: 'google-gemini-v1' },
      ];
    },
    error: (error) => ({
      error: { code: error.code, message: 'Provider returned error', metadata: { raw: JSON.stringify({ error }) } },
    }),
  },
  deepseek: {
    check({ messages }) {
      const isBare = messages.some((message) => message.tool_calls && !message.reasoning_content);
      refuseIf(isBare, 'Missing `reasoning_content` field in the assistant message at message index 1.');
    },
    sign(message, signature) {
      message.reasoning_content = signature;
    },
  },
  gemma: {
    check({ messages }) {
      refuseIf(messages[0].role === 'system', 'System role not supported');
      const alternates = messages.every(({ role }, index) => (role === 'user') === (index % 2 === 0));
      refuseIf(!alternates, 'Conversation roles must alternate user/assistant/user/assistant/...', 500);
    },
  },
  mistral: {
    check({ messages }) {
      for (const [index, { role, tool_calls = [] }] of messages.entries()) {
        refuseIf(role === 'user' && messages[index - 1]?.role === 'tool', "Unexpected role 'user' after role 'tool'");
        const odd = tool_calls.find(({ id }) => !/^[a-zA-Z0-9]{9}$/.test(id));
        refuseIf(odd, `Tool call id was ${odd?.id} but must be a-z, A-Z, 0-9, with a length of 9.`);
      }
      const spoken = messages.filter(
        ({ role, tool_calls }) => role === 'user' || (role === 'assistant' && !tool_calls),
      );
      refuseIf(
        spoken.some(({ role }, index) => (role === 'user') !== (index % 2 === 0)),
        'After the optional system message, conversation roles must alternate user/assistant/user/assistant/...',
      );
    },
    error: ({ message }) => ({ object: 'error', message }),
  },
};

async function chat(body, model, answer) {
  const family = FAMILIES[model.family];
  family.check(body, model);
  for (const tool of body.tools ?? []) checkOpenAiTool(tool.function);
  const limit = body.max_completion_tokens ?? body.max_tokens;
  refuseIf(
    limit > model.maxOutput,
    `max_tokens is too large: ${limit}. This model supports at most ${model.maxOutput}.`,
  );
  const isStarved = starves(model, limit) && body.reasoning_effort !== 'none';
  const { text, calls, signature } = isStarved ? { calls: [] } : await answer();
  const message = { role: 'assistant', content: text || null };
  if (calls.length > 0) {
    message.tool_calls = calls.map(({ id, tool, args }) => ({
      id,
      type: 'function',
      function: { name: tool, arguments: args },
    }));
    family.sign?.(message, signature);
  }
  const finish_reason = isStarved ? 'length' : calls.length > 0 ? 'tool_calls' : 'stop';
  const usage = { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 };
  return { id: 'chatcmpl-1', model: body.model, choices: [{ index: 0, message, finish_reason }], usage };
}

async function anthropic(body, model, answer) {
  refuseIf(
    model.reasons && (body.temperature ?? 1) !== 1,
    '`temperature` may only be set to 1 when thinking is enabled.',
  );
  for (const { name, input_schema } of body.tools ?? []) {
    refuseIf(!/^[\w-]{1,128}$/.test(name), "tools.0.custom.name: String should match pattern '^[a-zA-Z0-9_-]{1,128}$'");
    refuseIf(
      UNIONS.some((key) => key in input_schema),
      'tools.0.custom.input_schema: input_schema does not support oneOf, allOf, or anyOf at the top level',
    );
    refuseIf(
      Object.keys(input_schema.properties).some((key) => !/^[\w.-]{1,64}$/.test(key)),
      "tools.0.custom.input_schema.properties: Property keys should match pattern '^[a-zA-Z0-9_.-]{1,64}$'",
    );
  }
  for (const block of body.messages.flatMap(({ content }) => content)) {
    refuseIf(block.type === 'thinking' && !isSignature(block.signature), 'Invalid `signature` in `thinking` block');
    refuseIf(
      block.type === 'tool_use' && !/^[\w-]+$/.test(block.id),
      "messages.1.content.0.tool_use.id: String should match pattern '^[a-zA-Z0-9_-]+$'",
    );
  }
  refuseIf(body.messages.at(-1).role !== 'user', 'The conversation must end with a user message.');
  const isStarved = starves(model, body.max_tokens);
  const { text, calls, signature = 'signed-0' } = isStarved ? { calls: [] } : await answer();
  return {
    type: 'message',
    id: 'msg_1',
    role: 'assistant',
    content: [
      ...(model.reasons ? [{ type: 'thinking', thinking: 'Let me see.', signature }] : []),
      ...(text ? [{ type: 'text', text }] : []),
      ...calls.map(({ id, tool, args }) => ({ type: 'tool_use', id, name: tool, input: JSON.parse(args) })),
    ],
    stop_reason: isStarved ? 'max_tokens' : calls.length > 0 ? 'tool_use' : 'end_turn',
    usage: { input_tokens: 10, output_tokens: 5 },
  };
}

async function gemini({ contents, tools, generationConfig }, model, answer) {
  for (const { name, parameters } of tools?.[0].functionDeclarations ?? []) {
    const place = '* GenerateContentRequest.tools[0].function_declarations[0]';
    refuseIf(!/^[A-Za-z_][\w.:-]{0,63}$/.test(name), `${place}.name: Invalid function name.`);
    refuseIf(
      someSchema(parameters, (each) => each.enum?.includes?.('')),
      `${place}.parameters.enum[0]: cannot be empty`,
    );
  }
  for (const [index, { parts }] of contents.entries()) {
    const calls = parts.filter((part) => part.functionCall);
    if (calls.length === 0) continue;
    refuseIf(
      contents[index - 1]?.role !== 'user',
      'Please ensure that function call turn comes immediately after a user turn or after a function response turn.',
    );
    refuseIf(
      contents[index + 1].parts.filter((part) => part.functionResponse).length !== calls.length,
      'Please ensure that the number of function response parts is equal to the number of function call parts of the function call turn.',
    );
    refuseIf(model.reasons && !calls[0].thoughtSignature, GEMINI_UNSIGNED);
    refuseIf(model.reasons && !isSignature(calls[0].thoughtSignature), 'Corrupted thought signature.');
  }
  const isStarved = starves(model, generationConfig.maxOutputTokens);
  const { text, calls, signature } = isStarved ? { calls: [] } : await answer();
  const parts = calls.map(({ tool, args }, index) => {
    return {
      functionCall: { name: tool, args: JSON.parse(args) },
      ...(index === 0 && model.reasons && { thoughtSignature: signature }),
    };
  });
  const content = { role: 'model', parts: [...(text ? [{ text }] : []), ...parts] };
  return {
    candidates: [{ content, finishReason: isStarved ? 'MAX_TOKENS' : 'STOP' }],
    usageMetadata: { promptTokenCount: 10, candidatesTokenCount: 5, thoughtsTokenCount: model.reasons ? 3 : 0 },
  };
}

const APIS = [
  ['responses', /\/responses$/, responses, (error) => ({ error })],
  ['chat', /\/chat\/completions$/, chat, (error, { family }) => FAMILIES[family].error?.(error) ?? { error }],
  [
    'anthropic',
    /\/messages$/,
    anthropic,
    (error) => ({ type: 'error', error: { type: 'invalid_request_error', ...error } }),
  ],
  ['gemini', /:generateContent$/, gemini, (error) => ({ error: { ...error, status: 'INVALID_ARGUMENT' } })],
];

/**
 * A provider on loopback, with one model behind all its APIs. The model `reasons` or not, and its `family` sets the rules
 * of Chat Completions. `without` lists APIs that are not there. Gives `{ origin, requests, refusals, close }`:
 * `requests` holds those that were answered from the script, each `{ api, url, headers, body, text }`. The state that
 * comes with reply number N is `signed-N`.
 */
export async function providerServer(replies, { without = [], ...traits } = {}) {
  const model = { family: 'openai', reasons: false, maxOutput: Infinity, ...traits };
  const { requests, answer } = script(replies);
  const refusals = [];
  const { origin, close } = await loopback(async (request) => {
    const path = request.url.split('?')[0];
    const [api, , handle, wrap] = APIS.find(([name, pattern]) => pattern.test(path) && !without.includes(name)) ?? [];
    if (!handle) return httpReply(404, { detail: 'Not Found' });
    const next = async () => {
      const reply = await answer({ api, ...request });
      if (isHttpReply(reply)) throw reply;
      return { ...reply, signature: `signed-${requests.length}` };
    };
    try {
      return httpReply(200, await handle(request.body, model, next));
    } catch (error) {
      if (isHttpReply(error)) return error;
      if (!(error instanceof Refusal)) throw error;
      refusals.push(error.message);
      return httpReply(error.status, wrap({ code: error.status, message: error.message }, model));
    }
  });
  return { origin, requests, refusals, close };
}
