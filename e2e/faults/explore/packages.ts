import assert from 'node:assert/strict';
import { Client } from '@leafward/core';
import {
  ANNOTATION,
  conditionOf,
  conditionsOf,
  controllerOf,
  finalizersOf,
  holdsOn,
  isDeleting,
} from '@leafward/model';
import * as build from '../../rig/builders.ts';
import { Provider } from '../../rig/provider.ts';
import { meta } from '../../rig/registry.ts';

const PKG = 'pkg.crossplane.io/v1';
const CASCADING = { [ANNOTATION.deleteStrategy]: 'Cascading' };

const groupOf = (run) => `${run.id}.example.org`;

/** Pushes the package, and gives the object that installs it, under the name that it has as a dependency. */
async function publish(run, kind, image, objects, spec = {}) {
  const registry = await run.lab.registry();
  const annotations = { image };
  const head = { ...meta(kind, 'test', spec), metadata: { name: 'test', annotations } };
  const { ref } = await registry.push(`${run.id}/${image}`, { objects: [head, ...objects] });
  const metadata = { name: `${run.id}-${image.split(':')[0]}`, annotations: CASCADING };
  return { apiVersion: PKG, kind, metadata, spec: { package: ref } };
}

const provider = (run, tag, ...kinds) =>
  publish(
    run,
    'Provider',
    `cloud:${tag}`,
    kinds.map((kind) => build.crd({ apiVersion: `${groupOf(run)}/v1`, kind })),
  );

const reports = (run, pkg, status, message = /^/) =>
  run.until(`${pkg.kind} ${pkg.metadata.name} to say Healthy=${status}`, () => {
    const live = run.live(pkg);
    const health = conditionOf(live, 'Healthy');
    const isCurrent = health?.status === status && health.observedGeneration === live.metadata.generation;
    return isCurrent && message.test(health.message ?? '') && live;
  });

const install = async (run, pkg) => reports(run, await run.apply(pkg), 'True');

/** A provider with two things in the cloud, of which one refers to the other. */
async function providerInUse(run) {
  const pkg = await install(run, await provider(run, 'v1.0.0', 'Disk', 'Relic'));
  const cloud = new Provider(Client.connect({ kubeconfig: run.user.kubeconfig }), `${groupOf(run)}/v1`);
  run.cloud = cloud;
  run.user.defer(() => cloud.stop());
  const [base, copy] = [`${run.id}-base`, `${run.id}-copy`];
  await run.apply(cloud.thing({}, { name: base }, 'Disk'));
  await run.apply(cloud.thing({ forProvider: { diskRef: { name: base } } }, { name: copy }, 'Disk'));
  await cloud.serve({ apiVersion: cloud.apiVersion, kind: 'Disk' });
  await run.until('the disks', () => cloud.external.size === 2);
  await run.until('the hold', () =>
    run.all('CustomResourceDefinition').some((crd) => holdsOn(crd).length > 0),
  );
  return pkg;
}

/** A run's packages have digests and certificates of their own, so only what a user would look at is compared. */
function endState(run) {
  const images = new Map(
    run.changes
      .filter(({ object }) => object.apiVersion === PKG && object.spec?.image)
      .map(({ object }) => [object.metadata.name, `<${object.metadata.annotations.image}>`]),
  );
  const lineOf = (object) =>
    JSON.stringify([
      object.kind,
      object.metadata.name,
      controllerOf(object)?.name,
      finalizersOf(object),
      isDeleting(object),
      holdsOn(object).map(({ cause }) => cause),
      object.spec?.desiredState ?? object.spec?.state,
      object.status?.currentRevision,
      // What an idle revision last said, and how far it had come, depends on when it was given up.
      object.spec?.desiredState === 'Inactive'
        ? []
        : conditionsOf(object)
            .map(({ type, status }) => `${type}=${status}`)
            .sort(),
    ]);
  const isIdle = ({ metadata }) =>
    run.objects.some(
      (it) =>
        it.spec?.desiredState === 'Inactive' &&
        metadata.name.includes(it.metadata.name) &&
        it.metadata.uid !== metadata.uid,
    );
  return run.objects
    .filter(
      (object) => object.kind !== 'CompositionRevision' && (object.kind === 'Deployment' || !isIdle(object)),
    )
    .map((object) =>
      [...images].reduce((line, [name, image]) => line.replaceAll(name, image), lineOf(object)),
    )
    .map((line) => line.replaceAll(run.id, '<run>'))
    .sort();
}

const positionOf = (run, check) =>
  run.changes.findLastIndex(({ removed, object }) => removed && check(object));

async function clear(run) {
  for (const kind of ['Configuration', 'Provider']) {
    for (const pkg of run.all(kind)) {
      await run.user.eventually(() => run.delete(pkg));
      await run.gone(pkg);
    }
  }
  await run.until('everything to go', () => run.objects.length === 0);
  await run.cloud?.stop();
  assert.equal(run.cloud?.external.size ?? 0, 0, 'P5: a disk was left in the cloud');
}

function assertNothingWasLost(run) {
  const isLost = ({ kind }) => kind === 'Disk' || kind.endsWith('ResourceDefinition');
  assert.equal(positionOf(run, isLost), -1, 'an upgrade deleted a kind or an instance');
}

const common = { endState, clear };

export const PACKAGE_SCENARIOS = {
  'package-install': {
    ...common,
    async when(run) {
      const { spec } = await provider(run, 'v1.0.0', 'Disk', 'ProviderConfig');
      const dependsOn = [{ provider: spec.package.replace(/:[^:]*$/, ''), version: '>=1' }];
      await install(
        run,
        await publish(run, 'Configuration', 'platform:v1', [build.composition(groupOf(run))], { dependsOn }),
      );
      await reports(run, run.all('Provider')[0], 'True');
    },
  },
  'package-upgrade': {
    ...common,
    given: providerInUse,
    async when(run) {
      await install(run, await provider(run, 'v2.0.0', 'Disk', 'Novelty'));
      assertNothingWasLost(run);
    },
  },
  'package-rollback': {
    ...common,
    given: providerInUse,
    async when(run) {
      const broken = await provider(run, 'v2.0.0-crash', 'Disk', 'Relic');
      const annotations = { ...CASCADING, [ANNOTATION.upgradeTimeout]: '2s' };
      const pkg = await run.apply({ ...broken, metadata: { ...broken.metadata, annotations } });
      await reports(run, pkg, 'False', /was rolled back/);
      assertNothingWasLost(run);
    },
  },
  'package-delete': {
    ...common,
    given: providerInUse,
    async when(run, pkg) {
      await run.delete(pkg);
      await run.until('everything to go', () => run.objects.length === 0);
      assert.deepEqual(run.cloud.destroyed, [`${run.id}-copy`, `${run.id}-base`]);
      const firstOf = (kind) =>
        run.changes.findIndex(
          ({ object, removed }) => object.kind === kind && (removed || isDeleting(object)),
        );
      const lastOf = (kind) => positionOf(run, (object) => object.kind === kind);
      assert.ok(
        lastOf('Disk') < firstOf('CustomResourceDefinition'),
        'a CRD was deleted before the last instance had gone',
      );
      assert.ok(
        lastOf('CustomResourceDefinition') < firstOf('Deployment'),
        'the provider was stopped before its CRDs had gone',
      );
    },
  },
};
