import { isLegacyMark } from '../../api/ownership.ts';
import { alterDatabase, DATABASE_COLUMNS, type DatabaseRow } from './alter.ts';
import { type Grant, parseComment } from './comment.ts';
import { CAN_ACT_AS } from './membership.ts';
import type { Postgres } from './session.ts';

// An archive takes away the right to connect. ALLOW_CONNECTIONS false would hide the database from pg_dumpall
// and stop pg_upgrade. CONNECTION LIMIT 0 would fail the backups of a hosted server, which has no superuser.

const GRANTS = `
  SELECT CASE grantee WHEN 0 THEN 'public' ELSE pg_get_userbyid(grantee) END AS role, is_grantable AS grantable
  FROM pg_database, aclexplode(coalesce(datacl, acldefault('d', datdba)))
  WHERE oid = $1 AND privilege_type = 'CONNECT'`;

/** Roles that may read the whole server, and could get into this database. Its owner is a user all the same. */
const BACKUP_ROLES = `
  SELECT rolname AS role FROM pg_roles r, pg_database d
  WHERE d.oid = $1 AND rolcanlogin AND NOT rolsuper AND (r.oid <> datdba OR rolname = current_user)
    AND pg_has_role(r.oid, 'pg_read_all_data', 'USAGE') AND has_database_privilege(r.oid, d.oid, 'CONNECT')`;

/** Lets only superusers and backup roles connect, and notes who could before. Open sessions go on. */
export async function lockOut(postgres: Postgres, row: DatabaseRow): Promise<void> {
  const grants = await postgres.rows<Grant>(GRANTS, [row.id]);
  const backups = await postgres.rows<{ role: string }>(BACKUP_ROLES, [row.id]);
  const name = postgres.identifier(row.name);
  const comment = parseComment(row.comment);
  const list = (roles: readonly { role: string }[]) => roles.map(({ role }) => postgres.identifier(role));
  await alterDatabase(postgres, row, {
    comment: { ...comment, revoked: [...(comment.revoked ?? []), ...grants] },
    statements: [
      grants.length > 0 && `REVOKE CONNECT ON DATABASE ${name} FROM ${list(grants)} CASCADE`,
      backups.length > 0 && `GRANT CONNECT ON DATABASE ${name} TO ${list(backups)}`,
      `ALTER DATABASE ${name} ALLOW_CONNECTIONS true`,
    ],
  });
}

/** The statements that undo `lockOut`, for the roles that still exist. */
export async function regrants(postgres: Postgres, row: DatabaseRow): Promise<string[]> {
  const { revoked } = parseComment(row.comment);
  if (!revoked) return [];
  const existing = await postgres.rows<{ role: string }>(
    `SELECT rolname::text AS role FROM pg_roles WHERE rolname::text = ANY($1) UNION SELECT 'public'`,
    [revoked.map(({ role }) => role)],
  );
  return revoked
    .filter(({ role }) => existing.some((found) => found.role === role))
    .map(
      ({ role, grantable }) =>
        `GRANT CONNECT ON DATABASE ${postgres.identifier(row.name)} TO ${postgres.identifier(role)}${grantable ? ' WITH GRANT OPTION' : ''}`,
    );
}

/** 0.1.0 archived with ALLOW_CONNECTIONS false. No object stands for those databases, so the server is asked. */
export async function reopenLegacyArchives(postgres: Postgres): Promise<void> {
  const closed = await postgres.rows<DatabaseRow>(
    `SELECT ${DATABASE_COLUMNS} FROM pg_database d JOIN pg_roles r ON r.oid = datdba
      WHERE NOT datallowconn AND NOT datistemplate AND datconnlimit >= -1 AND ${CAN_ACT_AS}`,
  );
  const failures: unknown[] = [];
  for (const row of closed.filter(({ comment }) => isLegacyMark(parseComment(comment).mark))) {
    await lockOut(postgres, row).catch((error) => failures.push(error));
  }
  if (failures.length > 0) throw failures[0];
}
