import { ANNOTATION } from '@leafward/model';
import { backupJob } from '../../rig/jobs.ts';

/** The lab's Compositions allow only this resource to be pruned. */
const PRUNABLE = 'cache';

const copy = (fromFieldPath, toFieldPath) => ({
  type: 'FromCompositeFieldPath',
  fromFieldPath,
  toFieldPath,
});

const after = (name) => ({ annotations: { [ANNOTATION.dependsOn]: name } });

const BEFORE_DELETE = { annotations: { [ANNOTATION.beforeDelete]: 'true' } };

/** What the lab's Compositions are made of. A server must go before its network. */
export function partsOf(cloud) {
  const thing = (metadata?) => ({
    base: cloud.thing({}, metadata),
    patches: [copy('spec.size', 'spec.forProvider.size')],
  });
  const connectionDetails = [{ name: 'password', type: 'FromValue', value: 'open sesame' }];
  return {
    network: thing(),
    server: { ...thing(after('network')), connectionDetails },
    [PRUNABLE]: thing(after('network')),
    dump: thing(BEFORE_DELETE),
  };
}

/** A resource that needs no provider, in the claim's namespace. */
export const inClaimNamespace = (kind, apiVersion = 'v1') => ({
  base: { apiVersion, kind },
  patches: [copy('spec.claimRef.namespace', 'metadata.namespace')],
  readinessChecks: [{ type: 'None' }],
});

export const MAY_PRUNE = { annotations: { [ANNOTATION.prune]: PRUNABLE } };

/**
 * App is the plain API, Part is nested in it, and a Loan's composite outlives its claim. An XLease is namespaced, has no
 * claim, and has a grace. Gives the Compositions.
 */
export async function installApis(rig, cloud) {
  const { network, server, cache, dump } = partsOf(cloud);
  await cloud.serve(await rig.crd({ apiVersion: cloud.apiVersion, kind: 'Piece', namespaced: true }));
  const asPiece = (part) => ({ base: { ...part.base, kind: 'Piece' }, patches: part.patches });
  const pieces = { link: asPiece(network), client: { base: cloud.thing({}, after('link'), 'Piece') } };
  const lease = {
    base: {
      apiVersion: rig.apiVersion,
      kind: 'XLease',
      spec: { crossplane: { compositionRef: { name: 'dumped-lease' } } },
    },
    patches: [copy('spec.claimRef.namespace', 'metadata.namespace')],
  };
  const backup = { ...inClaimNamespace('Job', 'batch/v1'), base: backupJob() };
  const part = { apiVersion: rig.apiVersion, kind: 'XPart', metadata: after('network'), spec: { size: 1 } };
  const kvSecret = {
    base: {
      apiVersion: 'vault.leafward.dev/v1alpha1',
      kind: 'KVSecret',
      spec: { forProvider: { generate: ['token'] } },
    },
    patches: [copy('spec.claimRef.name', 'spec.forProvider.path')],
  };
  const composition = (name, resources, { kind = 'App', spec = {}, metadata = {} } = {}) =>
    rig.composition({ kind, resources, spec, metadata: { name, ...metadata } });
  const compositions = await rig.apply([
    composition('single', { network }, { metadata: MAY_PRUNE }),
    composition('plain', { settings: inClaimNamespace('ConfigMap') }),
    composition('cached', { network, cache }),
    composition('pair', { network, server }),
    composition(
      'secret',
      { network, server },
      { spec: { writeConnectionSecretsToNamespace: rig.namespace } },
    ),
    composition('nested', { network, part }),
    composition('vault', { kvSecret }),
    composition('part', { network, server }, { kind: 'Part' }),
    composition('loan', { network }, { kind: 'Loan' }),
    composition('dumped', { network, dump }),
    composition('dumped-nested', { network, lease, dump }),
    composition('backed-up', { network, backup }),
    composition('lease', pieces, { kind: 'Lease' }),
    composition('dumped-lease', { ...pieces, dump: asPiece(dump) }, { kind: 'Lease' }),
  ]);
  const lenient = { [ANNOTATION.deleteGrace]: '24h', [ANNOTATION.allowOrphan]: 'true' };
  const xrds = await rig.apply([
    rig.xrd(),
    rig.xrd({ kind: 'Part', claim: false }),
    rig.xrd({ kind: 'Loan', annotations: lenient }),
    rig.xrd({
      kind: 'Lease',
      claim: false,
      spec: { scope: 'Namespaced' },
      annotations: { [ANNOTATION.deleteGrace]: '24h' },
    }),
  ]);
  for (const xrd of xrds) await rig.condition(xrd, xrd.spec.claimNames ? 'Offered' : 'Established');
  return compositions;
}
