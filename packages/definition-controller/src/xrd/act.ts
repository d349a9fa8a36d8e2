import { disown, type Runtime, removeFinalizer } from '@leafward/core';
import { FINALIZER, isDeleting, type KubeObject } from '@leafward/model';
import type { Step } from './decide.ts';

/** Returns the CRDs that are now as the XRD wants them. */
export async function act(
  { client, writer }: Runtime,
  xrd: KubeObject,
  steps: readonly Step[],
): Promise<KubeObject[]> {
  const crds: KubeObject[] = [];
  for (const step of steps) {
    switch (step.do) {
      case 'patch':
        await client.mergePatch(step.object, step.patch);
        break;
      case 'applyCompanions':
        await Promise.all(step.writes.map(({ manifest, live }) => writer.apply(manifest, 'leafward', live)));
        break;
      case 'writeCrd': {
        // A merge patch, unlike an apply, drops schema keywords that Kubernetes does not know, as Crossplane does.
        const { manifest, live } = step;
        crds.push(live && isDeleting(live) ? live : await writer.merge(manifest, live));
        break;
      }
      case 'delete':
        await client.delete(step.object);
        break;
      case 'disown':
        await disown(client, step.object, xrd);
        break;
      case 'removeFinalizers':
        await removeFinalizer(
          client,
          await removeFinalizer(client, xrd, FINALIZER.offered),
          FINALIZER.defined,
        );
    }
  }
  return crds;
}
