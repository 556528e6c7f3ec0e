import { z } from 'zod';
import { everyItem } from '../../store/paging.ts';
import type { Store } from '../../store/store.ts';

/** The collection of learned drafts and proposed changes. They quote customers, so erasing and retention reach them. */
export const PROPOSALS = 'proposals';

/** Whose runs a draft was learned from. `places` are conversations' ids, or lines of files. */
export interface LearnedFrom {
  readonly customers: readonly string[];
  readonly places: readonly string[];
}

const Stored = z.object({
  proposal: z.object({ file: z.string(), status: z.string(), createdAt: z.number() }),
  learnedFrom: z.object({ customers: z.array(z.string()), places: z.array(z.string()) }).optional(),
});

type Stored = z.infer<typeof Stored>;

/** Deletes the drafts that fit a test, and returns them. */
export async function deleteDrafts(store: Store, fits: (draft: Stored) => boolean) {
  const deleted: (Stored['proposal'] & { readonly id: string })[] = [];
  for await (const { key, value } of everyItem((cursor) => store.records.list(PROPOSALS, { cursor }))) {
    const draft = Stored.safeParse(value).data;
    if (draft && fits(draft) && (await store.records.delete(PROPOSALS, key)))
      deleted.push({ id: key, ...draft.proposal });
  }
  return deleted;
}
