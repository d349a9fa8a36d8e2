import { sha256, UserError } from '@leafward/model';
import * as z from 'zod';
import type { Resource } from '../../provider.ts';
import { markIn, withMark, withoutMark } from '../../support/mark.ts';
import { ROLE } from './role.ts';
import { definePostgresKind, type Postgres } from './session.ts';

const parameters = z.object({
  name: z.string().min(1).optional().describe('Default: the external name.'),
  owner: z.string().optional(),
  connectionLimit: z.int().min(-1).default(-1),
});
type Database = Resource<z.output<typeof parameters>>;

type Row = {
  id: string;
  name: string;
  comment: string;
  role: string;
  open: boolean;
  limit: number;
  connected: boolean;
  system: boolean;
};

const SELECT = `
  SELECT oid::text AS id, datname AS name, coalesce(shobj_description(oid, 'pg_database'), '') AS comment,
    pg_get_userbyid(datdba) AS role, datallowconn AS open, datconnlimit AS limit,
    datistemplate OR datname = current_database() AS system,
    EXISTS (SELECT FROM pg_stat_activity WHERE datid = d.oid AND usesysid IS NOT NULL) AS connected
  FROM pg_database d WHERE datname IN ($1, $2) ORDER BY datname = $1 DESC`;

/**
 * CREATE DATABASE cannot share a transaction with the COMMENT that marks it. So a database is made under this
 * name, which only its owner derives, and gets its mark and its real name together.
 */
const draftNameOf = ({ owner, name }: Database) =>
  `leafward_draft_${sha256(`${owner}\n${name}`).slice(0, 32)}`;

async function configure(postgres: Postgres, database: Database, current: Pick<Row, 'name' | 'comment'>) {
  const { owner, connectionLimit } = database.spec;
  const name = postgres.identifier(database.name);
  const isDraft = current.name !== database.name;
  await postgres.run(
    isDraft && `ALTER DATABASE ${postgres.identifier(current.name)} RENAME TO ${name}`,
    // By default every role of the server may connect to a new database.
    isDraft && `REVOKE ALL ON DATABASE ${name} FROM PUBLIC`,
    `COMMENT ON DATABASE ${name} IS ${postgres.literal(withMark(withoutMark(current.comment), database.owner))}`,
    `ALTER DATABASE ${name} ALLOW_CONNECTIONS true CONNECTION LIMIT ${connectionLimit}`,
    owner && `ALTER DATABASE ${name} OWNER TO ${postgres.identifier(owner)}`,
  );
}

export const DATABASE = definePostgresKind({
  kind: 'Database',
  plural: 'databases',
  description: 'A PostgreSQL database, to which only its owner may connect.',
  parameters,
  namedBy: 'name',
  references: { owner: { to: ROLE, value: 'name' } },

  async observe(postgres, database) {
    const [row] = await postgres.rows<Row>(SELECT, [postgres.checked(database.name), draftNameOf(database)]);
    if (!row) return undefined;
    if (row.system) throw new UserError(`${row.name} is a template or the ProviderConfig's own database`);
    const { owner: role = row.role, connectionLimit } = database.spec;
    const mark = markIn(row.comment);
    return {
      id: row.id,
      owner: row.name === database.name ? mark : (mark ?? database.owner),
      archived: !row.open && !row.connected,
      upToDate: row.open && row.role === role && row.limit === connectionLimit && mark === database.owner,
      atProvider: { name: database.name, owner: row.role },
      connection: { ...postgres.endpoint, database: database.name },
      row,
    };
  },

  async create(postgres, database) {
    const name = draftNameOf(database);
    // Unlike template1, nobody can be connected to template0, which would make this fail.
    await postgres.run(
      `CREATE DATABASE ${postgres.identifier(name)} TEMPLATE template0 ALLOW_CONNECTIONS false`,
    );
    await configure(postgres, database, { name, comment: '' });
  },

  update: (postgres, database, { row }) => configure(postgres, database, row),

  delete: (postgres, _, { row }) =>
    postgres.run(`DROP DATABASE ${postgres.identifier(row.name)} WITH (FORCE)`),

  async archive(postgres, _, { row }) {
    await postgres.run(`ALTER DATABASE ${postgres.identifier(row.name)} ALLOW_CONNECTIONS false`);
    await postgres.disconnect('datid', row.id);
  },
});
