import { createPrivateKey, X509Certificate } from 'node:crypto';
import { decodeSecret, encodeSecret, type Manifest } from '@leafward/model';

/** PEM text. */
export type KeyPair = Readonly<{ cert: string; key: string }>;
export type Purpose = Readonly<{ use: 'server' | 'client'; names: readonly string[] }>;

export function keyPairIn(secret: Manifest | undefined): KeyPair | undefined {
  const { 'tls.crt': cert, 'tls.key': key } = decodeSecret(secret);
  return cert?.length && key?.length ? { cert: String(cert), key: String(key) } : undefined;
}

export const secretDataOf = ({ cert, key }: KeyPair, authority?: KeyPair): Record<string, string> =>
  encodeSecret({
    'tls.crt': Buffer.from(cert),
    'tls.key': Buffer.from(key),
    ...(authority && { 'ca.crt': Buffer.from(authority.cert) }),
  });

export const bundleOf = (authority: KeyPair): string => Buffer.from(authority.cert).toString('base64');

/** Undefined unless it is a certificate with its own key. */
export function certificateOf({ cert, key }: KeyPair): X509Certificate | undefined {
  try {
    const certificate = new X509Certificate(cert);
    return certificate.checkPrivateKey(createPrivateKey(key)) ? certificate : undefined;
  } catch {
    return undefined;
  }
}

/** In the last tenth of its life. */
export function isEnding({ validFrom, validTo }: X509Certificate, now: number): boolean {
  const [start, end] = [Date.parse(validFrom), Date.parse(validTo)];
  return now > end - (end - start) / 10;
}

/** Why the Secret needs a new certificate. Undefined if the one in it will do. */
export function reasonToIssue(
  secret: Manifest | undefined,
  { use, names }: Purpose,
  authority: KeyPair,
  now: number,
): string | undefined {
  const pair = keyPairIn(secret);
  if (!pair) return 'it had none';
  const certificate = certificateOf(pair);
  if (!certificate) return 'its certificate or its key could not be read';
  const isTrusting = String(decodeSecret(secret)['ca.crt']).includes(authority.cert.trim());
  if (!isTrusting || !certificate.verify(new X509Certificate(authority.cert).publicKey))
    return 'the authority has changed';
  if (isEnding(certificate, now)) return 'its certificate was about to end';
  const isMisnamed = use === 'server' && names.some((name) => !certificate.checkHost(name));
  return isMisnamed ? 'its Service has another name' : undefined;
}
