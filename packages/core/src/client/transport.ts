import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { messageOf, parseJson, UserError } from '@leafward/model';
import { Subject } from 'rxjs';
import type { Dispatcher } from 'undici';
import type { Credentials } from '../kubeconfig/credentials.ts';
import { describeEndpoint, type Endpoint } from '../kubeconfig/endpoint.ts';
import { dispatcherFor, type TlsSettings } from '../network/dispatcher.ts';
import { ApiError, UnreachableError } from './errors.ts';

export type Request = Readonly<{
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  path: string;
  query?: Readonly<Record<string, string | undefined>>;
  body?: unknown;
  contentType?: string;
  accept?: string;
  signal?: AbortSignal;
  /** Makes this a stream, which is given up after so long a silence. */
  silenceMs?: number;
}>;

export type Exchange = Readonly<{ method: Request['method']; watch: boolean; code: number }>;

type Connection = Credentials & Readonly<{ requests: Dispatcher; watches: Dispatcher }>;

const MAX_REQUESTS_IN_FLIGHT = 32;
const CREDENTIALS_TTL_MS = 60_000;
/** A plugin that fails, or whose login has already ended, is not run for every request. */
const LOGIN_INTERVAL_MS = 2_000;
/** The API server gives up on a request after 60 s, and its answer says more than our timeout would. */
const REQUEST_TIMEOUT_MS = 65_000;
const MAX_THROTTLED_RETRIES = 10;

/** Kept-alive HTTP to one API server, with credentials that follow rotation. */
export class Transport {
  readonly exchanges$ = new Subject<Exchange>();
  readonly #url: URL;
  #connection?: Promise<Connection>;
  #current?: Connection;
  #expires = 0;
  #wereRefused = false;
  #closed = false;

  constructor(readonly endpoint: Endpoint) {
    this.#url = new URL(endpoint.server);
  }

  async json(request: Request): Promise<unknown> {
    const reply = parseJson(await this.#read(await this.send(request)));
    if (reply !== undefined) return reply;
    throw new UnreachableError(
      `${describeEndpoint(this.endpoint)} did not answer with JSON; check that this is the API server's address, and that no proxy's login page is in the way`,
    );
  }

  async send(request: Request): Promise<Dispatcher.ResponseData['body']> {
    for (let attempt = 0; ; attempt++) {
      if (this.#closed) throw new UnreachableError('the connection to the cluster is closed');
      const connection = this.#connect();
      const { statusCode: code, headers, body } = await this.#dispatch(request, await connection);
      this.exchanges$.next({ method: request.method, watch: request.silenceMs !== undefined, code });
      if (code < 300) return body;
      const text = await this.#read(body);
      if (code === 401 && attempt === 0) {
        // Of many requests that are refused together, only the first asks for a new login.
        if (connection !== this.#connection) continue;
        this.#expires = 0;
        this.#wereRefused = true;
      } else if (code === 429 && attempt < MAX_THROTTLED_RETRIES) {
        const seconds = Number(headers['retry-after']) || 1;
        await sleep(seconds * 1000, undefined, { signal: request.signal, ref: !this.#closed });
      } else {
        if (code === 401)
          throw new ApiError(code, {
            message: `Unauthorized: the cluster refused the credentials of ${describeEndpoint(this.endpoint)}; log in again`,
          });
        throw new ApiError(code, parseJson(text) ?? { message: text.trim().slice(0, 300) });
      }
    }
  }

  /** Cuts every request and watch, and sends no more. */
  async close(): Promise<void> {
    this.#closed = true;
    const connection = await this.#connection?.catch(() => undefined);
    await Promise.all([connection?.requests.destroy(), connection?.watches.destroy()]);
  }

  async #dispatch(
    { method, path, query, body, contentType, accept, signal, silenceMs }: Request,
    { headers, requests, watches }: Connection,
  ) {
    const search = new URLSearchParams();
    for (const [name, value] of Object.entries(query ?? {})) if (value) search.set(name, value);
    try {
      return await (silenceMs === undefined ? requests : watches).request({
        origin: this.#url.origin,
        path: `${this.#url.pathname.replace(/\/$/, '')}${path}${search.size > 0 ? `?${search}` : ''}`,
        method,
        headers: {
          ...headers,
          accept: accept ?? 'application/json',
          'content-type': contentType ?? 'application/json',
          'user-agent': 'leafward',
        },
        body: body === undefined ? undefined : JSON.stringify(body),
        signal,
        // Left to itself, undici closes the connection after each DELETE that has a body.
        reset: false,
        headersTimeout: Math.min(silenceMs ?? REQUEST_TIMEOUT_MS, REQUEST_TIMEOUT_MS),
        bodyTimeout: silenceMs ?? REQUEST_TIMEOUT_MS,
      });
    } catch (cause) {
      throw this.#unreachable(cause);
    }
  }

  #read(body: Dispatcher.ResponseData['body']): Promise<string> {
    return body.text().catch((cause) => Promise.reject(this.#unreachable(cause)));
  }

  #unreachable(cause: unknown): UnreachableError {
    return new UnreachableError(
      `cannot reach the cluster at ${this.endpoint.server} (${messageOf(cause) || 'connection failed'}); check that it is running and that the kubeconfig is the right one`,
      { cause },
    );
  }

  #connect(): Promise<Connection> {
    if (!this.#connection || Date.now() >= this.#expires) {
      // A device login can take minutes, and every request waits for the same one.
      this.#expires = Number.POSITIVE_INFINITY;
      this.#connection = this.#refresh();
    }
    return this.#connection;
  }

  async #refresh(): Promise<Connection> {
    const old = this.#current;
    try {
      const credentials = await this.endpoint.credentials(this.#wereRefused);
      const { tls, expiresAt = Number.POSITIVE_INFINITY } = credentials;
      const isSameIdentity = old && isDeepStrictEqual(old.tls, tls);
      this.#current = { ...(isSameIdentity ? old : this.#open(tls)), ...credentials };
      // What is under way on the old certificate may finish.
      if (!isSameIdentity) void Promise.allSettled([old?.requests.close(), old?.watches.close()]);
      this.#wereRefused = false;
      this.#expires = Math.max(
        Math.min(Date.now() + CREDENTIALS_TTL_MS, expiresAt),
        Date.now() + LOGIN_INTERVAL_MS,
      );
      return this.#current;
    } catch (error) {
      this.#expires = Date.now() + LOGIN_INTERVAL_MS;
      throw error;
    }
  }

  #open(tls: TlsSettings) {
    const options = { tls, proxy: this.endpoint.proxy, keepAliveTimeout: 60_000 };
    try {
      const requests = dispatcherFor(this.#url, { ...options, connections: MAX_REQUESTS_IN_FLIGHT });
      return { requests, watches: dispatcherFor(this.#url, options) };
    } catch (cause) {
      throw new UserError(`cannot connect with ${describeEndpoint(this.endpoint)}: ${messageOf(cause)}`, {
        cause,
      });
    }
  }
}
