import { z } from 'zod';
import { consult, consultation } from '../../team/consult.ts';
import { type Route, route, type Site } from '../route.ts';
import { Acting } from '../schemas.ts';
import { actorOf, visibleItem } from './inbox.ts';

const Consultation = z.object({
  available: z.boolean().describe('False when the assistant has no model'),
  messages: z.array(z.object({ from: z.enum(['expert', 'assistant', 'code']), text: z.string() })).readonly(),
});

/** Each expert's own chat with an assistant about a request. */
export function consultRoutes(site: Site): Route[] {
  const common = { path: '/v1/inbox/{id}/consult', access: ['operator', 'expert'], response: Consultation } as const;
  return [
    route({
      ...common,
      method: 'get',
      name: 'getConsultation',
      summary: 'What you and your assistant have said about a request',
      query: Acting,
      async handle({ params, query, caller }) {
        const { id } = await visibleItem(site, caller, params.id);
        return consultation(site.heddle, id, { by: actorOf(caller, query.by) });
      },
    }),
    route({
      ...common,
      method: 'post',
      name: 'consultAssistant',
      summary: 'Ask your own assistant about an open request',
      body: Acting.extend({ text: z.string() }),
      async handle({ params, body, caller }) {
        const { id } = await visibleItem(site, caller, params.id);
        return consult(site.heddle, id, body.text, { by: actorOf(caller, body.by) });
      },
    }),
  ];
}
