import { createPrivateKey, createPublicKey, generateKeyPair, type KeyObject, webcrypto } from 'node:crypto';
import { promisify } from 'node:util';
import { x509 } from '@leafward/model/x509';
import type { KeyPair, Purpose } from './certificates.ts';

const DAY_MS = 86_400_000;
/** As long as Crossplane's, which would not renew them after a handback. */
const LIFETIME_MS = 3650 * DAY_MS;
const CURVES: Readonly<Record<string, string>> = { secp384r1: 'P-384', secp521r1: 'P-521' };

const generate = promisify(generateKeyPair);

// Valid since yesterday, for a node whose clock is behind.
const validityAt = (now: number) => ({
  notBefore: new Date(now - DAY_MS),
  notAfter: new Date(now + LIFETIME_MS),
});

const publicKeyOf = (key: KeyObject) =>
  new x509.PublicKey(createPublicKey(key).export({ type: 'spki', format: 'der' }));

async function signerOf(key: KeyObject) {
  const signingAlgorithm =
    key.asymmetricKeyType === 'rsa'
      ? { name: 'RSASSA-PKCS1-v1_5', hash: 'SHA-256' }
      : {
          name: 'ECDSA',
          namedCurve: CURVES[key.asymmetricKeyDetails?.namedCurve ?? ''] ?? 'P-256',
          hash: 'SHA-256',
        };
  const der = key.export({ type: 'pkcs8', format: 'der' });
  return {
    signingAlgorithm,
    signingKey: await webcrypto.subtle.importKey('pkcs8', der, signingAlgorithm, false, ['sign']),
  };
}

/**
 * A new authority, or `old` with new dates. That keeps its key and its name, so whatever trusts the one
 * certificate trusts what the other signs.
 */
export async function issueAuthority(now: number, old?: KeyPair): Promise<KeyPair> {
  // Crossplane reads only an RSA key in PKCS #1.
  const key = old ? createPrivateKey(old.key) : (await generate('rsa', { modulusLength: 2048 })).privateKey;
  const before = old && new x509.X509Certificate(old.cert);
  const name = before?.subjectName ?? 'O=Leafward, CN=Package authority';
  const cert = await x509.X509CertificateGenerator.create({
    subject: name,
    issuer: name,
    publicKey: publicKeyOf(key),
    ...(await signerOf(key)),
    ...validityAt(now),
    extensions: before?.extensions ?? [
      new x509.BasicConstraintsExtension(true, undefined, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign | x509.KeyUsageFlags.cRLSign, true),
    ],
  });
  return {
    cert: `${cert.toString('pem')}\n`,
    key: old?.key ?? String(key.export({ type: 'pkcs1', format: 'pem' })),
  };
}

export async function issueCertificate(
  authority: KeyPair,
  { use, names }: Purpose,
  now: number,
): Promise<KeyPair> {
  const { privateKey } = await generate('ec', { namedCurve: 'P-256' });
  const { clientAuth, serverAuth } = x509.ExtendedKeyUsage;
  const cert = await x509.X509CertificateGenerator.create({
    subject: `O=Leafward, CN=Package ${use}`,
    issuer: new x509.X509Certificate(authority.cert).subjectName,
    publicKey: publicKeyOf(privateKey),
    ...(await signerOf(createPrivateKey(authority.key))),
    ...validityAt(now),
    extensions: [
      new x509.BasicConstraintsExtension(false, undefined, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
      new x509.ExtendedKeyUsageExtension([use === 'server' ? serverAuth : clientAuth]),
      new x509.SubjectAlternativeNameExtension(names.map((value) => ({ type: 'dns', value }))),
    ],
  });
  return {
    cert: `${cert.toString('pem')}\n`,
    key: String(privateKey.export({ type: 'pkcs8', format: 'pem' })),
  };
}
