import {
  claimRefOf,
  controllerOf,
  digString,
  groupKindOf,
  type KubeObject,
  machineryOf,
  type ObjectRef,
  UserError,
} from '@leafward/model';
import type { Context } from './context.ts';

/** Real platforms nest three or four deep. */
export const MAX_NESTING = 16;

async function servedObject({ apis, lookup }: Context, ref: ObjectRef | undefined) {
  const definition = ref && apis.find(groupKindOf(ref))?.definition;
  if (!ref || !definition) return undefined;
  const isClaim = definition.claim?.kind === ref.kind;
  const cache = await lookup.cacheOf(isClaim && definition.claim ? definition.claim : definition.composite);
  return cache.get(ref.name, isClaim || definition.spec.scope === 'Namespaced' ? ref.namespace : undefined);
}

/** The composites above this one, nearest first, also through a composed claim. */
export async function ancestorsOf(context: Context, composite: KubeObject): Promise<KubeObject[]> {
  const ancestors: KubeObject[] = [];
  for (let current: KubeObject | undefined = composite; current && ancestors.length <= MAX_NESTING; ) {
    const child: KubeObject = (await servedObject(context, claimRefOf(current))) ?? current;
    const owner = controllerOf(child);
    current = await servedObject(context, owner && { ...owner, namespace: child.metadata.namespace });
    if (current) ancestors.push(current);
  }
  return ancestors;
}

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
