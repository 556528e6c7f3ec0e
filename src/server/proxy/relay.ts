import { assemble, streamOf } from './chunks.ts';
import type { Turn } from './turn.ts';
import { type Answer, bodyOf, failureOf } from './upstream.ts';
import { type Completion, completionIn, ProxyError } from './wire.ts';

const LAST_EVENT = /^data: ?\[DONE\]/m;

/** Why a reply cannot be used, if it cannot. */
function faultOf(completion: Completion | undefined, whole: boolean, model: string): ProxyError | undefined {
  if (completion?.error) return failureOf(502, completion, model);
  if (whole && completion?.choices) return undefined;
  const message = `The server of ${model} did not send a whole chat completion. Check its address, or try again.`;
  return new ProxyError(502, message, { code: 'upstream_invalid' });
}

/** A stream that is passed on as it comes, and read only once it has ended. */
function passedOn({ pieces }: Answer, turn: Turn, model: string, abort: () => void): ReadableStream<Uint8Array> {
  let seen = '';
  let cancelled = false;
  let settled = false;
  // Reading waits until the last piece is on its way, and still comes before the client's next request.
  const settle = (otherwise?: unknown) => {
    if (settled) return;
    settled = true;
    setImmediate(() => {
      const { completion, whole } = assemble(seen);
      if (whole) turn.replied(completion);
      else turn.failed(otherwise ?? faultOf(completion, whole, model));
    });
  };
  return new ReadableStream({
    async pull(controller) {
      let last: string | undefined;
      try {
        const { done, value } = await pieces.next();
        if (cancelled) return;
        if (!done) {
          seen += value;
          if (LAST_EVENT.test(value)) settle();
          return controller.enqueue(Buffer.from(value));
        }
        settle();
      } catch (error) {
        if (cancelled) return;
        settle(error);
        // The status has been sent. OpenAI's clients raise an error that comes as an event.
        if (error instanceof ProxyError) last = `\ndata: ${error.body}\n\n`;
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
export async function relay(answer: Answer, turn: Turn, model: string, abort: () => void) {
  if (answer.streams && !turn.edits) return passedOn(answer, turn, model, abort);
  const body = await bodyOf(answer);
  const { completion: draft, whole } = answer.streams
    ? assemble(body)
    : { completion: completionIn(body), whole: true };
  const fault = faultOf(draft, whole, model);
  if (fault || !draft) throw fault;
  const delivered = turn.edits ? await turn.edit(draft) : draft;
  turn.replied(delivered, draft);
  if (delivered === draft) return body;
  return answer.streams ? streamOf(delivered) : JSON.stringify(delivered);
}
