import { useState } from 'react';
import { apiPath } from '../../client/http.ts';
import { useAction, useCall, useResource } from '../api.ts';
import { Composer, Messages, type Said } from '../parts/messages.tsx';
import { Fault } from '../parts/states.tsx';

interface Talk {
  readonly available: boolean;
  readonly messages: readonly Said[];
}

/** An expert's own chat with an assistant about one request. A project with no model has none. */
export function Consultation({ id }: { id: string }) {
  const call = useCall();
  const { run, busy, error } = useAction();
  const path = apiPath`v1/inbox/${id}/consult`;
  const earlier = useResource<Talk>(path);
  const [latest, setLatest] = useState<Talk>();
  const talk = latest ?? earlier.data;
  if (!talk?.available) return <Fault error={earlier.error} retry={earlier.reload} />;

  const ask = (text: string) => run(async () => setLatest(await call<Talk>('POST', path, { text })));
  const last = talk.messages.at(-1);
  const proposes = last?.from === 'assistant' && /```|^Call /m.test(last.text);
  return (
    <section className="stack aside" aria-label="Your assistant">
      <h3>Your assistant</h3>
      <Messages label="Consultation" own="expert" messages={talk.messages}>
        {proposes && !busy && (
          <button type="button" onClick={() => ask('')}>
            Run the code
          </button>
        )}
        <p className="quiet" role="status">
          {busy ? 'Thinking…' : !last && 'Think it through here first. Only your answer above is passed on.'}
        </p>
      </Messages>
      <Fault error={error} />
      <Composer label="Ask your assistant" action="Ask" busy={busy} onSend={ask} />
    </section>
  );
}
