import { finalizersWith } from '@leafward/core';
import {
  ANNOTATION,
  annotationOf,
  digRecord,
  FINALIZER,
  filterEntries,
  inheritedFrom,
  type JsonObject,
  type KubeObject,
  type Manifest,
  protectionPassedDown,
} from '@leafward/model';
import type { Definition } from '@leafward/model/api';
import { argoTreeAnnotations } from './argocd.ts';

export const CLAIM_MANAGER = 'apiextensions.crossplane.io/claim';

/** Fields that the composite fills in and the claim then mirrors. Their coming and going changes nothing. */
const MIRRORED = ['compositionRef', 'compositionRevisionRef', 'compositionRevisionSelector'];

export type Pair = Readonly<{
  definition: Definition;
  claim: KubeObject;
  compositeName: string;
  /** Undefined until it is created. */
  composite: KubeObject | undefined;
}>;

const specOf = (object: Manifest | undefined): JsonObject => digRecord(object, 'spec') ?? {};

const isManual = ({ definition, claim, composite }: Pair): boolean =>
  (specOf(claim).compositionUpdatePolicy ??
    specOf(composite).compositionUpdatePolicy ??
    definition.spec.defaultCompositionUpdatePolicy) === 'Manual';

/** What the claim must record before its composite is written, as a merge patch. */
export function claimPatch(pair: Pair): JsonObject {
  const { definition, claim, compositeName, composite } = pair;
  const own = specOf(claim);
  const theirs = specOf(composite);
  // A restored pair shares the old token until the composite has taken the new one.
  const handingOver = composite && annotationOf(composite, ANNOTATION.binding) !== claim.metadata.uid;
  const binding = (handingOver && annotationOf(claim, ANNOTATION.binding)) || claim.metadata.uid;
  return {
    metadata: {
      finalizers: finalizersWith(claim, FINALIZER.claim),
      annotations: {
        [ANNOTATION.binding]: binding,
        [ANNOTATION.externalName]: composite && annotationOf(composite, ANNOTATION.externalName),
      },
    },
    spec: {
      resourceRef: { ...definition.composite, name: compositeName },
      compositionRef:
        own.compositionRef && !definition.spec.enforcedCompositionRef ? undefined : theirs.compositionRef,
      compositionRevisionSelector: own.compositionRevisionSelector
        ? undefined
        : theirs.compositionRevisionSelector,
      compositionRevisionRef: isManual(pair) ? undefined : theirs.compositionRevisionRef,
    },
  };
}

/** The composite as its claim wants it, and the part of that whose field names are tracked. */
export function compositeManifest(
  pair: Pair,
  namespaceUid: string,
): { manifest: Manifest; tracked: Manifest } {
  const { definition, claim, compositeName, composite } = pair;
  const inherited = inheritedFrom(claim);
  const withheld = [
    ...(definition.spec.enforcedCompositionRef ? ['compositionRef'] : []),
    ...(isManual(pair) ? [] : ['compositionRevisionRef']),
  ];
  const spec = filterEntries<unknown>(inherited.spec, (field) => !withheld.includes(field));
  const externalName = composite && annotationOf(composite, ANNOTATION.externalName);
  const metadata = {
    name: compositeName,
    labels: inherited.labels,
    annotations: {
      ...inherited.annotations,
      ...(externalName && { [ANNOTATION.externalName]: externalName }),
      ...protectionPassedDown(claim, composite),
      ...filterEntries(claim.metadata.annotations, (key) => key === ANNOTATION.parentEdits),
      [ANNOTATION.binding]: claim.metadata.uid,
      ...argoTreeAnnotations(definition.xrd, claim),
      [ANNOTATION.claimNamespaceUid]: namespaceUid,
    },
  };
  const manifest = { ...definition.composite, metadata, spec };
  return {
    manifest,
    tracked: { ...manifest, spec: filterEntries(spec, (field) => !MIRRORED.includes(field)) },
  };
}
