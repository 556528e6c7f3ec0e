import type { ReplyFormat } from './api.ts';
import type { Turn } from './turn.ts';
import { type Answer, bodyOf, failureOf } from './upstream.ts';
import { ProxyError } from './wire.ts';

/** The reply in a body. Throws `ProxyError` if there is none that can be used. */
export function replyIn<Reply>(format: ReplyFormat<Reply>, body: string, streams: boolean, model: string): Reply {
  const { reply, error } = format.read(body, streams);
  if (error) throw failureOf(502, { error }, model);
  if (reply) return reply;
  const message = `The server of ${model} did not send a whole ${format.noun}. Check its address, or try again.`;
  throw new ProxyError(502, message, { code: 'upstream_invalid' });
}

/** A stream that is passed on as it comes, and read only once it has ended. */
function passedOn<Reply>(format: ReplyFormat<Reply>, { pieces }: Answer, turn: Turn, abort: () => void) {
  let seen = '';
  let cancelled = false;
  let settled = false;
  // Reading waits until the last piece is on its way, and still comes before the client's next request.
  const settle = (otherwise?: unknown) => {
    if (settled) return;
    settled = true;
    setImmediate(() => {
      try {
        turn.replied(format.said(replyIn(format, seen, true, turn.model)));
      } catch (error) {
        turn.failed(otherwise ?? error);
      }
    });
  };
  return new ReadableStream<Uint8Array>({
    async pull(controller) {
      let last: string | undefined;
      try {
        const { done, value } = await pieces.next();
        if (cancelled) return;
        if (!done) {
          seen += value;
          if (format.lastEvent.test(value)) settle();
          return controller.enqueue(Buffer.from(value));
        }
        settle();
      } catch (error) {
        if (cancelled) return;
        settle(error);
        // The status has been sent. OpenAI's clients raise an error that comes as an event.
        if (error instanceof ProxyError) last = format.errorEvent(error);
      }
      if (last) controller.enqueue(Buffer.from(last));
      controller.close();
    },
    cancel() {
      cancelled = true;
      settle('The client left before the reply had ended.');
      abort();
    },
  });
}

/** The body for the client. A reply that nothing edits is the server's own, to the byte. `abort` drops the server. */
export async function relay<Reply>(format: ReplyFormat<Reply>, answer: Answer, turn: Turn, abort: () => void) {
  if (answer.streams && !turn.edits) return passedOn(format, answer, turn, abort);
  const body = await bodyOf(answer);
  const draft = replyIn(format, body, answer.streams, turn.model);
  turn.drafted(format.said(draft));
  const delivered = turn.edits ? await format.edit(draft, (text) => turn.edit(text), turn.fallback) : draft;
  turn.replied(format.said(delivered));
  // A stream is written anew, since its pieces could say more than the whole that was checked.
  if (answer.streams) return format.streamOf(delivered);
  return delivered === draft ? body : JSON.stringify(delivered);
}
