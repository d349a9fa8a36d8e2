import {
  ANNOTATION,
  annotationOf,
  type ConditionUpdate,
  CRD,
  conditionOf,
  controllerOf,
  describeRef,
  digArray,
  digRecord,
  digString,
  hasLabels,
  INSTALLED_LABELS,
  isConditionTrue,
  isDeleting,
  isOwnedBy,
  type JsonObject,
  type KubeObject,
  type Manifest,
  type OwnerReference,
  ownersOf,
  sameJson,
} from '@leafward/model';
import { packageTypeOf } from '@leafward/model/api';
import { isActiveMrd } from '../state/definitions.ts';

export type Observed = Readonly<{ mrd: KubeObject /** Without its schemas. */; crd?: KubeObject }>;

export type Plan = Readonly<
  | { is: 'inactive' | 'inPlace' | 'leaving' }
  | { is: 'taken'; message: string }
  | { is: 'due'; manifest: Manifest }
>;

export function crdSpecOf(mrd: Manifest): JsonObject {
  const { state: _, connectionDetails: __, ...spec } = digRecord(mrd, 'spec') ?? {};
  const nameOf = (version: unknown) => digString(version, 'name') ?? '';
  return {
    ...spec,
    versions: digArray(spec, 'versions').toSorted((a, b) => (nameOf(a) < nameOf(b) ? -1 : 1)),
  };
}

/** The definition and its controller. A revision's part is passed on whole, and other owners stay. */
function ownersFor(mrd: KubeObject, crd: KubeObject | undefined): OwnerReference[] {
  const { apiVersion, kind, metadata } = mrd;
  const others = (crd ? ownersOf(crd) : []).filter((owner) => owner.kind !== kind && !packageTypeOf(owner));
  return [
    ...others,
    { apiVersion, kind, name: metadata.name, uid: metadata.uid },
    ...[controllerOf(mrd) ?? []].flat(),
  ];
}

/** A CRD that a revision controls itself is from before there were definitions. Its successor has checked it. */
function takenBy(mrd: KubeObject, crd: KubeObject): string | undefined {
  if (hasLabels(crd, INSTALLED_LABELS)) return 'Leafward';
  const controller = controllerOf(crd);
  if (!controller || isOwnedBy(crd, mrd)) return undefined;
  return packageTypeOf(controller) && controllerOf(mrd) ? undefined : describeRef(controller);
}

export function decide({ mrd, crd }: Observed): Plan {
  if (isDeleting(mrd) || (crd && isDeleting(crd))) return { is: 'leaving' };
  if (!isActiveMrd(mrd)) return { is: 'inactive' };
  const { name, uid, generation } = mrd.metadata;
  const holder = crd && takenBy(mrd, crd);
  if (holder) return { is: 'taken', message: `the CRD ${name} belongs to ${holder}` };
  const [mirrors, ownerReferences] = [`${uid}.${generation}`, ownersFor(mrd, crd)];
  if (crd && annotationOf(crd, ANNOTATION.mirrors) === mirrors && sameJson(ownersOf(crd), ownerReferences))
    return { is: 'inPlace' };
  const metadata = { name, ownerReferences, annotations: { [ANNOTATION.mirrors]: mirrors } };
  return { is: 'due', manifest: { ...CRD, metadata, spec: crdSpecOf(mrd) } };
}

/** Why the API server does not serve a CRD, if that will not pass by itself. */
export const refusalOf = (crd: KubeObject | undefined): string | undefined => {
  const names = conditionOf(crd, 'NamesAccepted');
  return names?.status === 'False' ? names.message : undefined;
};

export const blocked = (message: string): ConditionUpdate => ({
  type: 'Established',
  status: 'False',
  reason: 'BlockedManagedResourceActivationPolicy',
  message,
});

export function conditionFor(plan: Plan, crd: KubeObject | undefined): ConditionUpdate {
  const type = 'Established';
  if (plan.is === 'inactive') return { type, status: 'False', reason: 'InactiveManagedResource' };
  if (plan.is === 'leaving')
    return {
      type,
      status: 'False',
      reason: 'TerminatingManagedResource',
      message: 'it or its CRD is being deleted',
    };
  const refusal = plan.is === 'taken' ? plan.message : refusalOf(crd);
  if (refusal) return blocked(refusal);
  return isConditionTrue(crd, type)
    ? { type, status: 'True', reason: 'EstablishedManagedResource' }
    : { type, status: 'Unknown', reason: 'PendingManagedResource' };
}
