import {
  controllerOf,
  dig,
  digRecord,
  hasLabels,
  isDeleting,
  isOwnedBy,
  type JsonObject,
  type KubeObject,
  LABEL,
  type LabelSelector,
  labelOf,
  type Manifest,
  type SelectionFields,
  sameJson,
  sameKind,
  sha256,
  UserError,
  type Wait,
} from '../objects/index.ts';
import { COMPOSITION, COMPOSITION_REVISION } from './composition.ts';
import type { Definition } from './definition.ts';
import { rolloutsIn } from './rollout.ts';
import { gatedRevision } from './rollout-gate.ts';

export type Catalog = Readonly<{
  composition(name: string): KubeObject | undefined;
  compositions(): readonly KubeObject[];
  revision(name: string): KubeObject | undefined;
  /** Whatever carries the label with this Composition's name. */
  revisionsOf(compositionName: string): readonly KubeObject[];
  /** Its CompositionRollout. A catalog without this gives the revision that a composite has after all stages. */
  rolloutRecord?(compositionName: string, forComposite: Manifest): KubeObject | undefined;
}>;

export type Selection = Readonly<{
  compositionName: string;
  /** Undefined for a moment after a Composition is created. */
  revision: KubeObject | undefined;
  /** The revisions that it may have, newest first. A rollout can keep it from the first. None if it is pinned. */
  matching: readonly KubeObject[];
  /** The machinery fields that record the choice. */
  record: JsonObject;
  /** Why the revision is not the one that the spec asks for. The composite is composed, and is not Synced. */
  problems: readonly string[];
  /** Selectors that have no effect, because a reference comes first. */
  waits: readonly Wait[];
}>;

export const machineryIn = ({ spec }: Pick<Definition, 'spec'>, composite: Manifest): SelectionFields =>
  (spec.scope === 'LegacyCluster'
    ? digRecord(composite, 'spec')
    : digRecord(composite, 'spec', 'crossplane')) ?? {};

export const revisionNumberOf = (revision: Manifest): number => Number(dig(revision, 'spec', 'revision'));

export const revisionName = (compositionName: string, hash: string): string =>
  `${compositionName}-${hash.slice(0, 7)}`;

/** A revision's name is that of its Composition and eight characters more. */
export const MAX_COMPOSITION_NAME = 253 - 8;

/** A Composition's name as its revisions' label has it, which takes only 63 characters. */
export const compositionLabelFor = (name: string): string =>
  name.length <= 63 ? name : `${name.slice(0, 54)}-${sha256(name).slice(0, 8)}`;

/** The Composition that a revision's label names. */
export function compositionNameOf(revision: Manifest): string | undefined {
  const label = labelOf(revision, LABEL.compositionName);
  const stem = revision.metadata.name.slice(0, -8);
  return label === compositionLabelFor(stem) ? stem : label;
}

/** Labels can be copied, so a revision also has the Composition as its controller, or the name that it was given. */
function isRevisionOf(compositionName: string, revision: Manifest): boolean {
  const controller = controllerOf(revision);
  return controller
    ? sameKind(controller, COMPOSITION) && controller.name === compositionName
    : revision.metadata.name ===
        revisionName(compositionName, labelOf(revision, LABEL.compositionHash) ?? '');
}

/** The Composition's revisions among these, newest first. */
export const historyOf = (compositionName: string, labelled: readonly KubeObject[]): KubeObject[] =>
  labelled
    .filter((revision) => isRevisionOf(compositionName, revision))
    .sort((a, b) => revisionNumberOf(b) - revisionNumberOf(a));

const describeLabels = (selector: LabelSelector | undefined) =>
  Object.entries(selector?.matchLabels ?? {})
    .map((pair) => pair.join('='))
    .join(',');

/** `pinnedTo` is the Composition of the revision that a Manual composite names. */
export function selectComposition(
  { spec, composite: type }: Pick<Definition, 'composite'> & Readonly<{ spec: Partial<Definition['spec']> }>,
  { compositionRef, compositionSelector }: SelectionFields,
  catalog: Readonly<{ compositions(): readonly Manifest[] }>,
  pinnedTo?: string,
): string {
  const labels = compositionSelector?.matchLabels;
  const named =
    spec.enforcedCompositionRef?.name ||
    compositionRef?.name ||
    (labels ? undefined : (pinnedTo ?? spec.defaultCompositionRef?.name));
  if (named) return named;
  const candidates = catalog
    .compositions()
    .filter((composition) => {
      const { apiVersion, kind } = COMPOSITION.parse(composition).spec.compositeTypeRef;
      return apiVersion === type.apiVersion && kind === type.kind && !isDeleting(composition);
    })
    .filter((composition) => hasLabels(composition, labels))
    // Crossplane picks at random. A retry should pick what the first try did.
    .map(({ metadata }) => metadata.name)
    .sort();
  const chosen = candidates.find((name) => name === pinnedTo) ?? candidates[0];
  if (chosen) return chosen;
  const wanted = `Composition for ${type.kind} in ${type.apiVersion}`;
  throw new UserError(
    labels
      ? `compositionSelector: no ${wanted} has the labels ${describeLabels(compositionSelector)}`
      : `there is no ${wanted}`,
  );
}

type Choice = Readonly<{
  revision: KubeObject | undefined;
  matching?: readonly KubeObject[];
  problem?: string;
}>;

