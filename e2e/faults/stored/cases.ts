import {
  ANNOTATION,
  annotationOf,
  conditionOf,
  isDeleting,
  LABEL,
  labelOf,
  SECRET,
  stepsOf,
} from '@leafward/model';
import { COMPOSITION_ROLLOUT, DELETION_RECORD, RELEASED_COMPOSITE } from '@leafward/model/api';
import * as build from '../../rig/builders.ts';
import { expect } from '../../rig/expect.ts';
import { backupJob, endJob } from '../../rig/jobs.ts';
import { meta, startRegistry } from '../../rig/registry.ts';
import { configMap, GROUP, NAME } from './platform.ts';

// What not every file has. `make` leaves it in a state that time does not change, for `pnpm pin`. `check` carries on
// with it and deletes its claims and composites, and runs only on a file in which `find` finds it.

/** Longer than any file will be kept. */
const CENTURY = '876000h';

const secret = { ...SECRET, metadata: { namespace: NAME } };

const objectOf = (kind, name, size = 'small') =>
  build.maker({ apiVersion: `${GROUP}/v1`, kind }, { namespace: NAME })(name, { size });

const apiOf = (kind, resources, { xrd = {}, metadata = {} } = {}) => [
  build.xrd(GROUP, { kind, ...xrd }),
  build.composition(GROUP, { kind, resources, metadata }),
];

const ofKind = (kind) => (stored) => stored.find((it) => it.kind === kind);

const resourceOf = (stored, composite, kind) =>
  stored.find((it) => it.kind === kind && labelOf(it, LABEL.composite) === composite.metadata.name);

async function followsEdit(cluster, object, resource) {
  await cluster.apply(objectOf(object.kind, object.metadata.name, 'large'));
  const live = await cluster.until(resource, ({ data }) => data.size === 'large');
  expect(live.metadata.uid).toBe(resource.metadata.uid);
}

async function remove(cluster, object) {
  await cluster.eventually(() => cluster.delete(object));
  await cluster.gone(object);
}

async function leafward(cluster, args) {
  const { exitCode, stdout, stderr } = await cluster.leafward(`${args} -n ${NAME}`);
  expect(exitCode, stderr).toBe(0);
  return stdout;
}

const loan = objectOf('XLoan', 'in-grace');

const releasedComposite = {
  async make(rig) {
    const annotations = { [ANNOTATION.deleteGrace]: CENTURY };
    const xrd = { claim: false, annotations, spec: { scope: 'Namespaced' } };
    await rig.apply(apiOf('Loan', { config: configMap() }, { xrd }));
    await remove(rig, (await rig.provision(loan)).composite);
    await rig.ready(await releasedIn(rig));
  },
  find: ofKind('ReleasedComposite'),
  async check(cluster, released, stored) {
    const live = await cluster.get(released);
    expect(live.spec).toMatchObject(released.spec);
    expect(annotationOf(live, ANNOTATION.deleteAfter)).toBe(annotationOf(released, ANNOTATION.deleteAfter));
    await followsEdit(cluster, loan, resourceOf(stored, loan, 'ConfigMap'));
    await cluster.gone(released);
    await remove(cluster, loan);
    await remove(cluster, await cluster.ready(await releasedIn(cluster)));
  },
};

const releasedIn = (cluster) =>
  cluster.eventually(
    async () => (await cluster.client.list(RELEASED_COMPOSITE, { namespace: NAME })).objects[0] ?? false,
  );

const store = objectOf('Store', 'with-step');

const storedStep = {
  async make(rig) {
    await rig.apply(apiOf('Store', { config: configMap(), backup: backupJob(NAME) }));
    const { composite } = await rig.provision(store);
    await rig.until(composite, (live) => stepsOf(live).length > 0);
  },
  find: ofKind('XStore'),
  async check(cluster, composite, stored) {
    const manifests = stored.find(({ type }) => type === 'leafward.dev/before-delete');
    expect((await cluster.get(manifests)).data).toEqual(manifests.data);
    await cluster.eventually(() => cluster.delete(store));
    await cluster.blocked(composite, 'BeforeDelete');
    expect(isDeleting(await cluster.get(resourceOf(stored, composite, 'ConfigMap')))).toBe(false);
    await endJob(cluster, stepsOf(composite)[0].ref, 'Complete');
    await cluster.gone(store, composite, manifests);
  },
};

const fleet = ['first', 'second'].map((name) => objectOf('Fleet', name));

const reaches = (cluster, state) =>
  cluster.until({ ...COMPOSITION_ROLLOUT, name: `xfleets.${GROUP}` }, ({ spec }) =>
    expect(spec.rollouts[0]).toMatchObject(state),
  );

const HALTED = { number: 2, phase: 'Halted', moved: 1, failures: [{ reason: 'PruneWithheld' }] };

