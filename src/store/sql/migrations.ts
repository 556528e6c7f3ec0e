import { HeddleError } from '../../errors.ts';
import { type Database, type Dialect, type Sql, type Work, wait } from './database.ts';

/** Marks a SQLite file as Heddle's: "Hedl" in ASCII. */
const APPLICATION_ID = 0x4865646c;

/** A statement for both databases, or for one. */
type Statement = string | Readonly<Partial<Record<Dialect, string>>>;

/** Each entry takes the database one version up. One that has been released never changes. */
const MIGRATIONS: readonly (readonly Statement[])[] = [
  [
    `CREATE TABLE heddle_streams (
      position {serial}, id {name} NOT NULL UNIQUE,
      revision INTEGER NOT NULL, sequence INTEGER NOT NULL, updated_at DOUBLE PRECISION NOT NULL,
      unread INTEGER NOT NULL DEFAULT 0, last_input INTEGER NOT NULL DEFAULT 0, wake_at DOUBLE PRECISION,
      lease_owner {name}, lease_until DOUBLE PRECISION NOT NULL DEFAULT 0,
      kind {name} NOT NULL, parent {name}, customer {name}, status {name} NOT NULL, workflow {name},
      created_at DOUBLE PRECISION NOT NULL, search TEXT NOT NULL, listing TEXT NOT NULL)`,
    'CREATE INDEX heddle_streams_newest ON heddle_streams (created_at, position)',
    'CREATE INDEX heddle_streams_kind ON heddle_streams (kind, created_at, position)',
    'CREATE INDEX heddle_streams_status ON heddle_streams (status, created_at, position)',
    'CREATE INDEX heddle_streams_workflow ON heddle_streams (workflow, created_at, position) WHERE workflow IS NOT NULL',
    'CREATE INDEX heddle_streams_customer ON heddle_streams (customer, created_at, position) WHERE customer IS NOT NULL',
    'CREATE INDEX heddle_streams_parent ON heddle_streams (parent, created_at, position) WHERE parent IS NOT NULL',
    'CREATE INDEX heddle_streams_busy ON heddle_streams (kind, lease_owner) WHERE unread > 0 OR lease_owner IS NOT NULL',
    'CREATE INDEX heddle_streams_wake ON heddle_streams (kind, wake_at) WHERE wake_at IS NOT NULL',
    'CREATE TABLE heddle_snapshots (stream {name} PRIMARY KEY, version INTEGER NOT NULL, state TEXT NOT NULL)',
    `CREATE TABLE heddle_events (
      stream {name} NOT NULL, last_sequence INTEGER NOT NULL, events TEXT NOT NULL, PRIMARY KEY (stream, last_sequence))`,
    `CREATE TABLE heddle_inputs (
      stream {name} NOT NULL, id INTEGER NOT NULL, seen INTEGER NOT NULL, body TEXT NOT NULL,
      PRIMARY KEY (stream, id)) {compact}`,
    'CREATE TABLE heddle_replies (stream {name} NOT NULL, key {name} NOT NULL, reply TEXT, PRIMARY KEY (stream, key))',
    `CREATE TABLE heddle_customers (
      customer {name} NOT NULL, stream {name} NOT NULL, PRIMARY KEY (customer, stream)) {compact}`,
    'CREATE INDEX heddle_customers_stream ON heddle_customers (stream)',
    `CREATE TABLE heddle_requests (
      position {serial}, id {name} NOT NULL UNIQUE, stream {name} NOT NULL, team {name} NOT NULL, status {name} NOT NULL,
      deadline DOUBLE PRECISION, claimed_by TEXT, request TEXT NOT NULL, outcome TEXT)`,
    'CREATE INDEX heddle_requests_stream ON heddle_requests (stream, position)',
    'CREATE INDEX heddle_requests_status ON heddle_requests (status, position)',
    'CREATE INDEX heddle_requests_team ON heddle_requests (team, position)',
    "CREATE INDEX heddle_requests_open ON heddle_requests (team, position) WHERE status = 'open'",
    `CREATE TABLE heddle_records (
      collection {name} NOT NULL, key {name} NOT NULL, stream {name}, revision INTEGER NOT NULL,
      name TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (collection, key))`,
    'CREATE INDEX heddle_records_stream ON heddle_records (stream) WHERE stream IS NOT NULL',
    `CREATE TABLE heddle_counts (
      family {name} NOT NULL, key {name} NOT NULL, name TEXT NOT NULL, total BIGINT NOT NULL,
      PRIMARY KEY (family, key)) {compact}`,
    `CREATE TABLE heddle_uses (
      customer {name} NOT NULL, tool {name} NOT NULL, key {name} NOT NULL,
      used_at DOUBLE PRECISION NOT NULL, expires_at DOUBLE PRECISION NOT NULL,
      PRIMARY KEY (customer, tool, key)) {compact}`,
  ],
  [
    // The new name also stops a process of the release before, whose changes would have no stamp and no job.
    'ALTER TABLE heddle_streams RENAME COLUMN last_input TO received',
    'ALTER TABLE heddle_streams ADD COLUMN stamp BIGINT NOT NULL DEFAULT 0',
    'ALTER TABLE heddle_streams ADD COLUMN job TEXT',
    'ALTER TABLE heddle_streams ADD COLUMN job_at DOUBLE PRECISION',
    'ALTER TABLE heddle_inputs ADD COLUMN key {name}',
    { postgres: 'ALTER TABLE heddle_streams ADD COLUMN watched BOOLEAN NOT NULL DEFAULT FALSE' },
    // With no index on what a turn changes, and room in each page, a turn rewrites none of the stream's index entries.
    { postgres: 'DROP INDEX {schema}heddle_streams_busy, {schema}heddle_streams_wake' },
    { postgres: 'ALTER TABLE heddle_streams SET (fillfactor = 70)' },
    { postgres: 'CREATE TABLE heddle_queues (name TEXT PRIMARY KEY, created_at TEXT NOT NULL)' },
    // Much quicker than the default, where the server has it.
    {
      postgres: `DO $$ BEGIN
        EXECUTE 'ALTER TABLE heddle_snapshots ALTER state SET COMPRESSION lz4';
        EXECUTE 'ALTER TABLE heddle_events ALTER events SET COMPRESSION lz4';
      EXCEPTION WHEN syntax_error OR feature_not_supported THEN NULL; END $$`,
    },
  ],
  [
    'ALTER TABLE heddle_streams ADD COLUMN digested INTEGER NOT NULL DEFAULT 0',
    // On PostgreSQL this would have each turn rewrite all of its stream's index entries.
    { sqlite: 'CREATE INDEX heddle_streams_stale ON heddle_streams (kind, position) WHERE digested < sequence' },
    `CREATE TABLE heddle_facts (
      owner BIGINT NOT NULL, slot INTEGER NOT NULL, kind {name} NOT NULL, day {name} NOT NULL, label {name} NOT NULL,
      value DOUBLE PRECISION NOT NULL, note TEXT NOT NULL, PRIMARY KEY (owner, slot)) {compact}`,
    'CREATE INDEX heddle_facts_kind ON heddle_facts (kind, owner, day)',
    'CREATE INDEX heddle_facts_label ON heddle_facts (kind, label, owner, day)',
    `CREATE TABLE heddle_totals (
      kind {name} NOT NULL, day {name} NOT NULL, label {name} NOT NULL,
      facts BIGINT NOT NULL, total DOUBLE PRECISION NOT NULL, PRIMARY KEY (kind, day, label)) {compact}`,
    'CREATE INDEX heddle_totals_empty ON heddle_totals (kind) WHERE facts = 0',
    {
      sqlite: "CREATE VIRTUAL TABLE heddle_words USING fts5(words, tokenize = 'ascii', detail = none, columnsize = 0)",
      postgres: 'CREATE TABLE heddle_words (rowid BIGINT PRIMARY KEY, words TSVECTOR NOT NULL)',
    },
    {
      // Without it, the words of an erased conversation would stay in the index until its next merge.
      sqlite: "INSERT INTO heddle_words (heddle_words, rank) VALUES ('secure-delete', 1)",
      postgres: 'CREATE INDEX heddle_words_index ON heddle_words USING GIN (words) WITH (gin_pending_list_limit = 256)',
    },
  ],
];

