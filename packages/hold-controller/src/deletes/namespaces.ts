import type { Indexer } from '@leafward/core';
import {
  holdsOn,
  isDeleting,
  type KubeObject,
  keyOf,
  LABEL,
  labelOf,
  NAMESPACE,
  neededBecause,
  sameKind,
} from '@leafward/model';
import type { Context } from '../context.ts';
import { isLifecycleChange } from '../observe/observer.ts';

const byNamespace: Indexer = ({ metadata }) => (metadata.namespace ? [metadata.namespace] : []);

/**
 * The namespace controller stops at the first refusal within a kind, and so may never reach the users of what
 * is held. In a terminating namespace that has something in use, Leafward deletes whatever it sees there.
 */
export function emptyStalledNamespaces({ observer, lineage, holds, cascade }: Context): void {
  const stalled = new Set<string>();
  const isNeeded = (object: KubeObject) => !!neededBecause(object) || holds.isWanted(keyOf(object), 'needed');
  cascade.add(
    (object) =>
      stalled.has(object.metadata.namespace ?? '') &&
      lineage.isInTerminatingNamespace(object) &&
      !isNeeded(object),
  );

  observer.changes$.subscribe((change) => {
    const { object, deleted } = change;
    const isNamespace = sameKind(object, NAMESPACE);
    const name = (isNamespace ? object.metadata.name : object.metadata.namespace) ?? '';
    if (isNamespace && !observer.get(keyOf(object))) stalled.delete(name);
    if (deleted || stalled.has(name)) return;
    const mayStall = isNamespace
      ? isDeleting(object) && isLifecycleChange(change)
      : !!labelOf(object, LABEL.held) && lineage.isInTerminatingNamespace(object);
    if (!mayStall) return;
    const isInUse = (inside: typeof object) => holdsOn(inside).some(({ reason }) => reason === 'InUse');
    if (!(isNamespace ? observer.find(byNamespace, name) : [object]).some(isInUse)) return;
    stalled.add(name);
    cascade.consider(observer.find(byNamespace, name).map(keyOf));
  });
}
