import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import * as tls from 'node:tls';

/** Where Debian and Alpine, Red Hat, and SUSE keep their bundles. The last also serves macOS and the BSDs. */
const BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/ssl/cert.pem',
];
/** A certificate that is mounted here counts without being in a bundle. */
const FOLDERS = ['/etc/ssl/certs', '/etc/pki/tls/certs'];

const PEM = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

/** Node.js 22.15 and later have this, and it reads the stores of macOS and Windows, which are not files. */
const { getCACertificates } = tls as { getCACertificates?(store: 'system'): string[] };

function certificatesIn(path: string): string[] {
  try {
    return (statSync(path).isFile() && readFileSync(path, 'latin1').match(PEM)) || [];
  } catch {
    // As in Go, a dangling link or somebody's private key in these folders is passed over.
    return [];
  }
}

function filesIn(folder: string): string[] {
  try {
    return readdirSync(folder).map((name) => join(folder, name));
  } catch {
    // So is a folder that is missing or closed to this user.
    return [];
  }
}

function readAuthorities(): string[] {
  const { SSL_CERT_FILE, SSL_CERT_DIR, NODE_EXTRA_CA_CERTS } = process.env;
  const folders = SSL_CERT_DIR ? SSL_CERT_DIR.split(delimiter) : FOLDERS;
  const files = [SSL_CERT_FILE || BUNDLES.find(existsSync), NODE_EXTRA_CA_CERTS, ...folders.flatMap(filesIn)];
  const fromFiles = files.flatMap((path) => (path ? certificatesIn(path) : []));
  const all = [...tls.rootCertificates, ...(getCACertificates?.('system') ?? []), ...fromFiles];
  return [...new Map(all.map((pem) => [pem.replace(/\s/g, ''), pem])).values()];
}

let authorities: string[] | undefined;

/** The authorities that kubectl would trust on this machine, and those that Node.js trusts. As PEM. */
export function systemAuthorities(): string[] {
  authorities ??= readAuthorities();
  return authorities;
}
