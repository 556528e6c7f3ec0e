import type { Figure, Overview as Figures, Period } from '../../../src/server/overview/schemas.ts';
import { useAction, useResource, useSession } from '../api.ts';
import { duration, figure } from '../format.ts';
import { Heading } from '../parts/layout.tsx';
import { Fault, Show } from '../parts/states.tsx';
import type { Route } from '../route.ts';
import { ByDay, ByWorkflow, Ranking } from './charts.tsx';
import { behind, daysText, PeriodChoice, periodQuery } from './period.tsx';

const POLL_MS = 15_000;

function written(value: number | null, unit: Figure['unit']): string {
  if (value === null) return '–';
  if (unit === 'ms') return duration(value);
  const rounded = (number: number) => figure(Math.round(number * 10) / 10);
  return unit === 'share' ? `${rounded(value * 100)}%` : rounded(value);
}

function Tile({ figure: { counted, name, how, unit, value, previous }, period }: { figure: Figure; period: Period }) {
  return (
    <li className="card">
      <a href={behind(counted, name, period)}>
        <span>{name}</span> <strong>{written(value, unit)}</strong>
      </a>
      <small>{previous === null ? 'None before' : `${written(previous, unit)} before`}</small>
      <details>
        <summary>How it is counted</summary>
        <small>{how}</small>
      </details>
    </li>
  );
}

function Export({ period }: { period: Period }) {
  const { base, bearer } = useSession().access;
  const { run, busy, error } = useAction();
  async function download() {
    const response = await fetch(new URL(`v1/overview.csv?from=${period.from}&to=${period.to}`, base), {
      headers: { authorization: `Bearer ${bearer}` },
    });
    if (!response.ok) throw new Error(`The export failed with status ${response.status}. Try again.`);
    const href = URL.createObjectURL(await response.blob());
    Object.assign(document.createElement('a'), { href, download: `overview-${period.from}-${period.to}.csv` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
  return (
    <>
      <button type="button" aria-disabled={busy} onClick={() => run(download)}>
        Export CSV
      </button>
      <Fault error={error} />
    </>
  );
}

/** Whether customers are being helped: a period's figures beside those of the period before. */
export function Overview({ route }: { route: Route }) {
  const loaded = useResource<Figures>(`v1/overview${periodQuery(route)}`, POLL_MS);
  const { data } = loaded;
  const about = data && `${daysText(data.period)}, beside ${daysText(data.previous)}. Days are in ${data.timeZone}.`;
  return (
    <div className="page">
      <Heading title="Overview" about={about}>
        <PeriodChoice route={route} shown={data?.period} />
        {data && <Export period={data.period} />}
      </Heading>
      <Show loaded={loaded}>
        {({ period, upToDate, figures, days, workflows, handOffs, leftAt }) => (
          <>
            {!upToDate && (
              <p className="notice warm" role="status">
                Older conversations are still being counted, so these figures will rise.
              </p>
            )}
            <ul className="tiles" aria-label="Figures">
              {figures.map((each) => (
                <Tile key={each.name} figure={each} period={period} />
              ))}
            </ul>
            <ByDay days={days} />
            {workflows.length > 0 && <ByWorkflow workflows={workflows} period={period} />}
            <div className="rankings">
              <Ranking
                title="Why people took over"
                how="Every hand-off, with or without a task, by its reason."
                counted="hand-off"
                rows={handOffs}
                period={period}
              />
              <Ranking
                title="Where customers left"
                how="Abandoned tasks, by the step that they had come to."
                counted="left"
                rows={leftAt}
                period={period}
              />
            </div>
          </>
        )}
      </Show>
    </div>
  );
}

/** The page that the console opens on: the overview once there is traffic. Empty until that is known. */
export function useFirstPage(isWanted: boolean): string {
  const { data, error } = useResource<{ items: readonly unknown[] }>(isWanted ? 'v1/conversations?limit=1' : undefined);
  if (!data && !error) return '';
  return data?.items.length ? 'overview' : 'playground';
}
