import { useState } from 'react';
import type { ProjectInfo, Started, StartRequest } from '../../../src/server/schemas.ts';
import { RequestError } from '../../client/http.ts';
import { useAction, useCall } from '../api.ts';
import { Heading, numbered } from '../parts/layout.tsx';
import { Fault } from '../parts/states.tsx';
import { hrefOf } from '../route.ts';
import { LiveWorkflow } from '../trace/live-workflow.tsx';
import { Timeline } from '../trace/timeline.tsx';
import { useEvents } from '../trace/use-events.ts';
import { Chat } from './chat.tsx';

function CustomerPicker({ samples }: Pick<ProjectInfo, 'samples'>) {
  const call = useCall();
  const { run, busy, error } = useAction();
  const [customer, setCustomer] = useState('');
  const [verified, setVerified] = useState(false);
  const start = (options: StartRequest) =>
    run(async () => {
      const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
      const { id } = await call<Started>('POST', 'v1/conversations', { ...options, timeZone });
      location.assign(hrefOf('playground', id));
    });
  return (
    <section className="card picker stack" aria-label="Customers">
      <h2>Who is calling?</h2>
      {numbered(samples).map(([key, { customerId, note, says }]) => (
        <button key={key} type="button" className="sample" onClick={() => start({ customerId, verified })}>
          <strong>Customer {customerId}</strong>
          {says?.[0] && <q>{says[0]}</q>}
          <small>{note}</small>
        </button>
      ))}
      {samples.length === 0 && (
        <p className="quiet">
          List customers under <code>samples</code> in the config to pick them here.
        </p>
      )}
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          const id = customer.trim();
          // Tools take an id of the type that the samples have.
          const isNumber = typeof samples[0]?.customerId === 'number' && String(Number(id)) === id;
          start(id ? { customerId: isNumber ? Number(id) : id, verified } : {});
        }}
      >
        <div className="composer">
          <input
            aria-label="Customer id"
            placeholder="Any id, or none for a stranger"
            required={verified}
            value={customer}
            onChange={(event) => setCustomer(event.target.value)}
          />
          <button type="submit" className="primary" aria-disabled={busy}>
            Start
          </button>
        </div>
        <label className="check">
          <input type="checkbox" checked={verified} onChange={(event) => setVerified(event.target.checked)} />
          This id is already verified
        </label>
      </form>
      <Fault error={error} />
    </section>
  );
}

function Playing({ id, samples }: { id: string } & Pick<ProjectInfo, 'samples'>) {
  const { events, error } = useEvents(id);
  if (error instanceof RequestError && error.status === 404) return <Fault error={error} />;
  return (
    <>
      <Fault error={error} />
      <div className="stage">
        <Chat id={id} events={events} samples={samples} />
        <div className="column">
          <LiveWorkflow events={events} />
          <Timeline events={events} />
        </div>
      </div>
    </>
  );
}

/** A chat as a customer, beside the workflow that it drives. */
export function Playground({ id, project }: { id?: string; project: ProjectInfo }) {
  return (
    <div className="page filling">
      <Heading title="Playground" about="Talk as a customer. The project’s own tools are called.">
        {id && (
          <>
            <a className="button" href={hrefOf('conversations', id)}>
              Turn by turn
            </a>
            <a className="button" href={hrefOf('playground')}>
              New conversation
            </a>
          </>
        )}
      </Heading>
      {id ? (
        <Playing id={id} samples={project.samples} />
      ) : (
        <div className="stage">
          <CustomerPicker samples={project.samples} />
          <div className="column">
            <LiveWorkflow events={[]} />
          </div>
        </div>
      )}
    </div>
  );
}
