import { useState } from 'react';
import type { RunInfo, RunScore } from '../../../src/server/monitor-schemas.ts';
import { useList } from '../api.ts';
import { counted, figure, inWords, valueText } from '../format.ts';
import { Status, When } from '../parts/labels.tsx';
import { Heading, Search, Table } from '../parts/layout.tsx';
import { Empty, Show, ShowList } from '../parts/states.tsx';
import { hrefOf, queryOf, type Route, refine } from '../route.ts';
import { Scatter } from './scatter.tsx';

const POLL_MS = 10_000;

/** How many runs at risk are shown before the rest are asked for. */
const FIRST_AT_RISK = 8;

/** Many runs begin with the same words, so the id stands under them. */
function RunLink({ id, title }: { id: string; title?: string }) {
  return (
    <>
      <a href={hrefOf('monitor', id)}>{valueText(title || id)}</a>
      {title && <small className="run-id">{id}</small>}
    </>
  );
}

function AtRisk() {
  const list = useList<RunScore>('v1/monitor/at-risk', POLL_MS);
  const [showsAll, setShowsAll] = useState(false);
  return (
    <section className="card padded stack" aria-label="Runs at risk">
      <h2>Runs at risk</h2>
      <Show loaded={list}>
        {(runs) => (
          <>
            {runs.length === 0 && <p className="quiet">No run in progress is below the threshold.</p>}
            {runs.slice(0, showsAll ? undefined : FIRST_AT_RISK).map(({ run, title, predicted, steps }) => (
              <div key={run} className="row">
                <span className="grow">
                  <RunLink id={run} title={title} />
                </span>
                <small>after {counted(steps, 'step')}</small>
                <span className="badge bad">predicted {figure(predicted)}</span>
              </div>
            ))}
            {!showsAll && runs.length > FIRST_AT_RISK && (
              <button type="button" className="more" onClick={() => setShowsAll(true)}>
                Show all {runs.length}
              </button>
            )}
          </>
        )}
      </Show>
    </section>
  );
}

function Predictions() {
  const list = useList<RunScore>('v1/monitor/scores?limit=200', POLL_MS);
  return (
    <Show loaded={list}>
      {(scores) => {
        if (scores.length === 0) {
          return (
            <p className="notice">
              <span>
                No run has been scored. To see runs at risk, train a predictor with <code>heddle monitor train</code>{' '}
                and start <code>heddle monitor watch</code>.
              </span>
            </p>
          );
        }
        return (
          <>
            <div className="halves">
              <AtRisk />
              <Scatter scores={scores} />
            </div>
            {list.more && (
              <button type="button" className="more" onClick={list.more}>
                The chart has {scores.length} of the scored runs. Add more
              </button>
            )}
          </>
        );
      }}
    </Show>
  );
}

/** Runs at risk, predictions against outcomes, and every recorded run. */
export function Monitor({ route }: { route: Route }) {
  const { search } = route.query;
  const list = useList<RunInfo>(`v1/monitor/runs${queryOf({ search })}`, POLL_MS);
  const empty = (
    <Empty title={search ? 'No run matches' : 'No runs yet'}>
      Conversations, team chats and agents that are registered or use the proxy are all recorded here.
    </Empty>
  );
  return (
    <div className="page">
      <Heading title="Monitor" about="Who spoke to whom, how well it went, and which runs need a look." />
      <Predictions />
      <search className="row">
        <Search label="Search runs" value={search} onChange={(search) => refine(route, { search })} />
      </search>
      <ShowList list={list} empty={empty}>
        {(runs) => (
          <Table wraps label="Runs" columns={['Run', 'Kind', 'Configuration', 'Status', 'Last active']}>
            {runs.map(({ id, title, kind, configuration, status, updatedAt }) => (
              <tr key={id}>
                <th scope="row">
                  <RunLink id={id} title={title} />
                </th>
                <td>{inWords(kind)}</td>
                <td>{configuration ?? '–'}</td>
                <td>
                  <Status status={status} />
                </td>
                <td>
                  <When time={updatedAt} />
                </td>
              </tr>
            ))}
          </Table>
        )}
      </ShowList>
    </div>
  );
}
