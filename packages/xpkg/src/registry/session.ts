// Logging in to one repository: Basic, or Docker's token flow.
import { digString } from '@leafward/model';
import { PackageError, type PackageErrorReason } from '../errors.ts';
import { collect } from '../image/blob.ts';
import { MAX_DOCUMENT_BYTES } from '../image/limits.ts';
import { isDockerHub, type Repository } from '../reference.ts';
import type { Login, Logins } from './logins.ts';
import { isBusy, linkedUrl, type Request, type Response, type Transport, unreachable } from './transport.ts';

/** What Go's servers and nginx answer to plain HTTP on a port that speaks TLS. */
const WANTS_TLS = 400;
const REASONS: Readonly<Record<number, PackageErrorReason>> = {
  401: 'Unauthorized',
  403: 'Unauthorized',
  404: 'NotFound',
};

export const bodyOf = ({ body, url }: Response, what: string): Promise<Buffer> =>
  collect(body, what, MAX_DOCUMENT_BYTES).catch((error) => {
    throw unreachable(url, error);
  });

/** Undefined if it is not JSON. The parser's message would quote what may be a token. */
export async function jsonOf(response: Response, what: string): Promise<unknown> {
  const text = String(await bodyOf(response, what));
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

const basic = (login?: Login) =>
  login?.type === 'password'
    ? `Basic ${Buffer.from(`${login.username}:${login.password}`).toString('base64')}`
    : undefined;

export class Session {
  #origin: URL;
  #hasAnswered = false;
  #authorization?: string;

  constructor(
    private readonly transport: Transport,
    private readonly name: Repository,
    private readonly logins: Logins,
    private readonly actions: 'pull' | 'pull,push' = 'pull',
  ) {
    const host = isDockerHub(name.host) ? 'registry-1.docker.io' : name.host;
    const plain = new URL(`http://${host}`);
    this.#origin = transport.allowsPlainHttp(plain) ? plain : new URL(`https://${host}`);
  }

  /** Docker Hub keeps the images that have no owner under `library`. */
  get #repository(): string {
    const { host, repository } = this.name;
    return isDockerHub(host) && !repository.includes('/') ? `library/${repository}` : repository;
  }

  /** Sends a request to a path beneath the repository, or to an address that the registry has given. */
  async send(target: string | URL, request: Omit<Request, 'url'> = {}): Promise<Response> {
    const url = new URL(target, `${this.#origin.origin}/v2/${this.#repository}/`);
    const sendAs = (authorization?: string) =>
      this.transport.send({ ...request, url, headers: { ...request.headers, authorization } }, this.#origin);
    if (url.origin !== this.#origin.origin) return sendAs();

    let response = await sendAs(this.#authorization);
    if (response.statusCode === WANTS_TLS && url.protocol === 'http:' && !this.#hasAnswered) {
      await response.body.dump();
      this.#origin = new URL(`https://${this.name.host}`);
      return this.send(target, request);
    }
    this.#hasAnswered = true;
    // A challenge from where a redirect has led is not the registry's, and must not get the login.
    if (response.statusCode !== 401 || response.url.origin !== url.origin) return response;

    const challenge = String(response.headers['www-authenticate']);
    // No login comes last: what is public stays readable when a login has expired.
    for (const login of [...this.logins.for(this.name), undefined]) {
      if (REASONS[response.statusCode] !== 'Unauthorized') break;
      response.body.on('error', () => {}).resume();
      const authorization = await this.#answer(challenge, login);
      if (!authorization) continue;
      response = await sendAs(authorization);
      this.#authorization = REASONS[response.statusCode] === 'Unauthorized' ? undefined : authorization;
    }
    return response;
  }

  /** As `send`, but an answer that is no success throws. */
  async expect(target: string | URL, request?: Omit<Request, 'url'>): Promise<Response> {
    const response = await this.send(target, request);
    const { statusCode, body } = response;
    if (statusCode >= 200 && statusCode < 300) return response;
    await body.dump();
    const reason = REASONS[statusCode] ?? (isBusy(response) ? 'Unreachable' : 'Refused');
    const path = typeof target === 'string' ? `/v2/${this.#repository}/${target}` : target.pathname;
    // Registries answer 404 for what is private, and 401 for what does not exist.
    const hint = REASONS[statusCode] ? `: check the name, or ${this.logins.advice(this.name.host)}` : '';
    throw new PackageError(reason, `the registry answers ${statusCode} for ${path}${hint}`);
  }

  async #answer(challenge: string, login?: Login): Promise<string | undefined> {
    if (login?.type === 'registryToken') return bearer(login.token);
    const parameter = (name: string) => {
      const [, quoted, bare] = new RegExp(`\\b${name}=(?:"([^"]*)"|([^\\s,]*))`, 'i').exec(challenge) ?? [];
      return quoted ?? bare;
    };
    const [realm, service] = [parameter('realm'), parameter('service')];
    if (!/^bearer /i.test(challenge) || !realm) return basic(login);

    const url = linkedUrl(realm, this.#origin);
    const query = { ...(service && { service }), scope: `repository:${this.#repository}:${this.actions}` };
    const response = await this.transport.send(tokenRequest(url, query, login), this.#origin);
    const answer = await jsonOf(response, `the answer of ${url.origin}`);
    if (isBusy(response))
      throw new PackageError('Unreachable', `${url.origin} answers ${response.statusCode} to a login`);
    return bearer(digString(answer, 'token') || digString(answer, 'access_token'));
  }
}

const bearer = (token?: string) => (token && /^[!-~]+$/.test(token) ? `Bearer ${token}` : undefined);

function tokenRequest(realm: URL, query: Record<string, string>, login?: Login): Request {
  if (login?.type === 'identityToken') {
    const form = { ...query, grant_type: 'refresh_token', refresh_token: login.token, client_id: 'leafward' };
    const headers = { 'content-type': 'application/x-www-form-urlencoded' };
    return { url: realm, method: 'POST', headers, body: String(new URLSearchParams(form)) };
  }
  const url = new URL(realm);
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
  return { url, headers: { authorization: basic(login) } };
}
