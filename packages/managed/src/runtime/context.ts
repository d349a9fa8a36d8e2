import type { Cache, Runtime, Watches } from '@leafward/core';
import { groupKindOf, type KubeObject, parseKey } from '@leafward/model';
import type { ProtectMode } from '../api/policy.ts';
import type { ManagedKind } from '../provider.ts';
import type { KeyedLock } from '../support/lock.ts';
import type { Sessions } from './sessions.ts';

export type ControllerOptions = Readonly<{
  protect: ProtectMode;
  /** How often, in milliseconds, each resource is compared with its service, which sends no events. */
  pollInterval: number;
  /** The servers that a namespaced ProviderConfig may name. */
  tenantServers?: readonly string[];
  /** Keeps a finalizer on each ProviderConfig in use, for kinds that the hold controller does not know. */
  holdsConfigs?: boolean;
}>;

/** What the reconciles of all managed kinds share. */
export type Context = ControllerOptions &
  Readonly<{
    runtime: Runtime;
    watches: Watches;
    caches: ReadonlyMap<ManagedKind, Cache>;
    sessions: Sessions;
    places: KeyedLock;
    /** Says that a reconcile goes by this form of the object, so that seeing it triggers no other. */
    expect(object: KubeObject): void;
  }>;

export function findResource({ caches }: Context, key: string) {
  const { groupKind, name, namespace } = parseKey(key);
  const [kind, cache] = [...caches].find(([kind]) => groupKindOf(kind) === groupKind) ?? [];
  const object = cache?.isSynced ? cache.get(name, namespace) : undefined;
  return kind && object && { kind, object };
}
