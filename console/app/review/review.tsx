import type { ReactNode } from 'react';
import type { Review as Queue, ReviewGroup } from '../../../src/server/review/schemas.ts';
import { useResource } from '../api.ts';
import { counted } from '../format.ts';
import { PeriodChoice } from '../overview/period.tsx';
import { Badge } from '../parts/labels.tsx';
import { Filter, Heading } from '../parts/layout.tsx';
import { Split } from '../parts/split.tsx';
import { Empty } from '../parts/states.tsx';
import { queryOf, type Route, refine } from '../route.ts';
import { Group, KINDS, titleOf } from './group.tsx';

function cardOf(group: ReviewGroup & { id: string }, link: (text: string) => ReactNode) {
  return (
    <>
      <div className="row">
        <Badge tone="warm">{KINDS[group.kind]}</Badge>
        <small>{counted(group.count, 'time')}</small>
      </div>
      {link(titleOf(group))}
    </>
  );
}

/** What went wrong, commonest first, beside the group that is open. */
export function Review({ route }: { route: Route }) {
  const { days, from, to, kind } = route.query;
  const { data, ...loaded } = useResource<Queue>(`v1/review${queryOf({ days, from, to, kind })}`);
  const groups = data?.groups.map((group) => ({ ...group, id: `${group.kind} ${group.label}` }));
  const empty = (
    <Empty title="Nothing went wrong in this period">
      Messages that Heddle could not place, understand or answer gather here.
    </Empty>
  );
  return (
    <div className="page">
      <Heading title="Review" about="What went wrong, commonest first.">
        <Filter
          label="Kind"
          value={kind}
          options={[['', 'Every kind'], ...Object.entries(KINDS)]}
          onChange={(kind) => refine(route, { kind })}
        />
        <PeriodChoice route={route} shown={data?.period} />
      </Heading>
      {data?.upToDate === false && <p className="notice warm">Older conversations are still being counted.</p>}
      <Split route={route} list={{ ...loaded, data: groups }} label="Groups" empty={empty} cardOf={cardOf}>
        {(id) => {
          const group = groups?.find((each) => each.id === id);
          if (group && data) return <Group key={id} group={group} period={data.period} />;
          return data && <Empty title="That group is not in this list">Pick another, or change the filters.</Empty>;
        }}
      </Split>
    </div>
  );
}
