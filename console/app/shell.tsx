import { Component, type ReactNode, useEffect, useRef, useState } from 'react';
import type { InboxPage, ProjectInfo } from '../../src/server/schemas.ts';
import { useResource, useSession } from './api.ts';
import { ConversationList } from './conversations/list.tsx';
import { ConversationView } from './conversations/view.tsx';
import { Inbox } from './inbox/inbox.tsx';
import { Keys } from './inbox/keys.tsx';
import { Learning } from './learning/learning.tsx';
import { Monitor } from './monitor/monitor.tsx';
import { RunView } from './monitor/run.tsx';
import { Overview, useFirstPage } from './overview/overview.tsx';
import { Icon } from './parts/icon.tsx';
import { Empty, Fault, Loading, Show } from './parts/states.tsx';
import { Playground } from './playground/playground.tsx';
import { Review } from './review/review.tsx';
import { hrefOf, type Route, useRoute } from './route.ts';
import { keep, recall } from './storage.ts';
import { WorkflowList } from './workflows/list.tsx';
import { WorkflowView } from './workflows/view.tsx';

const PAGES = [
  ['overview', 'Overview'],
  ['review', 'Review'],
  ['playground', 'Playground'],
  ['conversations', 'Conversations'],
  ['workflows', 'Workflows'],
  ['inbox', 'Inbox'],
  ['monitor', 'Monitor'],
  ['learning', 'Learning'],
  ['keys', 'Keys'],
] as const;

const THEMES = ['auto', 'light', 'dark'];
const POLL_MS = 10_000;

/** Keeps the navigation usable when one page cannot be drawn. */
class Boundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error) {
    return { error: new Error(`This page could not be shown: ${error.message}`) };
  }

  override render() {
    return this.state.error ? <Fault error={this.state.error} retry={() => location.reload()} /> : this.props.children;
  }
}

function ThemeButton() {
  const [theme, setTheme] = useState(() => recall('localStorage', 'theme') ?? 'auto');
  useEffect(() => {
    document.documentElement.dataset.theme = theme;
    keep('localStorage', 'theme', theme);
  }, [theme]);
  const next = THEMES[(THEMES.indexOf(theme) + 1) % THEMES.length] ?? 'auto';
  return (
    <button type="button" onClick={() => setTheme(next)} title={`Switch to ${next}`}>
      <Icon name="theme" /> <span>Theme: {theme}</span>
    </button>
  );
}

function OperatorPage({ route, project }: { route: Route; project: ProjectInfo }) {
  const { id } = route;
  switch (route.page) {
    case '':
      return <Loading />;
    case 'overview':
      return <Overview route={route} />;
    case 'review':
      return <Review route={route} />;
    case 'playground':
      return <Playground id={id} project={project} />;
    case 'conversations':
      return id ? <ConversationView id={id} /> : <ConversationList route={route} />;
    case 'workflows':
      return id ? <WorkflowView name={id} project={project} /> : <WorkflowList project={project} />;
    case 'inbox':
      return <Inbox route={route} teams={project.teams} />;
    case 'monitor':
      return id ? <RunView key={id} id={id} step={Number(route.query.step) || undefined} /> : <Monitor route={route} />;
    case 'learning':
      return <Learning route={route} />;
    case 'keys':
      return <Keys teams={project.teams} />;
    default:
      return <Empty title="There is no such page">Pick one from the menu.</Empty>;
  }
}

/** The navigation, and the page that the address names. An expert has the inbox only. */
export function Shell() {
  const { me, signOut } = useSession();
  const place = useRoute();
  const expert = me.role === 'expert' ? me : undefined;
  const first = useFirstPage(!expert && !place.page);
  const route =
    expert && place.page !== 'inbox' ? { page: 'inbox', query: {} } : { ...place, page: place.page || first };
  const project = useResource<ProjectInfo>(expert ? undefined : 'v1/project', POLL_MS);
  const { data: open, reload } = useResource<InboxPage>('v1/inbox?limit=20', POLL_MS);
  const pages = PAGES.filter(([page]) => !expert || page === 'inbox');
  const waiting = open?.items.length ? `${open.items.length}${open.next ? '+' : ''}` : undefined;
  const title = PAGES.find(([page]) => page === route.page)?.[1];
  const main = useRef<HTMLElement>(null);

  useEffect(() => {
    addEventListener('inboxchange', reload);
    return () => removeEventListener('inboxchange', reload);
  }, [reload]);

  return (
    <div className="shell">
      <title>{`${waiting ? `(${waiting}) ` : ''}${title ? `${title} · ` : ''}Heddle`}</title>
      <button type="button" className="skip" onClick={() => main.current?.focus()}>
        Skip to the page
      </button>
      <header className="rail">
        <div className="brand">
          <img src="icon.svg" alt="" width={32} height={32} />
          <div>
            <strong>Heddle</strong>
            <small>{expert?.name ?? project.data?.name}</small>
          </div>
        </div>
        <nav aria-label="Pages">
          {pages.map(([page, name]) => (
            <a key={page} href={hrefOf(page)} aria-current={page === route.page ? 'page' : undefined}>
              <Icon name={page} /> {name}
              {page === 'inbox' && waiting && <span className="count">{waiting}</span>}
            </a>
          ))}
        </nav>
        <div className="settings">
          <ThemeButton />
          <button type="button" onClick={() => signOut()}>
            <Icon name="leave" /> <span>Sign out</span>
          </button>
        </div>
      </header>
      <main ref={main} tabIndex={-1} key={route.page}>
        {project.data?.sampleTraffic && route.page !== 'playground' && (
          <p className="sample-note">Sample traffic: these conversations were played from a script.</p>
        )}
        <Boundary key={['inbox', 'review', 'learning'].includes(route.page) ? undefined : route.id}>
          {expert ? (
            <Inbox route={route} teams={expert.teams} />
          ) : (
            <Show loaded={project.data ? { ...project, error: undefined } : project}>
              {(data) => <OperatorPage route={route} project={data} />}
            </Show>
          )}
        </Boundary>
      </main>
    </div>
  );
}
