import { type Comment, formatComment } from './comment.ts';
import { runAs } from './membership.ts';
import type { Postgres, Statement } from './session.ts';

export type DatabaseRow = { id: string; name: string; comment: string; role: string };

/** Those of a row `d` of `pg_database`. */
export const DATABASE_COLUMNS = `d.oid::text AS id, datname AS name, pg_get_userbyid(datdba) AS role,
  coalesce(shobj_description(d.oid, 'pg_database'), '') AS comment`;

/** The first key of Leafward's advisory locks: "leaf" in ASCII. */
const LOCK_SPACE = 0x6c656166;

/**
 * Changes a database and its comment in one transaction, as its owner. Like a write to the cluster, it fails
 * if the comment is no longer the one that was read, since other clusters may work on the same server.
 */
export function alterDatabase(
  postgres: Postgres,
  row: DatabaseRow,
  change: Readonly<{ comment: Comment; statements: readonly Statement[]; newOwner?: string }>,
): Promise<void> {
  const { newOwner } = change;
  const name = postgres.identifier(row.name);
  const guard = `BEGIN
    PERFORM pg_advisory_xact_lock(${LOCK_SPACE}, ${row.id}::oid::int);
    PERFORM FROM pg_database WHERE oid = ${row.id} AND datname = ${postgres.literal(row.name)}
      AND coalesce(shobj_description(oid, 'pg_database'), '') = ${postgres.literal(row.comment)};
    IF NOT FOUND THEN RAISE serialization_failure USING MESSAGE = 'the database changed meanwhile'; END IF;
  END`;
  return runAs(
    postgres,
    [row.role, newOwner ?? row.role],
    `DO ${postgres.literal(guard)}`,
    `COMMENT ON DATABASE ${name} IS ${postgres.literal(formatComment(change.comment))}`,
    newOwner && `ALTER DATABASE ${name} OWNER TO ${postgres.identifier(newOwner)}`,
    ...change.statements,
  );
}