function* hasMigrations(sql: Sql, place: string): Work<boolean> {
  if (sql.dialect === 'postgres') {
    const table = "SELECT 1 FROM pg_tables WHERE schemaname = {schemaName} AND tablename = 'heddle_migrations'";
    return (yield* wait(sql.get(table, []))) !== undefined;
  }
  const marks = 'SELECT application_id, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id';
  const [application, objects] = (yield* wait(sql.get<[number, number]>(marks, []))) ?? [];
  if (application === APPLICATION_ID) return true;
  if (application === 0 && objects === 0) return false;
  throw new HeddleError(
    `${place}: this database belongs to another application, and was left as it is. Set \`store\` to a file of Heddle's own.`,
  );
}

/** The version of the database, 0 when it is new. Refuses one that this Heddle must not touch. */
export function* versionOf(sql: Sql, place: string): Work<number> {
  if (!(yield* hasMigrations(sql, place))) return 0;
  const version = (yield* wait(sql.get<[number | null]>('SELECT max(version) FROM heddle_migrations', [])))?.[0] ?? 0;
  if (version <= MIGRATIONS.length) return version;
  throw new HeddleError(
    `${place}: a newer Heddle wrote this database (format ${version}; this one reads up to ${MIGRATIONS.length}), so it was left as it is. Upgrade Heddle, or set \`store\` to another database.`,
  );
}

/** Brings the database up to date in one transaction. When several processes start at once, one does the work. */
export async function migrate(database: Database, schema?: string): Promise<void> {
  if ((await database.read((sql) => versionOf(sql, database.place))) === MIGRATIONS.length) return;
  await database.write(function* (sql) {
    if (sql.dialect === 'postgres') {
      sql.run("SELECT pg_advisory_xact_lock(hashtext('heddle_migrations'), hashtext($1))", [schema ?? '']);
      // `IF NOT EXISTS` would need the right to create schemas even where this one exists.
      if (schema && !(yield* wait(sql.get('SELECT 1 FROM pg_namespace WHERE nspname = $1', [schema])))) {
        sql.run(`CREATE SCHEMA "${schema}"`, []);
      }
    }
    const version = yield* versionOf(sql, database.place);
    if (version === 0) {
      if (sql.dialect === 'sqlite') sql.run(`PRAGMA application_id = ${APPLICATION_ID}`, []);
      sql.run('CREATE TABLE heddle_migrations (version INTEGER PRIMARY KEY, applied_at TEXT NOT NULL)', []);
    }
    for (const [index, statements] of MIGRATIONS.entries()) {
      if (index < version) continue;
      for (const statement of statements) {
        const text = typeof statement === 'string' ? statement : statement[sql.dialect];
        if (text) sql.run(text, []);
      }
      sql.run('INSERT INTO heddle_migrations VALUES ($1, $2)', [index + 1, new Date().toISOString()]);
    }
  });
}
