import { useState } from 'react';
import type { Period } from '../../../src/server/overview/schemas.ts';
import type { GroupDetail, Proposed, ReviewGroup } from '../../../src/server/review/schemas.ts';
import type { WorkflowInfo } from '../../../src/server/schemas.ts';
import { useAction, useCall, useList, useResource } from '../api.ts';
import { counted } from '../format.ts';
import { ProposalView } from '../learning/proposal.tsx';
import { behind } from '../overview/period.tsx';
import { numbered, Switch } from '../parts/layout.tsx';
import { Fault, Show } from '../parts/states.tsx';
import { hrefOf, queryOf } from '../route.ts';

/** What each kind of trouble is called. */
export const KINDS: Readonly<Record<ReviewGroup['kind'], string>> = {
  unrouted: 'Nothing fitted',
  unclear: 'Answer not understood',
  corrected: 'Guess corrected',
  unanswered: 'No answer known',
};

/** Requests and questions are grouped by their words, and answers by the workflow's question. */
const isByWords = ({ kind }: ReviewGroup) => kind === 'unrouted' || kind === 'unanswered';

/** What a group is called. */
export const titleOf = (group: ReviewGroup) => (isByWords(group) ? group.latest : group.label) || 'No words';

const REMEDIES = [
  ['example', 'Add an example'],
  ['answer', 'Write an answer'],
] as const;

function Remedy({
  group,
  wording,
  onProposed,
}: {
  group: ReviewGroup;
  wording: string;
  onProposed(made: Proposed): void;
}) {
  const { kind, label } = group;
  const [remedy, setRemedy] = useState(kind === 'unanswered' ? 'answer' : 'example');
  const workflows = useList<WorkflowInfo>('v1/workflows?limit=1000').data ?? [];
  const call = useCall();
  const { run, busy, error } = useAction();
  return (
    <form
      className="card padded stack"
      onSubmit={(event) => {
        event.preventDefault();
        const body = { ...Object.fromEntries(new FormData(event.currentTarget)), kind, label };
        run(async () => onProposed(await call<Proposed>('POST', 'v1/review/proposals', body)));
      }}
    >
      <div className="row">
        <Switch label="Remedy" value={remedy} options={REMEDIES} onChange={setRemedy} />
      </div>
      <label className="field">
        {remedy === 'example' ? 'The request' : 'The question'}
        <input name="wording" defaultValue={wording} maxLength={400} required />
      </label>
      {remedy === 'example' ? (
        <label className="field">
          Should lead to
          <select name="workflow" required>
            <option value="">Choose a workflow</option>
            {workflows.map(({ name, internal, role }) => !internal && !role && <option key={name}>{name}</option>)}
          </select>
        </label>
      ) : (
        <label className="field">
          The answer, as customers will read it
          <textarea name="answer" rows={4} maxLength={4000} required />
        </label>
      )}
      <Fault error={error} />
      <div className="row">
        <button type="submit" className="primary" aria-disabled={busy}>
          {busy ? 'Trying it…' : 'Propose'}
        </button>
        <small>Names and numbers are taken out of the customer’s words. You see the change before it is written.</small>
      </div>
    </form>
  );
}

function Changes({ proposed: { changes, compared } }: { proposed: Proposed }) {
  return (
    <section className="card padded stack" aria-label="What would change">
      <h2>
        {changes.length} of {counted(compared, 'recorded message')} would go differently
      </h2>
      <ul className="ranking">
        {numbered(changes).map(([key, { conversation, text, before, after }]) => (
          <li key={key}>
            <a href={hrefOf('conversations', conversation)}>{text}</a>
            <span>
              {before ?? 'nothing'} → {after ?? 'nothing'}
            </span>
          </li>
        ))}
      </ul>
    </section>
  );
}

/** One group's messages, and the way from them to a proposal. */
export function Group({ group, period }: { group: ReviewGroup; period: Period }) {
  const { kind, label } = group;
  const detail = useResource<GroupDetail>(`v1/review/messages${queryOf({ kind, label, ...period })}`);
  const [proposed, setProposed] = useState<Proposed>();
  return (
    <Show loaded={detail}>
      {({ messages, wording }) => (
        <>
          <section className="card padded stack" aria-label="Messages">
            <div className="row spread">
              <h2>{KINDS[kind]}</h2>
              <a href={behind(kind, KINDS[kind], period, label)}>All its conversations</a>
            </div>
            <ul className="ranking">
              {numbered(messages).map(([key, { conversation, text }]) => (
                <li key={key}>
                  <a href={hrefOf('conversations', conversation)}>{text}</a>
                </li>
              ))}
            </ul>
            {!isByWords(group) && (
              <p className="quiet">
                These answer <code>{label}</code>. Reword that question in the workflow, or open a conversation and save
                it as a test.
              </p>
            )}
          </section>
          {isByWords(group) && <Remedy group={group} wording={wording} onProposed={setProposed} />}
          {proposed && <Changes proposed={proposed} />}
          {proposed && <ProposalView key={proposed.proposal} id={proposed.proposal} onChange={detail.reload} />}
        </>
      )}
    </Show>
  );
}
