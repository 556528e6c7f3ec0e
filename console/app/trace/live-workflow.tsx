import { useMemo, useState } from 'react';
import type { ConversationEvent } from '../../../src/conversation/events.ts';
import type { Decision } from '../../../src/personalize/decision.ts';
import type { WorkflowDetail } from '../../../src/server/schemas.ts';
import { apiPath } from '../../client/http.ts';
import { useResource } from '../api.ts';
import { valueText } from '../format.ts';
import { Badge, Status } from '../parts/labels.tsx';
import { numbered, Switch } from '../parts/layout.tsx';
import { Empty, Show } from '../parts/states.tsx';
import { Diagram } from './diagram.tsx';
import { linesOf, prunedBy, statesOf } from './lines.ts';
import { type Pass, progressOf } from './progress.ts';
import { Source } from './source.tsx';

/** The two ways to look at a workflow. */
export const VIEWS = [
  ['text', 'Text'],
  ['diagram', 'Diagram'],
] as const;

const MAX_VALUE_LENGTH = 60;

const MAX_NOTE_LENGTH = 36;

/** A decision's facts, as in `tier = basic`. */
function factsOf({ facts }: Decision): string {
  const reads = facts.flatMap(({ tool, read }) =>
    read.map(({ path, value }) => `${path.join('.') || tool} = ${valueText(value)}`),
  );
  const text = reads.join(', ') || 'out of reach';
  return text.length > MAX_NOTE_LENGTH ? `${text.slice(0, MAX_NOTE_LENGTH)}…` : text;
}

function Reason({ decision }: { decision: Decision }) {
  if (decision.kind === 'look-up') return <small className="early">looked up early</small>;
  const verdict = decision.outcome === true ? 'Applies' : decision.kind === 'unreachable' ? 'Out of reach' : 'Pruned';
  const reads = decision.facts.flatMap(({ tool, read }) => read.map((each) => ({ tool, ...each })));
  return (
    <p className="reason">
      <b>{verdict}</b>
      {numbered(reads).map(([key, { tool, path, value }]) => {
        const text = valueText(typeof value === 'string' ? JSON.stringify(value) : value);
        return (
          <span key={key}>
            <code title={text}>
              {path.join('.') || 'result'} ={' '}
              {text.length > MAX_VALUE_LENGTH ? `${text.slice(0, MAX_VALUE_LENGTH)}…` : text}
            </code>{' '}
            from {tool}
          </span>
        );
      })}
    </p>
  );
}

function PassView({ pass, workflow, view }: { pass: Pass; workflow: WorkflowDetail; view: string }) {
  const lines = useMemo(() => linesOf(workflow.text).filter(({ kind }) => kind !== 'settings'), [workflow]);
  const [hiding, setHiding] = useState(false);
  const states = statesOf(lines, pass);
  const steps = workflow.graph.nodes.filter(({ kind }) => !['start', 'end', 'on-failure', 'finally'].includes(kind));
  const cut = steps.filter(({ id }) => states.get(id) === 'cut').length;
  const causeOf = (line: number) => (states.get(line) === 'cut' ? prunedBy(lines, pass.decisions, line) : undefined);
  const marksOf = (line: number) => {
    const cause = causeOf(line);
    return { state: states.get(line), note: cause && factsOf(cause) };
  };
  const reasons = (line: number) => {
    const cause = causeOf(line);
    if (cause && cause.line !== line) return <small>{`Pruned by line ${cause.line}: ${factsOf(cause)}`}</small>;
    return numbered(pass.decisions.filter((each) => each.line === line)).map(([key, each]) => (
      <Reason key={key} decision={each} />
    ));
  };
  return (
    <>
      {view === 'text' ? (
        <Source
          lines={hiding ? lines.filter(({ number }) => states.get(number) !== 'cut') : lines}
          states={states}
          focus={pass.current}
          under={reasons}
        />
      ) : (
        <Diagram graph={workflow.graph} focus={pass.current} marksOf={marksOf} />
      )}
      <footer className="legend">
        <span data-state="current">Current</span>
        <span data-state="taken">Taken</span>
        <span data-state="cut">Pruned</span>
        {cut > 0 && view === 'text' && (
          <label className="check">
            <input type="checkbox" checked={hiding} onChange={(event) => setHiding(event.target.checked)} />
            Hide pruned
          </label>
        )}
        {cut > 0 && <Badge tone="warm">{`${cut} of ${steps.length} steps pruned`}</Badge>}
        {pass.outcome && <Status status={pass.outcome} />}
      </footer>
    </>
  );
}

/** The workflows of a conversation as they ran. It follows the conversation from one to the next. */
export function LiveWorkflow({ events }: { events: readonly ConversationEvent[] }) {
  const { passes, latest } = useMemo(() => progressOf(events), [events]);
  const [picked, setPicked] = useState<{ key: string; during?: string }>();
  const [view, setView] = useState('text');
  const pass = passes.find(({ key }) => key === picked?.key && picked.during === latest?.key) ?? latest;
  const workflow = useResource<WorkflowDetail>(pass && apiPath`v1/workflow-versions/${pass.hash}`);
  return (
    <section className="card pane" aria-label="Workflow">
      {pass ? (
        <>
          <header>
            <Switch
              label="Workflows of this conversation"
              value={pass.key}
              options={passes.map(({ key, workflow }) => [key, workflow])}
              onChange={(key) => setPicked({ key, during: latest?.key })}
            />
            <Switch label="View" value={view} options={VIEWS} onChange={setView} />
          </header>
          <Show loaded={workflow}>{(data) => <PassView key={pass.key} pass={pass} workflow={data} view={view} />}</Show>
        </>
      ) : (
        <Empty title="Only the threads that are needed">
          Once the customer asks for something, its workflow appears here. While they prove who they are, Heddle prunes
          the steps that do not apply to them.
        </Empty>
      )}
    </section>
  );
}
