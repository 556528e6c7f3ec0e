import type { Overview, Period } from '../../../src/server/overview/schemas.ts';
import { figure } from '../format.ts';
import { Table } from '../parts/layout.tsx';
import { behind, daysText } from './period.tsx';

const OUTCOMES = [
  ['completed', 'Completed'],
  ['refused', 'Refused'],
  ['abandoned', 'Abandoned'],
  ['handed-off', 'Handed off'],
  ['failed', 'Failed'],
] as const;

type Counts = Overview['days'][number]['counts'];

const tasksIn = (counts: Counts) => OUTCOMES.reduce((sum, [kind]) => sum + (counts[kind] ?? 0), 0);

/** With more days than this, only some are named under the chart. */
const NAMED_DAYS = 7;

function Stack({ counts, size }: { counts: Counts; size: { width: string } | { height: string } }) {
  return (
    <span className="outcomes" style={size}>
      {OUTCOMES.map(([kind]) => (
        <i key={kind} data-outcome={kind} style={{ flexGrow: counts[kind] }} />
      ))}
    </span>
  );
}

/** Tasks by the day when they ended, each column a link to that day's conversations. */
export function ByDay({ days }: Pick<Overview, 'days'>) {
  const most = Math.max(1, ...days.map(({ counts }) => tasksIn(counts)));
  const every = days.length > NAMED_DAYS ? Math.ceil(days.length / 4) : 1;
  return (
    <section className="card padded stack" aria-label="Tasks by day">
      <div className="row spread">
        <h2>Tasks by day</h2>
        <ul className="outcome-key">
          {OUTCOMES.map(([kind, name]) => (
            <li key={kind}>
              <i data-outcome={kind} /> {name}
            </li>
          ))}
        </ul>
      </div>
      <div className="day-columns" data-crowded={every > 1}>
        {days.map(({ label, counts }, index) => {
          const day = { from: label, to: label };
          const parts = OUTCOMES.map(([kind, name]) => `${counts[kind]} ${name.toLowerCase()}`);
          const told = `${daysText(day)}: ${counts.conversations} conversations; ${parts.join(', ')}`;
          return (
            <a key={label} href={behind('conversations', 'Conversations', day)} title={told}>
              <span className="unseen">{told}</span>
              {(every === 1 || tasksIn(counts) === most) && <b aria-hidden="true">{figure(tasksIn(counts))}</b>}
              <Stack counts={counts} size={{ height: `${(tasksIn(counts) / most) * 85}%` }} />
              {index % every === 0 && <small aria-hidden="true">{daysText(day)}</small>}
            </a>
          );
        })}
      </div>
    </section>
  );
}

/** How each workflow's tasks ended. */
export function ByWorkflow({ workflows, period }: Pick<Overview, 'workflows' | 'period'>) {
  const most = Math.max(1, ...workflows.map(({ counts }) => tasksIn(counts)));
  return (
    <div className="by-workflow">
      <Table label="Tasks by workflow" columns={['Tasks by workflow', ...OUTCOMES.map(([, name]) => name)]}>
        {workflows.map(({ label, counts }) => (
          <tr key={label}>
            <th scope="row">
              {label}
              <Stack counts={counts} size={{ width: `${(tasksIn(counts) / most) * 100}%` }} />
            </th>
            {OUTCOMES.map(([kind, name]) => (
              <td key={kind}>
                {counts[kind] ? (
                  <a href={behind(kind, `${name}: ${label}`, period, label)}>{figure(counts[kind])}</a>
                ) : (
                  0
                )}
              </td>
            ))}
          </tr>
        ))}
      </Table>
    </div>
  );
}

interface RankingProps {
  readonly title: string;
  readonly how: string;
  readonly counted: string;
  readonly rows: Overview['handOffs'];
  readonly period: Period;
}

/** The commonest labels of one kind, each a link to its conversations. */
export function Ranking({ title, how, counted, rows, period }: RankingProps) {
  return (
    <section className="card padded stack" aria-label={title}>
      <div>
        <h2>{title}</h2>
        <small>{how}</small>
      </div>
      {rows.length === 0 && <p className="quiet">None in this period.</p>}
      <ol className="ranking">
        {rows.map(({ label, count }) => (
          <li key={label}>
            <a href={behind(counted, label, period, label)}>{label}</a>
            <b>{figure(count)}</b>
          </li>
        ))}
      </ol>
    </section>
  );
}
