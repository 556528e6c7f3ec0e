import type { ReactNode } from 'react';
import type { Listed, Loaded } from '../api.ts';
import { Threads } from './threads.tsx';

/** Stands in for data on its way. */
export function Loading() {
  return (
    <p className="loading" role="status">
      Loading…
    </p>
  );
}

/** What went wrong, if anything did. */
export function Fault({ error, retry }: { error?: Error; retry?: () => void }) {
  if (!error) return null;
  return (
    <div className="notice bad" role="alert">
      <span>{error.message}</span>
      {retry && (
        <button type="button" onClick={retry}>
          Try again
        </button>
      )}
    </div>
  );
}

/** Says that there is nothing here, and how to get something. */
export function Empty({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <div className="empty">
      <Threads />
      <h2>{title}</h2>
      <p>{children}</p>
    </div>
  );
}

/** Draws data once it has come, under any error from getting it. */
export function Show<Data>({ loaded, children }: { loaded: Loaded<Data>; children: (data: Data) => ReactNode }) {
  const { data, error, reload } = loaded;
  return (
    <>
      <Fault error={error} retry={reload} />
      {data === undefined ? !error && <Loading /> : children(data)}
    </>
  );
}

interface ListProps<Item> {
  readonly list: Listed<Item>;
  readonly empty: ReactNode;
  children(items: readonly Item[]): ReactNode;
}

/** Draws a list, with a button for its next page. */
export function ShowList<Item>({ list, empty, children }: ListProps<Item>) {
  return (
    <Show loaded={list}>
      {(items) => (
        <>
          {items.length > 0 ? children(items) : !list.more && empty}
          {list.more && (
            <button type="button" className="more" onClick={list.more}>
              Show more
            </button>
          )}
        </>
      )}
    </Show>
  );
}
