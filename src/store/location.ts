import { resolve } from 'node:path';
import { HeddleError } from '../errors.ts';

/** A PostgreSQL database. `place` has no password, and is all that may be shown. */
export interface PostgresLocation {
  readonly dialect: 'postgres';
  readonly place: string;
  readonly url: string;
  readonly schema?: string;
}

/** Where a store is. The `place` of a SQLite one is its absolute path, or `:memory:`. */
export type Location = PostgresLocation | { readonly dialect: 'sqlite'; readonly place: string };

/** The location of a store that lasts as long as it is open. */
export const MEMORY = ':memory:';

const FORMS = `Use a file path, ${MEMORY} or postgres://user:password@host:5432/database`;

/** Short enough for PostgreSQL's and pg-boss's limits on names, with the suffix of the schema for jobs. */
const SCHEMA = /^[a-z_][a-z0-9_]{0,44}$/;

function postgresAt(text: string): PostgresLocation {
  // A socket's URL may name a user and no host, which `URL` refuses.
  const url = URL.parse(text) ?? URL.parse(text.replace('@/', '@localhost/'));
  // An `@` after the host means that part of a password was taken for the host, the path or the query.
  if (!url || url.hash || url.pathname.includes('@') || /[?&](?!(?:user|password)=)[^&]*@/.test(url.search)) {
    throw new HeddleError(
      `The store's PostgreSQL URL cannot be read. ${FORMS}, and percent-encode any of / ? # @ % in the password.`,
    );
  }
  const schema = url.searchParams.get('schema') ?? undefined;
  const place = `postgres://${url.username && `${url.username}@`}${url.host}${url.pathname}`;
  if (schema === undefined) return { dialect: 'postgres', place, url: text };
  if (!SCHEMA.test(schema)) {
    throw new HeddleError(
      `${place}: the \`schema\` in the URL is not a plain name. Use up to 45 lower-case letters, digits and underscores, with no digit first.`,
    );
  }
  return { dialect: 'postgres', place: `${place}?schema=${schema}`, url: text, schema };
}

/** Reads the `store` setting. No error repeats it, since it may hold a password. */
export function readLocation(setting: string): Location {
  const text = setting.trim();
  if (text === MEMORY) return { dialect: 'sqlite', place: MEMORY };
  if (/^postgres(ql)?:\/\//i.test(text)) return postgresAt(text);
  if (text === '' || text.includes('\0')) throw new HeddleError(`The store's location is empty or not text. ${FORMS}.`);
  // Also a URL that has lost a slash, gained quotes or been joined to a folder, and libpq's `key=value` form.
  if (/:\/\/|\bpostgres(ql)?:|^(file|sqlite):|\bpassword\s*=/i.test(text)) {
    throw new HeddleError(`The store's location is neither a path nor a URL that starts with postgres://. ${FORMS}.`);
  }
  return { dialect: 'sqlite', place: resolve(text) };
}
