import { withoutHolds } from './holds.ts';
import { filterEntries, type JsonObject } from './json.ts';
import { ANNOTATION, LABEL } from './keys.ts';
import { annotationOf, type Labels, type Manifest, refOf } from './object.ts';
import { asClaim } from './views.ts';

/** Kubernetes' own keys, and the marks by which a GitOps tool would take the composite for its own and prune it. */
const LOCAL_PREFIX = /(kubernetes\.io|k8s\.io|argoproj\.io|fluxcd\.io|helm\.sh|k14s\.io|^leafward\.dev)$/;
/** These say which tree an object is in, and a claim's author must not choose that. */
const TREE_KEYS: readonly string[] = [LABEL.composite, ANNOTATION.resourceName];

const passedDown = (entries: Labels): Labels =>
  filterEntries(entries, (key) => !(LOCAL_PREFIX.test(key.split('/')[0] ?? '') || TREE_KEYS.includes(key)));

const NEVER_PASSED_DOWN = [
  'resourceRef',
  'compositeDeletePolicy',
  'writeConnectionSecretToRef',
  'resourceRefs',
];

/** What a composite takes from its claim, whatever the XRD says. */
export function inheritedFrom(claim: Manifest) {
  const { name, namespace = '', labels, annotations } = claim.metadata;
  const spec = filterEntries(asClaim(claim).spec, (field) => !NEVER_PASSED_DOWN.includes(field));
  return {
    labels: {
      ...passedDown(withoutHolds(labels, 'labels')),
      [LABEL.claimName]: name,
      [LABEL.claimNamespace]: namespace,
    },
    annotations: passedDown(withoutHolds(annotations, 'annotations')),
    spec: { ...spec, claimRef: refOf(claim) },
  };
}

/** Crossplane's name for who applies a claim's spec to its composite. */
export const CLAIM_MANAGER = 'apiextensions.crossplane.io/claim';

// Two fields of a claim mean something else on a composite, or nothing. `restore` needs them to make the claim again.

export function recordOfClaimOnlyFields(claim: Manifest): Labels {
  const { compositeDeletePolicy, writeConnectionSecretToRef } = asClaim(claim).spec ?? {};
  const record = {
    [ANNOTATION.claimDeletePolicy]: compositeDeletePolicy ?? '',
    [ANNOTATION.claimSecret]: writeConnectionSecretToRef?.name ?? '',
  };
  return filterEntries(record, (_, value) => value !== '');
}

export function claimOnlyFieldsOf(composite: Manifest): JsonObject {
  const name = annotationOf(composite, ANNOTATION.claimSecret);
  return {
    compositeDeletePolicy: annotationOf(composite, ANNOTATION.claimDeletePolicy),
    writeConnectionSecretToRef: name ? { name } : undefined,
  };
}
