import type { Filter, Runtime, Watches } from '@leafward/core';
import {
  CONNECTION_SECRET_TYPE,
  describe,
  type KubeObject,
  type Manifest,
  NAMESPACE,
  once,
  SECRET,
  UserError,
} from '@leafward/model';
import { AUTHORITY_SECRET, CALLER_SECRET } from '@leafward/model/api';
import { Mutex } from 'async-mutex';
import {
  bundleOf,
  certificateOf,
  isEnding,
  type KeyPair,
  keyPairIn,
  type Purpose,
  reasonToIssue,
  secretDataOf,
} from './certificates.ts';

/** These can be many or large, and never hold a package's certificate. */
const OTHER_TYPES = [CONNECTION_SECRET_TYPE, 'helm.sh/release.v1'];

export const certificateSecrets = (namespace: string): Filter => ({
  selector: { namespace, fieldSelector: OTHER_TYPES.map((type) => `type!=${type}`).join() },
  matches: (secret) => secret.metadata.namespace === namespace && !OTHER_TYPES.includes(String(secret.type)),
});

async function store(
  { client, log }: Runtime,
  namespace: string,
  live: KubeObject | undefined,
  old?: KeyPair,
) {
  const { issueAuthority } = await import('./issue.ts');
  const authority = await issueAuthority(Date.now(), old);
  const data = secretDataOf(authority);
  if (!live && !(await client.get({ ...NAMESPACE, name: namespace })))
    await client.create({ ...NAMESPACE, metadata: { name: namespace } });
  const secret = await (live
    ? client.mergePatch(live, { data })
    : client.create({ ...SECRET, metadata: { name: AUTHORITY_SECRET, namespace }, data }));
  log.info(`${old ? 'renewed' : 'made'} the authority of packages, in ${describe(secret)}`);
  return authority;
}

const shared = new WeakMap<Runtime, Readonly<{ watches: Watches; turn: Mutex }>>();

const sharedBy = (runtime: Runtime) =>
  once(shared, runtime, () => ({ watches: runtime.watches(), turn: new Mutex() }));

/** The authority that signs every package's certificates. It is made if it is missing, and renewed if it is ending. */
export function loadAuthority(runtime: Runtime, namespace: string): Promise<KeyPair> {
  const { watches, turn } = sharedBy(runtime);
  return turn.runExclusive(async () => {
    const secrets = await watches.synced(SECRET, certificateSecrets(namespace));
    const secret = secrets.get(AUTHORITY_SECRET, namespace);
    const pair = keyPairIn(secret);
    if (!secret || !pair) return store(runtime, namespace, secret);
    const certificate = certificateOf(pair);
    if (!certificate?.ca) {
      throw new UserError(
        `${describe(secret)}: tls.crt and tls.key are not the certificate and key of an authority. Mend it, or delete it to have a new one made`,
      );
    }
    // One that another authority has signed is for its owner to renew.
    const isDue = isEnding(certificate, Date.now()) && certificate.verify(certificate.publicKey);
    return isDue ? store(runtime, namespace, secret, pair) : pair;
  });
}

/** The `caBundle` of webhooks. It is the authority's certificate, so a provider's own can change without it. */
export const trustBundle = async (runtime: Runtime, namespace: string): Promise<string> =>
  bundleOf(await loadAuthority(runtime, namespace));

type Request = Readonly<{ manifest: Manifest; live: KubeObject | undefined; purpose: Purpose }>;

export async function storeCertificate(
  { client }: Runtime,
  authority: KeyPair,
  { manifest, live, purpose }: Request,
): Promise<void> {
  const { issueCertificate } = await import('./issue.ts');
  const data = secretDataOf(await issueCertificate(authority, purpose, Date.now()), authority);
  await (live
    ? client.mergePatch(live, { metadata: manifest.metadata, data })
    : client.create({ ...manifest, data }));
}

/** The certificate that Leafward shows to every function. */
export async function keepCallerCertificate(runtime: Runtime, namespace: string): Promise<void> {
  const authority = await loadAuthority(runtime, namespace);
  const { watches, turn } = sharedBy(runtime);
  await turn.runExclusive(async () => {
    const live = watches.cache(SECRET, certificateSecrets(namespace)).get(CALLER_SECRET, namespace);
    const purpose: Purpose = { use: 'client', names: [`crossplane.${namespace}`] };
    const manifest = { ...SECRET, metadata: { name: CALLER_SECRET, namespace } };
    if (reasonToIssue(live, purpose, authority, Date.now()))
      await storeCertificate(runtime, authority, { manifest, live, purpose });
  });
}
