import { useEffect, useState } from 'react';
import type { RunDetail } from '../../../src/server/monitor-schemas.ts';
import { counted, valueText } from '../format.ts';
import { Badge } from '../parts/labels.tsx';
import { numbered } from '../parts/layout.tsx';
import { hrefOf } from '../route.ts';

/** How many steps are drawn before more are asked for, and how much of a text before it is opened. */
const [PAGE, PREVIEW] = [100, 400];

const reveal = (step: number) => document.getElementById(`step-${step}`)?.scrollIntoView({ block: 'center' });

/** A link to one step of a run. It also works when the address already names that step. */
export function StepLink({ run, step, children }: { run: string; step: number; children?: string }) {
  return (
    <a href={hrefOf('monitor', run, { step: String(step) })} onClick={() => reveal(step)}>
      {children ?? `step ${step}`}
    </a>
  );
}

function Words({ text, whole }: { text: string; whole?: boolean }) {
  const [opened, setOpened] = useState(false);
  const isCut = !whole && !opened && text.length > PREVIEW;
  return (
    <p className="words">
      {valueText(isCut ? `${text.slice(0, PREVIEW)}… ` : text)}
      {isCut && (
        <button type="button" onClick={() => setOpened(true)}>
          Show all
        </button>
      )}
    </p>
  );
}

/** A run's steps in order. `wanted` is brought into view. */
export function Steps({ run: { id, steps, explanation }, wanted }: { run: RunDetail; wanted?: number }) {
  const [count, setCount] = useState(PAGE);
  const shown = steps.slice(0, Math.max(count, (wanted ?? 0) + 5));
  useEffect(() => {
    if (wanted) reveal(wanted);
  }, [wanted]);
  if (steps.length === 0) return null;
  return (
    <section className="card padded stack" aria-label="Steps">
      <h2>Steps</h2>
      <ol className="run-steps">
        {shown.map(({ number, agent, text, call, uses, told, errors }) => (
          <li key={number} id={`step-${number}`} aria-current={number === wanted ? 'step' : undefined}>
            {numbered(told).map(([key, each]) => (
              <div key={key} className="quiet">
                <Words text={`To ${agent}: ${each}`} />
              </div>
            ))}
            <div className="row">
              <StepLink run={id} step={number}>{`${number}`}</StepLink>
              <strong>{agent}</strong>
              {call && <code>{call.tool}</code>}
              {call?.failed && <Badge tone="bad">Failed</Badge>}
              {number === explanation?.step && (
                <Badge tone="bad">{explanation.after ? 'Last before the failure' : 'Decided the failure'}</Badge>
              )}
              {uses.length > 0 && <small>after reading</small>}
              {uses.map((used) => (
                <small key={used}>
                  <StepLink run={id} step={used} />
                </small>
              ))}
            </div>
            {call && <Words text={`${call.args} →`} />}
            <Words text={text} whole={number === wanted} />
            {numbered(errors).map(([key, error]) => (
              <p key={key} className="notice bad">
                Error in {valueText(error)}
              </p>
            ))}
          </li>
        ))}
      </ol>
      {shown.length < steps.length && (
        <button type="button" className="more" onClick={() => setCount(shown.length + PAGE)}>
          Show more of the {counted(steps.length, 'step')}
        </button>
      )}
    </section>
  );
}
