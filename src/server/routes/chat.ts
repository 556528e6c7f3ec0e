import type { Context } from 'hono';
import { type ConversationEvent, type EventOf, fromLog, toLog } from '../../conversation/events.ts';
import { HeddleError } from '../../errors.ts';
import { Gate } from '../../gate.ts';
import { follow } from '../../runtime/follow.ts';
import { CONVERSATION, latestIn, openState } from '../../runtime/snapshots.ts';
import { hideHandles } from '../../secrets/handles.ts';
import type { Snapshot } from '../../store/store.ts';
import { bearerOf } from '../access.ts';
import { type Caller, issueToken } from '../credentials.ts';
import { createEventStreams } from '../event-stream.ts';
import { Refusal } from '../problems.ts';
import { rate, unratedTask } from '../ratings.ts';
import { type Route, route, type Site } from '../route.ts';
import {
  EventsQuery,
  MessageRequest,
  RatingRequest,
  Reply,
  Started,
  StartRequest,
  Token,
  Transcript,
} from '../schemas.ts';
import { start } from '../starts.ts';

/** A conversation's snapshot, or a 404. */
export async function storedConversation({ runtime }: Site, id: string): Promise<Snapshot> {
  const snapshot = await runtime.store.snapshot(id);
  if (snapshot?.kind === CONVERSATION) return snapshot;
  throw new HeddleError('There is no such conversation. It may have been erased: start another.', 'not-found');
}

/** An event as a customer may see it, with each field named so that a new one stays hidden. */
function forCustomer(event: ConversationEvent): EventOf<'message'> | EventOf<'turn.ended'> | undefined {
  const { stream, sequence, time, version } = event;
  const envelope = { stream, sequence, time, version, from: event.from.replace(/^expert:.*/s, 'expert') };
  if (event.type === 'message')
    return {
      ...envelope,
      to: event.to,
      type: event.type,
      data: { id: event.data.id, text: hideHandles(event.data.text) },
    };
  if (event.type !== 'turn.ended') return undefined;
  const { status, asking, message } = event.data;
  // How long a turn took could tell whether a claimed customer exists.
  return { ...envelope, type: event.type, data: { status, asking, message, ms: 0 } };
}

function checkAnonymous({ runtime }: Site, { verified, inputs = {}, workflow }: StartRequest): void {
  if (verified || Object.keys(inputs).length > 0)
    throw new Refusal('forbidden', "Only the operator's key may set `verified` or `inputs`. Start from your server.");
  // An internal workflow and one that does not exist get the same answer.
  if (workflow !== undefined && !runtime.reading.workflows.has(workflow))
    throw new Refusal('forbidden', "That workflow cannot be started without the operator's key.");
}

async function mayRead({ runtime }: Site, caller: Caller | undefined, id: string): Promise<boolean> {
  if (caller?.role !== 'expert') return caller?.role === 'operator' || caller?.role === 'customer';
  const { items } = await runtime.store.requests.list({ stream: id, status: 'open', teams: caller.teams });
  return items.some(({ kind, claimedBy }) => kind === 'hand-off' && claimedBy === caller.name);
}

async function readable(site: Site, caller: Caller, id: string): Promise<Snapshot> {
  if (await mayRead(site, caller, id)) return storedConversation(site, id);
  throw new Refusal('forbidden', 'An expert may read a conversation while they hold its hand-off. Claim it first.');
}

function lastEventId({ req }: Context): number | undefined {
  const header = req.header('last-event-id');
  if (!header) return undefined;
  if (/^\d{1,9}$/.test(header)) return Number(header);
  throw new Refusal('invalid', 'Last-Event-ID must be the `id` of an event of this stream.');
}

