import { ANNOTATION, controllerRefTo, LABEL } from '@leafward/model';
import { failsWith } from '../lifecycle/support.ts';
import { expect, test } from '../rig/index.ts';
import {
  configMap,
  free,
  held,
  namespace,
  protection,
  quiet,
  refused,
  setProtection,
  untouched,
} from './support.ts';

const isProtected = (rig, ...objects) => Promise.all(objects.map((object) => held(rig, object, 'Protected')));

/** A cluster administrator can take the labels off and delete before they are back. */
const bypass = (rig, target) =>
  rig.eventually(async () => {
    await rig.patch(target, { metadata: { labels: { [LABEL.held]: null } } });
    await rig.delete(target);
  });

test('the annotation holds on any kind from the create request on, and a bad value is not off', async ({
  rig,
}) => {
  for (const value of ['true', 'False', '']) {
    await refused(rig, await rig.apply(configMap('kept', protection(value))), 'This resource is protected');
  }
  await rig.delete(await rig.apply(configMap('kept', protection('false'))));
});

test('a misspelt key protects too', async ({ rig }) => {
  for (const key of ['protect', 'protectd', 'Protected', 'protection']) {
    const annotations = { [`leafward.dev/${key}`]: 'true' };
    await refused(rig, await rig.apply(configMap('kept', { annotations })), 'misspelling');
  }
  await rig.delete(await rig.apply(configMap('kept')));
});

test('protection flows down through nested composites, and lifting it deletes nothing', async ({ rig }) => {
  const cloud = await rig.provider();
  const inner = await rig.api({ kind: 'Inner', claim: false, resources: { db: cloud.thing() } });
  const api = await rig.api({
    resources: { inner: { ...inner.compositeKind, spec: {} }, cache: cloud.thing({}, protection('false')) },
  });
  const { claim, composite, composed } = await rig.provision(api.claim('shop', {}, protection('true')));
  const { db } = await rig.composedOf(composed.inner);
  const home = namespace(rig.namespace);
  await isProtected(rig, claim, composite, composed.inner, db, home);
  await refused(rig, db, `App ${rig.namespace}/shop above it is protected`);
  await refused(rig, home, `App ${rig.namespace}/shop in it is protected`);
  await refused(rig, composite, 'protected');
  await refused(rig, claim, 'protected');
  await free(rig, composed.cache);
  await quiet(rig);

  await setProtection(rig, claim, 'false');
  for (const object of [claim, composite, composed.inner, db, home]) await free(rig, object);
  await quiet(rig);
  await untouched(rig, claim, composite, db);
  await rig.delete(claim);
  await rig.gone(composite, db);
});

test('a delete right behind "false" goes through', async ({ rig }) => {
  const cloud = await rig.provider();
  const api = await rig.api({ resources: { db: cloud.thing() } });
  const { claim, composite, composed } = await rig.provision(api.claim('shop', {}, protection('true')));
  await isProtected(rig, composed.db);
  await setProtection(rig, claim, 'false');
  await rig.delete(claim);
  await rig.gone(claim, composite, composed.db);
});

test('what the platform protects is summed upward, and a bypass destroys nothing', async ({ rig }) => {
  const cloud = await rig.provider();
  const api = await rig.api({ resources: { db: cloud.thing({}, protection('true')), web: cloud.thing() } });
  const { claim, composite, composed } = await rig.provision(api.claim('shop', {}, protection('false')));
  await isProtected(rig, claim, composite, namespace(rig.namespace));
  await refused(rig, claim, `Thing ${composed.db.metadata.name} beneath it is protected`);
  await free(rig, composed.web);

  await bypass(rig, claim);
  await rig.blocked(claim, 'Protected');
  await quiet(rig);
  await untouched(rig, composite, composed.db, composed.web);

  await rig.apply(
    rig.composition({ resources: { db: cloud.thing({}, protection('false')), web: cloud.thing() } }),
  );
  await rig.gone(claim, composite);
  expect(cloud.destroyed.sort()).toEqual(['db', 'web']);
});

test('a protected composite that is deleted past admission keeps all that is beneath it', async ({ rig }) => {
  const cloud = await rig.provider();
  const api = await rig.api({ resources: { db: cloud.thing({}, protection('true')), web: cloud.thing() } });
  const { composite, composed } = await rig.provision(api.composite(rig.id));
  await isProtected(rig, composite);
  await bypass(rig, composite);
  await rig.blocked(composite, 'Protected');
  await quiet(rig);
  await untouched(rig, composed.db, composed.web);
  await setProtection(rig, composed.db, 'false');
  await rig.gone(composite, composed.db, composed.web);
});

test("protect-by-default covers an API's claims, old and new, until they say otherwise", async ({ rig }) => {
  const cloud = await rig.provider();
  const api = await rig.api({ resources: { db: cloud.thing() } });
  const old = await rig.provision(api.claim('old'));
  await rig.patch(api.xrd, { metadata: { annotations: { [ANNOTATION.protectByDefault]: 'yes' } } });
  const young = await rig.provision(api.claim('young'));
  await isProtected(rig, old.claim, old.composed.db, young.claim, young.composed.db);
  await refused(rig, old.claim, 'that is its default');

  await setProtection(rig, old.claim, 'false');
  await rig.delete(old.claim);
  await rig.gone(old.composite);
  await rig.patch(api.xrd, { metadata: { annotations: { [ANNOTATION.protectByDefault]: null } } });
  for (const object of [young.claim, young.composed.db, namespace(rig.namespace)]) await free(rig, object);
});

