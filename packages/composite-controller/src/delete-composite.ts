import {
  deletingReport,
  disown,
  type Report,
  removeFinalizer,
  retireConnectionSecrets,
} from '@leafward/core';
import {
  connectionSecretOf,
  controllerOf,
  FINALIZER,
  hasFinalizer,
  type KubeObject,
  LABEL,
  labelOf,
  protectionWaits,
  waitOn,
  waitsBeforeDelete,
} from '@leafward/model';
import { observeChildren } from './children.ts';
import type { Context } from './context.ts';
import { removeWave } from './removal.ts';

/** Without an owner reference, nothing shows whether the delete was meant to take the resource or to orphan it. */
const unadoptedWait = (child: KubeObject) =>
  waitOn(
    child,
    'Error',
    `comes from a backup, and was not adopted before the composite was deleted. Delete it, or remove its label ${LABEL.owned} to keep it`,
  );

/**
 * Takes a deleting composite one wave further, from its inventory alone: it renders and creates nothing.
 * Returns its waits, or nothing once it has let go.
 */
export async function deleteComposite(context: Context, composite: KubeObject): Promise<Report | undefined> {
  const { runtime, lookup, secrets, definition } = context;
  const ownWaits = waitsBeforeDelete(composite, FINALIZER.composite);
  if (ownWaits.length > 0) return deletingReport(ownWaits);

  const { owned, loose, strays } = await observeChildren(lookup, composite);
  // An orphan delete cut loose those whose hold names this composite. They live on, so they lose it.
  const holderOf = (child: KubeObject) => labelOf(child, LABEL.owned) ?? composite.metadata.uid;
  const unadopted = loose.filter((child) => holderOf(child) !== composite.metadata.uid);
  if (unadopted.length > 0) return deletingReport(unadopted.map(unadoptedWait));
  for (const child of loose) if (!controllerOf(child)) await disown(runtime.client, child, composite);
  // The collector would take them once the composite is gone.
  for (const stray of strays) await disown(runtime.client, stray, composite);
  // The composite's own mark of this follows a write later, and can be removed.
  const protectedOnes = owned.flatMap(protectionWaits);
  if (protectedOnes.length > 0) return deletingReport(protectedOnes);
  if (owned.length > 0) {
    const foreground = hasFinalizer(composite, FINALIZER.foreground);
    return deletingReport(
      await removeWave(context, { owner: composite, children: owned, doomed: owned, foreground }),
    );
  }

  if (definition.spec.scope === 'LegacyCluster') {
    await retireConnectionSecrets(runtime, secrets, composite, connectionSecretOf(composite));
  }
  await removeFinalizer(runtime.client, composite, FINALIZER.composite);
  return undefined;
}
