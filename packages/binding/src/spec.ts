import {
  ANNOTATION,
  annotationOf,
  type Claim,
  type Composite,
  FINALIZER,
  filterEntries,
  finalizersOf,
  inheritedFrom,
  type JsonObject,
  type Labels,
  type Manifest,
  protectionPassedDown,
  recordOfClaimOnlyFields,
} from '@leafward/model';
import type { Definition } from '@leafward/model/api';
import { argoTreeAnnotations } from './argocd.ts';
import { echoedSelection, withheldSelection } from './selection.ts';

export type Pair = Readonly<{
  definition: Definition;
  claim: Claim;
  compositeName: string;
  /** Undefined until it is created. */
  composite: Composite | undefined;
}>;

function externalNameOf({ composite }: Pair): Labels {
  const name = composite && annotationOf(composite, ANNOTATION.externalName);
  return name ? { [ANNOTATION.externalName]: name } : {};
}

/** What the claim must record before its composite is written: as a merge patch, and the claim after that. */
export function claimRecord(pair: Pair, mirrored: JsonObject): { patch: JsonObject; recorded: Claim } {
  const { definition, claim, compositeName, composite } = pair;
  // A restored pair shares the old token until the composite has taken the new one.
  const handingOver = composite && annotationOf(composite, ANNOTATION.binding) !== claim.metadata.uid;
  const binding = (handingOver && annotationOf(claim, ANNOTATION.binding)) || claim.metadata.uid;
  const finalizers = [...new Set([...finalizersOf(claim), FINALIZER.claim])];
  const annotations = { [ANNOTATION.binding]: binding, ...externalNameOf(pair) };
  const spec = { resourceRef: { ...definition.composite, name: compositeName }, ...mirrored };
  return {
    patch: { metadata: { finalizers, annotations }, spec },
    recorded: {
      ...claim,
      metadata: {
        ...claim.metadata,
        finalizers,
        annotations: { ...claim.metadata.annotations, ...annotations },
      },
      spec: { ...claim.spec, ...spec },
    },
  };
}

/** The composite as its claim wants it, and the part of that whose change is worth a write. */
export function compositeManifest(pair: Pair, namespaceUid: string) {
  const { definition, claim, compositeName, composite } = pair;
  const inherited = inheritedFrom(claim);
  const without = (fields: readonly string[], spec: JsonObject) =>
    filterEntries(spec, (it) => !fields.includes(it));
  const spec = without(withheldSelection(pair), inherited.spec);
  const metadata = {
    name: compositeName,
    labels: inherited.labels,
    annotations: {
      ...inherited.annotations,
      ...externalNameOf(pair),
      ...protectionPassedDown(claim, composite),
      ...filterEntries(claim.metadata.annotations, (key) => key === ANNOTATION.parentEdits),
      [ANNOTATION.binding]: claim.metadata.uid,
      ...argoTreeAnnotations(definition.xrd, claim),
      [ANNOTATION.claimNamespaceUid]: namespaceUid,
      ...recordOfClaimOnlyFields(claim),
    },
  };
  const manifest = { ...definition.composite, metadata, spec } satisfies Manifest;
  return { manifest, tracked: { ...manifest, spec: without(echoedSelection(pair), spec) } };
}
