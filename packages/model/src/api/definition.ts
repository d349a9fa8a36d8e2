import { ANNOTATION, annotationOf, type Kind, type Manifest, type Propagation } from '../objects/index.ts';
import { deleteGraceOf } from './settings.ts';
import { XRD, type XrdSpec } from './xrd.ts';

/** An API that an XRD defines, in the terms that controllers and commands need. */
export type Definition<Xrd extends Manifest = Manifest> = Readonly<{
  xrd: Xrd;
  spec: XrdSpec;
  composite: Kind;
  claim?: Kind;
  enforcedDeletePolicy?: Propagation;
  allowOrphan: boolean;
  deleteGraceMs?: number;
  /** It is moving to or from Crossplane, whose controllers may be running. */
  onStandby: boolean;
}>;

export function definitionOf<Xrd extends Manifest>(xrd: Xrd): Definition<Xrd> {
  const { spec, status } = XRD.parse(xrd);
  // The status names the last version that worked, so a broken edit does not stop the API.
  const referenceable = spec.versions.find((version) => version.referenceable);
  const apiVersion =
    status?.controllers?.compositeResourceType?.apiVersion || `${spec.group}/${referenceable?.name}`;
  const enforced = annotationOf(xrd, ANNOTATION.enforcedDeletePolicy);
  return {
    xrd,
    spec,
    composite: { apiVersion, kind: spec.names.kind },
    claim: spec.claimNames && { apiVersion, kind: spec.claimNames.kind },
    // A bad value reads as the more careful policy.
    enforcedDeletePolicy: enforced === undefined || enforced === 'Background' ? enforced : 'Foreground',
    allowOrphan: annotationOf(xrd, ANNOTATION.allowOrphan) === 'true',
    deleteGraceMs: deleteGraceOf(xrd),
    onStandby: annotationOf(xrd, ANNOTATION.standby) !== undefined,
  };
}

/** Claims first, which is the order in which they go. */
export const crdNamesOf = ({ group, names, claimNames }: XrdSpec): string[] =>
  [claimNames, names].flatMap((kind) => (kind ? [`${kind.plural}.${group}`] : []));
