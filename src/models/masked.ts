import { type Json, mapStrings } from '../json.ts';
import type { Known } from '../secrets/echoes.ts';
import { createNumbering } from '../secrets/numbering.ts';
import { maskRecord } from '../secrets/records.ts';
import { reveal } from '../secrets/reveal.ts';
import type { ChatModel, ModelMessage, ModelRequest } from './model.ts';

/** A request with handles for its secrets. */
function maskedRequest<Request extends ModelRequest>(request: Request): { request: Request; known: Known[] } {
  const { replace, known } = createNumbering();
  const mask = (text: string) =>
    maskRecord(text, (secret) => replace({ ...secret, written: text.slice(secret.start, secret.end) }));
  const maskMessage = (message: ModelMessage): ModelMessage => ({
    ...message,
    content: mask(message.content),
    ...('calls' in message &&
      message.calls && { calls: message.calls.map((call) => ({ ...call, args: mapStrings(call.args, mask) })) }),
  });
  const masked = {
    ...request,
    system: request.system && mask(request.system),
    messages: request.messages.map(maskMessage),
  };
  return { request: masked, known: known() };
}

/**
 * A model that is sent no card number or password, whoever wrote the prompt. Where its reply repeats a handle that was
 * made here, the caller gets back what it sent, so nothing is lost that only looked like a secret.
 */
export function maskedModel(model: ChatModel): ChatModel {
  return {
    ...model,
    async chat(asked) {
      const { request, known } = maskedRequest(asked);
      const reply = await model.chat(request);
      if (known.length === 0) return reply;
      const calls = reply.calls.map((call) => ({ ...call, args: reveal(call.args, known) }));
      return { ...reply, text: reveal(reply.text, known), calls };
    },
    object(asked) {
      const { request, known } = maskedRequest(asked);
      // A reply is parsed from JSON before its schema sees it.
      const parse = (value: unknown) => asked.schema.parse(reveal(value as Json, known));
      return model.object(known.length === 0 ? request : { ...request, schema: { ...asked.schema, parse } });
    },
  };
}
