import { defineProvider } from '../../provider.ts';
import { reopenLegacyArchives } from './archive.ts';
import { config, Postgres } from './session.ts';

export const definePostgresKind = defineProvider({
  group: 'postgresql.leafward.dev',
  config,
  serverOf: ({ host, port }) => `${host}:${port}`,
  connect: async (options, password) => new Postgres((await import('pg')).default, options, password),
  migrate: reopenLegacyArchives,
});
