import {
  controllerRefTo,
  dig,
  digRecord,
  filterEntries,
  isOwnedBy,
  type JsonObject,
  type KubeObject,
  LABEL,
  type Manifest,
  sameJson,
  sha256,
  withoutHolds,
} from '@leafward/model';
import { COMPOSITION_REVISION } from '@leafward/model/api';

export type RevisionStep =
  | Readonly<{ do: 'create'; manifest: Manifest }>
  | Readonly<{ do: 'patch'; revision: KubeObject; patch: JsonObject }>;

const REVISION_LABELS: readonly string[] = [LABEL.compositionName, LABEL.compositionHash];

// Crossplane hashes Go's rendering of its own types, so revisions that it made are matched by content.
function contentOf({ metadata, spec }: Manifest) {
  return {
    labels: filterEntries(withoutHolds(metadata.labels, 'labels'), (key) => !REVISION_LABELS.includes(key)),
    annotations: filterEntries(
      withoutHolds(metadata.annotations, 'annotations'),
      (key) => !/^(kubectl\.kubernetes\.io|argocd\.argoproj\.io)\//.test(key),
    ),
    spec: filterEntries(digRecord(spec), (field) => field !== 'revision'),
  };
}

const numberOf = (revision: KubeObject) => Number(dig(revision, 'spec', 'revision'));

/** Makes the Composition's current content its highest-numbered revision. */
export function decideRevisions(composition: KubeObject, revisions: readonly KubeObject[]): RevisionStep[] {
  const ownerReferences = [controllerRefTo(composition)];
  const unowned = revisions.filter((revision) => !isOwnedBy(revision, composition));
  // A restore drops owner references.
  if (unowned.length > 0) {
    return unowned.map((revision) => ({ do: 'patch', revision, patch: { metadata: { ownerReferences } } }));
  }

  const content = contentOf(composition);
  const newestFirst = revisions.toSorted((a, b) => numberOf(b) - numberOf(a));
  const next = newestFirst[0] ? numberOf(newestFirst[0]) + 1 : 1;
  const current = newestFirst.find((revision) => sameJson(contentOf(revision), content));
  if (current) {
    return current === newestFirst[0]
      ? []
      : [{ do: 'patch', revision: current, patch: { spec: { revision: next } } }];
  }

  const { name } = composition.metadata;
  // A revision that someone edited keeps its name, so the next number goes into the hash of its successor.
  const hashOf = (salt: string) => sha256(JSON.stringify(content) + salt).slice(0, 63);
  const nameOf = (hash: string) => `${name}-${hash.slice(0, 7)}`;
  const isTaken = revisions.some(({ metadata }) => metadata.name === nameOf(hashOf('')));
  const hash = hashOf(isTaken ? String(next) : '');
  const manifest = {
    apiVersion: COMPOSITION_REVISION.apiVersion,
    kind: COMPOSITION_REVISION.kind,
    metadata: {
      name: nameOf(hash),
      labels: { ...content.labels, [LABEL.compositionName]: name, [LABEL.compositionHash]: hash },
      annotations: content.annotations,
      ownerReferences,
    },
    spec: { ...content.spec, revision: next },
  };
  return [{ do: 'create', manifest }];
}
