import type { Runtime, ServedApis } from '@leafward/core';
import {
  blockersOf,
  groupKindOf,
  isClaim,
  isComposite,
  isConditionTrue,
  isDeleting,
  isOwned,
  isRoutine,
  type KubeObject,
  LABEL,
  labelOf,
} from '@leafward/model';
import { formerRefOf, standsAlone } from '@leafward/model/api';
import { Gauge, Histogram, type Registry } from 'prom-client';

/** Objects get a series of their own only once they have waited a while, and only so many of them. */
const NAMED_AFTER_SECONDS = 60;
const MAX_NAMED = 500;

export type BlockedDeletion = Readonly<{ object: KubeObject; reason: string; seconds: number }>;

/** One entry for each deleting object and reason, the longest wait first. */
export function blockedDeletions(objects: Iterable<KubeObject>, now: number): BlockedDeletion[] {
  const longest = new Map<string, BlockedDeletion>();
  for (const object of objects) {
    const deleted = Date.parse(object.metadata.deletionTimestamp ?? '');
    for (const { reason, since } of isDeleting(object) ? blockersOf(object) : []) {
      // A wait may be older than the deletion, as a pause is.
      const seconds = Math.max((now - Math.max(Date.parse(since) || 0, deleted)) / 1000, 0);
      const key = `${object.metadata.uid} ${reason}`;
      if (seconds >= (longest.get(key)?.seconds ?? 0)) longest.set(key, { object, reason, seconds });
    }
  }
  return [...longest.values()].sort((a, b) => b.seconds - a.seconds);
}

/** Why a claim, or a composite that stands alone, is blocked although nobody has deleted it. Each reason once. */
export function liveBlocksOf(object: KubeObject): string[] {
  const causes = isDeleting(object) ? [] : blockersOf(object).filter((blocker) => !isRoutine(blocker));
  // What is beneath shows on the top of its tree, and counts there.
  const isTop = () =>
    isClaim(object)
      ? !isOwned(object)
      : isComposite(object) && (standsAlone(object) || labelOf(object, LABEL.released));
  return causes.length > 0 && isTop() ? [...new Set(causes.map(({ reason }) => reason))] : [];
}

/** Metrics about users' objects. All come from the caches, so a scrape costs the API server nothing. */
export function measureObjects(registry: Registry, runtime: Runtime, apis: ServedApis): void {
  const registers = [registry];
  const cached = (keep: (object: KubeObject) => unknown) => {
    const objects = runtime.caches.synced().flatMap((cache) => cache.list().filter(keep));
    return new Map(objects.map((object) => [object.metadata.uid, object])).values();
  };
  const blocked = () => blockedDeletions(cached(isDeleting), Date.now());

  new Gauge({
    name: 'leafward_blocked_deletions',
    help: 'Objects whose deletion waits, by the reason in status.blockers.',
    labelNames: ['reason'],
    registers,
    collect() {
      this.reset();
      for (const { reason } of blocked()) this.inc({ reason });
    },
  });
  new Gauge({
    name: 'leafward_blocked_deletion_age_seconds',
    help: `How long a deletion has waited for a reason: the ${MAX_NAMED} longest waits over ${NAMED_AFTER_SECONDS} s.`,
    // Prometheus sets `namespace` itself, to that of the pod.
    labelNames: ['kind', 'object_namespace', 'name', 'reason'],
    registers,
    collect() {
      this.reset();
      for (const { object, reason, seconds } of blocked().slice(0, MAX_NAMED)) {
        const { name, namespace = '' } = object.metadata;
        const labels = { kind: groupKindOf(object), object_namespace: namespace, name, reason };
        if (seconds >= NAMED_AFTER_SECONDS) this.set(labels, Math.floor(seconds));
      }
    },
  });
  new Gauge({
    name: 'leafward_blocked_claims',
    help: 'Claims, and composites without one, that are blocked and not being deleted, by the reason in status.blockers.',
    labelNames: ['kind', 'object_namespace', 'reason'],
    registers,
    collect() {
      this.reset();
      for (const object of cached((it) => liveBlocksOf(it).length > 0 && apis.find(groupKindOf(it)))) {
        const labels = { kind: groupKindOf(object), object_namespace: object.metadata.namespace ?? '' };
        for (const reason of liveBlocksOf(object)) this.inc({ ...labels, reason });
      }
    },
  });
  new Gauge({
    name: 'leafward_released_composites',
    help: 'Composites that keep running with no claim, and deleted ones whose resources do.',
    labelNames: ['kind'],
    registers,
    collect() {
      this.reset();
      const kindOf = (object: KubeObject) => groupKindOf(formerRefOf(object) ?? object);
      const released = cached((object) => labelOf(object, LABEL.released) && apis.find(kindOf(object)));
      for (const composite of released) this.inc({ kind: kindOf(composite) });
    },
  });

  const timeToReady = new Histogram({
    name: 'leafward_time_to_ready_seconds',
    help: 'From when this process saw a claim or composite appear until it was first Ready.',
    labelNames: ['kind'],
    buckets: [0.25, 1, 2.5, 10, 30, 60, 180, 600, 1800, 3600],
    registers,
  });
  apis.started$.subscribe((api) => {
    const appeared = new Map<string, () => void>();
    const watches = api.watches();
    watches.changes$.subscribe(({ object, previous, deleted, initial }) => {
      const { uid, creationTimestamp = '' } = object.metadata;
      const isReady = isConditionTrue(object, 'Ready');
      // The first list of a new API may already hold its first claim, which no controller has seen yet.
      const isNew = !previous && !isReady && (!initial || Date.now() - Date.parse(creationTimestamp) < 5_000);
      if (isNew) appeared.set(uid, timeToReady.startTimer({ kind: groupKindOf(object) }));
      if (isReady) appeared.get(uid)?.();
      if (isReady || deleted) appeared.delete(uid);
    });
    for (const kind of [api.definition.composite, api.definition.claim]) if (kind) watches.cache(kind);
  });
}
