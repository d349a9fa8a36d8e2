import { isIPv6 } from 'node:net';
import type { Bytes } from './bytes.ts';
import { Unsupported } from './unsupported.ts';

// Go's net/url leaves a URL as it is written. The URL class of JavaScript normalises hosts, ports and paths.

/** `query`, `opaque` and `userinfo` are escaped, and the rest is not. */
export type UrlParts = Record<
  'scheme' | 'userinfo' | 'host' | 'path' | 'query' | 'opaque' | 'fragment',
  Bytes
>;

const percent = (char: string) => `%${char.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;
const escaper = (kept: string) => {
  const others = new RegExp(`[^\\w.~${kept}-]`, 'g');
  return (text: Bytes) => text.replace(others, percent);
};
const escapePath = escaper('$&+,/:;=@');
const escapeUser = escaper('$&+,;=');
const escapeFragment = escaper('$&+,/:;=?@!()*');
const escapeHost = escaper('!$&\'()*+,;=:[\\]<>"');
const escapeQueryPart = escaper(' ');

export const escapeQuery = (text: Bytes): string => escapeQueryPart(text).replaceAll(' ', '+');

const hasBadEscape = (text: Bytes) => /%(?![\da-f]{2})/i.test(text);
const unescaped = (text: Bytes) =>
  text.replace(/%(..)/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));

function cut(text: string, at: number): [string, string] {
  return at < 0 ? [text, ''] : [text.slice(0, at), text.slice(at + 1)];
}

/** `user:password`, escaped in the usual way. Undefined if it has a character that it may not. */
export function normalUserinfo(text: Bytes): Bytes | undefined {
  if (/[^\w.:~!$&'()*+,;=%@-]/.test(text) || hasBadEscape(text)) return undefined;
  const parts = text.includes(':') ? cut(text, text.indexOf(':')) : [text];
  return parts.map((part) => escapeUser(unescaped(part))).join(':');
}

function isHost(host: Bytes): boolean {
  const [, address] = /^\[([\da-f:.]+)\](?::\d*)?$/i.exec(host) ?? [];
  if (address && isIPv6(address) && !address.includes('.')) return true;
  // Releases of Go disagree about these.
  if (/[[%]|:.*:/.test(host))
    throw new Unsupported('a URL whose host has an escape, a zone or several ports');
  return /^[\w.~!$&'()*+,;=\]<>"\x80-\xff-]*(?::\d*)?$/.test(host);
}

export function parseUrl(text: Bytes): UrlParts | undefined {
  const [address, fragment] = cut(text, text.indexOf('#'));
  if (/[^ -~\x80-\xff]|^:/.test(address) || hasBadEscape(fragment)) return undefined;
  const [, scheme = '', rest = '', query = ''] =
    /^(?:([a-z][a-z\d+.-]*):)?([^?]*)\??(.*)$/is.exec(address) ?? [];
  const empty = { userinfo: '', host: '', path: '', opaque: '' };
  const parts = { ...empty, scheme: scheme.toLowerCase(), query, fragment: unescaped(fragment) };
  if (scheme && rest[0] !== '/') return { ...parts, opaque: rest };
  if (/^[^/]*:/.test(rest)) return undefined;

  const hasAuthority = rest.startsWith('//') && (scheme !== '' || rest[2] !== '/');
  const [, authority = '', path = rest] = (hasAuthority && /^\/\/([^/]*)(.*)$/s.exec(rest)) || [];
  const [user, host] = authority.includes('@') ? cut(authority, authority.lastIndexOf('@')) : ['', authority];
  const userinfo = normalUserinfo(user);
  if (userinfo === undefined || !isHost(host) || hasBadEscape(path)) return undefined;
  return { ...parts, userinfo, host, path: unescaped(path) };
}

export const hostnameOf = (host: Bytes): Bytes => host.replace(/:\d*$/, '').replace(/^\[(.*)\]$/, '$1');

export function formatUrl({ scheme, userinfo, host, path, query, opaque, fragment }: UrlParts): Bytes {
  let text = scheme && `${scheme}:`;
  if (opaque) {
    text += opaque;
  } else {
    if (host || userinfo || (scheme && path)) text += `//${userinfo && `${userinfo}@`}${escapeHost(host)}`;
    const escaped = path === '*' ? path : escapePath(path);
    if (host && /^[^/]/.test(escaped)) text += '/';
    // Otherwise what comes before the colon would read as a scheme.
    if (!text && /^[^/]*:/.test(escaped)) text = './';
    text += escaped;
  }
  return text + (query && `?${query}`) + (fragment && `#${escapeFragment(fragment)}`);
}
