// What becomes of the instances of a package's kinds when the package is deleted.
import {
  ANNOTATION,
  annotationOf,
  claimRefOf,
  controllerOf,
  describeRef,
  isClaim,
  isComposite,
  isDeleting,
  type KubeObject,
  keyOf,
  listSome,
  type Manifest,
  refKey,
  type Wait,
  waitOn,
} from '@leafward/model';
import { indexBy } from './collections.ts';
import { inferEdges } from './infer/infer.ts';
import { type Arc, cyclesOf, liesOnCycle } from './order/cycles.ts';
import { describeKey } from './tree.ts';
import { holdOn, lingering } from './waits.ts';

export const takesItsInstances = (pkg: Manifest): boolean =>
  annotationOf(pkg, ANNOTATION.deleteStrategy) === 'Cascading';

export type PackageWave = Readonly<{
  /** What may be deleted now. */
  deletes: readonly KubeObject[];
  /** One for each of the other instances. */
  waits: readonly Wait[];
}>;

/** From each instance to those that have to outlast it. A reference that lies on a cycle is given up. */
function arcsAmong(instances: readonly KubeObject[]): Arc[] {
  const keys = new Map(instances.map((object) => [object.metadata.uid, keyOf(object)]));
  const present = new Set(keys.values());
  const beneath = instances.flatMap((object) => {
    const claim = claimRefOf(object);
    const from = keys.get(controllerOf(object)?.uid ?? '') ?? (claim && refKey(claim));
    return from && present.has(from) ? [{ from, to: keyOf(object) }] : [];
  });
  // Claims and composites order what is beneath them by themselves.
  const inferred = inferEdges(instances.filter((object) => !isClaim(object) && !isComposite(object)));
  const cycles = cyclesOf([...beneath, ...inferred]);
  return [
    ...beneath,
    ...inferred.filter((edge) => edge.source === 'provider-config' || !liesOnCycle(edge, cycles)),
  ];
}

/** What has an owner is left to that owner, which would only make it again. */
export function decidePackageWave(pkg: Manifest, instances: readonly KubeObject[]): PackageWave {
  const cascades = takesItsInstances(pkg);
  const arcsTo = indexBy(cascades ? arcsAmong(instances) : [], ({ to }) => to);

  function waitFor(object: KubeObject): Wait | undefined {
    if (isDeleting(object)) return lingering(object);
    if (!cascades) {
      const way = `Delete it, or annotate the ${pkg.kind} with ${ANNOTATION.deleteStrategy}=Cascading`;
      return waitOn(object, 'InUse', `it is an instance, and is still served. ${way}`);
    }
    const hold = holdOn(object, () => []);
    if (hold?.reason === 'Protected') return hold;
    const earlier = (arcsTo.get(keyOf(object)) ?? []).map(({ from }) => describeKey(from));
    if (earlier.length > 0)
      return waitOn(object, 'DependentsRemain', `goes after ${listSome([...new Set(earlier)])}`);
    const owner = controllerOf(object);
    return owner ? waitOn(object, 'InUse', `it goes when its owner ${describeRef(owner)} is deleted`) : hold;
  }

  const waits = instances.map(waitFor);
  return {
    deletes: instances.filter((_, index) => !waits[index]),
    waits: waits.flatMap((wait) => (wait ? [{ ...wait, resource: undefined }] : [])),
  };
}
