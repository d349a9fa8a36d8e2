import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Fault } from '../fault.ts';

/** The data of a Secret with `ca.crt`, `tls.key` and `tls.crt`. */
export type TlsFiles = Readonly<Record<string, Uint8Array>>;

/** What the cluster holds for calling an installed function. */
export type FunctionTls = Readonly<{ client?: TlsFiles; serverCertificate?: Uint8Array }>;

const NAMES = ['ca.crt', 'tls.key', 'tls.crt'];

/** Three small files take less time to read than one trip through the thread pool. */
export const readTlsFiles = (dir: string): TlsFiles =>
  Object.fromEntries(NAMES.map((name) => [name, readFileSync(join(dir, name))]));

export const pemsOf = (files: TlsFiles): Buffer[] =>
  NAMES.map((name) => {
    const pem = files[name];
    if (!pem?.length) throw new Fault(`its client certificate has no ${name}`);
    return Buffer.from(pem);
  });

/**
 * Crossplane gives a function's certificate the same subject as its authority. OpenSSL takes that for self-signed,
 * and accepts it only as its own anchor. So the signature is checked here.
 */
export function anchorFor(authority: Buffer, serverCertificate: Uint8Array | undefined): Buffer {
  if (!serverCertificate?.length) return authority;
  const server = new X509Certificate(serverCertificate);
  const isPinned =
    server.subject === server.issuer && server.verify(new X509Certificate(authority).publicKey);
  return isPinned ? Buffer.from(serverCertificate) : authority;
}
