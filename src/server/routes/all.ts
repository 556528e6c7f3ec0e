import { overviewRoutes } from '../overview/routes.ts';
import { reviewRoutes } from '../review/routes.ts';
import type { Route, Site } from '../route.ts';
import { chatRoutes } from './chat.ts';
import { consultRoutes } from './consult.ts';
import { conversationRoutes } from './conversations.ts';
import { inboxRoutes } from './inbox.ts';
import { learnRoutes } from './learn.ts';
import { monitorRoutes } from './monitor.ts';
import { proxyRoutes } from './proxy.ts';
import { serviceRoutes } from './service.ts';
import { workflowRoutes } from './workflows.ts';

/** Every route of the API. */
export function allRoutes(site: Site): Route[] {
  const routes: Route[] = [
    ...chatRoutes(site),
    ...conversationRoutes(site),
    ...overviewRoutes(site),
    ...reviewRoutes(site),
    ...workflowRoutes(site),
    ...inboxRoutes(site),
    ...consultRoutes(site),
    ...monitorRoutes(site),
    ...learnRoutes(site),
    ...proxyRoutes(site),
    // These describe the others.
    ...serviceRoutes(site, () => routes),
  ];
  return routes;
}
