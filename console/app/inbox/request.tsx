import { useEffect, useRef } from 'react';
import { isList, isObject, type Json } from '../../../src/json.ts';
import type { InboxItem } from '../../../src/server/schemas.ts';
import { apiPath } from '../../client/http.ts';
import { useAction, useCall, useResource, useSession } from '../api.ts';
import { inWords, valueText } from '../format.ts';
import { Badge, Status, When } from '../parts/labels.tsx';
import { numbered } from '../parts/layout.tsx';
import { Messages } from '../parts/messages.tsx';
import { Fault, Show } from '../parts/states.tsx';
import { hrefOf } from '../route.ts';
import { type Act, AnswerForm } from './answer.tsx';
import { Consultation } from './consultation.tsx';
import { Takeover } from './takeover.tsx';

/** How often the inbox looks for news. */
export const POLL_MS = 2500;

const SOON_MS = 15 * 60_000;

/** When an open request stops taking answers. */
export function Deadline({ item: { deadline, status } }: { item: InboxItem }) {
  if (deadline === undefined || status !== 'open') return null;
  return (
    <Badge tone={Date.parse(deadline) - Date.now() < SOON_MS ? 'bad' : 'plain'}>
      Due <When time={deadline} />
    </Badge>
  );
}

function Value({ value }: { value: Json }) {
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  if (!isList(value) && !isObject(value)) return value === null ? '–' : valueText(value);
  if (Object.keys(value).length === 0) return 'None';
  if (isList(value)) {
    return numbered(value).map(([key, each]) => (
      <div key={key}>
        <Value value={each} />
      </div>
    ));
  }
  return (
    <dl className="pairs">
      {Object.entries(value).map(([name, each]) => (
        <div key={name}>
          <dt>{inWords(name)}</dt>
          <dd>
            <Value value={each} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

function Background({ item }: { item: InboxItem }) {
  // These two have places of their own.
  const { messages = null, choices, ...context } = item.context;
  const said = (isList(messages) ? messages : []).flatMap((each) =>
    isObject(each) ? { from: valueText(each.from), text: valueText(each.text) } : [],
  );
  return (
    <>
      {Object.keys(context).length > 0 && (
        <details open>
          <summary>Context</summary>
          <Value value={context} />
        </details>
      )}
      {said.length > 0 && (
        <details>
          <summary>Messages before this request</summary>
          <Messages label="Earlier messages" messages={said} />
        </details>
      )}
    </>
  );
}

function Outcome({ item: { status, type, answeredBy, answer, choices } }: { item: InboxItem }) {
  const label = choices?.find(({ value }) => JSON.stringify(value) === JSON.stringify(answer))?.label;
  const isVerdict = status === 'answered' && type === 'yes/no';
  const verdict = answer === true ? 'Approved' : 'Rejected';
  return (
    <div className={`notice ${status === 'answered' && answer !== false ? 'good' : ''}`} role="status">
      <strong>{`${isVerdict ? verdict : inWords(status)}${answeredBy ? ` by ${answeredBy}` : ''}`}</strong>
      {!isVerdict && answer != null && answer !== '' && <Value value={label ?? answer} />}
    </div>
  );
}

function Request({ item, onChange }: { item: InboxItem; onChange(): void }) {
  const { me } = useSession();
  const call = useCall();
  const { run, busy, error } = useAction();
  const heading = useRef<HTMLHeadingElement>(null);
  const isOpen = item.status === 'open';
  const isMine = item.claimedBy === (me.role === 'expert' ? me.name : 'operator');
  const mayAct = isOpen && (me.role === 'operator' || isMine || item.claimedBy === undefined);
  const act: Act = (verb, body = {}) =>
    run(() => call('POST', apiPath`v1/inbox/${item.id}/${verb}`, body).finally(onChange));
  // The operator frees anyone's claim by naming its holder. A double click counts once.
  const toggleClaim = () => (item.claimedBy ? act('release', { by: item.claimedBy }) : act('claim'));
  const { run: watched, workflow } = item.context;

  useEffect(() => {
    if (isOpen || document.activeElement === document.body) heading.current?.focus();
  }, [isOpen]);

  return (
    <article className="card padded stack" aria-label="Request">
      <div className="row">
        <Status status={item.status} />
        <Deadline item={item} />
        <small className="grow">
          For {item.team}, <When time={item.createdAt} />
          {item.claimedBy && isOpen && ` · claimed by ${isMine ? 'you' : item.claimedBy}`}
        </small>
        {me.role === 'operator' && typeof watched === 'string' && <a href={hrefOf('monitor', watched)}>The run</a>}
        {me.role === 'operator' && watched === undefined && !('erased' in item.context) && (
          <a href={hrefOf(workflow === undefined ? 'monitor' : 'conversations', item.conversationId)}>
            {workflow === undefined ? 'The run' : 'The conversation'}
          </a>
        )}
        {mayAct && (
          <button type="button" aria-disabled={busy} onClick={({ detail }) => detail < 2 && toggleClaim()}>
            {item.claimedBy ? 'Release' : 'Claim'}
          </button>
        )}
      </div>
      <h2 className="question" ref={heading} tabIndex={-1}>
        {valueText(item.question)}
      </h2>
      {item.summary && <p className="summary">{valueText(item.summary)}</p>}
      <Fault error={error} />
      {!isOpen && <Outcome item={item} />}
      {mayAct && item.kind !== 'hand-off' && <AnswerForm item={item} busy={busy} act={act} />}
      {mayAct &&
        item.kind === 'hand-off' &&
        (isMine ? (
          <Takeover item={item} busy={busy} act={act} />
        ) : (
          <p className="notice">Claim this hand-off to read along and write to the customer.</p>
        ))}
      <Background item={item} />
      {mayAct && <Consultation id={item.id} />}
    </article>
  );
}

/** One request, with what is known about it and the controls that suit it. */
export function RequestView({ id, onChange }: { id: string; onChange(): void }) {
  const item = useResource<InboxItem>(apiPath`v1/inbox/${id}`, POLL_MS);
  const changed = () => {
    item.reload();
    onChange();
  };
  return <Show loaded={item}>{(data) => <Request item={data} onChange={changed} />}</Show>;
}
