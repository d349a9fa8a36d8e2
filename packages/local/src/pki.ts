import { createPrivateKey, KeyObject, webcrypto } from 'node:crypto';
import { x509 } from '@leafward/model/x509';

/** PEM text. */
export type KeyPair = Readonly<{ cert: string; key: string }>;
export type Identity = Readonly<{ user: string; groups?: readonly string[] }>;

const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const DAY_MS = 86_400_000;

const generateKeys = () => webcrypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify']);
const pemOf = (key: webcrypto.CryptoKey) =>
  String(KeyObject.from(key).export({ type: 'pkcs8', format: 'pem' }));
// Valid since yesterday, for a clock that is set back.
const validFor = (days: number) => ({
  notBefore: new Date(Date.now() - DAY_MS),
  notAfter: new Date(Date.now() + days * DAY_MS),
});

export async function createAuthority(name: string): Promise<KeyPair> {
  const keys = await generateKeys();
  const cert = await x509.X509CertificateGenerator.createSelfSigned({
    name: [{ CN: [name] }],
    keys,
    signingAlgorithm: ALGORITHM,
    ...validFor(3650),
    extensions: [
      new x509.BasicConstraintsExtension(true, 0, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
    ],
  });
  return { cert: cert.toString('pem'), key: pemOf(keys.privateKey) };
}

/** A client certificate, which with `serves` is also good for a server on loopback. */
export async function issue(
  authority: KeyPair,
  { user, groups = [] }: Identity,
  serves = false,
  hosts: readonly string[] = ['localhost'],
) {
  const keys = await generateKeys();
  const der = createPrivateKey(authority.key).export({ type: 'pkcs8', format: 'der' });
  const { clientAuth, serverAuth } = x509.ExtendedKeyUsage;
  const loopback = new x509.SubjectAlternativeNameExtension([
    { type: 'ip', value: '127.0.0.1' },
    ...hosts.map((value) => ({ type: 'dns' as const, value })),
  ]);
  const cert = await x509.X509CertificateGenerator.create({
    subject: [...groups.map((group) => ({ O: [group] })), { CN: [user] }],
    issuer: new x509.X509Certificate(authority.cert).subjectName,
    publicKey: keys.publicKey,
    signingKey: await webcrypto.subtle.importKey('pkcs8', der, ALGORITHM, false, ['sign']),
    signingAlgorithm: ALGORITHM,
    ...validFor(365),
    extensions: [
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
      new x509.ExtendedKeyUsageExtension(serves ? [clientAuth, serverAuth] : [clientAuth]),
      ...(serves ? [loopback] : []),
    ],
  });
  return { cert: cert.toString('pem'), key: pemOf(keys.privateKey) } satisfies KeyPair;
}
