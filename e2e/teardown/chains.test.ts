import { ANNOTATION, annotationOf, groupKindOf, isDeleting, sameKind } from '@leafward/model';
import { corpusCase, needsCorpus, OWN_CASE } from '../composition/corpus.ts';
import { describe, expect, test } from '../rig/index.ts';
import { atProviderOf } from './at-provider.ts';
import { resolveReferences } from './references.ts';

const templatesOf = ({ spec }) => [
  ...(spec.resources ?? []),
  ...(spec.pipeline ?? []).flatMap(({ input }) => input?.resources ?? []),
];

/**
 * Installs a case of the corpus, with its groups and namespaces renamed to the test's own. Like a cloud, the
 * stand-in refuses to delete what something else still uses; `refused` lists each time that it had to.
 */
async function install(rig, name, moreKinds = () => []) {
  const own = (text) =>
    text
      .replace(/(upbound\.io|(?<=aws\.|helm\.)crossplane\.io|(?<=database\.)example\.org)/g, rig.group)
      .replace(/(upbound|crossplane)-system/g, rig.namespace);
  const { xrds, compositions, example } = JSON.parse(own(JSON.stringify(corpusCase(name))));
  const isProvided = (kind) =>
    kind.apiVersion.includes(rig.group) &&
    !compositions.some(({ spec }) => sameKind(spec.compositeTypeRef, kind));
  const bases = compositions
    .flatMap(templatesOf)
    .map(({ base: { apiVersion, kind } }) => ({ apiVersion, kind }));
  const kinds = new Map(
    [...bases.filter(isProvided), ...moreKinds(own)].map((kind) => [groupKindOf(kind), kind]),
  );

  const needs = new Map();
  const refused = [];
  const cloud = await rig.provider({
    kinds: [...kinds.values()],
    resolve(value, object, others) {
      const values = JSON.stringify(value ?? {});
      const used = others.filter(
        (other) => /^(subnet|securitygroup)-/.test(idOf(other) ?? '') && values.includes(`"${idOf(other)}"`),
      );
      const resolved = resolveReferences(value, object, others, (other) => used.push(other));
      needs.set(
        object.metadata.uid,
        used.map(({ metadata }) => metadata.uid),
      );
      return resolved;
    },
    behaviour(object) {
      const isUsed =
        isDeleting(object) &&
        [...cloud.external.values()].some(({ uid }) => needs.get(uid)?.includes(object.metadata.uid));
      if (isUsed) refused.push(object.metadata.name);
      return {
        delete: isUsed ? 'failing' : 'normal',
        atProvider: atProviderOf(object, idOf(object) ?? object.metadata.name, compositions),
        secret: { kubeconfig: 'k' },
      };
    },
  });
  await rig.apply([...compositions, ...xrds]);
  const claim = { ...example, metadata: { ...example.metadata, namespace: rig.namespace } };
  /** Each group is wholly destroyed before anything of the next. */
  const expectOrder = (...groups) => {
    const positions = groups.map((names) => names.map((resource) => cloud.destroyed.indexOf(resource)));
    expect(positions.flat(), `${groups} in ${cloud.destroyed}`).not.toContain(-1);
    for (const [i, later] of positions.slice(1).entries()) {
      expect(
        Math.max(...positions[i]),
        `${groups[i]} before ${groups[i + 1]} in ${cloud.destroyed}`,
      ).toBeLessThan(Math.min(...later));
    }
  };
  return { cloud, claim, own, refused, expectOrder };
}

const idOf = (object) => annotationOf(object, ANNOTATION.externalName);

test('a database in a nested network, with nothing declared', async ({ rig }) => {
  const { cloud, claim, refused, expectOrder } = await install(rig, OWN_CASE);
  const { composite } = await rig.provision(claim);
  await rig.delete(claim);
  await rig.gone(composite);
  expectOrder(['database'], ['subnet-group'], ['subnet'], ['vpc']);
  expect([refused, cloud.external.size]).toEqual([[], 0]);
});

describe.runIf(needsCorpus('tearing down published platforms'))('chains of the corpus', () => {
  test('a database in its own network, with nothing declared', async ({ rig }) => {
    const { cloud, claim, refused, expectOrder } = await install(
      rig,
      'crossplane-crossplane/aws-postgres-with-vpc',
    );
    const { composite } = await rig.provision(claim);
    await rig.delete(claim);
    await rig.gone(composite);
    const subnets = ['subnet-a', 'subnet-b', 'subnet-c'];
    expectOrder(['rdsinstance'], ['dbsubnetgroup', 'securitygroup'], ['vpc']);
    expectOrder(['routetable'], [...subnets, 'internetgateway'], ['vpc']);
    expectOrder(['dbsubnetgroup'], subnets);
    expect([refused, cloud.external.size]).toEqual([[], 0]);
  });

  test('workloads in a cluster, across three nested composites, with nothing declared', async ({ rig }) => {
    const { cloud, claim, refused, expectOrder } = await install(
      rig,
      'upbound-platform-ref-aws/cluster-nested',
    );
    const { composite } = await rig.provision(claim);
    await rig.delete(claim);
    await rig.gone(composite);
    expectOrder(
      ['releasePrometheus', 'releaseUXP'],
      ['kubernetesClusterAuth', 'nodeGroupPublic'],
      ['kubernetesCluster'],
      ['clusterRolePolicyAttachment'],
      ['controlplaneRole'],
    );
    expectOrder(['kubernetesCluster'], ['subnet-public-west-2a', 'securityGroup'], ['platformref-vcp']);
    expect([refused, cloud.external.size]).toEqual([[], 0]);
  });

  test('the same platform with Usages, one of them by a release elsewhere', async ({ rig }) => {
    const releaseKind = (own) => ({ apiVersion: own('helm.crossplane.io/v1beta1'), kind: 'Release' });
    const appKind = (own) => ({ apiVersion: own('platform.upbound.io/v1alpha1'), kind: 'XApp' });
    const { claim, own, expectOrder } = await install(
      rig,
      'upbound-platform-ref-aws/cluster-usages-pipeline',
      (own) => [releaseKind(own), appKind(own)],
    );
    const labels = { [own('platform.upbound.io/deletion-ordering')]: 'enabled' };
    const release = await rig.apply({
      ...releaseKind(own),
      metadata: { name: 'workload', labels },
      spec: { forProvider: {} },
    });
    const composite = await rig.compositeOf(await rig.apply(claim));
    const composed = await rig.composedOf(composite);
    for (const name of ['XNetworkByXEKS', 'XEksByXFlux', 'XEksByXOss', 'XEksByArbitraryLabeledRelease'])
      await rig.ready(composed[`usage${name}`]);
    for (const name of ['XNetwork', 'XEKS', 'XFlux', 'XOss']) await rig.ready(composed[name]);
    await rig.collectorKnows();

    await rig.delete(claim);
    await rig.gone(composed.XFlux, composed.XOss, composed.usageXEksByXFlux, composed.usageXEksByXOss);
    const { stdout } = await rig.leafward(
      `why cluster.${own('aws.platformref.upbound.io')}/${claim.metadata.name} -n ${rig.namespace}`,
    );
    expect(stdout).toContain('Release workload: uses it');
    expect(isDeleting(await rig.get(composed.XEKS))).toBe(false);
    await rig.delete(release);
    await rig.gone(claim, composite);
    expectOrder(['XFlux', 'XOss', 'workload'], ['XEKS'], ['XNetwork']);
  });
});
