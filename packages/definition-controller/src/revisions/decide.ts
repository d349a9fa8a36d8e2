import { contentOf, newRevision, ownersFor } from '@leafward/definition/revisions';
import {
  ANNOTATION,
  annotationOf,
  controllerOf,
  holdsOn,
  isDeleting,
  isOwnedBy,
  type JsonObject,
  type KubeObject,
  LABEL,
  labelOf,
  type Manifest,
  ownedLabel,
  ownersOf,
  sameJson,
} from '@leafward/model';
import { revisionNumberOf } from '@leafward/model/api';

export type Observed = Readonly<{
  /** Undefined once it is gone. */
  composition: KubeObject | undefined;
  /** Newest first. */
  history: readonly KubeObject[];
  /** False beside Crossplane, which makes and numbers the revisions. */
  makesRevisions: boolean;
  /** Whether Leafward, and not Crossplane, runs the composites of this revision. */
  isServed(revision: KubeObject): boolean;
  /** The revisions that a claim or composite names. It is read only once the Composition is gone. */
  inUse: ReadonlySet<string>;
}>;

export type Step =
  | Readonly<{ do: 'create'; manifest: Manifest }>
  | Readonly<{ do: 'patch'; revision: KubeObject; patch: JsonObject }>
  | Readonly<{ do: 'delete'; revision: KubeObject }>;

const isStamped = (revision: KubeObject) => annotationOf(revision, ANNOTATION.uid) === revision.metadata.uid;
const stampOf = (revision: KubeObject) => ({ [ANNOTATION.uid]: revision.metadata.uid });

/** Makes the revision the Composition's and holds it: after a restore, an upgrade, or the Composition's return. */
function takeUp(revision: KubeObject, composition: KubeObject, number?: number): Step[] {
  const isHeld =
    isOwnedBy(revision, composition) &&
    !controllerOf(revision)?.blockOwnerDeletion &&
    labelOf(revision, LABEL.owned) === composition.metadata.uid;
  if (isHeld && isStamped(revision) && number === undefined) return [];
  const metadata = {
    ownerReferences: ownersFor(revision, composition),
    labels: { ...ownedLabel(composition), [LABEL.kept]: null },
    annotations: stampOf(revision),
  };
  return [{ do: 'patch', revision, patch: { metadata, spec: { revision: number } } }];
}

/** The present content becomes the newest revision first, so that no composite follows an older one meanwhile. */
function followComposition(composition: KubeObject, history: readonly KubeObject[]): Step[] {
  const [newest] = history;
  const next = newest ? revisionNumberOf(newest) + 1 : 1;
  const content = contentOf(composition);
  const current = history.find((revision) => sameJson(contentOf(revision), content));
  const first: Step[] = current
    ? takeUp(current, composition, current === newest ? undefined : next)
    : [{ do: 'create', manifest: newRevision(composition, history, next) }];
  return [
    ...first,
    ...history.flatMap((revision) => (revision === current ? [] : takeUp(revision, composition))),
  ];
}

/** Whether its Composition was deleted from over it. An orphan delete or a restore leaves neither sign. */
export const isLeftBehind = ({ isServed }: Pick<Observed, 'isServed'>, revision: KubeObject): boolean =>
  labelOf(revision, LABEL.kept) !== undefined ||
  (controllerOf(revision) !== undefined &&
    (isServed(revision) || labelOf(revision, LABEL.owned) !== undefined));

function keep(revision: KubeObject): Step[] {
  if (!controllerOf(revision) && isStamped(revision)) return [];
  const metadata = {
    ownerReferences: ownersOf(revision).filter(({ controller }) => !controller),
    labels: { [LABEL.owned]: null, [LABEL.kept]: 'true' },
    annotations: stampOf(revision),
  };
  return [{ do: 'patch', revision, patch: { metadata } }];
}

function discard(revision: KubeObject): Step[] {
  // It comes from a backup, and its Composition or its users may be yet to come.
  const isRestored = annotationOf(revision, ANNOTATION.uid) !== undefined && !isStamped(revision);
  return isRestored || isDeleting(revision) || holdsOn(revision).length > 0
    ? []
    : [{ do: 'delete', revision }];
}

/** Hands a revision back to the garbage collector. */
const unhold = (revision: KubeObject): Step[] =>
  labelOf(revision, LABEL.owned) || labelOf(revision, LABEL.kept)
    ? [
        {
          do: 'patch',
          revision,
          patch: { metadata: { labels: { [LABEL.owned]: null, [LABEL.kept]: null } } },
        },
      ]
    : [];

export function decide(observed: Observed): Step[] {
  const { composition, history, makesRevisions, isServed, inUse } = observed;
  if (!composition) {
    return history
      .filter((revision) => isLeftBehind(observed, revision))
      .flatMap((revision) => (inUse.has(revision.metadata.name) ? keep(revision) : discard(revision)));
  }
  if (makesRevisions && !isDeleting(composition)) return followComposition(composition, history);
  // What an orphan delete has cut loose stays loose.
  return history
    .filter((revision) => !isDeleting(composition) || isOwnedBy(revision, composition))
    .flatMap((revision) => (isServed(revision) ? takeUp(revision, composition) : unhold(revision)));
}
