import { type Change, type Indexer, startController, triggerKeys } from '@leafward/core';
import {
  groupKindOf,
  isDeleting,
  type KubeObject,
  keyOf,
  LABEL,
  labelOf,
  NAMESPACE,
  neededBecause,
  parseKey,
  refKey,
  sameKind,
} from '@leafward/model';
import { namespaceDeleted } from '@leafward/teardown';
import type { Context } from '../context.ts';
import { namespaceRef } from '../observe/lineage.ts';
import { isLifecycleChange } from '../observe/observer.ts';
import { decideStall } from './decide.ts';

const byNamespace: Indexer = ({ metadata }) => (metadata.namespace ? [metadata.namespace] : []);

/**
 * The namespace controller stops at the first refusal within a kind, and so may never reach the users of what
 * is held. In a terminating namespace that has something in use, Leafward deletes whatever it sees there.
 */
export function emptyStalledNamespaces({ runtime, observer, lineage, holds, cascade }: Context): void {
  const stalled = new Set<string>();
  const isInStalled = ({ metadata }: KubeObject) => stalled.has(metadata.namespace ?? '');
  const isNeeded = (object: KubeObject) => !!neededBecause(object) || holds.isWanted(keyOf(object), 'needed');
  cascade.add((object) =>
    isInStalled(object) && lineage.isInTerminatingNamespace(object) && !isNeeded(object)
      ? namespaceDeleted(object.metadata.namespace ?? '')
      : undefined,
  );

  const triggerNamespaceEnding = triggerKeys((change: Change) => {
    const { object } = change;
    const isEnding = sameKind(object, NAMESPACE) && (isDeleting(object) || stalled.has(object.metadata.name));
    return isEnding && isLifecycleChange(change) ? [keyOf(object)] : [];
  });
  const triggerHeldInTerminating = triggerKeys(({ object, deleted }: Change) => {
    const mayStall = !deleted && !!labelOf(object, LABEL.held) && !isInStalled(object);
    return mayStall && lineage.isInTerminatingNamespace(object) ? [keyOf(object)] : [];
  });

  startController(runtime, {
    name: 'stalled-namespace',
    triggers: [
      observer.changes$.pipe(triggerNamespaceEnding),
      observer.changes$.pipe(triggerHeldInTerminating),
    ],
    // The key is that of a namespace, or of a held object in one.
    observe(key) {
      const parsed = parseKey(key);
      const isNamespace = parsed.groupKind === groupKindOf(NAMESPACE);
      const name = (isNamespace ? parsed.name : parsed.namespace) ?? '';
      const namespace = observer.get(refKey(namespaceRef(name)));
      const suspects = isNamespace ? observer.find(byNamespace, name) : [observer.get(key) ?? []].flat();
      return {
        name,
        isTerminating: !!namespace && isDeleting(namespace),
        isStalled: stalled.has(name),
        suspects,
      };
    },
    decide: (observed) => decideStall(observed),
    async act(step, { name }) {
      if (step === 'forget') stalled.delete(name);
      if (step !== 'empty') return;
      stalled.add(name);
      cascade.consider(observer.find(byNamespace, name).map(keyOf));
    },
  });
}
