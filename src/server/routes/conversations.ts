import { fromLog } from '../../conversation/events.ts';
import { HeddleError, isHeddleError } from '../../errors.ts';
import { type Erasure, eraseIn } from '../../runtime/erasing/erase.ts';
import { CONVERSATION, latestIn } from '../../runtime/snapshots.ts';
import type { StreamInfo } from '../../store/store.ts';
import { ToolFailure } from '../../tools/tool.ts';
import { type Route, route, type Site } from '../route.ts';
import {
  CallEnd,
  ConversationDetail,
  type ConversationInfo,
  ConversationPage,
  ConversationsQuery,
  Erased,
  SavedScenario,
  ScenarioRequest,
} from '../schemas.ts';
import { storedConversation } from './chat.ts';

function infoOf({ id, customer, status, workflow, title, sequence, ...times }: StreamInfo): ConversationInfo {
  const createdAt = new Date(times.createdAt).toISOString();
  const updatedAt = new Date(times.updatedAt).toISOString();
  return { id, customer, status, workflow, title, sequence, createdAt, updatedAt };
}

const warningsOf = ({ warnings }: Erasure) => (warnings.length > 0 ? { warnings: [...warnings] } : {});

/** What the operator does with stored conversations. */
export function conversationRoutes(site: Site): Route[] {
  const { heddle, runtime } = site;
  const { store } = runtime;
  return [
    route({
      method: 'get',
      path: '/v1/conversations',
      name: 'listConversations',
      summary: 'List conversations, newest first',
      access: ['operator'],
      query: ConversationsQuery,
      response: ConversationPage,
      async handle({ query: { workflow, counted, label, from, to, ...query } }) {
        const search = query.search?.trim() || undefined;
        const facts = [
          ...(counted ? [{ kind: counted, label, from, to }] : []),
          ...(workflow ? [{ kind: 'workflow', label: workflow }] : []),
        ];
        const isPlain = search === undefined && facts.length === 0;
        if (!isPlain) await site.digester.refresh();
        const { items, next } = await (isPlain
          ? store.list({ ...query, search, kind: CONVERSATION })
          : store.digests.find({ ...query, search, facts }));
        return { items: items.map(infoOf), next };
      },
    }),
    route({
      method: 'get',
      path: '/v1/conversations/{id}',
      name: 'getConversation',
      summary: 'One conversation, with its whole log',
      access: ['operator'],
      response: ConversationDetail,
      async handle({ params }) {
        const snapshot = await storedConversation(site, params.id);
        const events = fromLog(await store.events(params.id)).filter(({ sequence }) => sequence <= snapshot.sequence);
        return { ...infoOf(snapshot), reply: latestIn(snapshot), events };
      },
    }),
    route({
      method: 'delete',
      path: '/v1/conversations/{id}',
      name: 'eraseConversation',
      summary: 'Delete one conversation, for good',
      access: ['operator'],
      response: Erased,
      async handle({ params }) {
        const { id } = await storedConversation(site, params.id);
        return { conversations: 1, ...warningsOf(await eraseIn(runtime, { stream: id })) };
      },
    }),
    route({
      method: 'post',
      path: '/v1/conversations/{id}/scenario',
      name: 'saveScenario',
      summary: 'Turn a conversation into a scenario test. An existing file is never replaced',
      access: ['operator'],
      body: ScenarioRequest,
      response: SavedScenario,
      async handle({ params, body: { name, save } }) {
        const events = fromLog(await store.events((await storedConversation(site, params.id)).id));
        const { saveConversation, scenarioOf } = await import('../../evaluate/scenarios/record.ts');
        if (save) {
          const { file, text, differences } = await saveConversation(runtime.project, events, { name }).catch(
            (error) => {
              if (!isHeddleError(error) || error.code !== 'conflict') throw error;
              throw new HeddleError('A test of that name already exists. Give this one another name.', 'conflict');
            },
          );
          return { file, yaml: text, differences };
        }
        const { printScenarios } = await import('../../evaluate/scenarios/print.ts');
        return { yaml: printScenarios([scenarioOf(runtime.project, events, { name })]) };
      },
    }),
    route({
      method: 'delete',
      path: '/v1/customers/{id}',
      name: 'eraseCustomer',
      summary: 'Delete everything stored about one customer, for good',
      access: ['operator'],
      response: Erased,
      async handle({ params }) {
        const erasure = await eraseIn(runtime, { customer: params.id });
        return { conversations: erasure.streams.length, ...warningsOf(erasure) };
      },
    }),
    route({
      method: 'post',
      path: '/v1/calls/{key}',
      name: 'finishCall',
      summary: 'End a suspended tool call, named by its idempotency key',
      access: ['operator'],
      body: CallEnd,
      handle: ({ params, body }) =>
        heddle.finishCall(
          params.key,
          'error' in body ? { error: new ToolFailure(body.error.message, { code: body.error.code }) } : body,
        ),
    }),
  ];
}
