import type { ConnectionOptions } from 'node:tls';
import { StaleError, systemAuthorities } from '@leafward/core';
import { UserError } from '@leafward/model';
import type pg from 'pg';
import QuickLru from 'quick-lru';
import * as z from 'zod';
import { CONNECTIONS_PER_CONFIG, caBundle, ServiceError, unreachable } from '../../support/http.ts';

const MAX_NAME_BYTES = 63;
const STATEMENT_TIMEOUT_MS = 300_000;
const PASSWORD_REFRESH_MS = 60 * 60_000;
const SERIALIZATION_FAILURE = '40001';

export const config = z.object({
  host: z.string().regex(/^[^/@\s]+$/, 'expected a host name or an IP address'),
  port: z.int().min(1).max(65535).default(5432),
  username: z
    .string()
    .min(1)
    .describe('A role with CREATEDB and CREATEROLE. The credentials are its password.'),
  database: z.string().min(1).default('postgres').describe('The database that Leafward connects to.'),
  sslMode: z.enum(['verify-full', 'verify-ca', 'require', 'disable']).default('verify-full'),
  caBundle,
});
type Config = z.output<typeof config>;

/** The modes mean what they do in libpq. There, too, `require` checks the certificate once it has an authority. */
function tlsOf({ host, sslMode, caBundle }: Config): ConnectionOptions | false {
  if (sslMode === 'disable') return false;
  // The driver passes on no IP address, and the certificate would be checked against "localhost".
  if (sslMode === 'verify-full') return { host, ca: caBundle || systemAuthorities() };
  if (caBundle) return { ca: caBundle, checkServerIdentity: () => undefined };
  if (sslMode === 'require') return { rejectUnauthorized: false };
  throw new UserError(
    "the ProviderConfig's spec.sslMode is verify-ca, which needs spec.caBundle: anyone can get a certificate from the system's authorities",
  );
}

/** The server was reached, and said no. */
export class SqlError extends ServiceError {}

export type Statement = string | false | undefined;

export class Postgres {
  readonly #pool: pg.Pool;
  /** Digests by role name. A password cannot be read back, so it is set again once its entry has expired. */
  readonly passwords = new QuickLru<string, string>({ maxSize: 100_000, maxAge: PASSWORD_REFRESH_MS });
  readonly literal: (text: string) => string;

  constructor(
    private readonly driver: typeof pg,
    readonly config: Config,
    private readonly password: () => Promise<string>,
  ) {
    const { host, port, username, database } = config;
    this.literal = driver.escapeLiteral;
    this.#pool = new driver.Pool({
      host,
      port,
      database,
      user: username,
      password,
      ssl: tlsOf(config),
      application_name: 'leafward',
      max: CONNECTIONS_PER_CONFIG,
      connectionTimeoutMillis: 10_000,
      idleTimeoutMillis: 120_000,
      query_timeout: STATEMENT_TIMEOUT_MS,
      keepAlive: true,
    });
    // The pool drops an idle connection that breaks, and the next query opens another.
    this.#pool.on('error', () => {});
  }

  close(): Promise<void> {
    return this.#pool.end();
  }

  /** Works in another database of the same server. */
  async inDatabase(database: string, work: (inside: Postgres) => Promise<void>): Promise<void> {
    const inside = new Postgres(this.driver, { ...this.config, database }, this.password);
    await work(inside).finally(() => inside.close());
  }

  /** PostgreSQL would cut a longer name short, and so make it another thing's name. */
  checked(name: string): string {
    if (Buffer.byteLength(name) <= MAX_NAME_BYTES && !name.includes('\0')) return name;
    throw new UserError(`the name ${JSON.stringify(name)} has more than ${MAX_NAME_BYTES} bytes, or a NUL`);
  }

  identifier(name: string): string {
    return this.driver.escapeIdentifier(this.checked(name));
  }

  async rows<Row extends pg.QueryResultRow>(text: string, values?: unknown[]): Promise<Row[]> {
    try {
      return (await this.#pool.query<Row>(text, values)).rows;
    } catch (error) {
      if (error instanceof UserError) throw error;
      if (!(error instanceof this.driver.DatabaseError)) {
        throw unreachable('PostgreSQL', `${this.config.host}:${this.config.port}`, error);
      }
      if (error.code === SERIALIZATION_FAILURE) throw new StaleError(error.message);
      const detail = error.detail ? ` (${error.detail.replaceAll('\n', '; ')})` : '';
      throw new SqlError(`PostgreSQL answered ${error.code}: ${error.message}${detail}`);
    }
  }

  /** Several statements in one request are one transaction. */
  async run(...statements: readonly Statement[]): Promise<void> {
    await this.rows(statements.filter(Boolean).join('; '));
  }

  get endpoint(): Record<string, string> {
    return { host: this.config.host, port: String(this.config.port) };
  }
}
