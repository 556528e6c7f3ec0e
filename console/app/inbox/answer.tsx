import { useState } from 'react';
import type { Json } from '../../../src/json.ts';
import type { InboxItem } from '../../../src/server/schemas.ts';
import { pickedText } from '../../client/controls.ts';
import { numbered } from '../parts/layout.tsx';

/** Does something to a request, and tells whether it worked. */
export type Act = (verb: string, body?: object) => Promise<boolean>;

/** What the controls of a request are given. */
export interface ActingProps {
  readonly item: InboxItem;
  readonly busy: boolean;
  readonly act: Act;
}

const INPUTS = new Map([
  ['number', { type: 'number', step: 'any' }],
  ['money', { type: 'number', step: 'any' }],
  ['integer', { type: 'number', step: '1' }],
  ['date', { type: 'date' }],
  ['time', { type: 'time' }],
  ['email', { type: 'email' }],
  ['phone', { type: 'tel' }],
]);

function AnswerControl({ item: { type, choices, context } }: { item: InboxItem }) {
  if (choices) {
    const several = type === 'some of';
    return (
      <fieldset className="stack">
        <legend>Your answer</legend>
        {numbered(choices).map(([index, { label }]) => (
          <label key={index} className="check">
            <input name="value" type={several ? 'checkbox' : 'radio'} value={index} required={!several} /> {label}
          </label>
        ))}
      </fieldset>
    );
  }
  if (type === 'text') {
    // In a team chat an empty answer is an answer: it lets the chat go on.
    const inChat = context.chat !== undefined;
    return (
      <label className="field">
        Your answer
        {inChat && typeof context.choices === 'string' && <small>{context.choices}</small>}
        <textarea name="value" rows={3} required={!inChat} />
      </label>
    );
  }
  return (
    <label className="field">
      Your answer ({type})
      <input name="value" autoComplete="off" required {...INPUTS.get(type)} />
    </label>
  );
}

function answerIn(form: FormData, { type, choices }: InboxItem): Json {
  const texts = form.getAll('value').map(String);
  if (choices) {
    const values = texts.map((index) => choices[Number(index)]?.value ?? null);
    return type === 'some of' ? values : (values[0] ?? null);
  }
  const [text = ''] = texts;
  if (type === 'time') return pickedText(type, text);
  // A number box gives a point for the decimal sign, whatever the project's locale would read.
  return INPUTS.get(type)?.type === 'number' ? Number(text) : text;
}

/** Answers a question with a control that suits its type, or declines it. */
export function AnswerForm({ item, busy, act }: ActingProps) {
  const [declining, setDeclining] = useState(false);
  const isApproval = item.type === 'yes/no';
  return (
    <>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          act('answer', { value: answerIn(new FormData(event.currentTarget), item) });
        }}
      >
        {!isApproval && <AnswerControl item={item} />}
        <div className="row">
          {isApproval ? (
            <>
              <button
                type="button"
                className="primary"
                aria-disabled={busy}
                onClick={() => act('answer', { value: true })}
              >
                Approve
              </button>
              <button type="button" aria-disabled={busy} onClick={() => act('answer', { value: false })}>
                Reject
              </button>
            </>
          ) : (
            <button type="submit" className="primary" aria-disabled={busy}>
              Send answer
            </button>
          )}
          <button type="button" className="subtle" aria-expanded={declining} onClick={() => setDeclining(!declining)}>
            Decline to answer
          </button>
        </div>
      </form>
      {declining && (
        <form
          className="composer"
          onSubmit={(event) => {
            event.preventDefault();
            act('decline', { reason: new FormData(event.currentTarget).get('reason') });
          }}
        >
          <input name="reason" aria-label="Reason" placeholder="Why can you not answer?" autoComplete="off" />
          <button type="submit" aria-disabled={busy}>
            Decline
          </button>
        </form>
      )}
    </>
  );
}
