import {
  dig,
  digRecord,
  digString,
  hasLabels,
  isDeleting,
  isOwnedBy,
  type JsonObject,
  type KubeObject,
  LABEL,
  type Labels,
  labelOf,
  type Manifest,
  sameKind,
  UserError,
} from '@leafward/model';
import { COMPOSITION, COMPOSITION_REVISION, type Definition } from '@leafward/model/api';

export type Catalog = Readonly<{
  composition(name: string): KubeObject | undefined;
  compositions(): readonly KubeObject[];
  revision(name: string): KubeObject | undefined;
  revisionsOf(compositionName: string): readonly KubeObject[];
}>;

export type Selection = Readonly<{
  compositionName: string;
  /** Undefined for a moment after a Composition is created. */
  revision: KubeObject | undefined;
  /** The machinery fields that record the choice. */
  record: JsonObject;
}>;

export const machineryIn = ({ spec }: Definition, composite: Manifest): JsonObject =>
  (spec.scope === 'LegacyCluster'
    ? digRecord(composite, 'spec')
    : digRecord(composite, 'spec', 'crossplane')) ?? {};

const labelsIn = (selector: unknown) => digRecord(selector, 'matchLabels') as Labels | undefined;

const describeLabels = (labels: Labels = {}) =>
  Object.entries(labels)
    .map((pair) => pair.join('='))
    .join(',');

function selectComposition(
  { spec, composite: type }: Definition,
  machinery: JsonObject,
  catalog: Catalog,
): string {
  const labels = labelsIn(machinery.compositionSelector);
  const named =
    spec.enforcedCompositionRef?.name ??
    digString(machinery, 'compositionRef', 'name') ??
    (labels ? undefined : spec.defaultCompositionRef?.name);
  if (named) return named;
  const [first] = catalog
    .compositions()
    .filter((composition) => {
      const { apiVersion, kind } = COMPOSITION.parse(composition).spec.compositeTypeRef;
      return apiVersion === type.apiVersion && kind === type.kind && !isDeleting(composition);
    })
    .filter((composition) => hasLabels(composition, labels))
    // Crossplane picks at random. A retry should pick what the first try did.
    .map(({ metadata }) => metadata.name)
    .sort();
  if (first) return first;
  const wanted = `Composition for ${type.kind} in ${type.apiVersion}`;
  throw new UserError(
    labels
      ? `compositionSelector: no ${wanted} has the labels ${describeLabels(labels)}`
      : `there is no ${wanted}`,
  );
}

function latestRevision(compositionName: string, labels: Labels | undefined, catalog: Catalog) {
  const composition = catalog.composition(compositionName);
  if (!composition) throw new UserError(`compositionRef: Composition ${compositionName} does not exist`);
  const revisions = catalog
    .revisionsOf(compositionName)
    .filter((revision) => isOwnedBy(revision, composition));
  const number = (revision: KubeObject) => Number(dig(revision, 'spec', 'revision'));
  const [latest] = revisions.filter((it) => hasLabels(it, labels)).sort((a, b) => number(b) - number(a));
  if (latest || revisions.length === 0) return latest;
  throw new UserError(
    `compositionRevisionSelector: no revision of Composition ${compositionName} has the labels ${describeLabels(labels)}`,
  );
}

/** Chooses the Composition and its revision by Crossplane's rules. */
export function select(definition: Definition, composite: Manifest, catalog: Catalog): Selection {
  const machinery = machineryIn(definition, composite);
  const compositionName = selectComposition(definition, machinery, catalog);
  const current = digString(machinery, 'compositionRevisionRef', 'name');
  const isManual = machinery.compositionUpdatePolicy === 'Manual';
  const selector =
    machinery.compositionRevisionSelector ??
    (current ? undefined : definition.spec.defaultCompositionRevisionSelector);

  const pinned = isManual && current ? catalog.revision(current) : undefined;
  if (isManual && current && !pinned) {
    throw new UserError(`compositionRevisionRef: CompositionRevision ${current} does not exist`);
  }
  // A pin must not be a way around the XRD's enforced Composition.
  if (
    pinned &&
    definition.spec.enforcedCompositionRef &&
    labelOf(pinned, LABEL.compositionName) !== compositionName
  ) {
    throw new UserError(
      `compositionRevisionRef: ${current} is not a revision of the enforced Composition ${compositionName}`,
    );
  }
  const revision =
    pinned ?? latestRevision(compositionName, isManual ? undefined : labelsIn(selector), catalog);

  const type = revision && COMPOSITION_REVISION.parse(revision).spec.compositeTypeRef;
  if (type && !(sameKind(type, composite) && type.apiVersion === composite.apiVersion)) {
    throw new UserError(
      `Composition ${compositionName}: spec.compositeTypeRef is ${type.kind} in ${type.apiVersion}, not ${composite.kind} in ${composite.apiVersion}`,
    );
  }
  const record = {
    compositionRef: { name: compositionName },
    compositionRevisionRef: revision && { name: revision.metadata.name },
    compositionRevisionSelector: selector,
  };
  return { compositionName, revision, record };
}
