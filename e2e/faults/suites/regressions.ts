import { setTimeout as sleep } from 'node:timers/promises';
import { ANNOTATION, conditionOf, FINALIZER, hasFinalizer, stepProgressOf } from '@leafward/model';
import { CLAIM_ANCHOR } from '@leafward/model/api';
import { expect, test } from 'vitest';
import { conditionalSteps, environmentConfig } from '../../rig/conditional.ts';
import { endJob } from '../../rig/jobs.ts';
import { partsOf } from '../lab/apis.ts';
import { refusal } from '../lab/proxy.ts';

const BACKUP = 'example.org/backup';
const WITH_SECRET = { writeConnectionSecretToRef: { name: 'connection' } };

/** Acts once, just before the first request of that sort reaches the API server. */
function justBefore(run, matches, act) {
  return new Promise((resolve) => {
    const usual = run.intercept;
    run.intercept = async (request, forward) => {
      if (!matches(request)) return forward(request);
      run.intercept = usual;
      await act();
      return forward(request).finally(resolve);
    };
  });
}

const nextJob = (run) => run.until('the Job', () => run.all('Job')[0]);

/** Deletes a claim whose before-delete step is a Job. */
async function startBackup(run) {
  const claim = await run.provision(run.claim('backed-up'));
  const [composite] = run.all('XApp');
  await run.delete(claim);
  return { composite, job: await nextJob(run) };
}

