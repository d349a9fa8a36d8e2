import { type ChannelOptions, Client, credentials, type ServiceError, status } from '@grpc/grpc-js';
import { Semaphore } from 'async-mutex';
import type { FunctionRequest, FunctionResponse } from '../built-ins/api.ts';
import { Fault } from '../fault.ts';
import { LIMITS } from '../limits.ts';
import { Replies } from './replies.ts';
import { anchorFor, type FunctionTls, pemsOf } from './tls.ts';
import { decodeResponse, encodeRequest } from './wire.ts';

const method = (version: string) => `/apiextensions.fn.proto.${version}.FunctionRunnerService/RunFunction`;

const OPTIONS: ChannelOptions = {
  'grpc.max_receive_message_length': LIMITS.functionReplyBytes,
  // A function's Service is headless, so its replicas are balanced here.
  'grpc.service_config': JSON.stringify({ loadBalancingConfig: [{ round_robin: {} }] }),
  'grpc.service_config_disable_resolution': 1,
  // A function that comes back, perhaps at another address, is found within seconds, not minutes.
  'grpc.max_reconnect_backoff_ms': 2000,
  'grpc.dns_min_time_between_resolutions_ms': 2000,
  'grpc.client_idle_timeout_ms': 10 * 60_000,
  'grpc.enable_http_proxy': 0,
};

/** A composite that waits for a slow function frees its worker, so the workers alone would not bound this. */
const MAX_CALLS_IN_FLIGHT = 16;

const asIs = (bytes: Buffer) => bytes;
const codeOf = (error: unknown) => (error as Partial<ServiceError>).code;

/** A function behind a gRPC address. `via` is another place to dial, where the address is only a name. */
export class Endpoint {
  readonly #calls = new Semaphore(MAX_CALLS_IN_FLIGHT);
  readonly #replies = new Replies();
  #connection?: { client: Client; files: Buffer };

  constructor(
    private readonly address: string,
    private readonly via?: Readonly<{ target: string; serverName: string }>,
  ) {}

  /** The timeout counts from when the call is sent. Without a client certificate the connection is plain. */
  async call(request: FunctionRequest, timeoutMs: number, tls: FunctionTls = {}): Promise<FunctionResponse> {
    return decodeResponse(await this.#send(encodeRequest(request).bytes, timeoutMs, tls));
  }

  /** Like `call`, unless this `code` has answered an equal request within its TTL. */
  async callOrRecall(code: string, request: FunctionRequest, timeoutMs: number, tls: FunctionTls = {}) {
    const { tag, bytes } = encodeRequest(request);
    const key = `${code} ${tag}`;
    return this.#replies.recall(key) ?? this.#replies.read(key, await this.#send(bytes, timeoutMs, tls));
  }

  #send(bytes: Buffer, timeoutMs: number, tls: FunctionTls): Promise<Buffer> {
    return this.#calls.runExclusive(() => this.#exchange(this.#client(tls), bytes, timeoutMs));
  }

  #exchange(client: Client, bytes: Buffer, timeoutMs: number): Promise<Buffer> {
    const deadline = Date.now() + timeoutMs;
    const send = (version: string) =>
      new Promise<Buffer>((resolve, reject) => {
        client.makeUnaryRequest(method(version), asIs, asIs, bytes, { deadline }, (error, reply) =>
          reply ? resolve(reply) : reject(error),
        );
      });
    return send('v1')
      .catch((error) => (codeOf(error) === status.UNIMPLEMENTED ? send('v1beta1') : Promise.reject(error)))
      .catch((error) => Promise.reject(new Fault(`${this.address} ${describeFailure(error, timeoutMs)}`)));
  }

  close(): void {
    this.#connection?.client.close();
  }

  /** Certificates rotate, so a change in the files opens a new connection. */
  #client({ client, serverCertificate }: FunctionTls): Client {
    const pems = client ? pemsOf(client) : [];
    const files = Buffer.concat([...pems, serverCertificate ?? Buffer.of()]);
    if (!this.#connection?.files.equals(files)) {
      const [ca, key, certificate] = pems;
      const security = ca
        ? credentials.createSsl(anchorFor(ca, serverCertificate), key, certificate)
        : credentials.createInsecure();
      const { address, via } = this;
      const options = via ? { ...OPTIONS, 'grpc.ssl_target_name_override': via.serverName } : OPTIONS;
      this.close();
      this.#connection = { client: new Client(via?.target ?? address, security, options), files };
    }
    return this.#connection.client;
  }
}

/** The same words each time: a message that varied would be written to the composite's status on every try. */
function describeFailure(error: ServiceError, timeoutMs: number): string {
  if (error.code === status.DEADLINE_EXCEEDED) return `did not answer within ${timeoutMs / 1000} s`;
  if (error.code !== status.UNAVAILABLE) return `failed with ${status[error.code]}: ${error.details}`;
  const lastError = error.details.split('Last error: ').at(-1) ?? '';
  // OpenSSL starts with the number of its thread.
  const cause = lastError
    .replace(/^(Error: )?([0-9A-F]+:error:)?/, '')
    .replace(/\.? Resolution note:.*/s, '');
  return `cannot be reached: ${cause.trim()}`;
}
