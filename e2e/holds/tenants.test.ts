import { ANNOTATION, conditionOf, LABEL, refOf } from '@leafward/model';
import { expect, test } from '../rig/index.ts';
import { held, namespace, protection, quiet, refused, setProtection, untouched } from './support.ts';

/** Another team's claim, in a namespace of its own, and an author with rights only in the test's. */
async function neighbours(rig, resources, metadata = {}) {
  const cloud = await rig.provider();
  const api = await rig.api({ resources: resources(cloud) });
  const theirs = await rig.apply(namespace(`${rig.id}-theirs`));
  const victim = await rig.provision(api.claim('shop', {}, { namespace: theirs.metadata.name, ...metadata }));
  return { cloud, api, victim, author: await rig.user() };
}

const database = (cloud) => ({ db: cloud.thing() });

test("a claim aimed at another's composite cannot bind, unprotect or delete it", async ({ rig }) => {
  const { cloud, api, victim, author } = await neighbours(rig, database, protection('true'));
  await held(rig, victim.composed.db, 'Protected');
  const annotations = { [ANNOTATION.protected]: 'false', [ANNOTATION.binding]: victim.claim.metadata.uid };
  const claim = await author.apply(
    api.claim('shop', { resourceRef: refOf(victim.composite) }, { annotations }),
  );
  await author.condition(claim, 'Synced', 'False');
  await author.delete(claim);
  await author.gone(claim);
  await quiet(rig);

  expect((await rig.get(victim.composite)).spec.claimRef).toEqual(refOf(victim.claim));
  await refused(rig, victim.composed.db, 'protected');
  await untouched(rig, victim.claim, victim.composite, victim.composed.db);
  expect(cloud.destroyed).toEqual([]);
});

test("a claim cannot adopt another's resource by its name or by listing it", async ({ rig }) => {
  const patches = [{ fromFieldPath: 'spec.name', toFieldPath: 'metadata.name' }];
  const { api, victim, author } = await neighbours(rig, (cloud) => ({
    db: { base: cloud.thing(), patches },
  }));
  const { db } = victim.composed;
  const labels = {
    [LABEL.composite]: victim.composite.metadata.name,
    [LABEL.claimNamespace]: victim.claim.metadata.namespace,
  };
  const claim = await author.apply(
    api.claim('thief', { name: db.metadata.name, resourceRefs: [refOf(db)] }, { labels }),
  );
  const composite = await rig.condition(await rig.compositeOf(claim), 'Synced', 'False');
  expect(conditionOf(composite, 'Ready')?.status).not.toBe('True');
  await author.delete(claim);
  await rig.gone(composite);
  await untouched(rig, db);
  expect((await rig.get(db)).metadata.ownerReferences).toEqual(db.metadata.ownerReferences);
});

test('"false" on a claim does not lift what an operator put on its composite', async ({ rig }) => {
  const cloud = await rig.provider();
  const api = await rig.api({ resources: database(cloud) });
  const author = await rig.user();
  const { claim, composite, composed } = await rig.provision(api.claim('shop'));
  await setProtection(rig, composite, 'true');
  await held(rig, claim, 'Protected');
  for (const value of ['true', 'false']) {
    await setProtection(author, claim, value);
    await quiet(rig);
  }
  await refused(author, claim, `${composite.metadata.name} beneath it is protected`);
  await refused(rig, composed.db, 'protected');
});

test("marks of holds that an author writes on a claim hold nothing of another's", async ({ rig }) => {
  const { api, victim, author } = await neighbours(rig, database);
  const labels = { [LABEL.owned]: victim.composite.metadata.uid };
  const ownerReferences = [
    { ...refOf(victim.composite), uid: victim.composite.metadata.uid, controller: true },
  ];
  const claim = await author.apply(
    api.claim('leech', {}, { labels, ownerReferences, ...protection('true') }),
  );
  await held(rig, claim, 'Protected');
  await quiet(rig);
  await rig.delete(victim.claim);
  await rig.gone(victim.composite, victim.composed.db);
});

test("deleting one namespace deletes nothing of another's", async ({ rig }) => {
  const { cloud, api, victim, author } = await neighbours(rig, database);
  const own = await rig.provision(api.claim('shop'));
  const aimed = await author.apply(api.claim('aimed', { resourceRef: refOf(victim.composite) }));
  await author.condition(aimed, 'Synced', 'False');
  await rig.delete(namespace(rig.namespace));
  await rig.gone(aimed, own.claim, own.composite, own.composed.db);
  await untouched(rig, victim.claim, victim.composite, victim.composed.db);
  expect([...cloud.external.values()].map(({ uid }) => uid)).toEqual([victim.composed.db.metadata.uid]);
});
