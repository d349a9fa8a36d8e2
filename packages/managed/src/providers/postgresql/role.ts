import { sha256, UserError } from '@leafward/model';
import * as z from 'zod';
import { isLegacyMark } from '../../api/ownership.ts';
import { secretKeyRef } from '../../api/scope.ts';
import type { Resource } from '../../provider.ts';
import { markIn, withMark, withoutMark } from '../../support/mark.ts';
import { endSessions } from './membership.ts';
import { definePostgresKind } from './provider.ts';
import { scramVerifier } from './scram.ts';
import { type Postgres, SqlError } from './session.ts';

const parameters = z.object({
  name: z.string().min(1).optional().describe('Default: the external name.'),
  connectionLimit: z.int().min(-1).default(-1),
  passwordSecretRef: secretKeyRef
    .optional()
    .describe('Without it, a password is generated and kept in the connection Secret.'),
});
type Role = Resource<z.output<typeof parameters>>;

type Row = { id: string; comment: string; login: boolean; limit: number; connected: boolean; admin: boolean };

const SELECT = `
  SELECT oid::text AS id, coalesce(shobj_description(oid, 'pg_authid'), '') AS comment,
    rolcanlogin AS login, rolconnlimit AS limit, rolsuper OR rolname = current_user AS admin,
    EXISTS (SELECT FROM pg_stat_activity WHERE usesysid = r.oid) AS connected
  FROM pg_roles r WHERE rolname = $1`;

/** Neon passes each password on to its control plane, which refuses a verifier in these words. */
const WANTS_PLAIN_TEXT = /only supports being given plaintext passwords/;

async function passwordOf(role: Role): Promise<string | undefined> {
  const ref = role.spec.passwordSecretRef;
  if (role.deleting) return undefined;
  if (!ref) return role.published && (role.published.password || role.generate('password'));
  const password = (await role.readSecret(ref))[ref.key];
  if (password) return password;
  throw new UserError(
    `spec.forProvider.passwordSecretRef: Secret ${ref.namespace}/${ref.name} has no key ${ref.key}`,
  );
}

/** Creates or alters the role, with its mark, in one transaction. */
async function write(postgres: Postgres, role: Role, verb: 'CREATE' | 'ALTER', comment = ''): Promise<void> {
  const name = postgres.identifier(role.name);
  const password = await passwordOf(role);
  const send = (secret: string | undefined) =>
    postgres.run(
      `${verb} ROLE ${name} LOGIN CONNECTION LIMIT ${role.spec.connectionLimit} ${secret ? `PASSWORD ${postgres.literal(secret)}` : ''}`,
      `COMMENT ON ROLE ${name} IS ${postgres.literal(withMark(withoutMark(comment), role.owner))}`,
      // 0.1.0 stayed a member of each role that it made.
      isLegacyMark(markIn(comment)) && `REVOKE ${name} FROM CURRENT_USER`,
    );
  await send(password && (await scramVerifier(password))).catch((error) => {
    if (error instanceof SqlError && WANTS_PLAIN_TEXT.test(error.message)) return send(password);
    throw error;
  });
  if (password) postgres.passwords.set(role.name, sha256(password));
}

async function lockOut(postgres: Postgres, role: Role, id: string): Promise<void> {
  await postgres.run(`ALTER ROLE ${postgres.identifier(role.name)} NOLOGIN`);
  const obstacle = await endSessions(postgres, `a.usesysid = ${id}`);
  if (obstacle) throw new UserError(obstacle);
}

export const ROLE = definePostgresKind({
  kind: 'Role',
  plural: 'roles',
  description: 'A PostgreSQL role that can log in.',
  parameters,
  namedBy: 'name',

  async observe(postgres, role) {
    const [row] = await postgres.rows<Row>(SELECT, [postgres.checked(role.name)]);
    if (!row) return undefined;
    if (row.admin) throw new UserError(`${role.name} is a superuser or the ProviderConfig's own role`);
    const owner = markIn(row.comment);
    const password = await passwordOf(role);
    const passwordIsSet = !password || postgres.passwords.get(role.name) === sha256(password);
    // A password that was only just generated is worth publishing once the server has it.
    const known = passwordIsSet || role.spec.passwordSecretRef ? password : role.published?.password;
    return {
      id: row.id,
      owner,
      archived: !row.login && !row.connected,
      upToDate: row.login && row.limit === role.spec.connectionLimit && passwordIsSet && owner === role.owner,
      atProvider: { name: role.name },
      connection: { ...postgres.endpoint, username: role.name, ...(known && { password: known }) },
      comment: row.comment,
    };
  },

  create: (postgres, role) => write(postgres, role, 'CREATE'),

  update: (postgres, role, { comment }) => write(postgres, role, 'ALTER', comment),

  // What the role still owns makes this fail, with the databases named. Leafward drops no tables to make way.
  async delete(postgres, role, { id }) {
    await lockOut(postgres, role, id);
    await postgres.run(`DROP ROLE ${postgres.identifier(role.name)}`);
  },

  archive: (postgres, role, { id }) => lockOut(postgres, role, id),
});
