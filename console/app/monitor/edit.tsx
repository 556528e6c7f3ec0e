import { diffWordsWithSpace } from 'diff';
import { useMemo } from 'react';
import type { RunDetail } from '../../../src/server/monitor-schemas.ts';
import { Badge } from '../parts/labels.tsx';
import { numbered } from '../parts/layout.tsx';

/** Past this many changed words, the two texts are shown without marks. */
const MAX_CHANGES = 400;

const VERDICTS = { edit: 'Edited', block: 'Blocked', failed: 'Guard failed' };

/** A reply as it was drafted, beside what a guard made of it. */
export function Edit({ edit }: { edit: RunDetail['edits'][number] }) {
  const { agent, by, verdict, reason, before, after, fallback } = edit;
  const changes = useMemo(
    () => (after === undefined ? undefined : diffWordsWithSpace(before, after, { maxEditLength: MAX_CHANGES })),
    [before, after],
  );
  const parts = changes && numbered(changes);
  return (
    <article className="card padded stack">
      <div className="row">
        <Badge tone={verdict === 'edit' ? 'warm' : 'bad'}>{VERDICTS[verdict]}</Badge>
        <small>{[`From ${agent}`, `guard: ${by}`, reason].filter(Boolean).join(' · ')}</small>
      </div>
      <div className="halves">
        <figure>
          <figcaption>Drafted</figcaption>
          {parts?.map(([key, { added, removed, value }]) =>
            removed ? <del key={key}>{value}</del> : !added && value,
          ) ?? before}
        </figure>
        <figure>
          <figcaption>Delivered</figcaption>
          {parts?.map(([key, { added, removed, value }]) =>
            added ? <ins key={key}>{value}</ins> : !removed && value,
          ) ??
            after ??
            fallback ?? <em>Nothing. The draft was held back.</em>}
        </figure>
      </div>
    </article>
  );
}
