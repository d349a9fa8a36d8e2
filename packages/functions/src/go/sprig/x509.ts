import { createPrivateKey, createPublicKey, generateKeyPair, type KeyObject, webcrypto } from 'node:crypto';
import { promisify } from 'node:util';
import { x509 } from '@leafward/model/x509';
import { Fault } from '../../fault.ts';
import { Unsupported } from '../unsupported.ts';

/** PEM text. */
export type KeyPair = Readonly<{ cert: string; key: string }>;

export type CertificateRequest = Readonly<{
  name: string;
  ips: readonly string[];
  hosts: readonly string[];
  days: number;
  isAuthority?: boolean;
  /** Without one, an RSA key is made. */
  key?: string;
  /** Without one, it signs itself. */
  issuer?: KeyPair;
}>;

const DAY_MS = 86_400_000;

/** RSA and EC keys are written in their own older formats, as Sprig writes them. */
function pemOf(key: KeyObject): string {
  const type = key.asymmetricKeyType === 'rsa' ? 'pkcs1' : key.asymmetricKeyType === 'ec' ? 'sec1' : 'pkcs8';
  return String(key.export({ type, format: 'pem' }));
}

export async function generateKey(type: 'rsa' | 'ecdsa' | 'ed25519', modulusLength: number): Promise<string> {
  const generate = promisify(generateKeyPair);
  if (type === 'rsa') return pemOf((await generate('rsa', { modulusLength })).privateKey);
  if (type === 'ecdsa') return pemOf((await generate('ec', { namedCurve: 'P-256' })).privateKey);
  return pemOf((await generate('ed25519', {})).privateKey);
}

function parsed<T>(what: string, parse: () => T): T {
  try {
    return parse();
  } catch {
    throw new Fault(`the ${what} is not valid PEM`);
  }
}

const readKey = (pem: string) => parsed('private key', () => createPrivateKey(pem));
const readCertificate = (pem: string) =>
  parsed('certificate', () => new x509.X509Certificate(x509.PemConverter.decodeFirst(pem)));

export function check({ cert, key }: KeyPair): void {
  readCertificate(cert);
  readKey(key);
}

const ALGORITHMS = new Map([
  ['rsa', { name: 'RSASSA-PKCS1-v1_5', hash: 'SHA-256' }],
  ['ed25519', { name: 'Ed25519' }],
  ['prime256v1', { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' }],
  ['secp384r1', { name: 'ECDSA', namedCurve: 'P-384', hash: 'SHA-384' }],
  ['secp521r1', { name: 'ECDSA', namedCurve: 'P-521', hash: 'SHA-512' }],
]);

async function signerOf(key: KeyObject) {
  const type = key.asymmetricKeyDetails?.namedCurve ?? key.asymmetricKeyType ?? '';
  const signingAlgorithm = ALGORITHMS.get(type);
  if (!signingAlgorithm) throw new Unsupported(`signing with a key of type ${type}`);
  const der = key.export({ type: 'pkcs8', format: 'der' });
  return {
    signingAlgorithm,
    signingKey: await webcrypto.subtle.importKey('pkcs8', der, signingAlgorithm, false, ['sign']),
  };
}

export async function issue(request: CertificateRequest): Promise<KeyPair> {
  const { name, ips, hosts, days, isAuthority = false } = request;
  const key = readKey(request.key ?? (await generateKey('rsa', 2048)));
  const publicKey = new x509.PublicKey(createPublicKey(key).export({ type: 'spki', format: 'der' }));
  const issuer = request.issuer && readCertificate(request.issuer.cert);
  const issuerKeyId = issuer?.getExtension(x509.SubjectKeyIdentifierExtension)?.keyId;
  const subject = new x509.Name(name ? [{ CN: [{ utf8String: name }] }] : []);
  const names = [
    ...hosts.map((value) => ({ type: 'dns' as const, value })),
    ...ips.map((value) => ({ type: 'ip' as const, value })),
  ];
  const { digitalSignature, keyEncipherment, keyCertSign } = x509.KeyUsageFlags;
  const notAfter = new Date(Date.now() + days * DAY_MS);
  if (!(notAfter.getUTCFullYear() < 10_000)) throw new Fault('the number of days is out of range');
  const cert = await x509.X509CertificateGenerator.create({
    subject,
    issuer: issuer?.subjectName ?? subject,
    publicKey,
    ...(await signerOf(request.issuer ? readKey(request.issuer.key) : key)),
    notBefore: new Date(),
    notAfter,
    extensions: [
      new x509.KeyUsagesExtension(digitalSignature | keyEncipherment | (isAuthority ? keyCertSign : 0), true),
      new x509.ExtendedKeyUsageExtension([
        x509.ExtendedKeyUsage.serverAuth,
        x509.ExtendedKeyUsage.clientAuth,
      ]),
      new x509.BasicConstraintsExtension(isAuthority, undefined, true),
      ...(isAuthority ? [await x509.SubjectKeyIdentifierExtension.create(publicKey)] : []),
      ...(issuerKeyId ? [new x509.AuthorityKeyIdentifierExtension(issuerKeyId)] : []),
      ...(names.length > 0 ? [new x509.SubjectAlternativeNameExtension(names, !name)] : []),
    ],
  });
  return { cert: `${cert.toString('pem')}\n`, key: pemOf(key) };
}
