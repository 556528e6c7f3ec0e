import type { ModelUsage } from '../../conversation/usage.ts';
import { own } from '../../json.ts';
import { type ChatModel, ModelError, type ModelRequest, type Models, type Role } from '../../models/model.ts';

/** What a million tokens cost, by the model's name. `*` stands for any other. */
export type Prices = Readonly<Record<string, { readonly input: number; readonly output: number }>>;

/** What some requests cost. `money` is null when a model has no price. Replies from the disk cache are free. */
export function costOf(usage: readonly ModelUsage[], prices: Prices): { tokens: number; money: number | null } {
  let tokens = 0;
  let money: number | null = 0;
  for (const { model, inputTokens, outputTokens } of usage.filter(({ cached }) => !cached)) {
    const price = own(prices, model) ?? own(prices, '*');
    tokens += inputTokens + outputTokens;
    money = price && money !== null ? money + (inputTokens * price.input + outputTokens * price.output) / 1e6 : null;
  }
  return { tokens, money };
}

/** The limits on the models of one conversation. */
export interface Metering {
  /** Whether the experiment has been stopped, or has spent all that it may. */
  readonly mustStop: () => boolean;
  readonly signal?: AbortSignal;
  readonly spent: (usage: ModelUsage) => void;
  readonly maxReplyTokens?: number;
}

/** The models of one conversation, with a record of their use. */
export interface Meter {
  readonly models: Models;
  readonly usage: readonly ModelUsage[];
  /** Set once a request has failed through no fault of the method, so that the conversation must not be scored. */
  readonly interruption: { readonly outage?: string } | undefined;
}

/** A prompt that outgrows the model is the method's doing. Any other refusal is the server's or the key's. */
function isOutage({ fault, message }: ModelError): boolean {
  if (fault === 'rejected') return !/context (size|length|window)|too long|too many tokens/i.test(message);
  return fault === 'unreachable' || fault === 'timeout';
}

/** Watches every request that a conversation makes, and refuses them once it is interrupted. */
export function meter(
  modelFor: Models['for'],
  { mustStop, signal, spent, maxReplyTokens = Infinity }: Metering,
): Meter {
  const usage: ModelUsage[] = [];
  let interruption: Meter['interruption'];

  async function watched<Request extends ModelRequest, T>(request: Request, send: (request: Request) => Promise<T>) {
    if (mustStop()) interruption ??= {};
    if (interruption) throw new ModelError('rejected', 'The experiment has stopped.');
    const onUsage = (each: ModelUsage) => {
      usage.push(each);
      spent(each);
      request.onUsage?.(each);
    };
    try {
      return await send({ ...request, onUsage, signal: AbortSignal.any([signal ?? [], request.signal ?? []].flat()) });
    } catch (error) {
      if (signal?.aborted) interruption ??= {};
      else if (error instanceof ModelError && isOutage(error) && !request.signal?.aborted)
        interruption ??= { outage: error.message };
      throw error;
    }
  }

  function metered(role: Role): ChatModel | undefined {
    const model = modelFor(role);
    const capped = (asked = Infinity) => (asked > maxReplyTokens ? { maxTokens: maxReplyTokens } : {});
    return (
      model && {
        name: model.name,
        chat: (request) => watched({ ...request, ...capped(request.maxTokens) }, (each) => model.chat(each)),
        object: (request) => watched(request, (each) => model.object(each)),
      }
    );
  }

  return {
    models: { for: metered },
    usage,
    get interruption() {
      return interruption;
    },
  };
}
