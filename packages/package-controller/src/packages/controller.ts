import { type Change, skipInitial, startController, type Turn, triggerKeys } from '@leafward/core';
import { dig, isConditionTrue, isPaused, keyOf, messageOf, syncPaused, UserError } from '@leafward/model';
import { IMAGE_CONFIG, LOCK, settingProblems } from '@leafward/model/api';
import QuickLru from 'quick-lru';
import { createDefaultPolicy } from '../activation/controller.ts';
import type { Shared } from '../context.ts';
import { isRemoving } from '../removal/decide.ts';
import { syncBelongings } from '../state/belongings.ts';
import { imageOf, revisionNameOf } from '../state/revision.ts';
import { type Installed, packageKeyOf } from '../state/store.ts';
import { deactivateAll, decide, type Observed, type Plan, type Step, wantedRevisionOf } from './decide.ts';
import { servedByOf } from './served.ts';
import { servedStatusOf, statusOf, statusWith } from './status.ts';

/** How often a tag is looked up under `packagePullPolicy: Always`. */
const POLL_MS = 60_000;

type Seen = Observed & Readonly<{ servedBy?: string; pullError?: unknown }>;

/** Makes a revision of each image that a package names, and chooses the one in charge. */
export function startPackageController(shared: Shared): void {
  const { runtime, store, puller, addressedFunctions } = shared;
  const { client } = runtime;
  const startedAt = Date.now();
  const lookedUp = new QuickLru<string, true>({ maxSize: 10_000, maxAge: POLL_MS - 1_000 });

  async function pull(installed: Installed, turn: Turn): Promise<Observed['pulled']> {
    const { pkg } = installed;
    const policy = dig(pkg, 'spec', 'packagePullPolicy');
    const id = `${pkg.metadata.uid} ${imageOf(pkg)}`;
    if (policy === 'Always') turn.requeueAfter(POLL_MS);
    if (wantedRevisionOf(installed) && (policy !== 'Always' || lookedUp.has(id))) return undefined;
    if (policy === 'Never') throw new UserError('packagePullPolicy is Never, and it has no revision yet');
    lookedUp.set(id, true);
    // Its revision will wait for these watches, and report their failure.
    syncBelongings(store, installed).catch(() => {});
    const digest = await puller.digestOf(pkg);
    return wantedRevisionOf(installed, digest)
      ? { digest }
      : { digest, content: await puller.contentOf(pkg, digest) };
  }

  async function observe(key: string, turn: Turn): Promise<Seen | undefined> {
    const before = store.installed(key);
    if (!before || isRemoving(before)) return undefined;
    const servedBy = servedByOf(before, addressedFunctions);
    const result: Pick<Seen, 'pulled' | 'pullError'> =
      servedBy || isPaused(before.pkg)
        ? {}
        : await turn.releaseWorkerWhile(pull(before, turn)).then(
            (pulled) => ({ pulled }),
            (pullError: unknown) => ({ pullError }),
          );
    // A pull may take long. An edit meanwhile brings another reconcile.
    const installed = store.installed(key);
    const { uid, generation } = before.pkg.metadata;
    if (installed?.pkg.metadata.uid !== uid || installed.pkg.metadata.generation !== generation)
      return undefined;
    const locked = (store.lock && LOCK.parse(store.lock).packages) ?? [];
    const namesake =
      result.pulled &&
      store
        .cache(installed.type.revision)
        .get(revisionNameOf(installed.pkg.metadata.name, result.pulled.digest));
    return { ...installed, ...result, namesake, servedBy, locked, startedAt, now: Date.now() };
  }

  function plan(seen: Seen): Plan {
    if (isPaused(seen.pkg)) return { steps: [] };
    if (!seen.servedBy) return decide(seen);
    return { steps: deactivateAll({ ...seen, revisions: seen.revisions.filter(imageOf) }) };
  }

  function perform(step: Step): Promise<unknown> {
    if (step.do === 'create') return client.create(step.manifest);
    return step.do === 'patch' ? client.mergePatch(step.object, step.patch) : client.delete(step.object);
  }

  startController(runtime, {
    name: 'packages',
    triggers: [
      store.packageChanges$.pipe(triggerKeys(({ object }: Change) => [packageKeyOf(object)])),
      store.changesOf(IMAGE_CONFIG).pipe(
        skipInitial(),
        triggerKeys(() => store.allInstalled().map(({ pkg }) => keyOf(pkg))),
      ),
    ],
    observe,
    decide: plan,
    async act({ steps, problem, requeueAfterMs }, { type, pkg, pulled }, turn) {
      if (type.name === 'Provider' && pulled?.content) await createDefaultPolicy(shared);
      if (requeueAfterMs) turn.requeueAfter(requeueAfterMs);
      for (const step of steps) await perform(step);
      if (problem) throw new UserError(problem);
      return store.installed(keyOf(pkg));
    },
    status(after, seen, { wanted }) {
      const { servedBy, pullError } = seen;
      if (!after || after.pkg.metadata.generation !== seen.pkg.metadata.generation) return undefined;
      const { pkg } = after;
      if (isPaused(pkg)) return { object: pkg, status: statusWith(pkg, [syncPaused()]) };
      if (servedBy) return { object: pkg, status: servedStatusOf(pkg, servedBy) };
      const status = statusOf({
        ...after,
        wanted,
        pullError: messageOf(pullError),
        imageConfigs: store.imageConfigs,
      });
      const [problem] = settingProblems(pkg);
      const warning = pullError
        ? { reason: 'UnpackPackage', message: messageOf(pullError) }
        : problem && { reason: 'InvalidSetting', message: problem };
      // A package that was healthy says at once that it no longer is.
      const isProgress =
        !pullError && ![pkg, { status }].some((object) => isConditionTrue(object, 'Healthy'));
      return {
        object: pkg,
        status,
        isProgress,
        warning: warning || undefined,
        failure: wanted ? undefined : pullError,
      };
    },
    failureStatus(message, key) {
      const pkg = store.get(key);
      const unhealthy = {
        type: 'Healthy',
        status: 'False',
        reason: 'UnhealthyPackageRevision',
        message,
      } as const;
      return (
        pkg && {
          object: pkg,
          status: statusWith(pkg, [unhealthy]),
          warning: { reason: 'InstallPackageRevision', message },
        }
      );
    },
  });
}
