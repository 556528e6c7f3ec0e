import { useRef } from 'react';
import type { Transcript } from '../../../src/server/schemas.ts';
import { apiPath } from '../../client/http.ts';
import { useResource } from '../api.ts';
import { Composer, Messages } from '../parts/messages.tsx';
import { Show } from '../parts/states.tsx';
import type { ActingProps } from './answer.tsx';

const POLL_MS = 1500;

/** The live chat of a hand-off, for the person who holds it. */
export function Takeover({ item, busy, act }: ActingProps) {
  const transcript = useResource<Transcript>(apiPath`v1/conversations/${item.conversationId}/messages`, POLL_MS);
  const write = (text: string) => act('messages', { text }).finally(transcript.reload);
  const box = useRef<HTMLDivElement>(null);
  /** What is typed and not yet sent goes out as the last message. */
  const end = (verb: string) => act(verb, { message: box.current?.querySelector('input')?.value });
  return (
    <>
      <Show loaded={transcript}>
        {({ messages }) => (
          <Messages
            label="Messages"
            own="expert"
            messages={messages.map(({ from, text }) => ({ from: from === 'customer' ? 'Customer' : from, text }))}
          />
        )}
      </Show>
      <div ref={box}>
        <Composer label="Message to the customer" busy={busy} onSend={write} />
      </div>
      <div className="row">
        <button type="button" aria-disabled={busy} onClick={() => end('hand-back')}>
          Hand back
        </button>
        <button
          type="button"
          aria-disabled={busy}
          onClick={() =>
            confirm('Close this conversation? The customer will not be able to write in it again.') && end('close')
          }
        >
          Close conversation
        </button>
        <small>Both send what you have typed. After a hand-back, Heddle answers the customer again.</small>
      </div>
    </>
  );
}
