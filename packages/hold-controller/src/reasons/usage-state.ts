import {
  type ConditionUpdate,
  conditionOf,
  describe,
  describeRef,
  FINALIZER,
  hasFinalizer,
  isDeleting,
  type KubeObject,
  notReady,
  type ObjectRef,
  refKey,
} from '@leafward/model';
import { type UsageEnd, usageOf } from '@leafward/model/api';
import { endsOf } from '@leafward/teardown';
import type { Want } from '../engine/holds.ts';
import { isBulky } from '../observe/observer.ts';
import { currentReason } from './report.ts';

export const userGone = (user: ObjectRef): ConditionUpdate =>
  notReady('UserGone', `${describeRef(user)} is gone, so nothing is held`);

export const userRemains = (user: ObjectRef): ConditionUpdate =>
  notReady(
    'UserRemains',
    `It lasts until ${describeRef(user)} is gone. To end it sooner, replace spec.by with spec.reason`,
  );

/** A user that was there and is not has gone. One that never was may be yet to come. */
export const hasSeenUser = (usage: KubeObject): boolean =>
  ['Available', 'UserGone'].includes(currentReason(usage) ?? '');

export const hasOutlastedDelete = (usage: KubeObject): boolean =>
  conditionOf(usage, 'Ready')?.reason === 'UserRemains';

export function detailsOf(usage: KubeObject): string | undefined {
  const { of, by, reason } = usageOf(usage);
  const name = (end: UsageEnd) => `${end.kind}/${end.name}`;
  return reason ?? (by?.name && of.name ? `${name(by)} uses ${name(of)}` : undefined);
}

/** Every hold follows from the Usage alone, so that after a restart none waits for a reconcile. */
export function usageWants(usage: KubeObject, goneUser: string | undefined): Want[] {
  const { of, by } = endsOf(usage);
  if (isDeleting(usage) && !hasFinalizer(usage, FINALIZER.usage)) return [];
  const tracked: Want[] = by && isBulky(by) ? [{ target: by, mark: 'tracked' }] : [];
  const isUserGone = (by && refKey(by) === goneUser) || currentReason(usage) === 'UserGone';
  if (!of || isUserGone) return tracked;
  const cause = by
    ? `${describeRef(by)} uses it, says ${describe(usage)}. Delete that user first`
    : `${describe(usage)} holds it with reason ${JSON.stringify(usageOf(usage).reason ?? '')}. Delete that ${usage.kind} first`;
  return [{ target: of, mark: 'inUse', cause }, ...tracked];
}
