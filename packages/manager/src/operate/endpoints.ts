import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { messageOf, UserError } from '@leafward/model';
import type { Registry } from 'prom-client';

export type EndpointOptions = Readonly<{
  host: string;
  port: number;
  registry: Registry;
  isReady(): boolean;
}>;

/** `/healthz`, `/readyz` and `/metrics`. Health leaves the cluster out of it: a restart would not mend that. */
export async function serveEndpoints({ host, port, registry, isReady }: EndpointOptions): Promise<Server> {
  async function answer(path: string | undefined): Promise<[code: number, body: string]> {
    if (path === '/healthz') return [200, 'ok\n'];
    if (path === '/readyz') return isReady() ? [200, 'ok\n'] : [503, 'not ready\n'];
    if (path === '/metrics') return [200, await registry.metrics()];
    return [404, 'try /healthz, /readyz or /metrics\n'];
  }
  const server = createServer(async (request, response) => {
    const [code, body] = await answer(request.url?.split('?')[0]).catch(
      (error) => [500, messageOf(error)] as const,
    );
    response.writeHead(code, { 'content-type': registry.contentType }).end(body);
  });
  await once(server.listen(port, host), 'listening').catch((cause) => {
    throw new UserError(`cannot serve metrics and health (${messageOf(cause)}); choose another --port`, {
      cause,
    });
  });
  return server;
}
