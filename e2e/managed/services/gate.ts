import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

/** The start of an HTTP request, or of a PostgreSQL query. */
const REQUEST = /^((GET|POST|PUT|PATCH|DELETE) \/|[QP]\0)/;

/** A loopback relay in front of a service, which counts what passes and can play an outage. */
export class Gate {
  readonly requests: string[] = [];
  connections = 0;
  readonly #sockets = new Set<Socket>();
  readonly #server = createServer((client) => this.#relay(client));
  #isDown = false;
  #fatal?: RegExp;
  /** Gives the reply to a request that the service is not to see. */
  intercept?: (request: string) => Buffer | undefined;

  private constructor(private readonly target: number) {}

  static async open(target: number): Promise<Gate> {
    const gate = new Gate(target);
    await once(gate.#server.listen(0, '127.0.0.1'), 'listening');
    return gate;
  }

  get port(): number {
    return (this.#server.address() as AddressInfo).port;
  }

  get address(): string {
    return `http://127.0.0.1:${this.port}`;
  }

  get isDown(): boolean {
    return this.#isDown;
  }

  down(): void {
    this.#isDown = true;
    for (const socket of this.#sockets) socket.destroy();
  }

  up(): void {
    this.#isDown = false;
  }

  /** The service carries out the first request that matches, and the gate goes down before the reply passes. */
  downAfter(request: RegExp): void {
    this.#fatal = request;
  }

  close(): void {
    this.down();
    this.#server.close();
  }

  #relay(client: Socket): void {
    if (this.#isDown) return void client.resetAndDestroy();
    this.connections++;
    const service = connect(this.target, '127.0.0.1');
    let isFatal = false;
    for (const [socket, other] of [
      [client, service],
      [service, client],
    ]) {
      this.#sockets.add(socket.setNoDelay());
      socket.on('error', () => {});
      socket.on('close', () => this.#sockets.delete(socket) && other.destroy());
    }
    client.on('data', (chunk) => {
      const text = chunk.toString();
      if (REQUEST.test(text)) this.requests.push(text);
      const reply = this.intercept?.(text);
      if (reply) return void client.write(reply);
      if (this.#fatal?.test(text)) [isFatal, this.#fatal] = [true, undefined];
      service.write(chunk);
    });
    service.on('data', (chunk) => (isFatal ? this.down() : client.write(chunk)));
  }
}
