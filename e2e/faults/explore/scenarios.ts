import assert from 'node:assert/strict';
import { ANNOTATION, CRD, FINALIZER, hasFinalizer, isDeleting, LABEL, labelOf } from '@leafward/model';
import * as build from '../../rig/builders.ts';
import { partsOf } from '../lab/apis.ts';
import { PACKAGE_SCENARIOS } from './packages.ts';
import { rollout } from './rollout.ts';
import { UNDO_SCENARIOS } from './undo.ts';

const FOREGROUND = { compositeDeletePolicy: 'Foreground' };
const WITH_SECRET = { writeConnectionSecretToRef: { name: 'connection' } };
const BACKUP = 'example.org/backup';

const emptied = (run) => run.until('everything to go', () => run.objects.length === 0);
const ready =
  (...claim) =>
  (run) =>
    run.provision(run.claim(...claim));

const deletion = (request, ...claim) => ({
  given: ready(...claim),
  async when(run, claim) {
    await run.delete(claim, request);
    await emptied(run);
  },
});

const comeback = (request) => ({
  given: ready('loan', {}, { kind: 'Loan' }),
  async when(run, claim) {
    await run.delete(claim, request);
    await run.gone(claim);
    await run.until('the release', () => run.all('XLoan').some((it) => labelOf(it, LABEL.released)));
    await run.provision(run.claim('loan', {}, { kind: 'Loan' }));
  },
});

const end = ({ apiVersion, kind, metadata }) => ({ apiVersion, kind, resourceRef: { name: metadata.name } });

/**
 * `given` runs undisturbed, and what it returns is passed to `when`, during which the fault strikes. In a
 * scenario that `races` the controllers, what gets made on the way may differ from run to run. One with
 * `endState` says for itself what is compared, and one with `clear` how its objects are deleted.
 */
