import { isIP } from 'node:net';
import { Refusal } from './problems.ts';
import type { ServerSettings } from './settings.ts';

/** What a browser may send to the conversation routes from another site. */
export const PREFLIGHT_HEADERS = {
  'access-control-allow-methods': 'GET, POST',
  'access-control-allow-headers': 'Authorization, Content-Type, Idempotency-Key, Last-Event-ID',
  'access-control-max-age': '7200',
};

/** A page can point a name of its own at this server, but it cannot make an IP address or localhost its own. */
function isOurs(hostname: string, hosts: readonly string[]): boolean {
  const name = hostname.replace(/^\[|\]$|\.$/g, '');
  return isIP(name) !== 0 || /(^|\.)localhost$/.test(name) || hosts.includes(name) || hosts.includes('*');
}

/** Throws unless the request is addressed to a name of this server. */
export function checkHost(host: string, { hosts }: ServerSettings): void {
  const hostname = URL.parse(`http://${host}`)?.hostname;
  if (hostname !== undefined && isOurs(hostname, hosts)) return;
  throw new Refusal(
    'forbidden',
    `This server does not answer to the name ${host.slice(0, 200)}. Add it to \`server.hosts\` in the config, or to HEDDLE_HOSTS.`,
  );
}

/** The other site that a request comes from, if any. It throws for one that is not allowed. */
export function siteOf(origin: string | undefined, host: string, settings: ServerSettings): string | undefined {
  if (origin === undefined) return undefined;
  const from = URL.parse(origin)?.host;
  // A reverse proxy may replace `Host`, and then the console's own origin is known by its name.
  if (from !== undefined && (from === host.toLowerCase() || settings.hosts.includes(from))) return undefined;
  if (settings.origins.includes(origin) || settings.origins.includes('*')) return origin;
  throw new Refusal(
    'forbidden',
    `Pages on ${origin.slice(0, 200)} may not call this server. Add the site to \`server.origins\` in the config.`,
  );
}

/** An IPv6 subscriber has a whole /64, which counts as one address. */
function networkOf(address: string): string {
  if (isIP(address) !== 6 || address.includes('.')) return address;
  const [head = [], tail = []] = address.split('::').map((part) => part.split(':').filter(Boolean));
  return [...head, ...Array(8 - head.length - tail.length).fill('0'), ...tail].slice(0, 4).join(':');
}

/** The client's address, for rate limits. Only the entries that the server's own proxies added can be trusted. */
export function addressOf(peer: string | undefined, forwarded: string | undefined, proxies: number): string {
  const claimed = proxies > 0 ? forwarded?.split(',').at(-proxies)?.trim() : undefined;
  // Some proxies add the client's port.
  return networkOf((claimed?.replace(/^\[(.*)\](?::\d+)?$|^([\d.]+):\d+$/, '$1$2') ?? peer ?? '').slice(0, 60));
}
