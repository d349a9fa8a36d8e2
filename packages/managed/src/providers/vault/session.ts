import { digArray, UserError } from '@leafward/model';
import { Mutex } from 'async-mutex';
import * as z from 'zod';
import { defineProvider } from '../../provider.ts';
import {
  type Call,
  encodePath,
  HttpService,
  httpConfig,
  httpServerOf,
  type Reply,
} from '../../support/http.ts';

const config = httpConfig.extend({
  namespace: z.string().optional().describe('The Vault Enterprise namespace.'),
  kubernetesAuth: z
    .object({ role: z.string().min(1), mount: z.string().default('kubernetes') })
    .optional()
    .describe('Logs in with the credentials as a service account token. Without it they are a Vault token.'),
});

const loginReply = z.object({ auth: z.object({ client_token: z.string(), lease_duration: z.number() }) });
const mountReply = z.object({
  data: z.object({
    path: z.string(),
    type: z.string(),
    options: z.object({ version: z.string().optional() }).nullish(),
  }),
});

type Login = Readonly<{ token: string; since: number; until: number }>;

/** A refusal usually means a missing right, so it leads to a new login no more often than this. */
const MIN_LOGIN_INTERVAL_MS = 5_000;

export class Vault {
  readonly #http: HttpService;
  readonly #mounts = new Set<string>();
  readonly #loggingIn = new Mutex();
  #login?: Login;

  constructor(
    private readonly options: z.output<typeof config>,
    private readonly credential: () => Promise<string>,
  ) {
    const { namespace } = options;
    const headers: Record<string, string> = namespace ? { 'x-vault-namespace': namespace } : {};
    this.#http = new HttpService('Vault', options, '/v1', async () => headers);
  }

  close(): Promise<void> {
    return this.#http.close();
  }

  async call(method: string, path: string, call: Call = {}): Promise<Reply> {
    const send = async (maxAgeMs?: number) => {
      const headers = { 'x-vault-token': await this.#token(maxAgeMs) };
      return this.#http.call(method, path, { ...call, headers, accept: [403, ...(call.accept ?? [])] });
    };
    let reply = await send();
    if (reply.status === 403 && this.options.kubernetesAuth) reply = await send(MIN_LOGIN_INTERVAL_MS);
    // A missing mount is a 404 too, but one that comes with an error.
    if (reply.status === 403 || digArray(reply.body, 'errors').length > 0) throw reply.failure();
    return reply;
  }

  /** Any other engine would answer "not found" to KV v2's paths, and then store what is written to them. */
  async checkMount(mount: string, { again = false } = {}): Promise<void> {
    if (this.#mounts.has(mount) && !again) return;
    const reply = await this.call('GET', `/sys/internal/ui/mounts/${encodePath(mount)}`);
    const { path, type, options } = reply.as(mountReply).data;
    if (path !== `${mount}/` || type !== 'kv' || options?.version !== '2') {
      throw new UserError(`spec.forProvider.mount: ${mount} is not the mount of a KV version 2 engine`);
    }
    this.#mounts.add(mount);
  }

  async #token(maxAgeMs = Number.POSITIVE_INFINITY): Promise<string> {
    const { kubernetesAuth } = this.options;
    if (!kubernetesAuth) return this.credential();
    const isFresh = ({ since, until }: Login) => Date.now() < Math.min(until, since + maxAgeMs);
    // Calls that find the token stale at the same time share one login.
    return this.#loggingIn.runExclusive(async () => {
      if (!this.#login || !isFresh(this.#login)) this.#login = await this.#logIn(kubernetesAuth);
      return this.#login.token;
    });
  }

  async #logIn({ mount, role }: Readonly<{ mount: string; role: string }>): Promise<Login> {
    const since = Date.now();
    const body = { role, jwt: await this.credential() };
    const { auth } = (await this.#http.call('POST', `/auth/${encodePath(mount)}/login`, { body })).as(
      loginReply,
    );
    const lifetimeMs = auth.lease_duration * 1000 || Number.POSITIVE_INFINITY;
    return { token: auth.client_token, since, until: since + (lifetimeMs * 2) / 3 };
  }
}

export const defineVaultKind = defineProvider({
  group: 'vault.leafward.dev',
  config,
  injectedIdentity: true,
  serverOf: httpServerOf,
  connect: (options, credential) => new Vault(options, credential),
});
