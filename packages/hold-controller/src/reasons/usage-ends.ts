import {
  controllerOf,
  isDeleting,
  type JsonObject,
  type KubeObject,
  keyOf,
  messageOf,
  UserError,
} from '@leafward/model';
import { type UsageEnd, usageOf } from '@leafward/model/api';
import type { Context } from '../context.ts';
import type { Selections } from '../observe/selections.ts';

export type Side = 'of' | 'by';

/** The end as the cluster serves it, or an error that says why this Usage could never be enforced. */
export async function servedEnd(
  { runtime }: Context,
  usage: KubeObject,
  side: Side,
): Promise<UsageEnd | undefined> {
  const end = usageOf(usage)[side];
  if (!end) return undefined;
  const { discovery } = runtime.client;
  const { apiVersion, namespaced } =
    (await discovery.resolveAnyVersion(end)) ??
    (await discovery.resolve(end).catch((error) => {
      throw new UserError(`spec.${side}: ${messageOf(error)}`, { cause: error });
    }));
  if (namespaced && !end.namespace) {
    throw new UserError(`spec.${side}: ${end.kind} is namespaced, so it takes a Usage in its namespace`);
  }
  if (!namespaced && end.namespace && side === 'of') {
    throw new UserError(`spec.of: ${end.kind} is cluster-scoped, so it takes a ClusterUsage`);
  }
  return { ...end, apiVersion, namespace: namespaced ? end.namespace : undefined };
}

export const selectionOf = (usageKey: string, side: Side): string => `${side} ${usageKey}`;

/** The patch that pins a selector to its first match. Without a match, the selection wakes the Usage later. */
export async function resolveSelector(
  { observer }: Context,
  selections: Selections,
  usage: KubeObject,
  side: Side,
  end: UsageEnd | undefined,
): Promise<JsonObject | undefined> {
  const owner = selectionOf(keyOf(usage), side);
  if (!end || end.name) return void selections.end(owner);
  const { apiVersion, kind, namespace, selector: { matchLabels, matchControllerRef } = {} } = end;
  const controllerUid = matchControllerRef ? controllerOf(usage)?.uid : undefined;
  if (matchControllerRef && !controllerUid) return undefined;
  const keys = await selections.follow(owner, [
    { apiVersion, kind, namespace, controllerUid, selector: { matchLabels } },
  ]);
  const matches = [...keys].sort().flatMap((key) => observer.get(key) ?? []);
  const match = matches.find((object) => !isDeleting(object)) ?? matches[0];
  const elsewhere = namespace === usage.metadata.namespace ? undefined : namespace;
  return match && { resourceRef: { name: match.metadata.name, namespace: elsewhere } };
}