/** Unlike a soak, this halt has no end. */
const rolloutHaltedByWithheldPrune = {
  async make(rig) {
    const metadata = { annotations: { [ANNOTATION.rollout]: '1', [ANNOTATION.rolloutSoak]: '0s' } };
    await rig.apply(apiOf('Fleet', { config: configMap(), key: secret }, { metadata }));
    await Promise.all(fleet.map((claim) => rig.provision(claim)));
    await rig.apply(apiOf('Fleet', { config: configMap() }, { metadata }));
    const { spec } = await reaches(rig, HALTED);
    await rig.blocked(spec.rollouts[0].failures[0].composite, 'PruneWithheld');
  },
  find: (stored) => stored.find((it) => it.kind === 'XFleet' && isWithholding(it)),
  async check(cluster, moved, stored) {
    const waiting = stored.find((it) => it.kind === 'XFleet' && it !== moved);
    // An edit shows that today's controller has looked at each, and left it as it was.
    for (const composite of [moved, waiting]) {
      const claim = objectOf('Fleet', composite.spec.claimRef.name);
      await followsEdit(cluster, claim, resourceOf(stored, composite, 'ConfigMap'));
      const { spec } = await cluster.get(composite);
      expect(spec.compositionRevisionRef).toEqual(composite.spec.compositionRevisionRef);
    }
    await reaches(cluster, HALTED);
    for (const composite of [moved, waiting]) {
      const key = resourceOf(stored, composite, 'Secret');
      await cluster.blocked(composite, 'PruneWithheld');
      expect(isDeleting(await cluster.get(key))).toBe(false);
      await leafward(cluster, `prune xfleet/${composite.metadata.name} key --yes`);
      await cluster.gone(key);
    }
    await reaches(cluster, { number: 2, phase: 'Complete' });
    for (const claim of fleet) await remove(cluster, claim);
  },
};

const isWithholding = ({ metadata }) => ANNOTATION.withheld in metadata.annotations;

const isOfSafe = ({ kind, spec }) => kind === 'DeletionRecord' && spec.subject.kind === 'XSafe';

const deletionRecord = {
  async make(rig) {
    await rig.apply(apiOf('Safe', { key: secret }));
    const { claim, composite } = await rig.provision(objectOf('Safe', 'recorded'));
    await remove(rig, claim);
    await rig.gone(composite);
    await rig.eventually(async () =>
      (await rig.client.list(DELETION_RECORD, { namespace: NAME })).objects.some(isOfSafe),
    );
  },
  find: (stored) => stored.find(isOfSafe),
  async check(cluster, record) {
    expect(await leafward(cluster, 'history -o json')).toContain(record.spec.resources[0].name);
    await remove(cluster, record);
    const moved = {
      apiVersion: record.apiVersion,
      kind: 'ClusterDeletionRecord',
      name: record.metadata.name,
    };
    expect((await cluster.until(moved)).spec).toEqual(record.spec);
  },
};

/** It has no ProviderConfig, so it reaches for no server. */
const namespacedManaged = {
  async make(rig) {
    const database = await rig.apply({
      apiVersion: 'postgresql.m.leafward.dev/v1alpha1',
      kind: 'Database',
      metadata: { name: 'unserved', namespace: NAME },
      spec: { deletionPolicy: 'Retain', forProvider: { name: 'orders' } },
    });
    await rig.condition(database, 'Synced', 'False');
  },
  find: ofKind('Database'),
  async check(cluster, database) {
    expect((await cluster.get(database)).spec).toMatchObject(database.spec);
    await cluster.patch(database, {
      spec: { providerConfigRef: { kind: 'ProviderConfig', name: 'another' } },
    });
    await cluster.until(database, (live) =>
      expect(conditionOf(live, 'Synced')?.message).toContain('another'),
    );
    await remove(cluster, database);
  },
};

const kit = objectOf('Kit', 'packaged');

const healthy = (cluster, installed) =>
  cluster.until(installed, (live) =>
    expect(conditionOf(live, 'Healthy')).toMatchObject({
      status: 'True',
      observedGeneration: live.metadata.generation,
    }),
  );

const configuration = {
  async make(rig) {
    const registry = await startRegistry();
    try {
      const objects = [meta('Configuration', NAME), ...apiOf('Kit', { config: configMap() })];
      const { ref } = await registry.push(`${NAME}/kits:v1.0.0`, { objects });
      const installed = await rig.apply({
        apiVersion: 'pkg.crossplane.io/v1',
        kind: 'Configuration',
        metadata: { name: NAME },
        spec: { package: ref },
      });
      await healthy(rig, installed);
      await rig.provision(kit);
    } finally {
      await registry.close();
    }
  },
  find: ofKind('Configuration'),
  async check(cluster, installed, stored) {
    await cluster.patch(installed, { spec: { revisionHistoryLimit: 3 } });
    await healthy(cluster, installed);
    await followsEdit(cluster, kit, resourceOf(stored, ofKind('XKit')(stored), 'ConfigMap'));
    await remove(cluster, kit);
    await remove(cluster, installed);
    const isPackaged = ({ kind, metadata }) =>
      kind === 'ConfigurationRevision' || metadata.name === `xkits.${GROUP}`;
    await cluster.gone(...stored.filter(isPackaged));
  },
};

export const CASES = {
  releasedComposite,
  storedStep,
  rolloutHaltedByWithheldPrune,
  deletionRecord,
  namespacedManaged,
  configuration,
};
