import { setTimeout as sleep } from 'node:timers/promises';
import { createSecureContext } from 'node:tls';
import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '@leafward/model';
import { Subject } from 'rxjs';
import { Agent, type Dispatcher, ProxyAgent } from 'undici';
import type { Credentials, Endpoint } from './credentials.ts';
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
/** The API server gives up on a request after 60 s, and its answer says more than our timeout would. */
const REQUEST_TIMEOUT_MS = 65_000;
const MAX_THROTTLED_RETRIES = 10;

/** Kept-alive HTTP to one API server, with credentials that follow rotation. */
export class Transport {
  readonly exchanges$ = new Subject<Exchange>();
  readonly #url: URL;
  #connection?: Promise<Connection>;
  #expires = 0;
  #closed = false;

  constructor(readonly endpoint: Endpoint) {
    this.#url = new URL(endpoint.server);
  }

  async json(request: Request): Promise<unknown> {
    return (await this.send(request)).json();
  }

  async send(request: Request): Promise<Dispatcher.ResponseData['body']> {
    for (let attempt = 0; ; attempt++) {
      const { statusCode: code, headers, body } = await this.#dispatch(request);
      this.exchanges$.next({ method: request.method, watch: request.silenceMs !== undefined, code });
      if (code < 300) return body;
      const text = await body.text();
      if (code === 401 && attempt === 0) {
        this.#expires = 0;
      } else if (code === 429 && attempt < MAX_THROTTLED_RETRIES) {
        const seconds = Number(headers['retry-after']) || 1;
        await sleep(seconds * 1000, undefined, { signal: request.signal, ref: !this.#closed });
      } else {
        const isJson = headers['content-type']?.includes('json');
        throw new ApiError(code, isJson ? JSON.parse(text) : { message: text.trim().slice(0, 300) });
      }
    }
  }

  /** Cuts every request and watch, and sends no more. */
  async close(): Promise<void> {
    this.#closed = true;
    const connection = await this.#connection?.catch(() => undefined);
    await Promise.all([connection?.requests.destroy(), connection?.watches.destroy()]);
  }

  async #dispatch({ method, path, query, body, contentType, accept, signal, silenceMs }: Request) {
    if (this.#closed) throw new UnreachableError('the connection to the cluster is closed');
    const { headers, requests, watches } = await this.#connect();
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
        headersTimeout: silenceMs ?? REQUEST_TIMEOUT_MS,
        bodyTimeout: silenceMs ?? REQUEST_TIMEOUT_MS,
      });
    } catch (cause) {
      throw new UnreachableError(
        `cannot reach the cluster at ${this.endpoint.server} (${messageOf(cause) || 'connection failed'}); check that it is running and that the kubeconfig is the right one`,
        { cause },
      );
    }
  }

  #connect(): Promise<Connection> {
    if (!this.#connection || Date.now() >= this.#expires) {
      this.#expires = Date.now() + CREDENTIALS_TTL_MS;
      this.#connection = this.#refresh(this.#connection);
      this.#connection.catch(() => {
        this.#expires = 0;
      });
    }
    return this.#connection;
  }

  async #refresh(previous: Promise<Connection> | undefined): Promise<Connection> {
    const old = await previous?.catch(() => undefined);
    const credentials = await this.endpoint.credentials();
    if (old && isDeepStrictEqual(old.tls, credentials.tls)) return { ...old, ...credentials };
    // What is under way on the old certificate may finish.
    void Promise.allSettled([old?.requests.close(), old?.watches.close()]);
    const { proxyUrl } = this.endpoint;
    // Parsing the keys takes longer than a handshake, so all connections share the result.
    const { ca, cert, key, rejectUnauthorized, servername } = credentials.tls;
    const tls = { secureContext: createSecureContext({ ca, cert, key }), rejectUnauthorized, servername };
    const pool = (connections?: number) =>
      proxyUrl
        ? new ProxyAgent({ uri: proxyUrl, requestTls: tls, connections })
        : new Agent({ connect: tls, connections, keepAliveTimeout: 60_000 });
    return { ...credentials, requests: pool(MAX_REQUESTS_IN_FLIGHT), watches: pool() };
  }
}
