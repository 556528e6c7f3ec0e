import { apiPath } from '../../client/http.ts';
import { useAction, useCall, useResource } from '../api.ts';
import { Composer, Messages, type Said } from '../parts/messages.tsx';
import { Fault } from '../parts/states.tsx';

/** An expert's private chat with their own assistant about one request. */
export function Consultation({ id }: { id: string }) {
  const call = useCall();
  const { run, busy, error } = useAction();
  const path = apiPath`v1/inbox/${id}/consultation`;
  const { data, reload } = useResource<{ messages: readonly Said[] }>(path);
  if (!data) return null;
  return (
    <section className="stack aside" aria-label="Your assistant">
      <Messages label="Consultation" messages={data.messages} />
      <Fault error={error} />
      <Composer
        label="Ask your assistant"
        action="Ask"
        busy={busy}
        onSend={(text) => run(() => call('POST', path, { text }).finally(reload))}
      />
    </section>
  );
}
