import { dispatcherFor, pathSegment } from '@leafward/core';
import { dig, messageOf, parseJson, UserError } from '@leafward/model';
import { describeIssues } from '@leafward/model/api';
import { type Dispatcher, interceptors } from 'undici';
import * as z from 'zod';

export const CONNECTIONS_PER_CONFIG = 8;
const TIMEOUT_MS = 60_000;
const KEEP_ALIVE_MS = 30_000;
const MAX_REPLY_BYTES = 32 * 2 ** 20;
const MAX_DETAIL_LENGTH = 300;

export const caBundle = z.string().optional().describe("PEM certificates to trust in place of the system's.");

/** The ProviderConfig fields of a service that speaks HTTP. */
export const httpConfig = z.object({
  address: z
    .string()
    .regex(/^https?:\/\/[^\s/?#@]+(\/[^\s?#]*)?$/, 'expected an http or https URL without credentials')
    .describe('The URL of the service.'),
  caBundle,
});

export function httpServerOf({ address }: z.output<typeof httpConfig>): string {
  const { hostname, port, protocol } = new URL(address);
  return `${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`;
}

export type Call = Readonly<{
  query?: Readonly<Record<string, string>>;
  body?: unknown;
  headers?: Readonly<Record<string, string>>;
  /** Statuses that are answers, beside 2xx. */
  accept?: readonly number[];
}>;

export type Reply = Readonly<{
  status: number;
  header(name: string): string | undefined;
  /** Undefined unless the service sent JSON. */
  body: unknown;
  as<Schema extends z.ZodType>(schema: Schema): z.output<Schema>;
  /** The error for an accepted status that turned out not to be an answer. */
  failure(): ServiceError;
}>;

export class ServiceError extends UserError {}

/** Servers and proxies resolve dot segments, even encoded ones, so none may pass. */
export function checkPath(path: string): void {
  if (path.split('/').some((segment) => /^\.{0,2}$|\p{Cc}/u.test(segment))) {
    throw new UserError(
      `the path ${JSON.stringify(path)} has an empty, "." or ".." segment, or a control character`,
    );
  }
}

/** A path such as `a/b c`, for a URL that keeps its slashes. */
export function encodePath(path: string): string {
  checkPath(path);
  return path.split('/').map(pathSegment).join('/');
}

/** JSON over kept-alive connections. It waits out 429, and it follows no redirect. */
export class HttpService {
  readonly #pool: Dispatcher;
  readonly #base: URL;

  constructor(
    private readonly name: string,
    { address, caBundle }: z.output<typeof httpConfig>,
    private readonly prefix: string,
    private readonly authorize: () => Promise<Record<string, string>> = async () => ({}),
  ) {
    this.#base = new URL(address);
    this.#pool = dispatcherFor(this.#base, {
      connections: CONNECTIONS_PER_CONFIG,
      tls: { ca: caBundle || undefined },
      keepAliveTimeout: KEEP_ALIVE_MS,
      headersTimeout: TIMEOUT_MS,
      bodyTimeout: TIMEOUT_MS,
      maxResponseSize: MAX_REPLY_BYTES,
    }).compose(
      // A request that got 429 was not carried out, so it is the one answer after which any write may repeat.
      interceptors.retry({
        statusCodes: [429],
        errorCodes: [],
        methods: ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'],
        maxRetries: 3,
        maxTimeout: TIMEOUT_MS,
        throwOnError: false,
      }),
    );
  }

  close(): Promise<void> {
    return this.#pool.close();
  }

  /** `path` is sent as it is, so the caller encodes what goes into it. */
  async call(method: Dispatcher.HttpMethod, path: string, call: Call = {}): Promise<Reply> {
    const { status, headers, text } = await this.#send(method, path, call);
    const body = parseJson(text);
    const header = (name: string) => headers[name]?.toString();
    const what = `${this.name} answered ${status} to ${method} ${path}`;
    const failure = () => {
      const said = dig(body, 'message') ?? dig(body, 'errors') ?? dig(body, 'error') ?? '';
      const detail = header('location')
        ? `it redirects to ${header('location')}, and Leafward follows no redirect`
        : [said].flat().map((item) => (typeof item === 'string' ? item : JSON.stringify(item)));
      const short = String(detail).replace(/\s+/g, ' ').trim().slice(0, MAX_DETAIL_LENGTH);
      return new ServiceError(short ? `${what}: ${short}` : what);
    };
    // A proxy's 404 page says nothing about the thing that was asked for.
    const foreign404 = status === 404 && body === undefined;
    if (status >= 300 && (foreign404 || !call.accept?.includes(status))) throw failure();
    const as: Reply['as'] = (schema) => {
      const result = schema.safeParse(body);
      if (result.success) return result.data;
      throw new ServiceError(`${what}, with an unexpected body: ${describeIssues(result.error)}`);
    };
    return { status, header, body, as, failure };
  }

  async #send(method: Dispatcher.HttpMethod, path: string, { query, body, headers }: Call) {
    const authorization = await this.authorize();
    try {
      const reply = await this.#pool.request({
        // Left to itself, undici closes the connection after each DELETE that has a body.
        reset: false,
        method,
        origin: this.#base.origin,
        path: `${this.#base.pathname.replace(/\/$/, '')}${this.prefix}${path}`,
        query,
        headers: { 'content-type': 'application/json', ...authorization, ...headers },
        body: body === undefined ? undefined : JSON.stringify(body),
      });
      return { status: reply.statusCode, headers: reply.headers, text: await reply.body.text() };
    } catch (error) {
      throw unreachable(this.name, this.#base.origin, error);
    }
  }
}

/** When every address of a host refuses, Node's error has a code and no message. */
export const unreachable = (service: string, address: string, error: unknown): ServiceError =>
  new ServiceError(`cannot reach ${service} at ${address}: ${messageOf(error) || dig(error, 'code')}`, {
    cause: error,
  });
