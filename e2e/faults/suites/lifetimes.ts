import { ANNOTATION, CRD } from '@leafward/model';
import { expect, test } from 'vitest';
import * as build from '../../rig/builders.ts';
import { inClaimNamespace } from '../lab/apis.ts';
import { probe } from '../memory/churn.ts';

/** No other timer is this long. */
const GRACE_HOURS = 7;

export function lifetimes(lab) {
  test('watches and timers end with their XRD', async () => {
    const { rig, proxy } = lab();
    const run = await lab().newRun();
    const group = `${run.id}.example.org`;
    const ownWatches = () => proxy.watches.open.filter((resource) => /^(x?passings|cogs)$/.test(resource));
    const graceTimers = async () =>
      (await probe(lab())).hours.filter((hours) => hours === GRACE_HOURS).length;

    const cog = await rig.crd({ apiVersion: `${group}/v1`, kind: 'Cog', namespaced: true });
    const resources = { cog: inClaimNamespace(cog.kind, cog.apiVersion) };
    const composition = await run.apply(build.composition(group, { kind: 'Passing', resources }));
    // Each released composite keeps a timer for its deadline.
    const annotations = {
      [ANNOTATION.deleteGrace]: `${GRACE_HOURS}h`,
      [ANNOTATION.deleteStrategy]: 'Cascading',
    };
    const xrd = await run.apply(build.xrd(group, { kind: 'Passing', annotations }));
    const kind = { apiVersion: `${group}/v1`, kind: 'Passing' };
    const names = Array.from({ length: 10 }, (_, index) => String(index));
    const claims = names.map((name) => run.claim(composition.metadata.name, {}, { ...kind, name }));
    await Promise.all(claims.map(async (claim) => run.delete(await run.provision(claim))));
    await rig.eventually(async () => expect(await graceTimers()).toBeGreaterThanOrEqual(names.length));
    expect(new Set(ownWatches()).size).toBe(3);

    await run.delete(xrd);
    await run.gone(xrd);
    // What is left looks for protected Cogs, and ends with their CRD.
    await rig.eventually(() => expect(ownWatches()).toEqual(['cogs']));
    await rig.delete({ ...CRD, name: `cogs.${group}` });
    await rig.eventually(() => expect(ownWatches()).toEqual([]));
    await rig.eventually(async () => expect(await graceTimers()).toBe(0));
    await run.clear();
  });
}
