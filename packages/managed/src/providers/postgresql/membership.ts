import type { Postgres, Statement } from './session.ts';

// Only a member of a role may change its databases or end its sessions. But a member also gets all that the
// role is granted, such as RDS's rds_iam, which forbids logging in with a password. So Leafward is a member
// only inside the transaction that needs it, where no other session can see that.

const TERMINATE_WAIT_MS = 5_000;
const BEFORE_16 = `current_setting('server_version_num')::int < 160000`;

/** SQL conditions on a row `r` of `pg_roles`. Before version 16, CREATEROLE may grant any ordinary role. */
const IS_MEMBER = `CASE WHEN ${BEFORE_16} THEN pg_has_role(r.oid, 'MEMBER')
  ELSE pg_has_role(r.oid, 'USAGE') AND pg_has_role(r.oid, 'SET') END`;
export const CAN_ACT_AS = `(pg_has_role(r.oid, 'USAGE')
  OR NOT r.rolsuper AND (${BEFORE_16} OR pg_has_role(r.oid, 'MEMBER WITH ADMIN OPTION')))`;
const CAN_SIGNAL = `(NOT r.rolsuper AND pg_has_role('pg_signal_backend', 'USAGE'))`;

/** Runs the statements in one transaction, with the rights of these roles. */
export async function runAs(
  postgres: Postgres,
  roles: readonly string[],
  ...statements: readonly Statement[]
) {
  const lacking = await postgres.rows<{ name: string }>(
    `SELECT rolname AS name FROM pg_roles r WHERE rolname = ANY($1) AND NOT ${IS_MEMBER} ORDER BY oid`,
    [roles.map((role) => postgres.checked(role))],
  );
  const names = lacking.map(({ name }) => postgres.identifier(name)).join(', ');
  await postgres.run(
    names && `GRANT ${names} TO CURRENT_USER`,
    ...statements,
    names && `REVOKE ${names} FROM CURRENT_USER`,
  );
}

const SESSIONS = 'pg_stat_activity a JOIN pg_roles r ON r.oid = a.usesysid';

/** SQL: whether a session `a` that meets the condition is open, and Leafward can end it. */
export const hasEndableSession = (condition: string) =>
  `EXISTS (SELECT FROM ${SESSIONS} WHERE ${condition} AND (${CAN_SIGNAL} OR ${CAN_ACT_AS}))`;

type Session = { pid: number; role: string; canSignal: boolean; canActAs: boolean };

/**
 * Closing the door leaves those who are inside. This ends the sessions `a` that meet the condition, and waits
 * for them to go. If Leafward has no right to end some, it returns a sentence about them.
 */
export async function endSessions(postgres: Postgres, condition: string): Promise<string | undefined> {
  const sessions = await postgres.rows<Session>(
    `SELECT pid, rolname AS role, ${CAN_SIGNAL} AS "canSignal", ${CAN_ACT_AS} AS "canActAs"
      FROM ${SESSIONS} WHERE ${condition} ORDER BY rolname`,
  );
  const endable = sessions.filter(({ canSignal, canActAs }) => canSignal || canActAs);
  if (endable.length > 0) {
    await runAs(
      postgres,
      endable.filter(({ canSignal }) => !canSignal).map(({ role }) => role),
      `SELECT pg_terminate_backend(pid, ${TERMINATE_WAIT_MS}) FROM pg_stat_activity a
        WHERE ${condition} AND pid IN (${endable.map(({ pid }) => pid)})`,
    );
  }
  const roles = new Set(sessions.filter((session) => !endable.includes(session)).map(({ role }) => role));
  if (roles.size === 0) return undefined;
  const grant = `GRANT pg_signal_backend TO ${postgres.identifier(postgres.config.username)}`;
  return `Leafward may not end the open sessions of ${[...roles].join(', ')}; end them, or, unless they are a superuser's, allow it with: ${grant}`;
}
