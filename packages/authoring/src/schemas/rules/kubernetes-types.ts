// The types that Kubernetes adds to CEL: https://kubernetes.io/docs/reference/using-api/cel/
import { parseQuantity } from '@leafward/functions';
import { type Environment, Optional } from '@marcbachmann/cel-js';
import ipaddr from 'ipaddr.js';
import parseSemver from 'semver/functions/parse.js';
import { isAddress, NAME_FORMATS, parseUri } from '../formats.ts';

/** Registers a type that is made from text by `make(text)`, and recognised by `test(text)`. */
function addType<T>(
  env: Environment,
  { name, make, test }: Readonly<{ name: string; make: string; test: string }>,
  parse: (text: string) => T | undefined,
  equal: (a: T, b: T) => boolean = (a, b) => String(a) === String(b),
) {
  class Boxed {
    constructor(readonly value: T) {}
  }
  const box = (value: T | undefined) => {
    if (value === undefined) throw new Error(`the text is no valid ${name}`);
    return new Boxed(value);
  };
  env
    .registerType(name, Boxed)
    .registerFunction(`${make}(string): ${name}`, (text) => box(parse(text)))
    .registerFunction(`${test}(string): bool`, (text) => parse(text) !== undefined)
    .registerOperator(`${name} == ${name}`, (a: Boxed, b: Boxed) => equal(a.value, b.value));
  const method = <Argument>(signature: string, work: (value: T, argument: Argument) => unknown) =>
    env.registerFunction(`${name}.${signature}`, (self: Boxed, argument) =>
      work(self.value, argument?.value ?? argument),
    );
  const orderBy = (compare: (a: T, b: T) => number) => {
    method<T>(`compareTo(${name}): int`, (a, b) => BigInt(compare(a, b)));
    method<T>(`isLessThan(${name}): bool`, (a, b) => compare(a, b) < 0);
    method<T>(`isGreaterThan(${name}): bool`, (a, b) => compare(a, b) > 0);
  };
  return { box, method, orderBy };
}

function addUrls(env: Environment): void {
  const { method } = addType(
    env,
    { name: 'URL', make: 'url', test: 'isURL' },
    parseUri,
    (a, b) => a.text === b.text,
  );
  method('getScheme(): string', ({ scheme }) => scheme);
  method('getHost(): string', ({ host }) => host);
  method('getHostname(): string', ({ host }) => host.replace(/:\d*$/, '').replace(/^\[(.*)\]$/, '$1'));
  method('getPort(): string', ({ host }) => /:(\d*)$/.exec(host)?.[1] ?? '');
  method('getEscapedPath(): string', ({ path }) => encodeURI(path).replaceAll('%25', '%'));
  method('getQuery(): map<string, list<string>>', ({ query }) => {
    const parameters = new URLSearchParams(query);
    return new Map([...parameters.keys()].map((key) => [key, parameters.getAll(key)]));
  });
}

function addQuantities(env: Environment): void {
  // Fifteen digits are exact in a float, so that 100m + 200m equals 300m.
  const compare = (a: number, b: number) => Math.sign(+a.toPrecision(15) - +b.toPrecision(15));
  const names = { name: 'Quantity', make: 'quantity', test: 'isQuantity' };
  const { box, method, orderBy } = addType(env, names, parseQuantity, (a, b) => compare(a, b) === 0);
  const isInteger = (value: number) => Number.isInteger(value) && Math.abs(value) < 2 ** 63;
  orderBy(compare);
  env.registerFunction('sign(Quantity): int', ({ value }) => BigInt(Math.sign(value)));
  method('isInteger(): bool', isInteger);
  method('asInteger(): int', (value) => BigInt(isInteger(value) ? value : Number.NaN));
  method('asApproximateFloat(): double', (value) => value);
  for (const other of ['Quantity', 'int']) {
    method(`add(${other}): Quantity`, (a, b) => box(a + Number(b)));
    method(`sub(${other}): Quantity`, (a, b) => box(a - Number(b)));
  }
}

type Address = ipaddr.IPv4 | ipaddr.IPv6;
type Network = readonly [address: Address, prefixLength: number];

function parseAddress(text: string): Address | undefined {
  const address = isAddress(text) ? ipaddr.parse(text) : undefined;
  return address?.range() === 'ipv4Mapped' ? undefined : address;
}

function parseNetwork(text: string): Network | undefined {
  const [, host = '', length] = /^(.*)\/(0|[1-9]\d*)$/.exec(text) ?? [];
  const address = parseAddress(host);
  return address && Number(length) <= address.toByteArray().length * 8
    ? [address, Number(length)]
    : undefined;
}

