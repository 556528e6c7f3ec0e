import { useState } from 'react';
import type { SavedScenario } from '../../../src/server/schemas.ts';
import { apiPath } from '../../client/http.ts';
import { useAction, useCall } from '../api.ts';
import { counted, valueText } from '../format.ts';
import { Badge, Status } from '../parts/labels.tsx';
import { Block, Heading } from '../parts/layout.tsx';
import { Fault, Loading } from '../parts/states.tsx';
import { hrefOf } from '../route.ts';
import { LiveWorkflow } from '../trace/live-workflow.tsx';
import { Timeline } from '../trace/timeline.tsx';
import { identityOf, lastOf, useEvents } from '../trace/use-events.ts';
import { Turns, usageOf } from './turns.tsx';

function SaveAsTest({ id }: { id: string }) {
  const call = useCall();
  const { run, busy, error } = useAction();
  const [saved, setSaved] = useState<SavedScenario>();
  return (
    <div className="card padded stack">
      <form
        className="composer"
        onSubmit={(event) => {
          event.preventDefault();
          const name = String(new FormData(event.currentTarget).get('name')).trim() || undefined;
          run(async () => setSaved(await call('POST', apiPath`v1/conversations/${id}/scenario`, { name })));
        }}
      >
        <input name="name" aria-label="Name of the test" placeholder="Name of the test" maxLength={200} />
        <button type="submit" className="primary" aria-disabled={busy}>
          Save
        </button>
      </form>
      <Fault error={error} />
      <p role="status" className="quiet">
        {saved ? (
          <>
            Saved as <code>{saved.file}</code>. Run it with <code>heddle test</code>.
          </>
        ) : (
          'The test is written to the project’s tests folder. It holds what the customer said: read it before you commit it.'
        )}
      </p>
      {Boolean(saved?.differences?.length) && (
        <p className="notice warm">
          {['When it is replayed, the test does not pass yet:', ...(saved?.differences ?? [])].join('\n')}
        </p>
      )}
      {saved && <Block>{saved.yaml}</Block>}
    </div>
  );
}

/** One conversation, turn by turn, beside its workflow. It stays live. */
export function ConversationView({ id }: { id: string }) {
  const { events, error } = useEvents(id);
  const [saving, setSaving] = useState(false);
  const [everything, setEverything] = useState(false);
  const { customer, verified } = identityOf(events);
  const { calls, modelCalls, tokens } = usageOf(events);
  const status = lastOf(events, 'turn.ended')?.data.status;
  const [first] = events.flatMap((event) =>
    event.type === 'message' && event.from === 'customer' ? event.data.text : [],
  );
  const facts = [
    customer === undefined ? 'Unknown customer' : `Customer ${customer}`,
    counted(calls, 'tool call'),
    modelCalls > 0 ? `${counted(modelCalls, 'model call')}, ${counted(tokens, 'token')}` : 'no model',
    id,
  ];
  return (
    <div className="page filling">
      <Heading
        title={first ? valueText(first) : 'Conversation'}
        about={events.length > 0 && facts.join(' · ')}
        back={[hrefOf('conversations'), 'Conversations']}
      >
        {verified && <Badge tone="good">Verified</Badge>}
        {status && (
          <>
            <Status status={status} />
            <a className="button" href={hrefOf('monitor', id)}>
              Indicators
            </a>
            <button type="button" aria-expanded={saving} onClick={() => setSaving(!saving)}>
              Save as a test
            </button>
          </>
        )}
      </Heading>
      {saving && <SaveAsTest id={id} />}
      <Fault error={error} />
      {events.length === 0 ? (
        !error && <Loading />
      ) : (
        <div className="stage even">
          <section className="card pane" aria-label="Log">
            <header>
              <h2>Turn by turn</h2>
              <label className="check">
                <input type="checkbox" checked={everything} onChange={(event) => setEverything(event.target.checked)} />
                Every event
              </label>
            </header>
            <Turns events={events} everything={everything} />
          </section>
          <div className="column">
            <LiveWorkflow events={events} />
            <Timeline events={events} />
          </div>
        </div>
      )}
    </div>
  );
}
