import type { Route, Site } from '../route.ts';
import { chatRoutes } from './chat.ts';
import { conversationRoutes } from './conversations.ts';
import { inboxRoutes } from './inbox.ts';
import { serviceRoutes } from './service.ts';
import { workflowRoutes } from './workflows.ts';

/** Every route of the API. */
export function allRoutes(site: Site): Route[] {
  const routes: Route[] = [
    ...chatRoutes(site),
    ...conversationRoutes(site),
    ...workflowRoutes(site),
    ...inboxRoutes(site),
    // These describe the others.
    ...serviceRoutes(site, () => routes),
  ];
  return routes;
}
