import {
  describe,
  groupKindOf,
  type Kind,
  type KubeObject,
  keyOf,
  type ObjectRef,
  refKey,
} from '@leafward/model';
import type { Context } from '../context.ts';
import type { Want } from '../engine/holds.ts';
import { SetMap } from '../observe/set-map.ts';

export type Uses = Readonly<{
  /** The kinds of Leafward's own managed resources. */
  kinds: readonly Kind[];
  /** The kinds of their ProviderConfigs. */
  configKinds: readonly Kind[];
  /** What an object cannot be deleted without: a resource's ProviderConfig, or a ProviderConfig's Secret. */
  uses(object: KubeObject): readonly ObjectRef[];
}>;

/** Holds what managed resources need. A ProviderConfig passes the hold on only while something uses it. */
export function holdWhatIsUsed({ observer, holds }: Context, { kinds, configKinds, uses }: Uses): void {
  const resources = new Set(kinds.map(groupKindOf));
  const configs = new Set(configKinds.map(groupKindOf));
  const usedBy = new SetMap<string, string>();
  const usersOf = new SetMap<string, string>();

  function evaluate(key: string): void {
    const object = observer.get(key);
    const kind = object ? groupKindOf(object) : '';
    const needs = resources.has(kind) || (configs.has(kind) && usersOf.get(key).size > 0);
    const targets = object && needs ? uses(object) : [];
    const cause = object && `${describe(object)} needs it, also for its own delete. Delete that first`;
    holds.want(
      `uses ${key}`,
      targets.map((target): Want => ({ target, mark: 'inUse', cause })),
    );

    const now = new Set(targets.map(refKey));
    for (const used of new Set([...usedBy.get(key), ...now])) {
      const wasUsed = usersOf.get(used).size > 0;
      usedBy.toggle(key, used, now.has(used));
      usersOf.toggle(used, key, now.has(used));
      if (wasUsed !== usersOf.get(used).size > 0) evaluate(used);
    }
  }

  observer.changes$.subscribe(({ object }) => {
    if (resources.has(groupKindOf(object)) || configs.has(groupKindOf(object))) evaluate(keyOf(object));
  });
  for (const kind of [...kinds, ...configKinds]) void observer.watch(holdWhatIsUsed, kind);
}
