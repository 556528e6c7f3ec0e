import { createContext, useCallback, useContext, useEffect, useRef, useState } from 'react';
import type { Me } from '../../src/server/schemas.ts';
import { type Access, RequestError, request } from '../client/http.ts';

/** Who is signed in. `signOut` takes the reason to show, when it was not their wish. */
export interface Session {
  readonly access: Access;
  readonly me: Me;
  signOut(reason?: string): void;
}

/** Holds the session for every page. */
export const SessionContext = createContext<Session | undefined>(undefined);

/** The session, inside the signed-in console. */
export function useSession(): Session {
  const session = useContext(SessionContext);
  if (!session) throw new Error('This part of the console needs a session.');
  return session;
}

/** Calls the API. A key that has stopped working signs its holder out. */
export function useCall() {
  const { access, signOut } = useSession();
  return useCallback(
    async <Result>(method: string, path: string, body?: object): Promise<Result> => {
      try {
        return await request<Result>(access, method, path, body);
      } catch (error) {
        if (error instanceof RequestError && error.status === 401) signOut('Your key no longer works. Sign in again.');
        throw error;
      }
    },
    [access, signOut],
  );
}

/** Data from the server. After a failed refresh it has both the last data and the error. */
export interface Loaded<Data> {
  readonly data?: Data;
  readonly error?: Error;
  reload(): void;
}

/** Whatever was thrown, as an error. */
export const asError = (error: unknown) => (error instanceof Error ? error : new Error(String(error)));

function useLoaded<Data>(path: string | undefined, load: () => Promise<Data>, everyMs?: number): Loaded<Data> {
  const [state, setState] = useState<{ path?: string; data?: Data; error?: Error }>({});
  const refresh = useRef(() => {});
  useEffect(() => {
    if (path === undefined) return;
    let latest = 0;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const run = async () => {
      clearTimeout(timer);
      const mine = ++latest;
      const change = await load().then(
        (data) => ({ data, error: undefined }),
        (error) => ({ error: asError(error) }),
      );
      if (mine !== latest) return;
      setState((before) => ({ ...(before.path === path && before), path, ...change }));
      if (everyMs) timer = setTimeout(run, everyMs);
    };
    refresh.current = run;
    run();
    return () => {
      latest++;
      clearTimeout(timer);
      refresh.current = () => {};
    };
  }, [path, load, everyMs]);
  const reload = useCallback(() => refresh.current(), []);
  return { ...(state.path === path && state), reload };
}

/** Gets a path, and again every so often. With no path it gets nothing. */
export function useResource<Data>(path: string | undefined, everyMs?: number): Loaded<Data> {
  const call = useCall();
  const load = useCallback(() => call<Data>('GET', path ?? ''), [call, path]);
  return useLoaded(path, load, everyMs);
}

interface Page<Item> {
  readonly items: readonly Item[];
  readonly next?: string;
}

/** The first pages of a list. `more` is there while another page is. */
export interface Listed<Item> extends Loaded<readonly Item[]> {
  readonly more?: () => void;
}

/** Gets a list a page at a time. A refresh gets every page that is shown, so that none goes stale. */
export function useList<Item>(path: string, everyMs?: number, firstPages = 1): Listed<Item> {
  const call = useCall();
  const [wanted, setWanted] = useState({ path, pages: firstPages });
  const pages = wanted.path === path ? wanted.pages : firstPages;
  const load = useCallback(async () => {
    const items: Item[] = [];
    let next: string | undefined;
    for (let count = 0; count < pages && (count === 0 || next !== undefined); count++) {
      const cursor: string = next ? `${path.includes('?') ? '&' : '?'}cursor=${encodeURIComponent(next)}` : '';
      const page = await call<Page<Item>>('GET', path + cursor);
      items.push(...page.items);
      next = page.next;
    }
    return { items, next };
  }, [call, path, pages]);
  const { data, error, reload } = useLoaded(path, load, everyMs);
  const more = data?.next === undefined ? undefined : () => setWanted({ path, pages: pages + 1 });
  return { data: data?.items, error, reload, more };
}

/** Something that the user sets off. `run` does nothing while the last is under way, and tells whether it worked. */
export interface Action {
  readonly busy: boolean;
  readonly error?: Error;
  run(work: () => Promise<unknown>): Promise<boolean>;
}

/** Keeps the state of an action. */
export function useAction(): Action {
  const [state, setState] = useState<{ busy: boolean; error?: Error }>({ busy: false });
  const underWay = useRef(false);
  const run = useCallback(async (work: () => Promise<unknown>) => {
    if (underWay.current) return false;
    underWay.current = true;
    setState({ busy: true });
    const error = await work().then(() => undefined, asError);
    underWay.current = false;
    setState({ busy: false, error });
    return error === undefined;
  }, []);
  return { ...state, run };
}
