import type { RunInfo, RunScore } from '../../../src/server/monitor-schemas.ts';
import { useList } from '../api.ts';
import { figure, inWords, valueText } from '../format.ts';
import { Status, When } from '../parts/labels.tsx';
import { Heading, Search, Table } from '../parts/layout.tsx';
import { Empty, Show, ShowList } from '../parts/states.tsx';
import { hrefOf, queryOf, type Route, refine } from '../route.ts';
import { Scatter } from './scatter.tsx';

const POLL_MS = 10_000;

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
        const atRisk = scores
          .filter((each) => each.atRisk && each.inProgress)
          .sort((a, b) => a.predicted - b.predicted);
        return (
          <>
            <div className="halves">
              <section className="card padded stack" aria-label="Runs at risk">
                <h2>Runs at risk</h2>
                {atRisk.length === 0 && (
                  <p className="quiet">None of these runs is in progress and below the threshold.</p>
                )}
                {atRisk.map(({ run, title, predicted, steps }) => (
                  <div key={run} className="row">
                    <a className="grow" href={hrefOf('monitor', run)}>
                      {valueText(title ?? run)}
                    </a>
                    <small>after {steps} steps</small>
                    <span className="badge bad">predicted {figure(predicted)}</span>
                  </div>
                ))}
              </section>
              <Scatter scores={scores} />
            </div>
            {list.more && (
              <button type="button" className="more" onClick={list.more}>
                These are {scores.length} of the scored runs. Add more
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
                  <a href={hrefOf('monitor', id)}>{valueText(title ?? id)}</a>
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
