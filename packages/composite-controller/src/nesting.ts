import type { Nested } from '@leafward/composition';
import {
  ANNOTATION,
  annotationOf,
  claimRefOf,
  controllerOf,
  isClaim,
  isComposite,
  type KubeObject,
  readChildren,
} from '@leafward/model';
import type { Context } from './context.ts';

/** Also true under a composite that another shard runs, or Crossplane. */
const isComposed = (object: KubeObject): boolean =>
  controllerOf(object) !== undefined && annotationOf(object, ANNOTATION.resourceName) !== undefined;

/** Whether another composite writes this one's spec, and whose specs this one writes. */
export async function observeNesting(
  { definition, lookup }: Context,
  composite: KubeObject,
  children: readonly KubeObject[],
): Promise<{ isNested: boolean; nested: Nested[] }> {
  const ref = claimRefOf(composite);
  const claim =
    ref && definition.claim && (await lookup.cacheOf(definition.claim)).get(ref.name, ref.namespace);
  const nested = children
    .filter((child) => isClaim(child) || isComposite(child))
    .map(async (child) => ({
      child,
      composite: isClaim(child) ? (await readChildren(child, (it) => lookup.composed(it)))[0] : child,
    }));
  return { isNested: isComposed(claim || composite), nested: await Promise.all(nested) };
}
