import { fromLog } from '../../conversation/events.ts';
import { HeddleError } from '../../errors.ts';
import { answerFor, exampleFor, withoutDetails } from '../../learn/mend.ts';
import { propose } from '../../learn/proposals.ts';
import { openingOf, type Run } from '../../learn/run.ts';
import { readLog } from '../../learn/transcripts/log.ts';
import { CONVERSATION } from '../../runtime/snapshots.ts';
import type { FactFilter, Store } from '../../store/store.ts';
import { periodOf } from '../overview/days.ts';
import { type Route, route, type Site } from '../route.ts';
import { GroupDetail, GroupQuery, Proposed, Remedy, Review, ReviewQuery, TROUBLES } from './schemas.ts';

const [MAX_GROUPS, MAX_MESSAGES] = [25, 20];

/** A proposal is also tried on the first words of this many recent conversations. */
const RECENT = 100;

function opening(place: string, text: string): Run {
  return { place, messages: [{ at: 0, from: 'customer', text }], calls: [] };
}

/** A group's latest messages, each with its conversation's customer and calls, which tell what is personal in it. */
async function runsOf(store: Store, group: FactFilter): Promise<Run[]> {
  const runs: Run[] = [];
  for (const { stream, note } of await store.digests.notes(group, MAX_MESSAGES)) {
    const calls = readLog(fromLog(await store.events(stream)), stream).flatMap((run) => run.calls);
    runs.push({ ...opening(stream, note), customerId: (await store.snapshot(stream))?.customer, calls });
  }
  return runs;
}

const messageOf = (run: Run) => ({ conversation: run.place, text: openingOf(run) });

/** What went wrong, by how often, and proposals that mend it. */
export function reviewRoutes({ runtime, digester }: Site): Route[] {
  const { store } = runtime;
  return [
    route({
      method: 'get',
      path: '/v1/review',
      name: 'getReview',
      summary: 'The messages that went wrong in a period, in groups, largest first',
      access: ['operator'],
      query: ReviewQuery,
      response: Review,
      async handle({ query }) {
        const { period } = periodOf(query, digester.today());
        const upToDate = await digester.refresh();
        const totals = await store.digests.totals(query.kind ? [query.kind] : TROUBLES, period, 'label', MAX_GROUPS);
        const groups = totals.map(async ({ kind, key: label, count }) => {
          const [latest] = await store.digests.notes({ kind, label, ...period }, 1);
          return { kind: GroupQuery.shape.kind.parse(kind), label, count, latest: latest?.note ?? '' };
        });
        return { period, upToDate, groups: await Promise.all(groups) };
      },
    }),
    route({
      method: 'get',
      path: '/v1/review/messages',
      name: 'getReviewGroup',
      summary: 'The latest messages of one group',
      access: ['operator'],
      query: GroupQuery,
      response: GroupDetail,
      async handle({ query: { kind, label, ...query } }) {
        const runs = await runsOf(store, { kind, label, ...periodOf(query, digester.today()).period });
        const wording = runs.map((run) => withoutDetails(openingOf(run), [run])).find(Boolean) ?? '';
        return { messages: runs.map(messageOf), wording };
      },
    }),
    route({
      method: 'post',
      path: '/v1/review/proposals',
      name: 'proposeRemedy',
      summary: 'Propose a routing example or an answer for a group. Nothing is written until it is accepted',
      access: ['operator'],
      body: Remedy,
      response: Proposed,
      status: 201,
      async handle({ body }) {
        const troubled = await runsOf(store, { kind: body.kind, label: body.label });
        if (troubled.length === 0)
          throw new HeddleError('That group has no messages. Take one from `GET /v1/review`.', 'not-found');
        const { items } = await store.list({ kind: CONVERSATION, limit: RECENT });
        const others = items.flatMap(({ id, title }) =>
          title && !troubled.some(({ place }) => place === id) ? opening(id, title) : [],
        );
        const { offered, changes } = await ('workflow' in body
          ? exampleFor(runtime.project, body.workflow, body.wording, { troubled, others })
          : answerFor(runtime.project, body.wording, body.answer, { troubled, others }));
        return {
          proposal: (await propose(store, offered, troubled)).id,
          compared: troubled.length + others.length,
          changes: changes.map(({ run, ...ways }) => ({ ...messageOf(run), ...ways })),
        };
      },
    }),
  ];
}
