import { sha256, UserError } from '@leafward/model';
import * as z from 'zod';
import { namesIn } from '../../api/ownership.ts';
import type { Resource } from '../../provider.ts';
import { alterDatabase, DATABASE_COLUMNS, type DatabaseRow } from './alter.ts';
import { lockOut, regrants } from './archive.ts';
import { parseComment } from './comment.ts';
import { endSessions, hasEndableSession, runAs } from './membership.ts';
import { definePostgresKind } from './provider.ts';
import { ROLE } from './role.ts';
import { type Postgres, SqlError } from './session.ts';

const parameters = z.object({
  name: z.string().min(1).optional().describe('Default: the external name.'),
  owner: z.string().optional(),
  connectionLimit: z.int().min(-1).default(-1),
});
type Database = Resource<z.output<typeof parameters>>;

type Row = DatabaseRow & { open: boolean; limit: number; connected: boolean; system: boolean };

/** The sessions whose role could not connect again. A running backup is not among them. */
const lockedOutOf = (id: string) =>
  `a.datid = ${id} AND NOT has_database_privilege(a.usesysid, a.datid, 'CONNECT')`;

const SELECT = `
  SELECT ${DATABASE_COLUMNS}, datallowconn AS open, datconnlimit AS limit,
    datistemplate OR datname = current_database() AS system, ${hasEndableSession(lockedOutOf('d.oid'))} AS connected
  FROM pg_database d WHERE datname IN ($1, $2) ORDER BY datname = $1 DESC`;

/**
 * CREATE DATABASE cannot share a transaction with the COMMENT that marks it. So a database is made under this
 * name, which only its owner derives, and gets its mark and its real name together.
 */
const draftNameOf = ({ owner, name }: Database) =>
  `leafward_draft_${sha256(`${namesIn(owner)}\n${name}`).slice(0, 32)}`;

const read = async (postgres: Postgres, database: Database): Promise<Row | undefined> =>
  (await postgres.rows<Row>(SELECT, [postgres.checked(database.name), draftNameOf(database)]))[0];

function nameDraft(postgres: Postgres, database: Database, draft: Row): Promise<void> {
  const name = postgres.identifier(database.name);
  return alterDatabase(postgres, draft, {
    comment: { text: '', mark: database.owner, isNew: true },
    statements: [
      `ALTER DATABASE ${postgres.identifier(draft.name)} RENAME TO ${name}`,
      // By default every role of the server may connect to a new database.
      `REVOKE ALL ON DATABASE ${name} FROM PUBLIC`,
      `GRANT CONNECT ON DATABASE ${name} TO CURRENT_USER`,
      `ALTER DATABASE ${name} ALLOW_CONNECTIONS true`,
    ],
  });
}

/** On Azure the schema `public` belongs to the administrators, and a database's owner could not use it. */
async function openPublicSchema(postgres: Postgres, database: Database): Promise<void> {
  try {
    await postgres.inDatabase(database.name, async (inside) => {
      const closed = await inside.rows(
        `SELECT FROM pg_namespace WHERE nspname = 'public' AND NOT has_schema_privilege('pg_database_owner', oid, 'CREATE')`,
      );
      if (closed.length > 0) await inside.run('GRANT ALL ON SCHEMA public TO pg_database_owner');
    });
  } catch (error) {
    // pg_hba.conf may keep Leafward to its own database. On most servers nothing is lost by that.
    if (!(error instanceof SqlError)) throw error;
    database.warn(`cannot make sure that the owner may use the schema public: ${error.message}`);
  }
}

/** Takes a database from wherever a create, an archive or a person left it to what the spec says. */
async function configure(postgres: Postgres, database: Database, found: Row | undefined): Promise<void> {
  const isDraft = found && found.name !== database.name;
  if (isDraft) await nameDraft(postgres, database, found);
  const row = isDraft ? await read(postgres, database) : found;
  if (!row) throw new UserError(`${database.name} was dropped while it was being made`);
  const { text, isNew } = parseComment(row.comment);
  if (isNew) await openPublicSchema(postgres, database);
  const { owner = row.role, connectionLimit } = database.spec;
  const name = postgres.identifier(database.name);
  await alterDatabase(postgres, row, {
    comment: { text, mark: database.owner },
    newOwner: owner,
    statements: [
      ...(await regrants(postgres, row)),
      // Leafward's role is often the one that takes the backups.
      `GRANT CONNECT ON DATABASE ${name} TO ${postgres.identifier(owner)}, CURRENT_USER`,
      `ALTER DATABASE ${name} ALLOW_CONNECTIONS true CONNECTION LIMIT ${connectionLimit}`,
    ],
  });
}

export const DATABASE = definePostgresKind({
  kind: 'Database',
  plural: 'databases',
  description: 'A PostgreSQL database, to which only its owner may connect.',
  parameters,
  namedBy: 'name',
  references: { owner: { to: ROLE, value: 'name' } },

  async observe(postgres, database) {
    const row = await read(postgres, database);
    if (!row) return undefined;
    if (row.system) throw new UserError(`${row.name} is a template or the ProviderConfig's own database`);
    const { owner: role = row.role, connectionLimit } = database.spec;
    const { mark, isNew, revoked } = parseComment(row.comment);
    const isInService = row.open && !isNew && !revoked;
    return {
      id: row.id,
      owner: row.name === database.name ? mark : (mark ?? database.owner),
      // A delete archives a closed database all the same, which shows it to the backups again.
      archived: row.open ? !!revoked && !row.connected : !database.deleting,
      upToDate: isInService && row.role === role && row.limit === connectionLimit && mark === database.owner,
      atProvider: { name: database.name, owner: row.role },
      connection: { ...postgres.endpoint, database: database.name },
      row,
    };
  },

  async create(postgres, database) {
    const draft = postgres.identifier(draftNameOf(database));
    // Unlike template1, nobody can be connected to template0, which would make this fail.
    await postgres.run(`CREATE DATABASE ${draft} TEMPLATE template0 ALLOW_CONNECTIONS false`);
    const row = await read(postgres, database);
    if (row?.name === database.name) throw new UserError(`${row.name} was made by someone else meanwhile`);
    await configure(postgres, database, row);
  },

  update: (postgres, database, { row }) => configure(postgres, database, row),

  async delete(postgres, _, { row }) {
    const name = postgres.identifier(row.name);
    // Otherwise a pool would replace each session that ends. A drop that was cut short leaves a limit of -2.
    if (row.limit >= -1) await lockOut(postgres, row);
    const obstacle = await endSessions(postgres, `a.datid = ${row.id}`);
    if (obstacle)
      throw new UserError(
        `${row.name} takes no new sessions, and is dropped when the last has ended. ${obstacle}`,
      );
    // DROP DATABASE cannot be in a transaction, so it cannot borrow the owner's rights.
    const giveTo = (role: string) => runAs(postgres, [row.role], `ALTER DATABASE ${name} OWNER TO ${role}`);
    await giveTo('CURRENT_USER');
    await postgres.run(`DROP DATABASE ${name} WITH (FORCE)`).catch(async (error) => {
      if (error instanceof SqlError) await giveTo(postgres.identifier(row.role));
      throw error;
    });
  },

  async archive(postgres, database, { row }) {
    await lockOut(postgres, row);
    const left = await endSessions(postgres, lockedOutOf(row.id));
    if (left) database.warn(`${row.name} is archived and takes no new sessions, but ${left}`);
  },
});
