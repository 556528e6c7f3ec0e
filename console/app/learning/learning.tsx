import type { ReactNode } from 'react';
import type { ProposalInfo } from '../../../src/server/learn-schemas.ts';
import { useList } from '../api.ts';
import { inWords } from '../format.ts';
import { Badge, When } from '../parts/labels.tsx';
import { Filter, Heading } from '../parts/layout.tsx';
import { Split } from '../parts/split.tsx';
import { Empty } from '../parts/states.tsx';
import { queryOf, type Route, refine } from '../route.ts';
import { ProposalView } from './proposal.tsx';

const STATUSES = ['open', 'accepted', 'rejected'];

function cardOf({ kind, workflow, summary, createdAt }: ProposalInfo, link: (text: string) => ReactNode) {
  return (
    <>
      <div className="row">
        <Badge tone={kind === 'draft' ? 'cool' : 'warm'}>{inWords(kind)}</Badge>
        <small>
          <When time={createdAt} />
        </small>
      </div>
      {link(workflow)}
      <small>{summary}</small>
    </>
  );
}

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
      <Split route={route} list={list} label="Proposals" empty={empty} cardOf={cardOf}>
        {(id) => <ProposalView key={id} id={id} onChange={list.reload} />}
      </Split>
    </div>
  );
}
