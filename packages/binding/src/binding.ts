import {
  ANNOTATION,
  annotationOf,
  asComposite,
  type Composite,
  claimRefOf,
  compositeRefOf,
  isDeleting,
  type KubeObject,
  keyOf,
  refKey,
  sha256,
} from '@leafward/model';

/** The letters that Kubernetes uses in generated names: no vowels, so no words. */
const NAME_LETTERS = 'bcdfghjklmnpqrstvwxz2456789';
const NAME_ATTEMPTS = 10;

/** Derived from the UID, so that a retry finds what the first try made. Later ones serve if it is taken. */
export function derivedNames({ metadata }: KubeObject): string[] {
  const prefix = `${metadata.name}-`.slice(0, 58).replace(/\.$/, '-');
  return Array.from({ length: NAME_ATTEMPTS }, (_, attempt) => {
    const bytes = Buffer.from(sha256(`${metadata.uid}/${attempt}`), 'hex').subarray(0, 5);
    return prefix + Array.from(bytes, (byte) => NAME_LETTERS[byte % NAME_LETTERS.length]).join('');
  });
}

export const byClaimKey = (composite: KubeObject): string[] => {
  const ref = claimRefOf(composite);
  return ref ? [refKey(ref)] : [];
};

/**
 * A composite belongs to a claim only if it names it. A name can be used again by someone else once its
 * namespace is gone, so the namespace must be the same one too, or both must come from one backup.
 */
export function mayBind(claim: KubeObject, composite: KubeObject, namespaceUid: string | undefined): boolean {
  if (byClaimKey(composite)[0] !== keyOf(claim)) return false;
  const binding = annotationOf(composite, ANNOTATION.binding);
  return (
    binding === undefined ||
    binding === claim.metadata.uid ||
    binding === annotationOf(claim, ANNOTATION.binding) ||
    annotationOf(composite, ANNOTATION.claimNamespaceUid) === namespaceUid
  );
}

export type Candidates = Readonly<{
  claim: KubeObject;
  namespaceUid: string | undefined;
  /** The composites whose `claimRef` names this claim. */
  naming: readonly Composite[];
  compositeNamed(name: string): KubeObject | undefined;
}>;

export type Binding =
  | Readonly<{ state: 'bound'; composite: Composite }>
  | Readonly<{ state: 'new'; name: string }>
  /** The old composite may share external names with a new one. */
  | Readonly<{ state: 'awaitingTeardown'; composite: Composite }>
  | Readonly<{ state: 'refused'; message: string }>;

export function decideBinding({ claim, namespaceUid, naming: listed, compositeNamed }: Candidates): Binding {
  const recorded = compositeRefOf(claim)?.name;
  // A create that timed out may have landed since the list was taken. It must not pass for someone else's.
  const latest = recorded ? compositeNamed(recorded) : undefined;
  const naming = latest && byClaimKey(latest)[0] === keyOf(claim) ? [...listed, asComposite(latest)] : listed;
  const own = naming.filter((composite) => !isDeleting(composite) && mayBind(claim, composite, namespaceUid));
  const bound = own.find(({ metadata }) => metadata.name === recorded) ?? own[0];
  if (bound) return { state: 'bound', composite: bound };

  const going = naming.find(isDeleting);
  if (going) return { state: 'awaitingTeardown', composite: going };

  if (recorded && !compositeNamed(recorded)) {
    const binding = annotationOf(claim, ANNOTATION.binding);
    if (binding === undefined || binding === claim.metadata.uid) return { state: 'new', name: recorded };
    const message = `spec.resourceRef: this claim is a copy or comes from a backup, and its composite ${recorded} is missing. Restore that too, or remove spec.resourceRef to start afresh`;
    return { state: 'refused', message };
  }

  const names = derivedNames(claim);
  if (recorded && !names.includes(recorded)) {
    const message = `spec.resourceRef: composite ${recorded} does not belong to this claim. Remove spec.resourceRef to get one of its own`;
    return { state: 'refused', message };
  }
  const name = names.find((candidate) => !compositeNamed(candidate));
  return name
    ? { state: 'new', name }
    : { state: 'refused', message: 'metadata.name: no composite name is free' };
}
