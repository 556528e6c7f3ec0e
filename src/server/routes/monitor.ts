import { HeddleError } from '../../errors.ts';
import { guardedReplies } from '../../monitor/edits.ts';
import { shortened } from '../../monitor/explain/excerpts.ts';
import { stepsOf } from '../../monitor/explain/steps.ts';
import { explainStored, knownExplanation } from '../../monitor/explain/stored.ts';
import { indicatorsOf } from '../../monitor/indicators/indicators.ts';
import { storedJudgements } from '../../monitor/indicators/judge.ts';
import type { Recording } from '../../monitor/recording.ts';
import { isRun, loadRecording } from '../../monitor/runs.ts';
import { listScores, runsAtRisk, type RunScore as Score, scoreOf } from '../../monitor/watching/risk.ts';
import type { StreamInfo } from '../../store/store.ts';
import {
  Explained,
  ExplainRequest,
  RunDetail,
  type RunInfo,
  RunPage,
  type RunScore,
  RunsQuery,
  ScorePage,
} from '../monitor-schemas.ts';
import { type Route, route, type Site } from '../route.ts';
import { Paging } from '../schemas.ts';

/** The most characters of one text in a run's steps. `heddle monitor export` gives them whole. */
const MAX_SHOWN = 10_000;

function infoOf({ id, kind, status, title, workflow, updatedAt }: StreamInfo): RunInfo {
  return { id, kind, status, title, configuration: workflow, updatedAt: new Date(updatedAt).toISOString() };
}

function shownSteps(recording: Recording): RunDetail['steps'] {
  const shown = (text: string) => shortened(text, MAX_SHOWN);
  return stepsOf(recording).map(({ number, agent, text, call, uses, told, errors }) => {
    return {
      number,
      agent,
      text: shown(text),
      call: call && { ...call, args: shown(call.args) },
      uses,
      told: told.map(shown),
      errors,
    };
  });
}

/** What the monitor knows of stored runs. Only `explainRun` calls a model. */
export function monitorRoutes({ runtime }: Site): Route[] {
  const { store } = runtime;

  async function runNamed(id: string) {
    const snapshot = await store.snapshot(id);
    if (snapshot && isRun(snapshot)) return { snapshot, recording: await loadRecording(store, id) };
    throw new HeddleError('There is no such run. List the runs to see those there are.', 'not-found');
  }

  async function titled({ run, predicted, steps, atRisk, inProgress, actual }: Score): Promise<RunScore> {
    return { run, title: (await store.snapshot(run))?.title, predicted, steps, atRisk, inProgress, actual };
  }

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
      summary:
        "A run's steps, agent graph, indicators and prediction, why it failed, and the replies that guards changed",
      access: ['operator'],
      response: RunDetail,
      async handle({ params: { id } }) {
        const { snapshot, recording } = await runNamed(id);
        const judgements = await storedJudgements(store, recording);
        const { outcome, agents, graph, attributes, heterogeneity, activity } = indicatorsOf([recording], {
          judgements,
        });
        const score = await scoreOf(store, id);
        return {
          ...infoOf(snapshot),
          indicators: { outcome, agents, graph, attributes, heterogeneity, activity },
          edits: guardedReplies(recording).map(({ run, ...edit }) => edit),
          steps: shownSteps(recording),
          score: score && (await titled(score)),
          explanation: await knownExplanation(store, recording),
          hasJudge: runtime.project.models.for('judge') !== undefined,
        };
      },
    }),
    route({
      method: 'post',
      path: '/v1/monitor/runs/{id}/explain',
      name: 'explainRun',
      summary: "Have the project's judge name the agent and the step that decided a run's failure",
      access: ['operator'],
      body: ExplainRequest,
      response: Explained,
      async handle({ params: { id }, body: { expected } }) {
        const { recording } = await runNamed(id);
        const judge = runtime.project.models.for('judge');
        if (!judge)
          throw new HeddleError(
            'There is no model to explain the run. Set `model` or `models.judge` in the config.',
            'conflict',
          );
        return { explanation: await explainStored(store, recording, judge, { expected }) };
      },
    }),
    route({
      method: 'get',
      path: '/v1/monitor/at-risk',
      name: 'listRunsAtRisk',
      summary: 'List every run in progress whose prediction is below the threshold, lowest first',
      access: ['operator'],
      response: ScorePage,
      handle: async () => ({ items: await Promise.all((await runsAtRisk(store)).map(titled)) }),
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
        return { items: await Promise.all(items.map(titled)), next };
      },
    }),
  ];
}
