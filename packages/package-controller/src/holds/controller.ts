import { type Change, startController, triggerKeys } from '@leafward/core';
import { isDeleting, keyOf } from '@leafward/model';
import { FUNCTION, IMAGE_CONFIG, PACKAGE_TYPES } from '@leafward/model/api';
import { auditTime, filter, merge } from 'rxjs';
import type { Holds, Shared } from '../context.ts';
import { belongingsOf, ownKey, syncBelongings, triggerByBelongings } from '../state/belongings.ts';
import type { Census } from '../state/census.ts';
import { inChargeOf, isSettled } from '../state/revision.ts';
import { packageKeyOf } from '../state/store.ts';
import { usersOf } from '../state/users.ts';
import { decide } from './decide.ts';

const AT_START = 'packages';
const BATCH_MS = 25;
const LOOK_AGAIN_MS = 1_000;

/** Keeps the holds from before a restart until the package that each is for has been looked at. */
export function keepRecordedHolds(holds: Holds): void {
  for (const type of PACKAGE_TYPES) holds.expect(AT_START, 'inUse', type.package);
}

/** Says which packages, and which of their CRDs, may not be deleted. A key is that of a package. */
export function startHoldController(shared: Shared, census: Census, holds: Holds): void {
  const { runtime, store, callers } = shared;
  const allKeys = () => store.allInstalled().map(({ pkg }) => keyOf(pkg));
  const unseen = new Set(allKeys());
  if (unseen.size === 0) holds.want(AT_START, []);

  startController(runtime, {
    name: 'package-holds',
    // It writes nothing itself, and the last instance's delete may be followed at once by the package's.
    skipsRateLimit: () => true,
    triggers: [
      store.packageChanges$.pipe(triggerKeys(({ object }: Change) => [packageKeyOf(object)])),
      merge(store.packageChanges$, store.changesOf(IMAGE_CONFIG)).pipe(
        auditTime(BATCH_MS),
        triggerKeys(allKeys),
      ),
      callers.changes$.pipe(
        auditTime(BATCH_MS),
        triggerKeys(() => store.cache(FUNCTION).list().map(keyOf)),
      ),
      census.changes$.pipe(
        filter(({ isNews }) => isNews),
        triggerKeys(({ key }) => [key]),
      ),
      triggerByBelongings(store, ownKey),
    ],
    async observe(key, turn) {
      const before = store.installed(key);
      if (before) await syncBelongings(store, before);
      // Watches would only slow down an installation that is under way.
      const isInstalling =
        before?.revisions.length === 1 && !isDeleting(before.pkg) && !isSettled(inChargeOf(before.revisions));
      if (!isInstalling)
        await turn.releaseWorkerWhile(census.follow(key, before ? belongingsOf(store, before).crds : []));
      const installed = before && store.installed(key);
      if (!installed) return { key };
      const users = await turn.releaseWorkerWhile(usersOf(shared, installed));
      if (users.possibleCallers.length > 0) turn.requeueAfter(LOOK_AGAIN_MS);
      const tallies = census.talliesOf(key, belongingsOf(store, installed).crds);
      return { key, observed: { pkg: installed.pkg, tallies, ...users } };
    },
    decide: ({ observed }) => (observed ? decide(observed) : []),
    async act(wants, { key }) {
      holds.want(`package ${key}`, wants);
      if (unseen.delete(key) && unseen.size === 0) holds.want(AT_START, []);
    },
  });
}
