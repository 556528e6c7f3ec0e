import { useCallback, useEffect, useMemo, useState } from 'react';
import type { Me } from '../../src/server/schemas.ts';
import { RequestError, request } from '../client/http.ts';
import { type Session, SessionContext, useAction } from './api.ts';
import { Fault, Loading } from './parts/states.tsx';
import { Threads } from './parts/threads.tsx';
import { Shell } from './shell.tsx';
import { keep, recall } from './storage.ts';

const base = new URL('.', location.href).href;

/** Tells the console's other tabs of a sign-out. */
const tabs = new BroadcastChannel(`heddle:${base}:sign-out`);

function forget(): void {
  keep('localStorage', 'key');
  keep('sessionStorage', 'key');
}

const keyIn = (hash: string) => new URLSearchParams(hash.replaceAll('+', '%2B')).get('key');

/** Takes a sign-in link's key out of the address, so that it is not shared with a copied link. */
function keyFromLink(): string | undefined {
  const key = keyIn(location.hash.slice(1));
  if (!key || location.hash.startsWith('#/')) return undefined;
  location.replace('#/');
  keep('sessionStorage', 'key', key);
  return key;
}

/** The sign-in form, and behind it the console. */
export function Console() {
  const [holder, setHolder] = useState<Omit<Session, 'signOut'>>();
  const [notice, setNotice] = useState<string>();
  const [checked, setChecked] = useState(false);
  const { run, busy, error } = useAction();

  const signIn = useCallback(
    (key: string, area?: 'localStorage' | 'sessionStorage') =>
      run(async () => {
        setNotice(undefined);
        const access = { base, bearer: key.trim() };
        try {
          if (!/^[ -~]+$/.test(access.bearer)) throw new RequestError(401, '');
          setHolder({ access, me: await request<Me>(access, 'GET', 'v1/me') });
        } catch (fault) {
          if (!(fault instanceof RequestError) || ![401, 403].includes(fault.status)) throw fault;
          forget();
          setHolder(undefined);
          const why = access.bearer.startsWith('hok_')
            ? 'A generated key changes each time the server starts.'
            : 'It may be incomplete, or have been revoked.';
          throw new Error(`That key does not work. ${why}`);
        } finally {
          setChecked(true);
        }
        if (area) keep(area, 'key', access.bearer);
      }),
    [run],
  );

  useEffect(() => {
    const key = keyFromLink() ?? recall('sessionStorage', 'key') ?? recall('localStorage', 'key');
    if (key) signIn(key);
    else setChecked(true);
    const onLink = () => {
      const linked = keyFromLink();
      if (linked) signIn(linked);
    };
    addEventListener('hashchange', onLink);
    return () => removeEventListener('hashchange', onLink);
  }, [signIn]);

  const signOut = useCallback((reason?: string) => {
    forget();
    setHolder(undefined);
    setNotice(reason);
    if (reason === undefined) tabs.postMessage(null);
  }, []);
  useEffect(() => {
    const onSignOut = () => signOut('You signed out in another tab.');
    tabs.addEventListener('message', onSignOut);
    return () => tabs.removeEventListener('message', onSignOut);
  }, [signOut]);
  const session = useMemo(() => holder && { ...holder, signOut }, [holder, signOut]);

  if (session) {
    return (
      <SessionContext value={session}>
        <Shell key={session.access.bearer} />
      </SessionContext>
    );
  }
  if (!checked) return <Loading />;
  return (
    <main className="sign-in">
      <title>Sign in · Heddle</title>
      <form
        className="card stack"
        onSubmit={(event) => {
          event.preventDefault();
          const form = new FormData(event.currentTarget);
          const typed = String(form.get('key'));
          const linked = /^\s*https?:/.test(typed) && keyIn(typed.slice(typed.indexOf('#') + 1));
          signIn(linked || typed, form.has('stay') ? 'localStorage' : 'sessionStorage');
        }}
      >
        <Threads />
        <h1>Sign in to Heddle</h1>
        <p className="quiet">
          Open the link that <code>heddle serve</code> printed, or paste your key or sign-in link.
        </p>
        <label className="field">
          Key
          <input name="key" type="password" autoComplete="current-password" required />
        </label>
        <label className="check">
          <input name="stay" type="checkbox" /> Stay signed in on this computer
        </label>
        <Fault error={error ?? (notice === undefined ? undefined : new Error(notice))} />
        <button type="submit" className="primary" aria-disabled={busy}>
          Sign in
        </button>
      </form>
    </main>
  );
}
