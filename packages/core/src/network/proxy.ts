import { BlockList, isIP } from 'node:net';
import { UserError } from '@leafward/model';

type Environment = Readonly<Record<string, string | undefined>>;

const PROXY_SCHEMES = ['http:', 'https:', 'socks5:'];

const withoutBrackets = (host: string) => host.replace(/^\[(.*)\]$/, '$1');

function isInRange(host: string, range: string): boolean {
  const [address = '', prefix] = range.split('/');
  const version = isIP(address);
  const bits = version === 4 ? 32 : 128;
  const length = Number(prefix ?? bits);
  if (version === 0 || isIP(host) !== version || !Number.isInteger(length) || length < 0 || length > bits)
    return false;
  const family = version === 4 ? 'ipv4' : 'ipv6';
  const list = new BlockList();
  list.addSubnet(address, length, family);
  return list.check(host, family);
}

/** One entry of `NO_PROXY`: `*`, a range, or an address or domain with an optional port. */
function exempts(entry: string, host: string, port: string): boolean {
  if (entry === '*' || isInRange(host, entry)) return true;
  const [, name = entry, onlyPort = port] = /^(\[.*\]|[^:]*):(\d+)$/.exec(entry) ?? [];
  if (onlyPort !== port || !name) return false;
  if (isIP(host)) return isInRange(host, withoutBrackets(name));
  const domain = name.replace(/^\*\./, '.');
  return domain.startsWith('.') ? host.endsWith(domain) : host === domain || host.endsWith(`.${domain}`);
}

/** `source` names the setting in an error, since the value may hold a password. */
export function parseProxyUrl(text: string, source: string): URL {
  const full = text.includes('://') ? text : `http://${text}`;
  const url = URL.canParse(full) ? new URL(full) : undefined;
  if (url && PROXY_SCHEMES.includes(url.protocol)) return url;
  throw new UserError(`${source} is not an http, https or socks5 URL`);
}

/**
 * The proxy that Go's programs, kubectl among them, would use for this URL. Clusters list address ranges in
 * `NO_PROXY` and expect loopback to be exempt, and undici's own reading of these variables knows neither.
 */
export function proxyFor(url: URL, env: Environment = process.env): URL | undefined {
  const read = (name: string) => env[name] || env[name.toLowerCase()];
  const variable = url.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY';
  const proxy = read(variable);
  const host = withoutBrackets(url.hostname);
  const port = url.port || (url.protocol === 'https:' ? '443' : '80');
  const exemptions = ['127.0.0.0/8', '::1', ...(read('NO_PROXY') ?? '').toLowerCase().split(',')];
  if (!proxy || host === 'localhost' || exemptions.some((entry) => exempts(entry.trim(), host, port)))
    return undefined;
  return parseProxyUrl(proxy, variable);
}
