import { isIP } from 'node:net';
import { Fault } from '../../fault.ts';
import { decodeBase64 } from '../base64.ts';
import { type Bytes, bytesOf, toText } from '../bytes.ts';
import type { Run } from '../template/run.ts';
import { fn, INT, type Library, PLAIN_LIST, parameter, STRING } from '../template/signature.ts';
import { Fields, type List, Struct, type Value } from '../template/values.ts';
import { Unsupported } from '../unsupported.ts';
import { randomBytes } from './random.ts';
import type { CertificateRequest, KeyPair } from './x509.ts';

class Certificate extends Struct {
  readonly type = 'sprig.certificate';
  override readonly fields: ReadonlyMap<string, Value>;

  constructor(readonly pair: KeyPair) {
    super();
    this.fields = new Map(Object.entries({ Cert: pair.cert, Key: pair.key }));
  }

  marshal(format: 'json' | 'yaml'): Value {
    return new Fields(new Map(format === 'json' ? this.fields : Object.entries(this.pair)));
  }
}

const AUTHORITY = parameter('sprig.certificate', (value) =>
  value instanceof Certificate ? value.pair : undefined,
);

/** Each place in a template has its own result. The library is large, and few templates need it. */
const generated = (run: Run, inputs: unknown, work: (x509: typeof import('./x509.ts')) => Promise<Value>) =>
  run.host.slow([bytesOf(randomBytes(16, run)), JSON.stringify(inputs)], async () =>
    work(await import('./x509.ts')),
  );

const issued = (request: CertificateRequest, run: Run) =>
  generated(run, request, async ({ issue }) => new Certificate(await issue(request)));

/** The library encodes them without a pause, and no budget of steps counts that. */
const MAX_NAMES = 1000;

function subject(name: Bytes, addresses: List, hosts: List, days: number) {
  if (addresses.items.length + hosts.items.length > MAX_NAMES)
    throw new Unsupported(`a certificate with more than ${MAX_NAMES} names`);
  const ips = addresses.items.map((item) => STRING.take(item));
  if (!ips.every((ip) => isIP(ip) && !ip.includes('%'))) throw new Fault('an IP address is not valid');
  return { name: toText(name), ips, hosts: hosts.items.map((item) => STRING.take(item)), days };
}

const authority = (name: Bytes, days: number) => ({
  name: toText(name),
  ips: [],
  hosts: [],
  days,
  isAuthority: true,
});

function decoded(text: Bytes): Bytes {
  const { bytes, faultAt } = decodeBase64(text);
  if (faultAt !== undefined) throw new Fault('the certificate and the key must be base64');
  return bytes;
}

const SUBJECT = [STRING, PLAIN_LIST, PLAIN_LIST, INT] as const;

export const CERTIFICATES: Library = {
  genPrivateKey: fn([STRING], (given, run) => {
    const type = given || 'rsa';
    if (type === 'dsa') throw new Unsupported('DSA keys');
    if (type !== 'rsa' && type !== 'ecdsa' && type !== 'ed25519') return `Unknown type ${type}`;
    return generated(run, type, ({ generateKey }) => generateKey(type, 4096));
  }),
  buildCustomCert: fn([STRING, STRING], (cert, key, run) => {
    const pair = { cert: decoded(cert), key: decoded(key) };
    return run.host.slow(['check', pair.cert, pair.key], async () => {
      (await import('./x509.ts')).check(pair);
      return new Certificate(pair);
    });
  }),
  genCA: fn([STRING, INT], (name, days, run) => issued(authority(name, days), run)),
  genCAWithKey: fn([STRING, INT, STRING], (name, days, key, run) =>
    issued({ ...authority(name, days), key }, run),
  ),
  genSelfSignedCert: fn(SUBJECT, (name, ips, hosts, days, run) =>
    issued(subject(name, ips, hosts, days), run),
  ),
  genSelfSignedCertWithKey: fn([...SUBJECT, STRING], (name, ips, hosts, days, key, run) =>
    issued({ ...subject(name, ips, hosts, days), key }, run),
  ),
  genSignedCert: fn([...SUBJECT, AUTHORITY], (name, ips, hosts, days, issuer, run) =>
    issued({ ...subject(name, ips, hosts, days), issuer }, run),
  ),
  genSignedCertWithKey: fn([...SUBJECT, AUTHORITY, STRING], (name, ips, hosts, days, issuer, key, run) =>
    issued({ ...subject(name, ips, hosts, days), issuer, key }, run),
  ),
};
