import { useEffect, useRef, useState } from 'react';
import type { ConversationEvent } from '../../../src/conversation/events.ts';
import type { ProjectInfo } from '../../../src/server/schemas.ts';
import { type Control, controlFor, keyboardFor, pickedText, SETTLE_MS } from '../../client/controls.ts';
import { isPassing, type Outgoing, outgoing, sendMessage } from '../../client/http.ts';
import { asError, useSession } from '../api.ts';
import { valueText } from '../format.ts';
import { Badge, Status } from '../parts/labels.tsx';
import { numbered } from '../parts/layout.tsx';
import { Bubble, Composer, Messages } from '../parts/messages.tsx';
import { Fault } from '../parts/states.tsx';
import { hrefOf } from '../route.ts';
import { identityOf, lastOf } from '../trace/use-events.ts';
import { nextLine } from './sample.ts';

function Controls({ control, onPick }: { control: Control; onPick(text: string): void }) {
  const [isNew, setNew] = useState(true);
  useEffect(() => {
    const timer = setTimeout(() => setNew(false), SETTLE_MS);
    return () => clearTimeout(timer);
  }, []);
  if (control.kind === 'yes/no' || control.kind === 'one') {
    return (
      <div className="controls">
        {numbered(control.kind === 'one' ? control.choices : ['Yes', 'No']).map(([key, text]) => (
          <button key={key} type="button" aria-disabled={isNew} onClick={() => isNew || onPick(text)}>
            {text}
          </button>
        ))}
      </div>
    );
  }
  return (
    <form
      className="controls"
      onSubmit={(event) => {
        event.preventDefault();
        const text = new FormData(event.currentTarget).getAll('value').join(', ');
        if (text) onPick(control.kind === 'picker' ? pickedText(control.type, text) : text);
      }}
    >
      {control.kind === 'picker' ? (
        <input name="value" type={control.type} aria-label={`Pick a ${control.type}`} required />
      ) : (
        numbered(control.choices).map(([key, text]) => (
          <label key={key} className="check">
            <input name="value" type="checkbox" value={text} /> {text}
          </label>
        ))
      )}
      <button type="submit">Use this</button>
    </form>
  );
}

interface ChatProps extends Pick<ProjectInfo, 'samples'> {
  readonly id: string;
  readonly events: readonly ConversationEvent[];
}

/** The customer's side of a conversation. A sample customer's next line is offered as a button. */
export function Chat({ id, events, samples }: ChatProps) {
  const { access } = useSession();
  const [{ sent, settled, error }, setSending] = useState<{ sent?: Outgoing; settled?: boolean; error?: Error }>({});
  const pane = useRef<HTMLElement>(null);
  const messages = events.flatMap((event) => (event.type === 'message' ? { ...event.data, from: event.from } : []));
  const { status, asking } = lastOf(events, 'turn.ended')?.data ?? {};
  const { customer, verified } = identityOf(events);
  const sample = samples.find(({ customerId }) => String(customerId) === customer);
  const next = nextLine(sample?.says ?? [], events);
  const handOff = status === 'handed-off' ? lastOf(events, 'request.opened')?.data.question : undefined;
  const answered = events.some(({ type, data }) => type === 'turn.ended' && data.message === sent?.id);
  const logged = messages.some((message) => message.id === sent?.id);
  const busy = sent !== undefined && !answered && !error && !(settled && logged);
  const control = busy ? undefined : controlFor(asking);

  async function send(text: string): Promise<boolean> {
    // A text whose fate is unknown keeps its id, so that it cannot be handled twice.
    const message = sent?.text === text && !answered && isPassing(error) ? sent : outgoing(text);
    setSending({ sent: message });
    const fault = await sendMessage(access, id, message).then(() => undefined, asError);
    setSending((now) => (now.sent === message ? { ...now, settled: true, error: fault } : now));
    return fault === undefined;
  }

  const pick = (text: string) => {
    pane.current?.querySelector<HTMLElement>('.composer input')?.focus({ preventScroll: true });
    send(text);
  };

  return (
    <section className="card pane chat" aria-label="Chat" ref={pane}>
      <header>
        <h2>{customer === undefined ? 'Unknown customer' : `Customer ${customer}`}</h2>
        <Badge tone={verified ? 'good' : 'plain'}>{verified ? 'Verified' : 'Not verified'}</Badge>
      </header>
      {sample?.note && <p className="crib">{sample.note}</p>}
      <Messages label="Messages" messages={messages}>
        {messages.length === 0 && !busy && <p className="quiet">Say what you need, as a customer would.</p>}
        {busy && !logged && <Bubble from="customer" text={sent.text} />}
        {control && <Controls key={messages.length} control={control} onPick={pick} />}
        <div className="row quiet" role="status">
          {busy && 'Heddle is working…'}
          {!busy && status && status !== 'waiting' && messages.length > 0 && <Status status={status} />}
          {(status === 'handed-off' || status === 'waiting-for-expert') && (
            <a href={hrefOf('inbox', undefined, { conversation: id })}>Answer in the inbox</a>
          )}
        </div>
        {handOff && <p className="notice">Why it was handed off: {valueText(handOff)}</p>}
        <Fault error={error} />
      </Messages>
      {next && status !== 'closed' && (
        <button type="button" className="suggestion" aria-disabled={busy} onClick={() => busy || send(next)}>
          <small>Say</small> {next}
        </button>
      )}
      {status !== 'closed' && (
        <Composer label="Your message" busy={busy} keyboard={keyboardFor(asking)} onSend={send} />
      )}
    </section>
  );
}
