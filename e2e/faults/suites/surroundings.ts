import { blockersOf, CRD, conditionOf, FINALIZER, hasFinalizer } from '@leafward/model';
import { expect, test } from 'vitest';
import { inClaimNamespace } from '../lab/apis.ts';

async function claimOf(run, resource) {
  const resources = { odd: resource, settings: inClaimNamespace('ConfigMap') };
  await run.apply(run.user.composition({ resources, metadata: { name: run.id } }));
  return run.apply(run.claim(run.id));
}

const says = (run, claim, pattern) =>
  run.until(`the claim to say ${pattern}`, () => {
    const live = run.live(claim);
    return pattern.test(JSON.stringify([conditionOf(live, 'Synced'), blockersOf(live)]));
  });

export function surroundings(lab) {
  test.concurrent('RBAC that forbids one kind stops that resource alone, and no finalizer goes on a guess', async () => {
    const run = await lab().newRun();
    const grant = (verbs) =>
      run.user.apply({
        apiVersion: 'rbac.authorization.k8s.io/v1',
        kind: 'ClusterRole',
        metadata: { name: 'limit-ranges', labels: { 'rbac.leafward.dev/aggregate-to-leafward': 'true' } },
        rules: [{ apiGroups: [''], resources: ['limitranges'], verbs }],
      });
    const claim = await claimOf(run, inClaimNamespace('LimitRange'));
    await says(run, claim, /limitranges.* forbidden/);
    await run.until('its sibling', () => run.all('settings').length === 1);
    await run.provision(run.claim('plain', {}, { name: 'b' }));

    await grant(['*']);
    await run.ready(claim);
    await grant(['get', 'list', 'watch']);
    const check = `auth can-i delete limitranges --as system:serviceaccount:leafward-system:leafward`;
    await run.user.eventually(() => expect(run.user.kubectl(check)).rejects.toThrow());
    await run.delete(claim, 'Foreground');
    await says(run, claim, /Refused/);
    expect(hasFinalizer(run.live(claim), FINALIZER.claim)).toBe(true);

    await grant(['*']);
    await run.gone(claim);
    await run.clear();
    run.check();
  });

  test.concurrent('a CRD that vanishes is reported, is used again once it is back, and stops no delete', async () => {
    const run = await lab().newRun();
    const kind = { apiVersion: `${run.id}.example.org/v1`, kind: 'Gadget', namespaced: true };
    const crd = { ...CRD, name: `gadgets.${run.id}.example.org` };
    const vanish = () => run.delete(crd).then(() => run.user.gone(crd));
    await run.user.crd(kind);
    const claim = await run.ready(await claimOf(run, inClaimNamespace(kind.kind, kind.apiVersion)));

    await vanish();
    await says(run, claim, /does not serve kind Gadget/);
    expect(run.all('settings')).toHaveLength(1);
    await run.user.crd(kind);
    await run.until('a new Gadget', () => run.all('Gadget').length === 1);
    await run.ready(claim);

    await vanish();
    await run.clear();
    run.check();
  });
}
