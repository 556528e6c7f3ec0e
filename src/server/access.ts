import type { HttpBindings } from '@hono/node-server';
import type { Context } from 'hono';
import type { Caller } from './credentials.ts';
import { addressOf } from './origins.ts';
import { Refusal } from './problems.ts';
import { createRateLimit } from './rate.ts';
import type { Route, Site } from './route.ts';

/** Refused requests from one address in a minute, after which they get 429 in place of 401. */
const MAX_UNAUTHORIZED_PER_MINUTE = 600;

const NEEDS = {
  operator: "the operator's key",
  agent: 'the proxy key',
  expert: "an expert's key",
  customer: "the conversation's own token",
  anonymous: undefined,
} as const;

/** The key or token in a request. A URL may carry only a conversation's token, and only for its event stream. */
export function bearerOf({ req }: Context): string | undefined {
  const header = req.header('authorization');
  if (header !== undefined) return /^bearer +(.*)$/i.exec(header)?.[1] ?? '';
  const token = req.path.endsWith('/events') ? req.query('token') : undefined;
  return token?.startsWith('hct_') ? token : undefined;
}

function needsOf(access: readonly Caller['role'][]): string {
  return access.flatMap((role) => NEEDS[role] ?? []).join(' or ');
}

/** Gives the caller of a request, once it has passed the route's access rule and the rate limit. */
export function createAdmission({ settings, identify }: Site): (route: Route, context: Context) => Promise<Caller> {
  const limit = createRateLimit();

  function addressIn(context: Context<{ Bindings: Partial<HttpBindings> }>): string {
    const peer = context.env?.incoming?.socket.remoteAddress;
    return addressOf(peer, context.req.header('x-forwarded-for'), settings.proxies);
  }

  function unauthorized(context: Context, detail: string): Refusal {
    limit(`unauthorized ${addressIn(context)}`, MAX_UNAUTHORIZED_PER_MINUTE);
    return new Refusal('unauthorized', detail, { 'www-authenticate': 'Bearer' });
  }

  function accountOf(caller: Caller): string {
    if (caller.role === 'anonymous') return caller.address ?? '';
    return caller.role === 'customer' ? caller.conversation : caller.role === 'expert' ? caller.id : '';
  }

  return async ({ access }, context) => {
    if (access === 'public') return { role: 'anonymous' };
    const bearer = bearerOf(context);
    if (bearer === undefined && !(settings.anonymous && access.includes('anonymous'))) {
      const optIn = access.includes('anonymous') ? ', or set `server.anonymous` in the config' : '';
      throw unauthorized(context, `Send ${needsOf(access)} as \`Authorization: Bearer …\`${optIn}.`);
    }
    const caller: Caller | undefined =
      bearer === undefined ? { role: 'anonymous', address: addressIn(context) } : await identify(bearer);
    if (!caller) throw unauthorized(context, `The key is wrong or no longer valid. Send ${needsOf(access)}.`);
    limit(`${caller.role} ${accountOf(caller)}`, settings.perMinute[caller.role]);
    const isOwn = caller.role !== 'customer' || caller.conversation === context.req.param('id');
    if (access.includes(caller.role) && isOwn) return caller;
    throw new Refusal('forbidden', `This needs ${needsOf(access)}.`);
  };
}
