import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import pg from 'pg';
import { hostFor } from './host.ts';

/** With `tls`, a certificate and its key, it also takes encrypted connections. */
export async function startPostgres(tls?) {
  const host = await hostFor({ name: 'postgres', conda: 'postgresql' });
  const [rootPassword, credential] = [randomUUID(), randomUUID()];
  const data = join(host.dir, 'data');
  await writeFile(join(host.dir, 'password'), rootPassword);
  const login = ['--username=root', '--pwfile=password', '--auth-host=scram-sha-256', '--auth-local=trust'];
  const initdb = (dir) =>
    host.run('initdb', ['--pgdata', dir, '--no-sync', '--encoding=UTF8', '--locale=C', ...login]);
  await initdb(data);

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
    ...(tls
      ? [
          'ssl=on',
          `ssl_cert_file=${await host.write('cert', tls.cert)}`,
          `ssl_key_file=${await host.write('key', tls.key)}`,
        ]
      : []),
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
    version: Number((await sql('SHOW server_version_num'))[0].server_version_num) / 10_000,
    mayConnect: async (role, database) =>
      (await sql(`SELECT has_database_privilege($1, $2, 'CONNECT') AS may`, [role, database]))[0].may,
    /** What the real pg_dumpall prints. */
    async dumpAll(user = 'root', password = rootPassword) {
      const env = { PGHOST: '127.0.0.1', PGPORT: String(host.port), PGUSER: user, PGPASSWORD: password };
      return (await host.run('pg_dumpall', ['--no-role-passwords', '--no-password'], env)).stdout;
    },
    /** Stops the server, and gives what the real `pg_upgrade --check` prints. */
    async checkUpgrade() {
      const next = join(host.dir, 'next');
      await Promise.all([initdb(next), host.run('pg_ctl', ['stop', '--pgdata', data])]);
      const bin = (await host.run('pg_config', ['--bindir'])).stdout;
      const folders = ['--old-bindir', bin, '--old-datadir', data, '--new-datadir', next];
      return (await host.run('pg_upgrade', ['--check', '--username=root', ...folders])).stdout;
    },
    database: async (name) => (await sql('SELECT * FROM pg_database WHERE datname = $1', [name]))[0],
    role: async (name) => (await sql('SELECT * FROM pg_roles WHERE rolname = $1', [name]))[0],
  };
}
