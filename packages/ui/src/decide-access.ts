import { createHash, timingSafeEqual } from 'node:crypto';

export type Asked = Readonly<{
  method?: string;
  url?: string;
  headers: Readonly<{ host?: string; origin?: string }>;
}>;

export type Access =
  | Readonly<{ allowed: true; path: string; query: URLSearchParams }>
  | Readonly<{ allowed: false; status: number; message: string }>;

/** With any port, so that the page also works at the near end of `ssh -L`. */
const LOOPBACK = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

const digestOf = (text: string) => createHash('sha256').update(text).digest();
const refuse = (status: number, message: string): Access => ({ allowed: false, status, message });

/**
 * The token is the first segment of the path. A cookie would also be sent to every other server on this machine,
 * since cookies ignore the port.
 */
export function decideAccess(
  { method, url = '', headers: { host = '', origin } }: Asked,
  token: string,
): Access {
  // A site that points its own name at 127.0.0.1 still sends that name.
  if (!LOOPBACK.test(host)) return refuse(403, 'This page answers only to 127.0.0.1 and localhost.');
  if (origin !== undefined && origin !== `http://${host}`)
    return refuse(403, 'This page does not answer to other sites.');
  const [, given = '', path = '', query] = /^\/([^/?]*)\/([^?]*)(?:\?(.*))?$/.exec(url) ?? [];
  if (!timingSafeEqual(digestOf(given), digestOf(token)))
    return refuse(403, 'Open the whole address that leafward printed. It is new each time that it starts.');
  if (method !== 'GET' && method !== 'HEAD') return refuse(405, 'This page only reads.');
  return { allowed: true, path, query: new URLSearchParams(query) };
}
