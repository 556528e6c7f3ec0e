import type { ReactNode } from 'react';
import { isList, isObject } from '../../../src/json.ts';
import type { InboxItem } from '../../../src/server/schemas.ts';
import { useList } from '../api.ts';
import { inWords, valueText } from '../format.ts';
import { Badge, When } from '../parts/labels.tsx';
import { Filter, Heading } from '../parts/layout.tsx';
import { Split } from '../parts/split.tsx';
import { Empty } from '../parts/states.tsx';
import { queryOf, type Route, refine } from '../route.ts';
import { Deadline, POLL_MS, RequestView } from './request.tsx';

const STATUSES = ['open', 'answered', 'declined', 'expired', 'withdrawn'];

const MAX_QUOTED = 120;

/** Whose request it is and what they last said, which tells one hand-off from another. */
function Customer({ item: { kind, context } }: { item: InboxItem }) {
  const { customerId, verified, messages = null } = context;
  const last = (isList(messages) ? messages : []).findLast((each) => isObject(each) && each.from === 'customer');
  const said = kind === 'hand-off' && last !== undefined && isObject(last) ? valueText(last.text) : '';
  if (customerId === undefined) return null;
  return (
    <small>
      {customerId === null
        ? 'Unknown customer'
        : `Customer ${valueText(customerId)}${verified ? '' : ', not verified'}`}
      {said && (
        <>
          : <q dir="auto">{said.length > MAX_QUOTED ? `${said.slice(0, MAX_QUOTED)}…` : said}</q>
        </>
      )}
    </small>
  );
}

function cardOf(item: InboxItem, link: (text: string) => ReactNode) {
  return (
    <>
      <div className="row">
        <Badge tone={item.kind === 'hand-off' ? 'warm' : 'cool'}>{inWords(item.kind).replace(' ', '-')}</Badge>
        <small>
          {item.team} · <When time={item.createdAt} />
        </small>
      </div>
      {link(valueText(item.question))}
      <Customer item={item} />
      <div className="row">
        <Deadline item={item} />
        {item.claimedBy && <small>Claimed by {item.claimedBy}</small>}
      </div>
    </>
  );
}

/** Questions, approvals and hand-offs, oldest first, beside the one that is open. */
export function Inbox({ route, teams }: { route: Route; teams: readonly string[] }) {
  const { team, status = 'open', conversation } = route.query;
  const list = useList<InboxItem>(`v1/inbox${queryOf({ team, status, conversation })}`, POLL_MS);
  const known = [...new Set([...teams, ...(list.data ?? []).map((item) => item.team)])].sort();
  const changed = () => {
    list.reload();
    dispatchEvent(new Event('inboxchange'));
  };
  const empty = (
    <Empty title={status === 'open' ? 'Nobody is waiting' : `Nothing was ${status}`}>
      Questions, approvals and hand-offs appear here as soon as a conversation needs a person.
    </Empty>
  );
  return (
    <div className="page">
      <Heading title="Inbox" about="What Heddle needs from people.">
        {conversation && (
          <button type="button" onClick={() => refine(route, { conversation: '' })} title="Remove this filter">
            One conversation ×
          </button>
        )}
        <Filter
          label="Team"
          value={team}
          options={[['', 'All teams'], ...known.map((each) => [each, each] as const)]}
          onChange={(team) => refine(route, { team })}
        />
        <Filter
          label="Status"
          value={status}
          options={STATUSES.map((each) => [each, inWords(each)])}
          onChange={(status) => refine(route, { status })}
        />
      </Heading>
      <p className="unseen" role="status">
        {list.data && `${list.data.length}${list.more ? ' or more' : ''} ${status}`}
      </p>
      <Split route={route} list={list} label="Requests" empty={empty} cardOf={cardOf}>
        {(id) => <RequestView key={id} id={id} onChange={changed} />}
      </Split>
    </div>
  );
}
