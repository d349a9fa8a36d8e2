import {
  ANNOTATION,
  annotationOf,
  describe,
  FINALIZER,
  finalizersOf,
  isDeleting,
  isOwnedBy,
  isProtected,
  type Kind,
  type KubeObject,
  refOf,
} from '@leafward/model';
import { crdNamesOf, type Definition } from '@leafward/model/api';
import type { Want } from '../marks/wants.ts';

export type Observed = Readonly<{
  definition: Definition;
  /** The CRDs that it serves. One that another XRD has taken over is that one's to hold. */
  crds: readonly KubeObject[];
  /** How many there are, or undefined while they cannot be listed. */
  claims?: number;
  composites?: number;
  protectedInstance?: KubeObject;
}>;

export type Plan = Readonly<{
  wants: readonly Want[];
  /** The kind whose instances a Cascading delete of the XRD takes next. */
  doomed?: Kind;
}>;

export const kindsOf = ({ claim, composite }: Definition): Kind[] =>
  claim ? [claim, composite] : [composite];

const LIFECYCLE_FINALIZERS: readonly string[] = [FINALIZER.defined, FINALIZER.offered, FINALIZER.foreground];

const cascades = ({ xrd }: Definition) => annotationOf(xrd, ANNOTATION.deleteStrategy) === 'Cascading';

function xrdCause({ definition, protectedInstance }: Observed, count: number): string | undefined {
  if (cascades(definition))
    return protectedInstance && `its delete would take ${describe(protectedInstance)}, which is protected`;
  // The count changes the message only at powers of ten, so that a claim costs no write to its XRD.
  const floor = 10 ** (String(count).length - 1);
  return `it has at least ${floor} ${floor === 1 ? 'instance' : 'instances'} (kubectl get -A ${crdNamesOf(definition.spec)}). Delete them first, or annotate it with ${ANNOTATION.deleteStrategy}=Cascading`;
}

function wantsOf(observed: Observed): Want[] {
  const { definition, crds, claims = 0, composites = 0 } = observed;
  const { xrd } = definition;
  const count = Math.max(claims, composites);
  if (crds.length === 0 || (count === 0 && isDeleting(xrd))) return [];
  const hold = (target: Want['target'], cause: string): Want => ({
    target,
    mark: 'inUse',
    kinds: kindsOf(definition),
    cause,
  });
  const crdCause = `${describe(xrd)} serves it, and deleting a CRD deletes all its objects. Delete that instead`;
  const cause = count > 0 && !isDeleting(xrd) ? xrdCause(observed, count) : undefined;
  return [...crds.map((crd) => hold(refOf(crd), crdCause)), ...(cause ? [hold(refOf(xrd), cause)] : [])];
}

/** Holds an XRD while it has instances and its CRDs while it needs them, and orders a Cascading delete. */
export function decideDefinition(observed: Observed): Plan {
  const { definition, crds, claims } = observed;
  const { xrd, claim, composite } = definition;
  // An orphan delete, which cuts the CRDs loose, asks for everything to stay.
  const isCascading =
    isDeleting(xrd) &&
    cascades(definition) &&
    !isProtected(xrd) &&
    finalizersOf(xrd).every((finalizer) => LIFECYCLE_FINALIZERS.includes(finalizer)) &&
    crds.some((crd) => isOwnedBy(crd, xrd));
  return { wants: wantsOf(observed), doomed: isCascading ? (claims === 0 ? composite : claim) : undefined };
}