/** Starting a conversation and talking in it: all that a conversation's token reaches. */
export function chatRoutes(site: Site): Route[] {
  const { runtime } = site;
  const turns = new Gate(site.settings.concurrency);
  const { store } = runtime;
  const streamOf = createEventStreams(site);

  async function* visibleEvents(id: string, after: number, bearer: string, signal: AbortSignal) {
    for await (const stored of follow(runtime, id, { after, signal })) {
      const shown = fromLog([stored]).flatMap((event) => forCustomer(event) ?? []);
      if (shown.length === 0) continue;
      // A stream can outlive its key, its token or its hand-off.
      if (!(await mayRead(site, await site.identify(bearer), id))) return;
      yield* toLog(shown);
    }
  }

  return [
    route({
      method: 'post',
      path: '/v1/conversations',
      name: 'startConversation',
      summary: 'Start a conversation',
      access: ['operator', 'anonymous'],
      body: StartRequest,
      response: Started,
      status: 201,
      headers: { 'Idempotency-Key': 'Repeating a start with the same key gives the same conversation' },
      handle({ body, caller, context }) {
        if (caller.role !== 'operator') checkAnonymous(site, body);
        return turns.run(() => start(site, caller, body, context.req.header('idempotency-key')));
      },
    }),
    route({
      method: 'post',
      path: '/v1/conversations/{id}/messages',
      name: 'sendMessage',
      summary: "Send the customer's message, and get the reply",
      access: ['operator', 'customer'],
      body: MessageRequest,
      response: Reply,
      async handle({ params, body, caller }) {
        // A token exists only as long as its conversation does.
        if (caller.role !== 'customer') await storedConversation(site, params.id);
        else if (caller.origin) site.allowance.charge(caller.origin, body.text);
        return turns.run(() => runtime.intake.send(params.id, body.text, body.id));
      },
    }),
    route({
      method: 'get',
      path: '/v1/conversations/{id}/messages',
      name: 'getMessages',
      summary: 'The messages so far, and what the conversation waits for',
      access: ['operator', 'customer', 'expert'],
      response: Transcript,
      async handle({ params, caller }) {
        const snapshot = await readable(site, caller, params.id);
        const { sequence } = snapshot;
        const events = fromLog(await store.events(params.id)).filter((event) => event.sequence <= sequence);
        const messages = events
          .map(forCustomer)
          .flatMap((event) => (event?.type === 'message' ? { ...event.data, time: event.time, from: event.from } : []));
        const { status, asking } = latestIn(snapshot);
        return { messages, status, asking, sequence, unrated: status === 'done' ? unratedTask(events) : undefined };
      },
    }),
    route({
      method: 'post',
      path: '/v1/conversations/{id}/rating',
      name: 'rateTask',
      summary: 'Rate a task that has ended. A later rating of the same task takes its place',
      access: ['operator', 'customer'],
      body: RatingRequest,
      async handle({ params, body, caller }) {
        await storedConversation(site, params.id);
        if (caller.role === 'customer' && caller.origin) site.allowance.charge(caller.origin, body.comment ?? '');
        await turns.run(() => rate(runtime, params.id, body));
      },
    }),
    route({
      method: 'post',
      path: '/v1/conversations/{id}/next',
      name: 'startNextConversation',
      summary: 'Start the conversation that follows a closed one. Its customer is not verified',
      access: ['customer'],
      response: Started,
      status: 201,
      async handle({ params, caller, context }) {
        const { life, locale, timeZone, currency } = await openState(
          runtime,
          await storedConversation(site, params.id),
        );
        if (life.status !== 'closed')
          throw new HeddleError('This conversation is still open. Go on in it.', 'conflict');
        // With the token as its key, a closed conversation has only one successor.
        return turns.run(() => start(site, caller, { locale, timeZone, currency }, bearerOf(context)));
      },
    }),
    route({
      method: 'get',
      path: '/v1/conversations/{id}/events',
      name: 'followEvents',
      summary: 'Follow the log as server-sent events. Only the operator sees more than `message` and `turn.ended`',
      access: ['operator', 'customer', 'expert'],
      query: EventsQuery,
      response: 'text/event-stream',
      async handle({ params: { id }, query, caller, context }) {
        await readable(site, caller, id);
        const after = lastEventId(context) ?? query.after;
        // Nobody would read or cancel the body.
        if (context.req.method === 'HEAD')
          return new Response(null, { headers: { 'content-type': 'text/event-stream' } });
        if (caller.role === 'operator') return streamOf((signal) => follow(runtime, id, { after, signal }));
        const bearer = bearerOf(context) ?? '';
        return streamOf(
          (signal) => visibleEvents(id, after, bearer, signal),
          caller.role === 'customer' ? id : undefined,
        );
      },
    }),
    route({
      method: 'post',
      path: '/v1/conversations/{id}/token',
      name: 'replaceToken',
      summary: 'Give a conversation a new token. The old one stops working',
      access: ['operator'],
      response: Token,
      handle: async ({ params }) => ({
        token: await issueToken(store, (await storedConversation(site, params.id)).id),
      }),
    }),
  ];
}
