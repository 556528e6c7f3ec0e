import { HeddleError } from '../../errors.ts';
import { guardedReplies } from '../../monitor/edits.ts';
import { indicatorsOf } from '../../monitor/indicators/indicators.ts';
import { storedJudgements } from '../../monitor/indicators/judge.ts';
import { listScores } from '../../monitor/risk.ts';
import { isRun, loadRecording } from '../../monitor/runs.ts';
import type { StreamInfo } from '../../store/store.ts';
import { RunDetail, type RunInfo, RunPage, RunsQuery, ScorePage } from '../monitor-schemas.ts';
import { type Route, route, type Site } from '../route.ts';
import { Paging } from '../schemas.ts';

function infoOf({ id, kind, status, title, workflow, updatedAt }: StreamInfo): RunInfo {
  return { id, kind, status, title, configuration: workflow, updatedAt: new Date(updatedAt).toISOString() };
}

/** What the monitor knows of stored runs. None of these routes calls a model. */
export function monitorRoutes({ runtime: { store } }: Site): Route[] {
  return [
    route({
      method: 'get',
      path: '/v1/monitor/runs',
      name: 'listRuns',
      summary: 'List conversations, team chats and recorded runs, newest first',
      access: ['operator'],
      query: RunsQuery,
      response: RunPage,
      async handle({ query }) {
        const { items, next } = await store.list(query);
        return { items: items.filter(isRun).map(infoOf), next };
      },
    }),
    route({
      method: 'get',
      path: '/v1/monitor/runs/{id}',
      name: 'getRun',
      summary: "A run's agent graph and indicators, and the replies that guards changed",
      access: ['operator'],
      response: RunDetail,
      async handle({ params: { id } }) {
        const snapshot = await store.snapshot(id);
        if (!snapshot || !isRun(snapshot))
          throw new HeddleError('There is no such run. List the runs to see those there are.', 'not-found');
        const recording = await loadRecording(store, id);
        const judgements = await storedJudgements(store, recording);
        const { outcome, agents, graph, attributes, heterogeneity, activity } = indicatorsOf([recording], {
          judgements,
        });
        const indicators = { outcome, agents, graph, attributes, heterogeneity, activity };
        return { ...infoOf(snapshot), indicators, edits: guardedReplies(recording).map(({ run, ...edit }) => edit) };
      },
    }),
    route({
      method: 'get',
      path: '/v1/monitor/scores',
      name: 'listScores',
      summary: 'List the predictions that `heddle monitor watch` has made, each beside its outcome',
      access: ['operator'],
      query: Paging,
      response: ScorePage,
      async handle({ query }) {
        const { items, next } = await listScores(store, query);
        const titled = items.map(async ({ run, predicted, steps, atRisk, inProgress, actual }) => {
          const title = (await store.snapshot(run))?.title;
          return { run, title, predicted, steps, atRisk, inProgress, actual };
        });
        return { items: await Promise.all(titled), next };
      },
    }),
  ];
}
