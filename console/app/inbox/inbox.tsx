import type { InboxItem } from '../../../src/server/schemas.ts';
import { useList } from '../api.ts';
import { inWords, valueText } from '../format.ts';
import { Badge, When } from '../parts/labels.tsx';
import { Filter, Heading } from '../parts/layout.tsx';
import { Empty, ShowList } from '../parts/states.tsx';
import { hrefOf, queryOf, type Route, refine } from '../route.ts';
import { Deadline, POLL_MS, RequestView } from './request.tsx';

const STATUSES = ['open', 'answered', 'declined', 'expired', 'withdrawn'];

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
      <div className="split" data-open={route.id !== undefined}>
        <div className="stack">
          <ShowList list={list} empty={route.id ? <p className="quiet">No other request is {status}.</p> : empty}>
            {(items) => (
              <ul className="cards" aria-label="Requests">
                {items.map((item) => (
                  <li key={item.id} className="card">
                    <div className="row">
                      <Badge tone={item.kind === 'hand-off' ? 'warm' : 'cool'}>
                        {inWords(item.kind).replace(' ', '-')}
                      </Badge>
                      <small>
                        {item.team} · <When time={item.createdAt} />
                      </small>
                    </div>
                    <a href={hrefOf('inbox', item.id, route.query)} aria-current={item.id === route.id || undefined}>
                      {valueText(item.question)}
                    </a>
                    <div className="row">
                      <Deadline item={item} />
                      {item.claimedBy && <small>Claimed by {item.claimedBy}</small>}
                    </div>
                  </li>
                ))}
              </ul>
            )}
          </ShowList>
        </div>
        {route.id ? (
          <div className="stack">
            <a className="narrow-only" href={hrefOf('inbox', undefined, route.query)}>
              ← All requests
            </a>
            <RequestView key={route.id} id={route.id} onChange={changed} />
          </div>
        ) : (
          Boolean(list.data?.length) && <Empty title="Pick a request">The oldest is at the top.</Empty>
        )}
      </div>
    </div>
  );
}
