// Stands in for a cluster's network: it leads the API server to webhooks, and Leafward to functions.
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { createServer as createProxy } from 'node:http';
import { connect, createServer, type Server } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Duplex, pipeline } from 'node:stream';
import { once as remembered } from '@leafward/model';

/** The port of this machine's loopback behind a Service, given as its cluster IP or as `NAME.NAMESPACE`. */
export type Route = (host: string, port: number) => Promise<number | undefined>;

export class ServiceNetwork {
  /** Until it is set, no Service has a pod. */
  route?: Route;
  readonly #servers: Server[] = [];
  readonly #sockets = new Set<Duplex>();
  readonly #addresses = new Map<string, string>();

  /** `dir` is only the user's, and short enough for the path of a socket. */
  private constructor(private readonly dir: string) {}

  static async open(): Promise<ServiceNetwork> {
    const network = new ServiceNetwork(await mkdtemp(join(tmpdir(), 'leafward-services-')));
    const proxy = createProxy().on('connect', ({ url = '' }, socket) => {
      const [host = '', port] = url.split(':');
      void network.#join(socket, host, Number(port), (status) => socket.write(`HTTP/1.1 ${status}\r\n\r\n`));
    });
    const udsName = network.#listen(proxy);
    await once(proxy, 'listening');
    const connection = { proxyProtocol: 'HTTPConnect', transport: { uds: { udsName } } };
    const configuration = {
      apiVersion: 'apiserver.k8s.io/v1beta1',
      kind: 'EgressSelectorConfiguration',
      egressSelections: [{ name: 'cluster', connection }],
    };
    await writeFile(network.egressFile, JSON.stringify(configuration));
    return network;
  }

  /** Tells the API server to send here whatever is meant for a Service. */
  get egressFile(): string {
    return join(this.dir, 'egress.json');
  }

  /** A gRPC target that leads to whichever pod the Service selects at the time. */
  addressOf(host: string, port: number): string {
    return remembered(this.#addresses, `${host}:${port}`, () => {
      const server = createServer((socket) => void this.#join(socket, host, port));
      return `unix:${this.#listen(server)}`;
    });
  }

  async close(): Promise<void> {
    for (const server of this.#servers) server.close();
    for (const socket of this.#sockets) socket.destroy();
    await rm(this.dir, { recursive: true, force: true });
  }

  #listen(server: Server): string {
    const path = join(this.dir, `${this.#servers.push(server)}.sock`);
    server.listen(path);
    return path;
  }

  async #join(socket: Duplex, host: string, port: number, answer?: (status: string) => void): Promise<void> {
    this.#sockets.add(socket);
    socket.on('error', () => {}).on('close', () => this.#sockets.delete(socket));
    const forwarded = await this.route?.(host, port).catch(() => undefined);
    answer?.(forwarded ? '200 OK' : '503 No pod of the Service is running');
    if (!forwarded) return void socket.end(() => socket.destroy());
    const pod = connect({ host: '127.0.0.1', port: forwarded, noDelay: true });
    pipeline(socket, pod, socket, () => pod.destroy());
  }
}
