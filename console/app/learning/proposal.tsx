import { useState } from 'react';
import type { ProposalDetail } from '../../../src/server/learn-schemas.ts';
import { apiPath } from '../../client/http.ts';
import { useAction, useCall, useResource } from '../api.ts';
import { inWords } from '../format.ts';
import { Figures } from '../parts/labels.tsx';
import { Block, numbered, Switch } from '../parts/layout.tsx';
import { Fault, Show } from '../parts/states.tsx';
import { hrefOf } from '../route.ts';
import { Diagram } from '../trace/diagram.tsx';
import { linesOf } from '../trace/lines.ts';
import { VIEWS } from '../trace/live-workflow.tsx';
import { Source } from '../trace/source.tsx';
import { Findings } from '../workflows/findings.tsx';

function Diff({ diff }: { diff: string }) {
  const lines = diff.trimEnd().split(/\r?\n/);
  const start = lines.findIndex((line) => line.startsWith('@@'));
  return (
    <Block className="diff">
      {numbered(lines.slice(Math.max(0, start))).map(([key, line]) => {
        if (line.startsWith('+')) return <ins key={key}>{line}</ins>;
        if (line.startsWith('-')) return <del key={key}>{line}</del>;
        return line.startsWith('@@') ? (
          <small key={key}>From line {/\+(\d+)/.exec(line)?.[1]}</small>
        ) : (
          <span key={key}>{line}</span>
        );
      })}
    </Block>
  );
}

function Proposal({ proposal, onChange }: { proposal: ProposalDetail; onChange(): void }) {
  const { id, kind, workflow, file, status, summary, reproduced, evidence, leftOut, decidedBy } = proposal;
  const call = useCall();
  const { run, busy, error } = useAction();
  const [view, setView] = useState(kind === 'draft' ? 'text' : 'diff');
  const decide = (verb: string) => run(() => call('POST', apiPath`v1/proposals/${id}/${verb}`, {}).finally(onChange));
  const share = (count: number) => `${count} of ${reproduced.of}`;
  return (
    <article className="stack" aria-label="Proposal">
      <div className="card padded stack">
        <h2 className="question">{workflow}</h2>
        <p className="summary">{summary}</p>
        {reproduced.of > 0 && (
          <Figures
            items={
              kind === 'draft'
                ? [['Runs reproduced', share(reproduced.after)]]
                : [
                    ['Conversations reproduced before', share(reproduced.before)],
                    ['With this proposal', share(reproduced.after)],
                  ]
            }
          />
        )}
        {leftOut.length > 0 && (
          <section aria-label="Left out">
            <h3>Left out</h3>
            <ul>
              {leftOut.map((note) => (
                <li key={note}>{note}</li>
              ))}
            </ul>
          </section>
        )}
        <Findings diagnostics={proposal.diagnostics} />
        <Fault error={error} />
        {status === 'open' ? (
          <div className="row">
            <button type="button" className="primary" aria-disabled={busy} onClick={() => decide('accept')}>
              Accept
            </button>
            <button type="button" aria-disabled={busy} onClick={() => decide('reject')}>
              Reject
            </button>
            <small>
              Accepting writes <code>{file}</code>. New tasks then use it.
            </small>
          </div>
        ) : (
          <p className={`notice ${status === 'accepted' ? 'good' : ''}`} role="status">
            <strong>{`${inWords(status)}${decidedBy ? ` by ${decidedBy}` : ''}`}</strong>
            {status === 'accepted' && kind !== 'answer' && <a href={hrefOf('workflows', workflow)}>See the workflow</a>}
          </p>
        )}
      </div>
      <section className="card pane tall" aria-label="Workflow">
        <header>
          <code>{file}</code>
          {proposal.graph && (
            <Switch label="View" value={view} options={[['diff', 'Diff'], ...VIEWS]} onChange={setView} />
          )}
        </header>
        {view === 'diff' && <Diff diff={proposal.diff} />}
        {view === 'text' && <Source lines={linesOf(proposal.text)} />}
        {view === 'diagram' && proposal.graph && <Diagram graph={proposal.graph} />}
      </section>
      <section className="card padded stack" aria-label="Evidence">
        <h2>Evidence</h2>
        {evidence.length === 0 && <p className="quiet">None was kept.</p>}
        {numbered(evidence).map(([key, { place, note }]) => (
          <p key={key}>
            <code>{place}</code> {note}
          </p>
        ))}
      </section>
    </article>
  );
}

/** One proposal, with its diff, diagram and evidence, to accept or reject. */
export function ProposalView({ id, onChange }: { id: string; onChange(): void }) {
  const proposal = useResource<ProposalDetail>(apiPath`v1/proposals/${id}`);
  const changed = () => {
    proposal.reload();
    onChange();
  };
  return <Show loaded={proposal}>{(data) => <Proposal proposal={data} onChange={changed} />}</Show>;
}
