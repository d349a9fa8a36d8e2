import { expect, test } from 'vitest';
import { proxyFor } from './proxy.ts';

test.each([
  ['https://api.example.org', '', true],
  ['https://api.example.org', '*', false],
  ['https://api.example.org', 'other.org, Example.org', false],
  ['https://example.org', 'example.org', false],
  ['https://example.org', '.example.org', true],
  ['https://api.example.org', '*.example.org', false],
  ['https://badexample.org', 'example.org', true],
  ['https://example.org', 'example.org:443', false],
  ['https://example.org:6443', 'example.org:443', true],
  ['https://192.0.2.7', '192.0.2.0/24', false],
  ['https://192.0.2.7', '192.0.2.8/30,2.7,192.0.2.0/99', true],
  ['https://192.0.2.7:6443', '192.0.2.7:6443', false],
  ['https://[2001:db8::1]', '2001:db8::/32', false],
  ['https://[2001:db8::1]', '[2001:db8::1]:443', false],
  ['https://localhost:6443', '', false],
  ['https://127.1.2.3', '', false],
  ['https://[::1]', '', false],
  ['http://example.org', '', false],
])('%s with NO_PROXY=%j is proxied: %s', (url, NO_PROXY, isProxied) => {
  const proxy = proxyFor(new URL(url), { HTTPS_PROXY: 'proxy:3128', NO_PROXY });
  expect(proxy?.href).toBe(isProxied ? 'http://proxy:3128/' : undefined);
});

test('the upper-case variable wins, and the lower-case one is read without it', () => {
  const url = new URL('https://example.org');
  expect(proxyFor(url, { HTTPS_PROXY: 'upper', https_proxy: 'lower' }).hostname).toBe('upper');
  expect(proxyFor(url, { https_proxy: 'lower' }).hostname).toBe('lower');
});

test('a bad proxy is named without its password', () => {
  expect(() => proxyFor(new URL('https://example.org'), { HTTPS_PROXY: 'ftp://me:hush@proxy' })).toThrow(
    /^HTTPS_PROXY is not an http, https or socks5 URL$/,
  );
});
