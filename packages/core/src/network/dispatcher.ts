import { createSecureContext } from 'node:tls';
import { Agent, type Dispatcher, ProxyAgent } from 'undici';
import { proxyFor } from './proxy.ts';
import { systemAuthorities } from './trust.ts';

export type TlsSettings = Readonly<{
  /** Trusted in place of the system's authorities. */
  ca?: string | Buffer;
  cert?: string | Buffer;
  key?: string | Buffer;
  rejectUnauthorized?: boolean;
  servername?: string;
}>;

export type DispatcherOptions = Omit<Agent.Options, 'connect' | 'factory' | 'tls'> &
  Readonly<{
    tls?: TlsSettings;
    /** Wins over the environment's. */
    proxy?: URL;
  }>;

// Parsing the keys takes longer than a handshake, so all connections share the result.
const connectOptions = ({ ca, cert, key, ...rest }: TlsSettings = {}) => ({
  secureContext: createSecureContext({ ca: ca ?? systemAuthorities(), cert, key }),
  ...rest,
});

/** Connections to one server, through the proxy and with the authorities that kubectl would use. */
export function dispatcherFor(
  url: URL,
  { tls, proxy = proxyFor(url), ...pool }: DispatcherOptions = {},
): Dispatcher {
  const connect = url.protocol === 'https:' ? connectOptions(tls) : undefined;
  if (!proxy) return new Agent({ ...pool, connect });
  const proxyTls = proxy.protocol === 'https:' ? connectOptions() : undefined;
  // Most proxies allow CONNECT to port 443 only, so plain HTTP is forwarded and not tunnelled.
  return new ProxyAgent({ ...pool, uri: proxy.href, requestTls: connect, proxyTls, proxyTunnel: false });
}
