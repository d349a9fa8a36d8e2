import {
  ANNOTATION,
  digRecord,
  filterEntries,
  type KubeObject,
  LABEL,
  type Manifest,
  ownedLabel,
  ownersWith,
  sha256,
  UserError,
  withoutHolds,
} from '@leafward/model';
import {
  COMPOSITION_REVISION,
  compositionLabelFor,
  MAX_COMPOSITION_NAME,
  ROLLOUT_REPORT,
  revisionName,
} from '@leafward/model/api';

const OWN_LABELS: readonly string[] = [LABEL.compositionName, LABEL.compositionHash, LABEL.kept];
/** A copy of a Composition's protection would outlast its lifting. */
const OWN_ANNOTATIONS: readonly string[] = [ANNOTATION.uid, ANNOTATION.protected, ...ROLLOUT_REPORT];
const TOOL_ANNOTATION = /^(kubectl\.kubernetes\.io|argocd\.argoproj\.io)\//;

// Crossplane hashes Go's rendering of its own types, so revisions that it made are matched by content.
export const contentOf = ({ metadata, spec }: Manifest) => ({
  labels: filterEntries(withoutHolds(metadata.labels, 'labels'), (key) => !OWN_LABELS.includes(key)),
  annotations: filterEntries(
    withoutHolds(metadata.annotations, 'annotations'),
    (key) => !OWN_ANNOTATIONS.includes(key) && !TOOL_ANNOTATION.test(key),
  ),
  spec: filterEntries(digRecord(spec), (field) => field !== 'revision'),
});

/** The "owned" hold keeps the garbage collector off a revision, so a foreground delete must not wait for it. */
export const ownersFor = (revision: Manifest, composition: KubeObject) =>
  ownersWith(revision, composition).map((owner) =>
    owner.controller ? { ...owner, blockOwnerDeletion: false } : owner,
  );

export function newRevision(
  composition: KubeObject,
  history: readonly KubeObject[],
  number: number,
): Manifest {
  const { name } = composition.metadata;
  if (name.length > MAX_COMPOSITION_NAME) {
    throw new UserError(
      `metadata.name: must have at most ${MAX_COMPOSITION_NAME} characters, to leave room for a revision's suffix`,
    );
  }
  const content = contentOf(composition);
  // A revision that someone edited keeps its name, so the next number goes into the hash of its successor.
  const hashOf = (salt: string) => sha256(JSON.stringify(content) + salt).slice(0, 63);
  const isTaken = history.some(({ metadata }) => metadata.name === revisionName(name, hashOf('')));
  const hash = hashOf(isTaken ? String(number) : '');
  const labels = {
    [LABEL.compositionName]: compositionLabelFor(name),
    [LABEL.compositionHash]: hash,
    ...ownedLabel(composition),
  };
  const revision = {
    apiVersion: COMPOSITION_REVISION.apiVersion,
    kind: COMPOSITION_REVISION.kind,
    metadata: {
      name: revisionName(name, hash),
      labels: { ...content.labels, ...labels },
      annotations: content.annotations,
    },
    spec: { ...content.spec, revision: number },
  };
  return {
    ...revision,
    metadata: { ...revision.metadata, ownerReferences: ownersFor(revision, composition) },
  };
}
