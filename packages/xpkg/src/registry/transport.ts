// HTTP for registries: which addresses may do without TLS, redirects and retries.
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { dispatcherFor } from '@leafward/core';
import { messageOf } from '@leafward/model';
import { type Dispatcher, request } from 'undici';
import { PackageError } from '../errors.ts';
import type { Chunks } from '../image/blob.ts';

export type Request = Readonly<{
  url: URL;
  method?: 'GET' | 'HEAD' | 'POST' | 'PUT';
  headers?: Readonly<Record<string, string | undefined>>;
  /** A stream is opened anew for each try. */
  body?: string | Uint8Array | (() => Chunks);
}>;

export type Response = Dispatcher.ResponseData & Readonly<{ url: URL }>;

export type TransportOptions = Readonly<{
  /** Hosts, each with its port if it has one, that may speak plain HTTP. Loopback always may. */
  plainHttp?: readonly string[];
  /** The pauses between tries. */
  retryDelaysMs?: readonly number[];
}>;

const SILENCE_MS = 30_000;
const MAX_REDIRECTS = 5;
const RETRY_DELAYS_MS = [200, 1_000];
const MAX_RETRY_AFTER_MS = 10_000;
const BUSY = new Set([408, 429, 500, 502, 503, 504]);

const isLoopback = ({ hostname }: URL) => /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);

export const unreachable = (url: URL, cause: unknown): PackageError =>
  cause instanceof PackageError
    ? cause
    : new PackageError('Unreachable', `cannot reach ${url.origin}: ${messageOf(cause).trim()}`, { cause });

export class Transport {
  readonly #dispatchers = new Map<string, Dispatcher>();
  readonly #closing = new AbortController();
  readonly retryDelaysMs: readonly number[];

  constructor(private readonly options: TransportOptions = {}) {
    this.retryDelaysMs = options.retryDelaysMs ?? RETRY_DELAYS_MS;
  }

  allowsPlainHttp(url: URL): boolean {
    return isLoopback(url) || (this.options.plainHttp ?? []).includes(url.host);
  }

  /** Sends a request on behalf of a registry, which may have named the address. */
  async send(first: Request, registry: URL): Promise<Response> {
    let next = first;
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      this.#check(next.url, registry);
      const response = await this.#sendWithRetries(next);
      const { location } = response.headers;
      if (response.statusCode < 300 || response.statusCode >= 400 || !location) return response;
      await response.body.dump();
      const url = linkedUrl(String(location), next.url);
      // Blobs are often served by another host, which must not get the login. A form may hold one too.
      if (url.origin === next.url.origin) next = { ...next, url };
      else if (typeof next.body === 'string') return response;
      else next = { ...next, url, headers: { ...next.headers, authorization: undefined } };
    }
    throw new PackageError('Refused', `${first.url.origin} redirects more than ${MAX_REDIRECTS} times`);
  }

  pause(ms: number): Promise<void> {
    return sleep(ms, undefined, { signal: this.#closing.signal });
  }

  /** Ends every request that is under way. */
  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.all([...this.#dispatchers.values()].map((dispatcher) => dispatcher.destroy()));
  }

  #check(url: URL, registry: URL): void {
    if (isLoopback(url) && !isLoopback(registry))
      throw new PackageError('Insecure', `${registry.host} points to ${url.origin}, on this machine`);
    if (url.protocol !== 'https:' && !(url.protocol === 'http:' && this.allowsPlainHttp(url)))
      throw new PackageError('Insecure', `${url.protocol}//${url.host} does not use TLS`);
  }

  async #sendWithRetries(next: Request): Promise<Response> {
    for (const delayMs of this.retryDelaysMs) {
      const response = await this.#sendOnce(next).catch((error: PackageError) => {
        if (!error.isTransient) throw error;
      });
      if (response && !BUSY.has(response.statusCode)) return response;
      const askedMs = Number(response?.headers['retry-after']) * 1000 || 0;
      if (response && askedMs > MAX_RETRY_AFTER_MS) return response;
      await response?.body.dump();
      await this.pause(Math.max(delayMs, askedMs));
    }
    return this.#sendOnce(next);
  }

  async #sendOnce({ url, method, headers, body }: Request): Promise<Response> {
    this.#closing.signal.throwIfAborted();
    const dispatcher =
      this.#dispatchers.get(url.origin) ??
      dispatcherFor(url, { headersTimeout: SILENCE_MS, bodyTimeout: SILENCE_MS });
    this.#dispatchers.set(url.origin, dispatcher);
    const response = await request(url, {
      dispatcher,
      method,
      headers: { 'user-agent': 'leafward', ...headers },
      body: typeof body === 'function' ? Readable.from(body()) : body,
    }).catch((error) => {
      throw unreachable(url, error);
    });
    return { ...response, url };
  }
}

/** An address that a registry has named. It may be signed, so no error quotes it. */
export function linkedUrl(link: string, base: URL): URL {
  if (URL.canParse(link, base.href)) return new URL(link, base);
  throw new PackageError('Refused', `${base.origin} names an address that is no URL`);
}

export const isBusy = ({ statusCode }: Response): boolean => BUSY.has(statusCode);
