import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { Agent, createServer, request as send } from 'node:https';
import { buffer } from 'node:stream/consumers';
import { loadEndpoint } from '@leafward/core';
import { WatchFaults } from './watch-faults.ts';

const PATH = /^\/(?:api|apis\/[^/]+)\/[^/]+(?:\/namespaces\/[^/]+(?=\/))?\/([^/]+)(?:\/([^/]+))?(\/status)?$/;

/** An answer in the API server's manner. */
export const refusal = (code, message, headers = {}) => ({
  code,
  headers: { 'content-type': 'application/json', ...headers },
  body: JSON.stringify({ apiVersion: 'v1', kind: 'Status', status: 'Failure', code, message }),
});

/** Stands between the controllers and the real API server, with the certificates of both. */
export class ApiProxy {
  readonly watches = new WatchFaults();
  /** Answers each request but a watch. `forward(request)` gives the API server's answer. */
  intercept = (request, forward) => forward(request);
  #server;
  #agent;
  #upstream;

  async start(state, identity) {
    const endpoint = loadEndpoint({
      kubeconfig: await state.writeKubeconfig(
        state.path('pki', `proxy-${randomUUID()}.kubeconfig`),
        identity,
      ),
    });
    const { ca, cert, key } = (await endpoint.credentials()).tls;
    this.#upstream = endpoint.server;
    this.#agent = new Agent({ ca, cert, key, keepAlive: true });
    const own = (file) => readFile(state.path('pki', file));
    const tls = { ca, cert: await own('apiserver.crt'), key: await own('apiserver.key'), requestCert: true };
    this.#server = createServer({ ...tls, keepAliveTimeout: 120_000 }, (incoming, outgoing) =>
      this.#serve(incoming, outgoing).catch(() => outgoing.destroy()),
    );
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    return `https://127.0.0.1:${this.#server.address().port}`;
  }

  close() {
    this.#server?.close().closeAllConnections();
    this.#agent?.destroy();
  }

  async #serve(incoming, outgoing) {
    const { method, url } = incoming;
    const { pathname, searchParams } = new URL(url, this.#upstream);
    const [, resource = 'discovery', name, subresource = ''] = PATH.exec(pathname) ?? [];
    const headers = { accept: incoming.headers.accept, 'content-type': incoming.headers['content-type'] };
    const body = String(await buffer(incoming));
    const request = { method, url, headers, body, resource, name, subresource };
    if (searchParams.has('watch')) {
      const stream = await this.#open(request);
      outgoing.writeHead(stream.statusCode, { 'content-type': 'application/json' }).flushHeaders();
      return this.watches.relay(resource, stream, outgoing);
    }
    const reply = await this.intercept(request, (it) => this.#forward(it));
    outgoing.writeHead(reply.code, reply.headers).end(reply.body);
  }

  async #forward(request) {
    const reply = await this.#open(request);
    return { code: reply.statusCode, headers: reply.headers, body: await buffer(reply) };
  }

  #open({ method, url, headers, body }) {
    const options = {
      method,
      agent: this.#agent,
      headers: { ...headers, 'content-length': Buffer.byteLength(body) },
    };
    return new Promise((resolve, reject) =>
      send(this.#upstream + url, options, resolve)
        .on('error', reject)
        .end(body),
    );
  }
}
