// What the tests of the web view look at. The README's screenshot is of this, too.
import { NAMESPACE } from '@leafward/model';
import type { Rig } from '../rig/index.ts';

export const PASSWORD = 'correct-horse-battery';
export const LOGIN = {
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name: 'postgres-login', namespace: 'default' },
  stringData: { password: PASSWORD },
};

const SIBLING = { matchControllerRef: true };
const after = (names: string) => ({ annotations: { 'leafward.dev/depends-on': names } });
const namedAt = (base, ...paths: string[]) => ({
  base,
  patches: paths.map((toFieldPath) => ({ fromFieldPath: 'spec.claimRef.name', toFieldPath })),
});

/** Two platforms, six apps and four databases of three teams, all Ready. */
export async function companyOn(rig: Rig) {
  const cloud = await rig.provider({
    kinds: ['Network', 'Subnet', 'Cluster', 'NodePool', 'Release', 'Instance', 'Bucket'],
    behaviour: () => ({ secret: { password: PASSWORD } }),
  });
  const make = (kind: string, spec = {}, metadata = {}) => cloud.thing(spec, metadata, kind);
  const secret = { namespace: 'default', name: 'patched' };
  const subnet = make('Subnet', { forProvider: { networkSelector: SIBLING } });
  const release = (metadata = {}) => namedAt(make('Release', {}, metadata), 'spec.providerConfigRef.name');
  const appResources = { server: make('Release', {}, after('uploads')), uploads: make('Bucket') };

  const [platform, app, database] = await Promise.all([
    rig.api({
      kind: 'Platform',
      composition: { metadata: { name: 'platform-standard' } },
      resources: {
        network: make('Network', { deletionPolicy: 'Orphan' }),
        'cluster-subnet': subnet,
        'data-subnet': subnet,
        cluster: namedAt(
          make('Cluster', { writeConnectionSecretToRef: secret }, after('cluster-subnet')),
          'spec.writeConnectionSecretToRef.name',
        ),
        nodes: make('NodePool', { forProvider: { clusterSelector: SIBLING } }),
        'helm-config': namedAt(
          cloud.config('patched', secret),
          'metadata.name',
          'spec.credentials.secretRef.name',
        ),
        ingress: release(after('nodes')),
        monitoring: release(after('metrics-db')),
        'metrics-db': make('Instance', {}, after('data-subnet')),
      },
    }),
    rig.api({ kind: 'App', composition: { metadata: { name: 'web-app' } }, resources: appResources }),
    rig.api({
      kind: 'Database',
      composition: { metadata: { name: 'postgres-small' } },
      resources: { instance: make('Instance', { providerConfigRef: { name: 'postgres' } }) },
    }),
  ]);

  await rig.apply(['infra', 'sales', 'web'].map((name) => ({ ...NAMESPACE, metadata: { name } })));
  await rig.apply([LOGIN, cloud.config('postgres', LOGIN.metadata)]);
  const claimsOf = (api, namespace: string, ...names: string[]) =>
    names.map((name) => api.claim(name, {}, { namespace }));
  const claims = await rig.apply([
    ...claimsOf(platform, 'infra', 'prod', 'staging'),
    ...claimsOf(app, 'sales', 'shop', 'checkout', 'invoices'),
    ...claimsOf(app, 'web', 'blog', 'search', 'gallery'),
    ...claimsOf(database, 'sales', 'orders', 'customers', 'ledger'),
    ...claimsOf(database, 'web', 'comments'),
  ]);
  await Promise.all(claims.map((claim) => rig.ready(claim)));

  return {
    cloud,
    claims: Object.fromEntries(claims.map((claim) => [claim.metadata.name, claim])),
    /** Gives the apps a revision that can never become Ready, in stages. */
    breakApps: () =>
      rig.apply(
        rig.composition({
          resources: { ...appResources, cache: make('Instance', { providerConfigRef: { name: 'redis' } }) },
          metadata: {
            name: 'web-app',
            annotations: { 'leafward.dev/rollout': '1,50%,100%', 'leafward.dev/rollout-timeout': '2s' },
          },
        }),
      ),
  };
}

/** A claim with `count` resources of five kinds, each of which needs one of the kind before. No provider serves them. */
export async function regionOn(rig: Rig, count: number) {
  const shares = { Zone: 0.01, Rack: 0.05, Host: 0.24, Volume: 0.3, Service: 0.4 };
  const layers = await Promise.all(
    Object.entries(shares).map(async ([kind, share]) => ({
      kind: await rig.crd(kind),
      names: Array.from({ length: Math.ceil(count * share) }, (_, i) => `${kind.toLowerCase()}-${i}`),
    })),
  );
  const entries = layers.flatMap(({ kind, names }, depth) => {
    const below = layers[depth - 1]?.names;
    return names.map((name, i) => {
      const base = { ...kind, metadata: below ? after(below[i % below.length]) : {} };
      return [name, { base, readinessChecks: [{ type: 'None' }] }];
    });
  });
  const api = await rig.api({ kind: 'Region', resources: Object.fromEntries(entries) });
  return rig.ready(await rig.apply(api.claim('europe', {}, { namespace: 'default' })));
}
