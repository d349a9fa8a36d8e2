import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import pg from 'pg';
import { hostFor } from './host.ts';

export async function startPostgres() {
  const host = await hostFor({ name: 'postgres', conda: 'postgresql' });
  const [rootPassword, credential] = [randomUUID(), randomUUID()];
  const data = join(host.dir, 'data');
  await writeFile(join(host.dir, 'password'), rootPassword);
  const login = ['--username=root', '--pwfile=password', '--auth=scram-sha-256'];
  await host.run('initdb', ['--pgdata', data, '--no-sync', '--encoding=UTF8', '--locale=C', ...login]);

  const connect = async (as = {}) => {
    const root = { user: 'root', password: rootPassword, database: 'postgres' };
    const client = new pg.Client({ host: '127.0.0.1', port: host.port, ...root, ...as });
    await client.on('error', () => {}).connect();
    return client;
  };
  /** Runs as the superuser, unless `as` has another `user` and `password`. */
  const sql = async (text, values = [], as = {}) => {
    const client = await connect(as);
    return (await client.query(text, values).finally(() => client.end())).rows;
  };
  const settings = [
    `port=${host.port}`,
    'listen_addresses=127.0.0.1',
    'unix_socket_directories=',
    'fsync=off',
  ];
  const flags = [...settings, 'log_statement=ddl'].flatMap((setting) => ['-c', setting]);
  await host.start(['-D', data, ...flags], () => sql('SELECT 1'));
  await sql(`CREATE ROLE leafward LOGIN CREATEDB CREATEROLE PASSWORD '${credential}'`);

  return {
    ...host,
    connect,
    sql,
    // SIGKILL would leave its workers behind.
    stop: () => host.stop('SIGQUIT'),
    group: 'postgresql.leafward.dev',
    credential,
    config: (port = host.port) => ({ host: '127.0.0.1', port, username: 'leafward', sslMode: 'disable' }),
    database: async (name) => (await sql('SELECT * FROM pg_database WHERE datname = $1', [name]))[0],
    role: async (name) => (await sql('SELECT * FROM pg_roles WHERE rolname = $1', [name]))[0],
  };
}
