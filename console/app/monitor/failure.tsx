import { useState } from 'react';
import type { Explained, RunDetail } from '../../../src/server/monitor-schemas.ts';
import { apiPath } from '../../client/http.ts';
import { useAction, useCall } from '../api.ts';
import { valueText } from '../format.ts';
import { numbered } from '../parts/layout.tsx';
import { Fault } from '../parts/states.tsx';
import { hrefOf } from '../route.ts';
import { StepLink } from './steps.tsx';

function Finding({ run, found }: { run: RunDetail; found: NonNullable<RunDetail['explanation']> }) {
  const { by, agent, step, after, reason, place, trail } = found;
  return (
    <>
      <p>
        <strong>{agent}</strong>
        {step !== undefined && (
          <>
            , {after ? 'after' : 'at'} <StepLink run={run.id} step={step} />
          </>
        )}
        {place && (
          <>
            {' '}
            (<a href={hrefOf('workflows', place.workflow)}>{place.workflow}</a>, line {place.line})
          </>
        )}
      </p>
      <p>{valueText(reason)}</p>
      {trail.length > 0 && (
        <details>
          <summary>Back from the outcome</summary>
          {numbered(trail).map(([key, each]) => (
            <p key={key}>
              {run.steps[each.step - 1]?.agent}, <StepLink run={run.id} step={each.step} />: {valueText(each.finding)}
            </p>
          ))}
        </details>
      )}
      <small>{by === 'log' ? 'Read from the log.' : `Judged by ${by}, which can be wrong.`}</small>
    </>
  );
}

/** The agent and the step that decided a run's failure, or a way to have a model find them. */
export function Failure({ run, onChange }: { run: RunDetail; onChange(): void }) {
  const { id, kind, status, explanation, hasJudge, steps, indicators } = run;
  const call = useCall();
  const action = useAction();
  const [foundNone, setFoundNone] = useState(false);
  const { outcome } = indicators;
  const mayHaveFailed = status === 'failed' || (outcome === undefined ? kind !== 'conversation' : outcome !== 1);
  if (!explanation && (!mayHaveFailed || steps.length === 0)) return null;

  async function explain() {
    setFoundNone(!(await call<Explained>('POST', apiPath`v1/monitor/runs/${id}/explain`, {})).explanation);
    onChange();
  }

  const hasFailed = explanation !== undefined || outcome === 0 || status === 'failed';
  return (
    <section className="card padded stack" aria-label="What failed">
      <h2>{hasFailed ? 'What failed' : 'Did something fail?'}</h2>
      {explanation ? (
        <Finding run={run} found={explanation} />
      ) : (
        <div className="row">
          <p className="quiet grow" role="status">
            {foundNone ? 'The model found no fault. ' : 'A model can work back from the outcome to the deciding step. '}
            {!hasJudge && <code>heddle monitor explain {id} --judge MODEL</code>}
          </p>
          {hasJudge && (
            <button type="button" aria-disabled={action.busy} onClick={() => action.run(explain)}>
              {action.busy ? 'Reading the run…' : 'Find the step'}
            </button>
          )}
        </div>
      )}
      <Fault error={action.error} />
    </section>
  );
}
