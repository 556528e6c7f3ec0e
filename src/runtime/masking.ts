import type { LogEvent } from '../conversation/log.ts';
import { isObject } from '../json.ts';
import { hideHandles } from '../secrets/handles.ts';
import { redactDraft } from '../secrets/redact.ts';
import type { Commit, NewInput, Store } from '../store/store.ts';
import type { Driver } from './driver.ts';
import type { Machine } from './machine.ts';
import type { About, Vault } from './vault.ts';

// A machine is pure, so its state, its events and its prompts hold only what its inputs and the project's files do.
// Input comes from the queue, from an effect, or with a stream's creation. All three are masked here, for every machine.

/** The fields of an input that address it, or that a provider has signed. Changing one would break what it belongs to. */
const UNTOUCHED = new Set(['type', 'key', 'request', 'by', 'from', 'member', 'workflow', 'at', 'ms', 'reasoning']);

function concealInput<Input>(vault: Vault, stream: string, input: Input, about?: About): Input {
  if (!isObject(input)) return vault.conceal(stream, input, about);
  let masked: Input = input;
  for (const field in input) {
    const value = input[field];
    const safe = UNTOUCHED.has(field) ? value : vault.conceal(stream, value, about);
    if (safe !== value) masked = { ...masked, [field]: safe };
  }
  return masked;
}

/** A draft may hold what only the guards look for, such as a key, or a card number that a workflow spells out. */
function withoutDraftSecrets(event: LogEvent): LogEvent {
  const { type, data } = event;
  if (type !== 'reply.guarded' || !isObject(data) || typeof data.original !== 'string') return event;
  return { ...event, data: { ...data, original: redactDraft(data.original, String(data.text ?? '')) } };
}

/** The store, with every input masked before it is queued, and the secrets of a cluster shared before their handles. */
export function maskedStore(store: Store, vault: Vault): Store {
  const masked = <Queued extends NewInput>(stream: string, input: Queued): Queued => {
    const body = concealInput(vault, stream, input.body);
    return body === input.body ? input : { ...input, body };
  };
  const afterSharing = <Result>(stream: string, stored: unknown, save: () => Promise<Result>) =>
    vault.share(stream, stored)?.then(save) ?? save();

  function maskedCommit(commit: Commit): Commit {
    const { events, sends, opened } = commit;
    if (!sends?.length && !opened?.length && !events.some(({ type }) => type === 'reply.guarded')) return commit;
    return {
      ...commit,
      events: events.map(withoutDraftSecrets),
      sends: sends?.map((send) => masked(send.stream, send)),
      opened: opened?.map((request) => ({
        ...request,
        question: hideHandles(request.question),
        summary: hideHandles(request.summary),
      })),
    };
  }

  return {
    ...store,
    enqueue(stream, input, lease) {
      const safe = masked(stream, input);
      return afterSharing(stream, safe, () => store.enqueue(stream, safe, lease));
    },
    commit(commit) {
      const safe = maskedCommit(commit);
      return afterSharing(commit.snapshot.id, safe, () => store.commit(safe));
    },
    requests: {
      ...store.requests,
      async settle(id, outcome, input) {
        const stream = (await store.requests.get(id))?.conversationId;
        if (stream === undefined) return false;
        const [answer, safe] = [vault.conceal(stream, outcome.answer), masked(stream, input)];
        return afterSharing(stream, safe, () => store.requests.settle(id, { ...outcome, answer }, safe));
      },
    },
  };
}

/** The driver, with the first input of every stream and the result of every effect masked. `published` is the knowledge. */
export function maskedDriver(driver: Driver, vault: Vault, published: (text: string) => boolean): Driver {
  function maskedMachine<State extends { readonly id: string }, Input>(
    machine: Machine<State, Input>,
  ): Machine<State, Input> {
    return {
      ...machine,
      async perform(state) {
        // A model may repeat an order's number from the conversation, or the guests' password from the knowledge.
        const isPublic: About['isPublic'] = ({ kind, value }) =>
          published(value) || (kind === 'card' && JSON.stringify(state).replace(/[ -]/g, '').includes(value));
        return concealInput(vault, state.id, await machine.perform(state), { isPublic });
      },
    };
  }
  return {
    ...driver,
    register: (machine) => driver.register(maskedMachine(machine)),
    create: (machine, stream, state, first) =>
      driver.create(maskedMachine(machine), stream, state, concealInput(vault, stream.id, first)),
  };
}
