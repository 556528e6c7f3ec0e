import { useMemo } from 'react';
import type { RunDetail } from '../../../src/server/monitor-schemas.ts';
import { apiPath } from '../../client/http.ts';
import { useResource } from '../api.ts';
import { counted, figure, inWords, valueText } from '../format.ts';
import { GraphView } from '../parts/graph.tsx';
import { Badge, Figures, Status } from '../parts/labels.tsx';
import { Heading, numbered, Table } from '../parts/layout.tsx';
import { Show } from '../parts/states.tsx';
import { hrefOf } from '../route.ts';
import { Edit } from './edit.tsx';
import { Failure } from './failure.tsx';
import { Steps } from './steps.tsx';

const MEASURES = [
  ['messages', 'Messages'],
  ['tokens', 'Tokens'],
  ['pagerank', 'PageRank'],
  ['personal', 'Personal'],
  ['collective', 'Collective'],
  ['capability', 'Capability'],
  ['selfSimilarity', 'Repeats itself'],
  ['crossSimilarity', 'Repeats others'],
] as const;

const HEADLINES = ['steps', 'tool_calls', 'model_calls', 'errors'];

function Measures({ title, values }: { title: string; values: readonly (readonly [string, number])[] }) {
  return (
    <section className="card padded stack" aria-label={title}>
      <h2>{title}</h2>
      <dl className="pairs numbers">
        {values.map(([name, value]) => (
          <div key={name}>
            <dt>{inWords(name)}</dt>
            <dd>{figure(value)}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

/** On a narrower screen, the graph runs downwards. */
const WIDE = '(min-width: 700px)';

function Run({ run, step, onChange }: { run: RunDetail; step?: number; onChange(): void }) {
  const { indicators, edits, score, explanation } = run;
  const { graph, agents, attributes, activity, heterogeneity, outcome } = indicators;
  const shape = useMemo(
    () => ({
      nodes: graph.nodes.map((id) => ({ id, label: id, kind: id === 'system' ? 'start' : 'agent' })),
      edges: graph.edges.map((edge) => ({
        ...edge,
        label: counted(edge.messages, 'message'),
        faint: edge.weight === 0,
      })),
    }),
    [graph],
  );
  const counts = Object.entries(activity).filter(([name]) => !HEADLINES.includes(name) && !name.startsWith('calls_'));
  const prediction = score && (
    <>
      {figure(score.predicted)} {score.atRisk && <Badge tone="bad">At risk</Badge>}
    </>
  );
  const marksOf = (agent: string) => {
    const lost = graph.untraced.find(({ to }) => to === agent)?.messages;
    return { state: agent === explanation?.agent ? 'blamed' : undefined, note: lost ? `${lost} from ?` : undefined };
  };
  return (
    <>
      <Figures
        items={[
          ['Outcome', figure(outcome)],
          ...(score ? [[`Predicted after ${counted(score.steps, 'step')}`, prediction] as const] : []),
          ...HEADLINES.map((name) => [inWords(name), figure(activity[name])] as const),
        ]}
      />
      <Failure run={run} onChange={onChange} />
      <section className="card pane short">
        <header>
          <h2>Who spoke to whom</h2>
          <small>A dashed arrow was never answered</small>
        </header>
        <GraphView label="Agent graph" shape={shape} across={matchMedia(WIDE).matches} fits marksOf={marksOf} />
      </section>
      {graph.untraced.length > 0 && (
        <p className="notice">
          The sender was not found for{' '}
          {graph.untraced.map(({ to, messages }) => `${counted(messages, 'message')} to ${to}`).join(', ')}. A person or
          the program may have sent them, so they have no arrow.
        </p>
      )}
      <Table label="Agents" columns={['Agent', ...MEASURES.map(([, name]) => name)]}>
        {agents.map((agent) => (
          <tr key={agent.name}>
            <th scope="row">
              {agent.name} <small>{agent.model}</small>
            </th>
            {MEASURES.map(([measure]) => (
              <td key={measure}>{figure(agent[measure])}</td>
            ))}
          </tr>
        ))}
      </Table>
      {agents.every(({ personal }) => personal === undefined) && (
        <small>
          Personal and collective scores come from a judge: <code>heddle monitor score --judge</code>.
        </small>
      )}
      <Steps run={run} wanted={step} />
      {edits.length > 0 && <h2>Replies that guards changed</h2>}
      {numbered(edits).map(([key, edit]) => (
        <Edit key={key} edit={edit} />
      ))}
      <div className="halves">
        <Measures title="Graph" values={[...Object.entries(attributes), ['heterogeneity', heterogeneity]]} />
        <Measures title="Activity" values={counts} />
      </div>
    </>
  );
}

/** One run: why it failed, its agent graph, its steps and indicators, and the replies that guards changed. */
export function RunView({ id, step }: { id: string; step?: number }) {
  const run = useResource<RunDetail>(apiPath`v1/monitor/runs/${id}`);
  const { title, kind, configuration, status } = run.data ?? {};
  return (
    <div className="page">
      <Heading
        title={valueText(title ?? 'Run')}
        about={[kind && inWords(kind), configuration, id].filter(Boolean).join(' · ')}
        back={[hrefOf('monitor'), 'Monitor']}
      >
        {status && <Status status={status} />}
        {kind === 'conversation' && (
          <a className="button" href={hrefOf('conversations', id)}>
            Turn by turn
          </a>
        )}
        <button type="button" onClick={run.reload}>
          Refresh
        </button>
      </Heading>
      <Show loaded={run}>{(data) => <Run run={data} step={step} onChange={run.reload} />}</Show>
    </div>
  );
}
