import type { z } from 'zod';
import { type Route, route, type Site } from '../route.ts';
import { csvOf } from './csv.ts';
import { periodOf } from './days.ts';
import { figuresOf } from './figures.ts';
import { Overview, PeriodQuery } from './schemas.ts';

/** How conversations went, in figures. */
export function overviewRoutes({ runtime, digester }: Site): Route[] {
  async function overviewOf(query: z.infer<typeof PeriodQuery>): Promise<Overview> {
    const period = periodOf(query, digester.today());
    const upToDate = await digester.refresh();
    const { timeZone } = runtime.project.settings;
    return { ...(await figuresOf(runtime.store.digests, period)), timeZone, upToDate };
  }

  return [
    route({
      method: 'get',
      path: '/v1/overview',
      name: 'getOverview',
      summary: 'How conversations went in a period, beside the period before',
      access: ['operator'],
      query: PeriodQuery,
      response: Overview,
      handle: ({ query }) => overviewOf(query),
    }),
    route({
      method: 'get',
      path: '/v1/overview.csv',
      name: 'exportOverview',
      summary: 'The overview as CSV',
      access: ['operator'],
      query: PeriodQuery,
      response: 'text/csv',
      handle: async ({ query }) =>
        new Response(csvOf(await overviewOf(query)), { headers: { 'content-type': 'text/csv; charset=utf-8' } }),
    }),
  ];
}