test('a bad value on a claim protects it, and is reported', async ({ rig }) => {
  const api = await rig.api({ resources: { note: configMap(undefined, { namespace: rig.namespace }) } });
  const claim = await rig.apply(api.claim('shop', {}, protection('no')));
  await failsWith(rig, claim, new RegExp(ANNOTATION.protected));
  await isProtected(rig, (await rig.composedOf(await rig.compositeOf(claim))).note);
});

test("a Composition that copies its composite's labels and annotations copies no hold", async ({ rig }) => {
  const cloud = await rig.provider();
  const patches = ['labels', 'annotations'].map((field) => ({ fromFieldPath: `metadata.${field}` }));
  const api = await rig.api({
    resources: { db: cloud.thing({}, protection('true')), web: { base: cloud.thing(), patches } },
  });
  const { composite, composed } = await rig.provision(api.claim('shop'));
  await isProtected(rig, composite);
  await quiet(rig);
  expect((await rig.get(composed.web)).metadata.labels[LABEL.protected]).toBeUndefined();
});

test('an ordinary claim costs the holds no write', async ({ rig }) => {
  const cloud = await rig.provider();
  const api = await rig.api({ resources: { db: cloud.thing() } });
  await rig.provision(api.claim('first'));
  await held(rig, api.xrd);
  const holdWrites = () =>
    rig.audit
      .writesBy()
      .filter(({ requestObject }) =>
        /leafward.dev\/(held|in-use|protected)/.test(JSON.stringify(requestObject ?? '')),
      );
  await quiet(rig);
  const before = holdWrites().length;
  const { claim, composite } = await rig.provision(api.claim('second'));
  await rig.delete(claim);
  await rig.gone(composite);
  await quiet(rig);
  expect(holdWrites().length).toBe(before);
});

test('a shard and the unsharded process both hold a namespace, and neither sweeps the other', async ({
  rig,
}) => {
  const resources = { note: configMap(undefined, { namespace: rig.namespace }) };
  const unsharded = await rig.api({ kind: 'Plain', resources });
  await rig.controller();
  const sharded = await rig.api({ resources });
  const [one, two] = await Promise.all(
    [unsharded, sharded].map((api) => rig.provision(api.claim('shop', {}, protection('true')))),
  );
  const home = namespace(rig.namespace);
  await isProtected(rig, one.composed.note, two.composed.note, home);
  await quiet(rig);
  await setProtection(rig, one.claim, 'false');
  await free(rig, one.composed.note);
  await rig.eventually(() => refused(rig, home, `App ${rig.namespace}/shop in it is protected`));
  await setProtection(rig, two.claim, 'false');
  for (const object of [two.composed.note, home]) await free(rig, object);
});

test('an annotated object of any kind makes its namespace refused whole', async ({ rig }) => {
  const widget = await rig.crd({ apiVersion: rig.apiVersion, kind: 'Widget', namespaced: true });
  const home = namespace(rig.namespace);
  for (const kind of [configMap(''), widget]) {
    const kept = await rig.apply({ ...kind, metadata: { name: 'kept', ...protection('true') } });
    await isProtected(rig, home);
    await refused(rig, home, `${kind.kind} ${rig.namespace}/kept in it is protected`);
    expect((await rig.get(kept)).metadata.resourceVersion).toBe(kept.metadata.resourceVersion);
    await setProtection(rig, kept, 'false');
    await free(rig, home);
  }
});

test("the marks of a protected claim reach no pod template, and an operator's copies hold nothing", async ({
  rig,
}) => {
  const containers = [{ name: 'web', image: 'web' }];
  const labels = { app: 'web' };
  const base = {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { namespace: rig.namespace },
    spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: { containers } } },
  };
  const patches = ['labels', 'annotations'].map((field) => ({
    fromFieldPath: `metadata.${field}`,
    toFieldPath: `spec.template.metadata.${field}`,
    policy: { toFieldPath: 'MergeObjects' },
  }));
  const api = await rig.api({ resources: { web: { base, patches, readinessChecks: [{ type: 'None' }] } } });
  const { composite, composed } = await rig.provision(api.claim('shop', {}, protection('true')));
  await isProtected(rig, composite, composed.web);
  await quiet(rig);
  const web = await rig.get(composed.web);
  expect(JSON.stringify(web.spec.template)).not.toContain('leafward.dev/');

  // As 0.1.0 left its Pods, and as an operator makes its children.
  const { annotations, labels: marks } = (await rig.get(composite)).metadata;
  const ownerReferences = [controllerRefTo(web)];
  await rig.apply({ apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'default' } });
  const copies = await rig.apply([
    {
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { name: 'pod', ...protection('true'), ownerReferences },
      spec: { containers },
    },
    configMap('child', { labels: marks, annotations, ownerReferences }),
    {
      ...base,
      metadata: {
        name: 'child',
        labels: web.metadata.labels,
        annotations: web.metadata.annotations,
        ownerReferences,
      },
    },
    {
      ...base,
      metadata: { name: 'by-hand', labels: web.metadata.labels, annotations: web.metadata.annotations },
    },
  ]);
  await quiet(rig);
  for (const copy of copies) {
    expect((await rig.get(copy)).metadata.resourceVersion, copy.metadata.name).toBe(
      copy.metadata.resourceVersion,
    );
    await rig.delete(copy);
  }
});
