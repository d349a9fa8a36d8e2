import {
  digString,
  groupKindOf,
  isComposite,
  type KubeObject,
  machineryOf,
  type ObjectRef,
  readAncestors,
  UserError,
} from '@leafward/model';
import type { Context } from './context.ts';

/** Real platforms nest three or four deep. */
export const MAX_NESTING = 16;

async function servedObject({ apis, lookup }: Context, ref: ObjectRef) {
  const definition = apis.find(groupKindOf(ref))?.definition;
  if (!definition) return undefined;
  const isClaim = definition.claim?.kind === ref.kind;
  const cache = await lookup.cacheOf(isClaim && definition.claim ? definition.claim : definition.composite);
  return cache.get(ref.name, isClaim || definition.spec.scope === 'Namespaced' ? ref.namespace : undefined);
}

/** The claims and composites above an object, nearest first, as far as this process serves them. */
export const chainAbove = (context: Context, object: KubeObject): Promise<KubeObject[]> =>
  readAncestors(object, (ref) => servedObject(context, ref));

/** The composites above this one, nearest first, also through a composed claim. */
export const ancestorsOf = async (context: Context, composite: KubeObject): Promise<KubeObject[]> =>
  (await chainAbove(context, composite)).filter(isComposite);

/** A Composition that composes itself would multiply without end. */
export function checkNesting(ancestors: readonly KubeObject[], compositionName: string): void {
  const repeat = ancestors.find(
    (it) => digString(machineryOf(it), 'compositionRef', 'name') === compositionName,
  );
  if (repeat) {
    throw new UserError(
      `Composition ${compositionName} composes itself: ${repeat.kind} ${repeat.metadata.name} above this composite uses it too`,
    );
  }
  if (ancestors.length >= MAX_NESTING)
    throw new UserError(`composites are nested more than ${MAX_NESTING} deep`);
}
