import {
  connectionSecretOf,
  controllerOf,
  FINALIZER,
  hasFinalizer,
  type KubeObject,
  protectionWaits,
  waitsBeforeDelete,
} from '@leafward/core/objects';
import {
  deletingReport,
  disown,
  type Report,
  removeFinalizer,
  retireConnectionSecrets,
} from '@leafward/core/runtime';
import { observeChildren } from './children.ts';
import type { Context } from './context.ts';
import { removeWave } from './removal.ts';

/**
 * Takes a deleting composite one wave further, from its inventory alone: it renders and creates nothing.
 * Returns its waits, or nothing once it has let go.
 */
export async function deleteComposite(context: Context, composite: KubeObject): Promise<Report | undefined> {
  const { runtime, lookup, secrets, definition } = context;
  const ownWaits = waitsBeforeDelete(composite, FINALIZER.composite);
  if (ownWaits.length > 0) return deletingReport(ownWaits);

  const { owned, loose } = await observeChildren(lookup, composite);
  // An orphan delete cut these loose. They live on, so they lose their hold.
  for (const child of loose) if (!controllerOf(child)) await disown(runtime.client, child, composite);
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
