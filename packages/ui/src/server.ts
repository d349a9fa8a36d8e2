import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { messageOf, UserError } from '@leafward/model';
import { decideAccess } from './decide-access.ts';

export type Content = Readonly<{ type: string; body: string | Buffer; etag?: string }>;
/** `path` is what follows the token. */
export type Site = (path: string, query: URLSearchParams) => Promise<Content | undefined>;
export type Served = Readonly<{ url: string; close(): Promise<void> }>;

const HEADERS = {
  // Should markup ever get into the page, it could neither run nor reach anything.
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'cross-origin-resource-policy': 'same-origin',
  'cross-origin-opener-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  // The address holds the token.
  'referrer-policy': 'no-referrer',
  'cache-control': 'no-store',
};

function sendText(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { ...HEADERS, allow: 'GET, HEAD', 'content-type': 'text/plain; charset=utf-8' });
  response.end(`${text}\n`);
}

async function respond(site: Site, token: string, request: IncomingMessage, response: ServerResponse) {
  const access = decideAccess(request, token);
  if (!access.allowed) return sendText(response, access.status, access.message);
  const content = await site(access.path, access.query);
  if (!content) return sendText(response, 404, 'There is no such page.');
  const { type, body, etag } = content;
  const isKnown = etag !== undefined && request.headers['if-none-match'] === etag;
  response.writeHead(isKnown ? 304 : 200, { ...HEADERS, 'content-type': type, ...(etag && { etag }) });
  response.end(isKnown ? undefined : body);
}

/** Serves a site on loopback, beneath a token that is new each time. Port 0 is any free one. */
export async function serve(site: Site, port: number): Promise<Served> {
  const token = randomBytes(24).toString('base64url');
  const server = createServer((request, response) =>
    respond(site, token, request, response).catch((error) => sendText(response, 500, messageOf(error))),
  );
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((cause) => {
    throw new UserError(`cannot listen on port ${port} (${messageOf(cause)}); choose another with --port`, {
      cause,
    });
  });
  const bound = server.address() as AddressInfo;
  return {
    url: `http://${bound.address}:${bound.port}/${token}/`,
    async close() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}