/** What the explorer and the walks have found, each cut down to the steps that it needs. */
export function regressions(lab) {
  const regression = (name, play) =>
    test.concurrent(name, async () => {
      const run = await lab().newRun();
      await play(run);
      await run.clear();
      run.check();
    });

  regression('a status write that is lost does not lose the time of publishing', async (run) => {
    const refused = new Set();
    run.intercept = (request, forward) => {
      const isFirst = request.body.includes('lastPublishedTime') && !refused.has(request.resource);
      if (!isFirst) return forward(request);
      refused.add(request.resource);
      return refusal(500);
    };
    await run.provision(run.claim('secret', WITH_SECRET));
    const owners = () => [...run.all('App'), ...run.all('XApp')];
    await run.until('both times', () =>
      owners().every((it) => it.status.connectionDetails?.lastPublishedTime),
    );
    expect(refused.size).toBe(2);
  });

  regression('a retry replaces a failed Job that the cache still shows as running', async (run) => {
    const { composite, job } = await startBackup(run);
    await run.until('the Job to be recorded', () => stepProgressOf(run.live(composite))?.made.backup);
    lab().proxy.watches.delay('jobs', 3_000);
    await endJob(run.user, job, 'Failed');
    await run.annotate(composite, ANNOTATION.retry, 'again');
    await run.gone(job);
    await endJob(run.user, await nextJob(run), 'Complete');
    await run.gone(composite);
  });

  regression('a retry outlasts a failed read of the Job', async (run) => {
    const { composite, job } = await startBackup(run);
    await endJob(run.user, job, 'Failed');
    await run.until(
      'the failure',
      () => run.live(composite).status.blockers?.[0]?.reason === 'BeforeDeleteFailed',
    );
    let refusals = 0;
    run.intercept = (request, forward) =>
      request.method === 'GET' && request.name && request.resource === 'jobs' && refusals++ === 0
        ? refusal(500)
        : forward(request);
    await run.annotate(composite, ANNOTATION.retry, 'again');
    await run.gone(job);
    expect(refusals).toBeGreaterThan(1);
    await endJob(run.user, await nextJob(run), 'Complete');
    await run.gone(composite);
  });

  regression(
    'a foreground delete that comes just as the claim goes still waits for the composite',
    async (run) => {
      const claim = await run.provision(run.claim('single'));
      const [thing] = run.all('network');
      await run.user.addFinalizer(thing, BACKUP);
      const askedAgain = justBefore(
        run,
        ({ resource, body }) => resource === 'apps' && body.includes('"remove"'),
        async () => {
          await run.delete(claim, 'Foreground');
          await run.user.deleting({
            ...CLAIM_ANCHOR,
            name: claim.metadata.uid,
            namespace: claim.metadata.namespace,
          });
          // This erases the collector's finalizer, so that only the anchor shows what was asked.
          await run.delete(claim);
          await run.user.until(claim, (live) => !hasFinalizer(live, FINALIZER.foreground));
        },
      );
      await run.delete(claim);
      await askedAgain;
      await run.user.blocked(claim, 'ExternalFinalizer');
      await run.user.removeFinalizer(thing, BACKUP);
    },
  );

  regression('a Secret that lands after its composite was forced away is swept at once', async (run) => {
    const landed = justBefore(
      run,
      ({ resource, method }) => resource === 'secrets' && method === 'POST',
      async () => {
        // The run's record may be behind the controller.
        const composite = await run.until('the composite', () => run.all('XApp')[0]);
        await run.annotate(composite, ANNOTATION.paused, 'true');
        await run.patch(composite, { metadata: { finalizers: null } });
        await run.delete(composite);
        // Times of creation are whole seconds.
        await sleep(2_000);
      },
    );
    await run.apply(run.claim('secret', WITH_SECRET));
    await landed;
  });

  regression(
    'a Secret that lands after its claim was forced away is swept, however late the answer',
    async (run) => {
      const claim = run.claim('secret', WITH_SECRET);
      let isAnswered = false;
      run.intercept = async (request, forward) => {
        if (request.method !== 'POST' || !request.url.includes(`/${run.id}/secrets`)) return forward(request);
        await run.annotate(claim, ANNOTATION.paused, 'true');
        await run.patch(claim, { metadata: { finalizers: null } });
        await run.delete(claim);
        await sleep(2_000);
        const answer = await forward(request);
        await sleep(2_000);
        isAnswered = true;
        return answer;
      };
      await run.apply(claim);
      await run.until('the answer', () => isAnswered);
    },
  );

  regression('a Secret is swept although its claim was replaced while the watch was broken', async (run) => {
    const claim = await run.provision(run.claim('secret', WITH_SECRET));
    const secret = await run.until('the Secret', () =>
      run.all('Secret').find(({ metadata }) => metadata.name === 'connection'),
    );
    await run.quiet(500);
    lab().proxy.watches.lose('apps', 3_000);
    await run.patch(claim, { metadata: { finalizers: null } });
    await run.delete(claim);
    await run.apply(run.claim('secret'));
    await run.gone(secret);
  });

  regression('an edit that comes just before a resource is made drops that resource', async (run) => {
    const { network } = partsOf(lab().cloud);
    const store = { base: lab().cloud.thing({}, {}, 'Store'), when: ['spec.store'] };
    const steps = conditionalSteps(run.id, { resources: { store } });
    await run.apply(environmentConfig(run.id, {}));
    await run.apply(run.user.composition({ resources: { network }, steps, metadata: { name: run.id } }));
    const claim = run.claim(run.id, { store: true });
    const made = justBefore(
      run,
      ({ resource, method }) => resource === 'stores' && method !== 'GET',
      async () => {
        await run.patch(claim, { spec: { store: false } });
        await run.until('the edit to be passed down', () => run.all('XApp')[0]?.spec.store === false);
      },
    );
    await run.apply(claim);
    await made;
    await run.until('the prune', () => run.changes.some((it) => it.removed && it.object.kind === 'Store'));
  });

  regression(
    'a claim that turns to Foreground at the last moment still waits for its composite',
    async (run) => {
      const claim = await run.provision(run.claim('single'));
      const [thing] = run.all('network');
      await run.user.addFinalizer(thing, BACKUP);
      const edited = justBefore(
        run,
        ({ resource, body }) => resource === 'apps' && body.includes('"remove"'),
        () => run.patch(claim, { spec: { compositeDeletePolicy: 'Foreground' } }),
      );
      await run.delete(claim);
      await edited;
      expect(await run.user.get(claim)).toBeDefined();
      await run.user.removeFinalizer(thing, BACKUP);
    },
  );

  regression('a delete that loses a race is no error of the claim', async (run) => {
    const claim = await run.provision(run.claim('single'));
    const [composite] = run.all('XApp');
    justBefore(
      run,
      ({ method }) => method === 'DELETE',
      () => run.annotate(composite, 'example.org/note', 'x'),
    );
    await run.delete(claim, 'Foreground');
    await run.gone(claim);
    expect(run.changes.filter(({ object }) => conditionOf(object, 'Synced')?.status === 'False')).toEqual([]);
  });

  regression('a guard marks its subject only once it can outlast a delete itself', async (run) => {
    const { apiVersion, kind, metadata } = await run.provision(run.claim('single'));
    const marked = () => run.all(kind).filter((it) => hasFinalizer(it, FINALIZER.guard));
    let early;
    const finalized = justBefore(
      run,
      ({ resource }) => resource === 'deletionguards',
      async () => {
        await run.quiet(1_000);
        early = marked();
      },
    );
    await run.apply({
      apiVersion: 'leafward.dev/v1alpha1',
      kind: 'DeletionGuard',
      metadata: { name: run.id },
      spec: {
        subject: { apiVersion, kind, name: metadata.name, namespace: run.id },
        dependents: [{ apiVersion: 'v1', kind: 'ConfigMap', namespace: run.id }],
      },
    });
    await finalized;
    expect(early).toEqual([]);
    await run.until('the mark', () => marked().length === 1);
  });

  for (const kind of ['App', 'XApp']) {
    regression(`a foreground delete ends although the ${kind} was stripped of our finalizer`, async (run) => {
      await run.provision(run.claim('secret', WITH_SECRET));
      const [object] = run.all(kind);
      await run.user.addFinalizer(object, BACKUP);
      await run.delete(object, 'Foreground');
      await run.until('the delete', () => hasFinalizer(run.live(object), FINALIZER.foreground));
      await run.patch(object, { metadata: { finalizers: [FINALIZER.foreground] } });
      await run.gone(object);
    });
  }

  regression("a live composite's connection Secret does not keep a namespace for ever", async (run) => {
    const namespace = await run.apply({ ...run.namespace, metadata: { name: `${run.id}-secrets` } });
    const { network, server } = partsOf(lab().cloud);
    const spec = { writeConnectionSecretsToNamespace: namespace.metadata.name };
    await run.apply(
      run.user.composition({ resources: { network, server }, spec, metadata: { name: run.id } }),
    );
    await run.provision(run.claim(run.id, WITH_SECRET));
    await run.delete(namespace);
    await run.gone(namespace);
    expect(run.all('Thing')).toHaveLength(2);
  });
}
