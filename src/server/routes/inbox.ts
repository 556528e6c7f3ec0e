import type { z } from 'zod';
import { HeddleError } from '../../errors.ts';
import type { Inbox } from '../../runtime/inbox.ts';
import { type Caller, createKey, listKeys, revokeKey } from '../credentials.ts';
import { Refusal } from '../problems.ts';
import { type Route, route, type Site } from '../route.ts';
import {
  Acting,
  AnswerRequest,
  DeclineRequest,
  HandBackRequest,
  InboxItem,
  InboxPage,
  InboxQuery,
  KeyPage,
  KeyRequest,
  NewKey,
  Paging,
  WriteRequest,
} from '../schemas.ts';
import { endHandOff } from '../takeover.ts';

/** A request that the caller may see. Another team's is no different from one that does not exist. */
export async function visibleItem({ heddle, runtime }: Site, caller: Caller, id: string): Promise<InboxItem> {
  const team = (await runtime.store.requests.get(id))?.team;
  const visible = caller.role === 'expert' ? caller.teams.some((each) => each === team) : caller.role === 'operator';
  if (visible && team !== undefined) return heddle.inbox.get(id);
  throw new HeddleError('There is no such request. List the inbox to see the open ones.', 'not-found');
}

/** The name that the log gives to whoever acts. Only the operator may choose it. */
export function actorOf(caller: Caller, by?: string): string {
  if (caller.role !== 'expert') return by ?? 'operator';
  if (by === undefined || by === caller.name) return caller.name;
  throw new Refusal('forbidden', `This key acts as ${caller.name}. Leave \`by\` out.`);
}

function actionRoutes(site: Site, inbox: Inbox): Route[] {
  function action<Body extends z.infer<typeof Acting>>(
    [word, name, summary]: readonly [string, string, string],
    body: z.ZodType<Body>,
    act: (id: string, body: Body & { by: string }) => Promise<void>,
  ): Route {
    return route({
      method: 'post',
      path: `/v1/inbox/{id}/${word}`,
      name,
      summary,
      access: ['operator', 'expert'],
      body,
      response: InboxItem,
      async handle({ params, body: given, caller }) {
        const { id, status, claimedBy } = await visibleItem(site, caller, params.id);
        const by = actorOf(caller, given.by);
        if (caller.role === 'expert' && status === 'open' && claimedBy !== undefined && claimedBy !== by)
          throw new HeddleError(`Request ${id} is claimed by ${claimedBy}. Ask them to release it.`, 'conflict');
        await act(id, { ...given, by });
        return inbox.get(id);
      },
    });
  }

  return [
    action(['claim', 'claimRequest', 'Take a request, so that no other expert can act on it'], Acting, inbox.claim),
    action(['release', 'releaseRequest', 'Give a claimed request up'], Acting, inbox.release),
    action(['answer', 'answerRequest', 'Answer a question or an approval'], AnswerRequest, (id, { value, by }) =>
      inbox.answer(id, value, { by }),
    ),
    action(['decline', 'declineRequest', 'Refuse to answer'], DeclineRequest, inbox.decline),
    action(['messages', 'writeToCustomer', "Write to a hand-off's customer"], WriteRequest, (id, { text, by }) =>
      inbox.write(id, text, { by }),
    ),
    action(['hand-back', 'handBack', 'End a hand-off, and let Heddle go on'], HandBackRequest, (id, body) =>
      endHandOff(inbox, id, { ...body, close: false }),
    ),
    action(['close', 'closeConversation', 'End a hand-off and its conversation'], HandBackRequest, (id, body) =>
      endHandOff(inbox, id, { ...body, close: true }),
    ),
  ];
}

/** The inbox, and the keys of the people who use it. */
export function inboxRoutes(site: Site): Route[] {
  const { store } = site.runtime;
  const { now } = site.runtime.project.settings;
  return [
    route({
      method: 'get',
      path: '/v1/inbox',
      name: 'listRequests',
      summary: "List requests, oldest first. An expert sees their own teams'",
      access: ['operator', 'expert'],
      query: InboxQuery,
      response: InboxPage,
      async handle({ query: { team, conversation, ...filter }, caller }) {
        const wanted = team === undefined ? undefined : [team];
        const teams = caller.role === 'expert' ? caller.teams.filter((each) => each === (team ?? each)) : wanted;
        if (teams?.length === 0) return { items: [] };
        const { items, next } = await store.requests.list({ ...filter, teams, stream: conversation });
        const isOverdue = ({ status, deadline }: InboxItem) => status === 'open' && Date.parse(deadline ?? '') <= now();
        return { items: items.filter((item) => !isOverdue(item)), next };
      },
    }),
    route({
      method: 'get',
      path: '/v1/inbox/{id}',
      name: 'getRequest',
      summary: 'One request, open or not',
      access: ['operator', 'expert'],
      response: InboxItem,
      handle: ({ params, caller }) => visibleItem(site, caller, params.id),
    }),
    ...actionRoutes(site, site.heddle.inbox),
    route({
      method: 'get',
      path: '/v1/keys',
      name: 'listKeys',
      summary: "List people's keys",
      access: ['operator'],
      query: Paging,
      response: KeyPage,
      handle: ({ query }) => listKeys(store, query),
    }),
    route({
      method: 'post',
      path: '/v1/keys',
      name: 'createKey',
      summary: 'Make a key for one person, limited to their teams',
      access: ['operator'],
      body: KeyRequest,
      response: NewKey,
      status: 201,
      handle: ({ body }) => createKey(store, body, now()),
    }),
    route({
      method: 'delete',
      path: '/v1/keys/{id}',
      name: 'revokeKey',
      summary: "Revoke a person's key",
      access: ['operator'],
      handle: ({ params }) => revokeKey(store, params.id),
    }),
  ];
}
