import { type KubeObject, type Manifest, mergePatchBetween } from '@leafward/model';
import type { Context } from '../context.ts';

/** Stores finalizer, selection, inventory and records in one write, or in none. */
export async function store({ runtime }: Context, stored: KubeObject, wanted: Manifest): Promise<KubeObject> {
  const patch = mergePatchBetween(stored, wanted);
  return patch ? runtime.client.mergePatch(stored, patch) : stored;
}
