import type { ConversationInfo, WorkflowInfo } from '../../../src/server/schemas.ts';
import { useList } from '../api.ts';
import { valueText } from '../format.ts';
import { daysText } from '../overview/period.tsx';
import { Status, statusText, When } from '../parts/labels.tsx';
import { Filter, Heading, Search, Table } from '../parts/layout.tsx';
import { Empty, ShowList } from '../parts/states.tsx';
import { hrefOf, queryOf, type Route, refine } from '../route.ts';

const STATUSES = ['waiting', 'waiting-for-expert', 'handed-off', 'done', 'closed'];
const POLL_MS = 10_000;

/** Conversations, newest first. The filters are in the address, so a search can be shared. */
export function ConversationList({ route }: { route: Route }) {
  const { search, status, workflow, customer, counted, label, from, to } = route.query;
  const filters = queryOf({ search, status, workflow, customer, counted, label, from, to });
  const list = useList<ConversationInfo>(`v1/conversations${filters}`, POLL_MS);
  const workflows = useList<WorkflowInfo>('v1/workflows?limit=1000').data ?? [];
  const empty = filters ? (
    <Empty title="No conversation matches">
      The search looks for all of your words, in messages, ids and customers.{' '}
      <a href={hrefOf('conversations')}>Clear the filters</a>
    </Empty>
  ) : (
    <Empty title="No conversations yet">
      <a href={hrefOf('playground')}>Hold one in the playground</a>, or add the chat widget to your site.
    </Empty>
  );
  return (
    <div className="page">
      <Heading title="Conversations" about="What Heddle did, and why." />
      <search className="row">
        <Search
          label="Search messages, ids and customers"
          value={search}
          onChange={(search) => refine(route, { search })}
        />
        <Filter
          label="Status"
          value={status}
          options={[['', 'Any status'], ...STATUSES.map((each) => [each, statusText(each)] as const)]}
          onChange={(status) => refine(route, { status })}
        />
        <Filter
          label="Workflow"
          value={workflow}
          options={[['', 'Any workflow'], ...workflows.map(({ name }) => [name, name] as const)]}
          onChange={(workflow) => refine(route, { workflow })}
        />
        {customer && (
          <button type="button" onClick={() => refine(route, { customer: '' })} title="Remove this filter">
            Customer {customer} ×
          </button>
        )}
        {counted && (
          <button
            type="button"
            onClick={() => refine(route, { counted: '', label: '', from: '', to: '', about: '' })}
            title="Remove this filter"
          >
            {route.query.about ?? counted}
            {from && to && `, ${daysText({ from, to })}`} ×
          </button>
        )}
      </search>
      <ShowList list={list} empty={empty}>
        {(items) => (
          <Table wraps label="Conversations" columns={['First words', 'Customer', 'Workflow', 'Status', 'Last active']}>
            {items.map((item) => (
              <tr key={item.id}>
                <th scope="row">
                  <a href={hrefOf('conversations', item.id)}>
                    {item.title ? valueText(item.title) : 'Nothing said yet'}
                  </a>
                </th>
                <td className="long">
                  {item.customer ? (
                    <a href={hrefOf('conversations', undefined, { customer: item.customer })}>{item.customer}</a>
                  ) : (
                    '–'
                  )}
                </td>
                <td>{item.workflow ?? '–'}</td>
                <td>
                  <Status status={item.status} />
                </td>
                <td>
                  <When time={item.updatedAt} />
                </td>
              </tr>
            ))}
          </Table>
        )}
      </ShowList>
    </div>
  );
}
