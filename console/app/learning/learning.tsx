import type { ProposalInfo } from '../../../src/server/learn-schemas.ts';
import { useList } from '../api.ts';
import { inWords } from '../format.ts';
import { Badge, When } from '../parts/labels.tsx';
import { Filter, Heading } from '../parts/layout.tsx';
import { Empty, ShowList } from '../parts/states.tsx';
import { hrefOf, queryOf, type Route, refine } from '../route.ts';
import { ProposalView } from './proposal.tsx';

const STATUSES = ['open', 'accepted', 'rejected'];

/** Drafted workflows and proposed changes, beside the one that is open. */
export function Learning({ route }: { route: Route }) {
  const { status = 'open' } = route.query;
  const list = useList<ProposalInfo>(`v1/proposals${queryOf({ status })}`);
  const empty = (
    <Empty title={status === 'open' ? 'Nothing to review' : `Nothing was ${status}`}>
      <code>heddle learn</code> drafts workflows from transcripts, and proposes changes to those you have.
    </Empty>
  );
  return (
    <div className="page">
      <Heading title="Learning" about="Drafts and changes learned from conversations. None runs until you accept it.">
        <Filter
          label="Status"
          value={status}
          options={STATUSES.map((each) => [each, inWords(each)])}
          onChange={(status) => refine(route, { status })}
        />
      </Heading>
      <div className="split" data-open={route.id !== undefined}>
        <div className="stack">
          <ShowList list={list} empty={route.id ? <p className="quiet">No other proposal is {status}.</p> : empty}>
            {(proposals) => (
              <ul className="cards" aria-label="Proposals">
                {proposals.map(({ id, kind, workflow, summary, createdAt }) => (
                  <li key={id} className="card">
                    <div className="row">
                      <Badge tone={kind === 'draft' ? 'cool' : 'warm'}>{inWords(kind)}</Badge>
                      <small>
                        <When time={createdAt} />
                      </small>
                    </div>
                    <a href={hrefOf('learning', id, route.query)} aria-current={id === route.id || undefined}>
                      {workflow}
                    </a>
                    <small>{summary}</small>
                  </li>
                ))}
              </ul>
            )}
          </ShowList>
        </div>
        {route.id ? (
          <div className="stack">
            <a className="narrow-only" href={hrefOf('learning', undefined, route.query)}>
              ← All proposals
            </a>
            <ProposalView key={route.id} id={route.id} onChange={list.reload} />
          </div>
        ) : (
          Boolean(list.data?.length) && <Empty title="Pick a proposal">Each comes with the evidence for it.</Empty>
        )}
      </div>
    </div>
  );
}
