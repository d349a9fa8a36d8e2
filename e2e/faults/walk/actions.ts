import { unlessMissing } from '@leafward/core';
import {
  ANNOTATION,
  annotationOf,
  controllerOf,
  FINALIZER,
  finalizersOf,
  hasFinalizer,
  isDeleting,
  isProtected,
} from '@leafward/model';
import fc from 'fast-check';

const FOREIGN = 'example.org/backup';

const policy = fc.constantFrom('Background', 'Foreground', 'Orphan');
const level = fc.constantFrom('App', 'XApp');

/** Acts on the first object of that sort. If there is none, the user applies the claim instead. */
const onto = (what, act) => (walker, args) => {
  const [object] = walker.run.all(args[what] ?? what);
  return object ? act(walker.run, object, args, walker) : walker.apply();
};

/** Orphaning a composite leaves its resources to the user, so nothing could be asked of them. */
const inCascade = (asked) => (asked === 'Orphan' ? 'Background' : asked);

const setFinalizers = (run, object, finalizers) =>
  run.patch(object, { metadata: { finalizers, resourceVersion: object.metadata.resourceVersion } });

/** What a user can do. Any step may be refused, as it might be in life. */
export const ACTIONS = {
  apply: {
    weight: 3,
    args: { compositeDeletePolicy: fc.constantFrom('Background', 'Foreground') },
    act: (walker, { compositeDeletePolicy }) => walker.apply({ compositeDeletePolicy }),
  },
  edit: {
    weight: 4,
    args: { size: fc.integer({ min: 1, max: 9 }) },
    act: onto('App', (run, claim, { size }) => run.patch(claim, { spec: { size } })),
  },
  revise: {
    weight: 2,
    args: { resources: fc.subarray(['server', 'cache', 'dump']) },
    act: (walker, { resources }) => walker.revise(resources),
  },
  'ask for the store, or stop asking': {
    weight: 2,
    args: { store: fc.boolean() },
    act: onto('App', (run, claim, { store }) => run.patch(claim, { spec: { store, frozen: null } })),
  },
  'edit the EnvironmentConfig': {
    weight: 2,
    args: { key: fc.constantFrom('stroe', 'store') },
    act: (walker, { key }) => walker.setEnvironment(key),
  },
  'change the function': {
    weight: 2,
    args: { isBroken: fc.boolean() },
    act: (walker, { isBroken }) => walker.setFunctionBroken(isBroken),
  },
  'edit the XRD, and take it back': {
    weight: 0.5,
    args: {},
    act: (walker) =>
      walker.lab.sharedApis.withMistakenXrd(() =>
        walker.awhile(() => walker.run.all('XApp')[0]?.spec.frozen),
      ),
  },
  'retire an API version': { weight: 0.5, args: {}, act: ({ lab }) => lab.sharedApis.retireVersion() },
  protect: {
    weight: 2,
    args: { value: fc.constantFrom('false', null, 'true') },
    act: onto('App', (run, claim, { value }) => run.annotate(claim, ANNOTATION.protected, value)),
  },
  pause: {
    weight: 1,
    args: { level, value: fc.constantFrom(null, 'false', 'true') },
    act: onto('level', (run, object, { value }) => run.annotate(object, ANNOTATION.paused, value)),
  },
  delete: {
    weight: 4,
    args: { what: fc.constantFrom('App', 'App', 'App', 'XApp', 'server', 'ClaimAnchor'), policy },
    act: onto('what', async (run, object, args) => {
      // Without a precondition, the API server may drop a resource just as its provider adds a finalizer.
      const live = object.kind === 'Thing' && (await run.user.get(object));
      if (live) return run.user.client.delete(live, inCascade(args.policy));
      return run.delete(object, object.kind === 'App' ? args.policy : inCascade(args.policy));
    }),
  },
  recreate: {
    weight: 2,
    args: { policy },
    act: onto('App', async (run, claim, args, walker) => {
      await run.delete(claim, args.policy);
      await walker.awhile(() => !run.live(claim));
      await walker.apply();
    }),
  },
  'apply or delete a composite without a claim': {
    weight: 4,
    args: { policy: fc.constantFrom('Background', 'Foreground') },
    act({ run }, args) {
      const [lease] = run.all('XLease');
      return lease ? run.delete(lease, args.policy) : run.apply(run.lease('dumped-lease'));
    },
  },
  'end its grace': {
    weight: 1,
    args: {},
    act: onto('ReleasedComposite', (run, released) => run.delete(released)),
  },
  'delete the namespace': { weight: 0.25, args: {}, act: ({ run }) => run.delete(run.namespace) },
  'strip a finalizer': {
    weight: 1,
    args: { level },
    act: onto('level', (run, object) => {
      const ours = [FINALIZER.claim, FINALIZER.composite];
      return setFinalizers(
        run,
        object,
        finalizersOf(object).filter((it) => !ours.includes(it)),
      );
    }),
  },
  "toggle someone else's finalizer": {
    weight: 1,
    args: { level },
    act: onto('level', (run, object) =>
      setFinalizers(
        run,
        object,
        hasFinalizer(object, FOREIGN) ? withoutForeign(object) : [...finalizersOf(object), FOREIGN],
      ),
    ),
  },
  'restore a backup': {
    weight: 0.5,
    args: { order: fc.nat(999) },
    act: (walker, { order }) => walker.restore(order),
  },
};

const withoutForeign = (object) => finalizersOf(object).filter((it) => it !== FOREIGN);

/** Takes back what the user put in the controllers' way, so that all waits can end. */
export async function clearTheWay(run) {
  const obstacle = (object) =>
    hasFinalizer(object, FOREIGN) ||
    annotationOf(object, ANNOTATION.paused) === 'true' ||
    ![undefined, 'false'].includes(annotationOf(object, ANNOTATION.protected));
  for (const object of [...run.all('App'), ...run.all('XApp')].filter(obstacle)) {
    const annotations = { [ANNOTATION.paused]: null, [ANNOTATION.protected]: null };
    const { resourceVersion } = object.metadata;
    await run.patch(object, {
      metadata: { resourceVersion, annotations, finalizers: withoutForeign(object) },
    });
  }
  // A delete of the namespace that came before its hold has left the step nowhere to be made.
  const namespace = run.live(run.namespace);
  for (const owner of [...run.all('XLease'), ...run.all('ReleasedComposite')]) {
    if (namespace && isDeleting(namespace) && !annotationOf(owner, ANNOTATION.stepsSkipped))
      await unlessMissing(run.annotate(owner, ANNOTATION.stepsSkipped, owner.metadata.uid));
  }
  // What was protected when its composite was forced away stays until someone lets it go.
  const composites = new Set(run.all('XApp').map(({ metadata }) => metadata.uid));
  for (const thing of [...run.all('Thing'), ...run.all('Store')].filter(
    (it) => !composites.has(controllerOf(it)?.uid),
  )) {
    if (isProtected(thing)) await unlessMissing(run.annotate(thing, ANNOTATION.protected, 'false'));
  }
}

const step = fc.oneof(
  ...Object.entries(ACTIONS).map(([name, { weight, args }]) => ({
    weight: weight * 4,
    // With no pause, the next step meets the controllers in the middle of their work.
    arbitrary: fc.record({ do: fc.constant(name), ...args, pauseMs: fc.constantFrom(600, 100, 20, 0) }),
  })),
);

export const STEPS_PER_WALK = 20;

export const stepsOf = (seed) => fc.sample(step, { seed, numRuns: STEPS_PER_WALK, unbiased: true });
