import { useMemo, useSyncExternalStore } from 'react';

/** A place in the console: `#/page/id?query`. */
export interface Route {
  readonly page: string;
  readonly id?: string;
  readonly query: Readonly<Record<string, string | undefined>>;
}

function subscribe(changed: () => void): () => void {
  addEventListener('hashchange', changed);
  return () => removeEventListener('hashchange', changed);
}

function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

/** A query string with its question mark. Empty values are left out. */
export function queryOf(values: Route['query']): string {
  const text = String(
    new URLSearchParams(Object.entries(values).flatMap(([name, value]) => (value ? [[name, value]] : []))),
  );
  return text && `?${text}`;
}

/** The address of a place. */
export function hrefOf(page: string, id?: string, query: Route['query'] = {}): string {
  return `#/${page}${id === undefined ? '' : `/${encodeURIComponent(id)}`}${queryOf(query)}`;
}

/** Changes the query of a place, without adding to the browser's history. */
export function refine({ page, id, query }: Route, change: Route['query']): void {
  location.replace(hrefOf(page, id, { ...query, ...change }));
}

/** The current place. */
export function useRoute(): Route {
  const hash = useSyncExternalStore(subscribe, () => location.hash);
  return useMemo(() => {
    const [, page = '', id, query] = /^#\/([^/?]*)\/?([^?]+)?(\?.*)?$/.exec(hash) ?? [];
    return { page, id: id && decoded(id), query: Object.fromEntries(new URLSearchParams(query)) };
  }, [hash]);
}