function contains([address, length]: Network, inner: Network | undefined): boolean {
  if (!inner) throw new Error('the text is no valid address');
  return inner[0].kind() === address.kind() && inner[1] >= length && inner[0].match(address, length);
}

function addNetworks(env: Environment): void {
  const ip = addType(env, { name: 'IP', make: 'ip', test: 'isIP' }, parseAddress);
  const cidr = addType(env, { name: 'CIDR', make: 'cidr', test: 'isCIDR' }, parseNetwork);
  const alone = (address: Address | undefined): Network | undefined => address && [address, 128];
  const within = (address: Address, ...networks: string[]) =>
    networks.some((text) => contains(ipaddr.parseCIDR(text), alone(address)));
  const SPECIAL = ['unspecified', 'broadcast', 'loopback', 'multicast', 'linkLocal'];
  env
    .registerFunction('string(IP): string', ({ value }) => String(value))
    .registerFunction('string(CIDR): string', ({ value }) => value.join('/'))
    .registerFunction(
      'ip_isCanonical(string): bool',
      (text) => String(ip.box(parseAddress(text)).value) === text,
    );
  ip.method('family(): int', (address) => (address.kind() === 'ipv4' ? 4n : 6n));
  ip.method('isUnspecified(): bool', (address) => within(address, '0.0.0.0/32', '::/128'));
  ip.method('isLoopback(): bool', (address) => address.range() === 'loopback');
  ip.method('isLinkLocalUnicast(): bool', (address) => address.range() === 'linkLocal');
  ip.method('isLinkLocalMulticast(): bool', (address) => within(address, '224.0.0.0/24', 'ff02::/16'));
  ip.method('isGlobalUnicast(): bool', (address) => !SPECIAL.includes(address.range()));
  cidr.method<Address>('containsIP(IP): bool', (network, address) => contains(network, alone(address)));
  cidr.method<string>('containsIP(string): bool', (network, text) =>
    contains(network, alone(parseAddress(text))),
  );
  cidr.method<Network>('containsCIDR(CIDR): bool', contains);
  cidr.method<string>('containsCIDR(string): bool', (network, text) => contains(network, parseNetwork(text)));
  cidr.method('ip(): IP', ([address]) => ip.box(address));
  cidr.method('prefixLength(): int', ([, length]) => BigInt(length));
  cidr.method('masked(): CIDR', ([address, length]) => {
    const family = address.kind() === 'ipv4' ? ipaddr.IPv4 : ipaddr.IPv6;
    return cidr.box([family.networkAddressFromCIDR(`${address}/${length}`), length]);
  });
}

/** `v01.2` becomes `1.2.0`. */
const normalised = (text: string) =>
  text.replace(/^v?(\d+)(?:\.(\d+))?(?:\.(\d+))?(?!\d)/, (_, ...parts) =>
    [0, 1, 2].map((index) => Number(parts[index] ?? 0)).join('.'),
  );

function addVersions(env: Environment): void {
  const parse = (text: string) => (/^\d\S*$/.test(text) && parseSemver(text)) || undefined;
  const { box, method, orderBy } = addType(env, { name: 'Semver', make: 'semver', test: 'isSemver' }, parse);
  const parseAs = (text: string, normalise: boolean) => parse(normalise ? normalised(text) : text);
  env
    .registerFunction('semver(string, bool): Semver', (text, normalise) => box(parseAs(text, normalise)))
    .registerFunction('isSemver(string, bool): bool', (text, normalise) => !!parseAs(text, normalise));
  orderBy((a, b) => a.compare(b));
  for (const part of ['major', 'minor', 'patch'] as const)
    method(`${part}(): int`, (version) => BigInt(version[part]));
}

function addFormats(env: Environment): void {
  class Format {
    constructor(readonly name: string) {}
  }
  env
    .registerType('Format', Format)
    .registerFunction('format_named(string): optional<Format>', (name) =>
      Optional.of(NAME_FORMATS.has(name) ? new Format(name) : undefined),
    )
    .registerFunction('Format.validate(string): optional<list<string>>', ({ name }, text) =>
      Optional.of(NAME_FORMATS.get(name)?.(text) ? undefined : [`is not a valid ${name}`]),
    );
  for (const name of NAME_FORMATS.keys())
    env.registerFunction(`format_${name}(): Format`, () => new Format(name));
}

export function addKubernetesTypes(env: Environment): Environment {
  for (const add of [addUrls, addQuantities, addNetworks, addVersions, addFormats]) add(env);
  return env;
}
