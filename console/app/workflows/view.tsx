import { useMemo, useState } from 'react';
import type { ProjectInfo, Usage, WorkflowDetail } from '../../../src/server/schemas.ts';
import { apiPath } from '../../client/http.ts';
import { useResource } from '../api.ts';
import { figure, inWords } from '../format.ts';
import { Badge, Figures } from '../parts/labels.tsx';
import { Heading, Switch } from '../parts/layout.tsx';
import { Show } from '../parts/states.tsx';
import { hrefOf } from '../route.ts';
import { Diagram } from '../trace/diagram.tsx';
import { linesOf } from '../trace/lines.ts';
import { VIEWS } from '../trace/live-workflow.tsx';
import { Source } from '../trace/source.tsx';
import { Findings, Verdict } from './findings.tsx';

const OUTCOMES = ['completed', 'refused', 'cancelled', 'handed-off', 'failed'];
const POLL_MS = 5000;

function Traffic({ step, runs }: { step?: Usage['steps'][number]; runs: number }) {
  if (!step) return <span className="traffic" />;
  return (
    <span className="traffic">
      {step.droppedOut > 0 && <Badge tone="bad">{figure(step.droppedOut)} dropped out</Badge>}
      <span className="bar">
        <i style={{ width: `${(step.reached / runs) * 100}%` }} />
      </span>
      <small>
        <span className="unseen">Reached by </span>
        {figure(step.reached)}
      </small>
    </span>
  );
}

function Detail({ workflow }: { workflow: WorkflowDetail }) {
  const { text, brokenText, diagnostics, usage, graph, file } = workflow;
  const [view, setView] = useState('text');
  const lines = useMemo(() => linesOf(brokenText ?? text), [brokenText, text]);
  // Each refresh brings an equal graph, which need not be laid out again.
  const [firstGraph] = useState(graph);
  const [settings, setSettings] = useState(false);
  const shown = lines.filter(
    ({ kind, number }) => settings || kind !== 'settings' || diagnostics.some(({ line }) => line === number),
  );
  const steps = new Map(usage.steps.map((step) => [step.line, step]));
  const counts = OUTCOMES.map((outcome) => [inWords(outcome), figure(usage.outcomes[outcome] ?? 0)] as const);
  const noteOf = (line: number) => {
    const step = steps.get(line);
    return step && `${figure(step.reached)}${step.droppedOut > 0 ? `, ${figure(step.droppedOut)} dropped out` : ''}`;
  };
  const counted = usage.runs > 0 && brokenText === undefined;
  return (
    <>
      <Figures items={[['Ended runs', figure(usage.runs)], ...counts]} />
      {brokenText !== undefined && (
        <p className="notice bad">
          This edit is not in use. The last good version still runs, and the diagram shows it.
        </p>
      )}
      <Findings diagnostics={diagnostics} />
      <section className="card pane" aria-label="Workflow">
        <header>
          <div className="row">
            <code>{file}</code>
            <Verdict diagnostics={diagnostics} />
            {view === 'text' && (
              <label className="check">
                <input type="checkbox" checked={settings} onChange={(event) => setSettings(event.target.checked)} />
                Front matter
              </label>
            )}
            {counted && <small>Bars show how many runs reached a step</small>}
          </div>
          <Switch label="View" value={view} options={VIEWS} onChange={setView} />
        </header>
        {view === 'text' ? (
          <Source
            lines={shown}
            under={(line) => <Findings diagnostics={diagnostics.filter((each) => each.line === line)} />}
            beside={(line) => counted && <Traffic step={steps.get(line)} runs={usage.runs} />}
          />
        ) : (
          <Diagram
            graph={firstGraph}
            marksOf={(id) => ({ note: noteOf(id), state: steps.get(id)?.droppedOut ? 'risky' : undefined })}
          />
        )}
      </section>
    </>
  );
}

/** One workflow: its text and diagram, what `check` finds, and how many runs reached or left at each step. */
export function WorkflowView({ name, project }: { name: string; project: ProjectInfo }) {
  const workflow = useResource<WorkflowDetail>(apiPath`v1/workflows/${name}`, POLL_MS);
  const elsewhere = project.diagnostics.filter(
    ({ severity, file }) => severity === 'error' && file !== workflow.data?.file,
  );
  return (
    <div className="page filling">
      <Heading title={name} about={workflow.data?.description} back={[hrefOf('workflows'), 'Workflows']}>
        <a className="button" href={hrefOf('conversations', undefined, { workflow: name })}>
          Its conversations
        </a>
      </Heading>
      {workflow.data && elsewhere.length > 0 && (
        <>
          <p className="notice bad">No edit goes live until these errors in other files are mended.</p>
          <Findings diagnostics={elsewhere} />
        </>
      )}
      <Show loaded={workflow}>{(data) => <Detail key={data.hash} workflow={data} />}</Show>
    </div>
  );
}