export const SCENARIOS = {
  create: { when: ready('secret', WITH_SECRET) },
  update: { given: ready('pair'), when: ready('pair', { size: 2 }) },
  prune: {
    given: ready('cached'),
    async when(run) {
      const [cache] = run.all('cache');
      await run.provision(run.claim('single'));
      await run.gone(cache);
    },
  },
  rollout,

  'delete-background': deletion('Background', 'secret', WITH_SECRET),
  'delete-foreground-request': deletion('Foreground', 'pair'),
  'delete-foreground-policy': deletion('Background', 'pair', FOREGROUND),
  'delete-foreground-both': deletion('Foreground', 'single', FOREGROUND),
  'delete-orphan': {
    given: ready('single'),
    async when(run, claim) {
      await assert.rejects(run.delete(claim, 'Orphan'), /orphan/i);
      await run.provision(run.claim('single', { size: 2 }));
    },
  },
  'delete-nested': deletion('Foreground', 'nested'),
  'delete-while-creating': {
    races: true,
    async when(run) {
      const claim = await run.apply(run.claim('single'));
      await run.until('the first resource', () => run.all('network').length > 0);
      await run.delete(claim);
      await run.gone(claim, ...run.all('XApp'));
      // A leaked resource never goes, and the audit line that shows who let go may come a moment late.
      await run.until('everything to go', () => {
        run.check();
        return run.objects.length === 0;
      });
    },
  },
  recreate: {
    given: ready('single'),
    async when(run, claim) {
      await run.delete(claim);
      await run.gone(claim);
      await run.provision(run.claim('single', { size: 2 }));
    },
  },
  'external-finalizer': {
    given: ready('single', {}, { finalizers: [BACKUP] }),
    async when(run, claim) {
      await run.delete(claim);
      await run.until('the wait to be named', () => JSON.stringify(run.live(claim).status).includes(BACKUP));
      await run.user.removeFinalizer(claim, BACKUP);
      await emptied(run);
    },
  },
  protect: {
    given: ready('single'),
    async when(run, claim) {
      const isHeld = () => labelOf(run.all('network')[0], LABEL.held);
      await run.annotate(claim, ANNOTATION.protected, 'true');
      await run.until('the protection to flow down', isHeld);
      await run.annotate(claim, ANNOTATION.protected, 'false');
      await run.until('the protection to end', () => !run.objects.some((it) => labelOf(it, LABEL.held)));
    },
  },

  usage: {
    async given(run) {
      const used = await run.provision(run.claim('single'));
      return [used, await run.provision(run.claim('single', {}, { name: 'b' }))];
    },
    async when(run, [used, user]) {
      const [of, by] = run.all('network').map(end);
      await run.provision({
        apiVersion: 'protection.crossplane.io/v1beta1',
        kind: 'ClusterUsage',
        metadata: { name: run.id },
        spec: { of, by },
      });
      await run.delete(used, 'Foreground');
      await run.until('the wait to be named', () => JSON.stringify(run.live(used)?.status).includes('InUse'));
      await run.delete(user);
      await emptied(run);
    },
  },
  guard: {
    async given(run) {
      const metadata = { name: 'dependent', namespace: run.id, labels: { of: 'a' } };
      await run.apply({ apiVersion: 'v1', kind: 'ConfigMap', metadata });
      return run.provision(run.claim('single'));
    },
    async when(run, claim) {
      const { apiVersion, kind, metadata } = claim;
      const guard = await run.apply({
        apiVersion: 'leafward.dev/v1alpha1',
        kind: 'DeletionGuard',
        metadata: { name: run.id },
        spec: {
          subject: { apiVersion, kind, name: metadata.name, namespace: run.id },
          dependents: [
            {
              apiVersion: 'v1',
              kind: 'ConfigMap',
              namespace: run.id,
              selector: { matchLabels: { of: 'a' } },
            },
          ],
          strategy: 'Cascading',
        },
      });
      await run.until('the guard to hold', () => hasFinalizer(run.live(claim), FINALIZER.guard));
      await run.delete(claim);
      await run.delete(guard);
      await emptied(run);
      const first = run.changes.find(
        ({ object, removed }) => /XApp|ConfigMap/.test(object.kind) && (removed || isDeleting(object)),
      );
      assert.equal(first.object.kind, 'ConfigMap', 'P3: the subject was torn down before its dependent');
    },
  },
  'xrd-cascade': {
    async given(run) {
      const group = `${run.id}.example.org`;
      const { network, dump } = partsOf(run.lab.cloud);
      const composition = await run.apply(build.composition(group, { resources: { network, dump } }));
      const xrd = await run.apply(
        build.xrd(group, { annotations: { [ANNOTATION.deleteStrategy]: 'Cascading' } }),
      );
      await run.until('the API', () => run.live(xrd).status?.controllers?.compositeResourceClaimType);
      await run.provision(run.claim(composition.metadata.name, {}, { apiVersion: `${group}/v1` }));
      return { xrd, composition };
    },
    async when(run, { xrd, composition }) {
      await run.delete(xrd);
      await run.gone(xrd);
      assert.equal(await run.user.get({ ...CRD, name: xrd.metadata.name }), undefined);
      await run.delete(composition);
      await emptied(run);
    },
  },

  ...PACKAGE_SCENARIOS,
  ...UNDO_SCENARIOS,
  'release-and-rebind': comeback('Background'),
  'orphan-and-rebind': comeback('Orphan'),
  'archive-and-restore': {
    async given(run) {
      const vault = await run.lab.vault();
      const claim = await run.provision(run.claim('vault'));
      const read = () => vault.read(claim.metadata.name);
      return { claim, read, stored: await read() };
    },
    async when(run, { claim, read, stored }) {
      await run.delete(claim);
      await run.gone(claim, ...run.all('XApp'));
      await run.until('the Tombstone', () => run.all('Tombstone').length === 1);
      assert.equal(await read(), undefined, 'P4: the secret was not archived');
      await run.provision(run.claim('vault'));
      assert.ok(stored.token && (await read())?.token === stored.token, 'P9: the secret did not come back');
    },
  },
};