function newestRevision(
  composite: Manifest,
  name: string,
  selector: LabelSelector | undefined,
  current: KubeObject | undefined,
  catalog: Catalog,
): Choice {
  const composition = catalog.composition(name);
  if (!composition) {
    const missing = `compositionRef: Composition ${name} does not exist`;
    if (!current || compositionNameOf(current) !== name) throw new UserError(missing);
    return {
      revision: current,
      problem: `${missing}. Its revision ${current.metadata.name} stays in use until it is back`,
    };
  }
  const history = historyOf(name, catalog.revisionsOf(name));
  const matching = history.filter((revision) => hasLabels(revision, selector?.matchLabels));
  const [newest] = matching;
  // A Composition that has come back takes up its revisions one by one, and an older one must not win meanwhile.
  if (newest && !isOwnedBy(newest, composition)) return { revision: undefined, matching };
  if (newest && !catalog.rolloutRecord) return { revision: newest, matching };
  if (newest) {
    const record = rolloutsIn(catalog.rolloutRecord?.(name, composite));
    const currentName = current?.metadata.name;
    return { revision: gatedRevision({ composite, composition, matching, currentName, record }), matching };
  }
  if (history.length === 0) return { revision: undefined };
  throw new UserError(
    `compositionRevisionSelector: no revision of Composition ${name} has the labels ${describeLabels(selector)}`,
  );
}

function pinnedRevision({ spec }: Definition, name: string, pinned: KubeObject, catalog: Catalog): Choice {
  const pinnedTo = compositionNameOf(pinned);
  if (pinnedTo === name) return { revision: pinned };
  const [newest] = historyOf(name, catalog.revisionsOf(name));
  const way = `set compositionRevisionRef to ${newest?.metadata.name ?? 'one of its revisions'}, or compositionUpdatePolicy to Automatic`;
  // A pin must not be a way around the XRD's enforced Composition.
  if (spec.enforcedCompositionRef) {
    throw new UserError(
      `compositionRevisionRef: ${pinned.metadata.name} is not a revision of the enforced Composition ${name}; ${way}`,
    );
  }
  const problem = `compositionRef: Composition ${name} is not in use, since the Manual policy keeps revision ${pinned.metadata.name}. To move to ${name}, ${way}`;
  return { revision: pinned, problem: pinnedTo && problem };
}

function ignoredSelectors(
  { spec }: Definition,
  { compositionSelector, compositionRevisionSelector }: SelectionFields,
  composition: KubeObject | undefined,
  pinned: KubeObject | undefined,
): string[] {
  const ignored: string[] = [];
  if (composition && !hasLabels(composition, compositionSelector?.matchLabels)) {
    const why = spec.enforcedCompositionRef
      ? 'the XRD enforces it'
      : 'compositionRef names it. Remove compositionRef to choose again';
    ignored.push(
      `compositionSelector: Composition ${composition.metadata.name} lacks the labels ${describeLabels(compositionSelector)}, but ${why}`,
    );
  }
  const isDefault = sameJson(compositionRevisionSelector, spec.defaultCompositionRevisionSelector);
  if (pinned && !isDefault && !hasLabels(pinned, compositionRevisionSelector?.matchLabels)) {
    ignored.push(
      `compositionRevisionSelector: revision ${pinned.metadata.name} lacks the labels ${describeLabels(compositionRevisionSelector)}, but the Manual policy keeps it. Set compositionUpdatePolicy to Automatic to follow the selector`,
    );
  }
  return ignored;
}

/** Chooses the Composition and its revision by Crossplane's rules, and says which wishes those rules overrule. */
export function select(definition: Definition, composite: Manifest, catalog: Catalog): Selection {
  const fields = machineryIn(definition, composite);
  const isManual = fields.compositionUpdatePolicy === 'Manual';
  const currentName = fields.compositionRevisionRef?.name;
  const current = currentName ? catalog.revision(currentName) : undefined;
  if (isManual && currentName && !current) {
    throw new UserError(`compositionRevisionRef: CompositionRevision ${currentName} does not exist`);
  }
  const pinned = isManual ? current : undefined;
  const name = selectComposition(definition, fields, catalog, pinned && compositionNameOf(pinned));
  const selector =
    fields.compositionRevisionSelector ??
    (currentName ? undefined : definition.spec.defaultCompositionRevisionSelector);
  const {
    revision,
    matching = [],
    problem,
  } = pinned
    ? pinnedRevision(definition, name, pinned, catalog)
    : newestRevision(composite, name, isManual ? undefined : selector, current, catalog);

  const type = revision && COMPOSITION_REVISION.parse(revision).spec.compositeTypeRef;
  if (type && !(type.kind === composite.kind && type.apiVersion === composite.apiVersion)) {
    throw new UserError(
      `Composition ${name}: spec.compositeTypeRef is ${type.kind} in ${type.apiVersion}, not ${composite.kind} in ${composite.apiVersion}`,
    );
  }
  return {
    compositionName: name,
    revision,
    matching,
    record: {
      compositionRef: { name },
      compositionRevisionRef: revision && { name: revision.metadata.name },
      compositionRevisionSelector: selector,
    },
    problems: problem ? [problem] : [],
    waits: ignoredSelectors(definition, fields, catalog.composition(name), pinned).map((message) => ({
      kind: composite.kind,
      name: composite.metadata.name,
      reason: 'SelectionIgnored',
      message,
    })),
  };
}
