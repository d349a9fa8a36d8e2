import { ANNOTATION } from '@leafward/model';

/** The lab's Compositions allow only this resource to be pruned. */
const PRUNABLE = 'cache';

const copy = (fromFieldPath, toFieldPath) => ({
  type: 'FromCompositeFieldPath',
  fromFieldPath,
  toFieldPath,
});

const after = (name) => ({ annotations: { [ANNOTATION.dependsOn]: name } });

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
  };
}

/** A resource that needs no provider, in the claim's namespace. */
export const inClaimNamespace = (kind, apiVersion = 'v1') => ({
  base: { apiVersion, kind },
  patches: [copy('spec.claimRef.namespace', 'metadata.namespace')],
  readinessChecks: [{ type: 'None' }],
});

export const MAY_PRUNE = { annotations: { [ANNOTATION.prune]: PRUNABLE } };

/** App is the plain API, Part is nested in it, and a Loan's composite outlives its claim. Gives the Compositions. */
export async function installApis(rig, cloud) {
  const { network, server, cache } = partsOf(cloud);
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
  ]);
  const lenient = { [ANNOTATION.deleteGrace]: '24h', [ANNOTATION.allowOrphan]: 'true' };
  const xrds = await rig.apply([
    rig.xrd(),
    rig.xrd({ kind: 'Part', claim: false }),
    rig.xrd({ kind: 'Loan', annotations: lenient }),
  ]);
  for (const xrd of xrds) await rig.condition(xrd, xrd.spec.claimNames ? 'Offered' : 'Established');
  return compositions;
}
