import {
  type Children,
  childrenToAdopt,
  lifecycleOf,
  nestingProblem,
  type Observed,
  patchedBy,
  prepareComposite,
} from '@leafward/composition';
import { finalizersWith, isCustomCondition } from '@leafward/core';
import {
  ANNOTATION,
  annotationList,
  conditionsOf,
  FINALIZER,
  isComposite,
  isDeleteStep,
  type KubeObject,
  UserError,
} from '@leafward/model';
import { COMPOSITION_REVISION, isReleasedComposite, select } from '@leafward/model/api';
import { catalogOf } from './catalog.ts';
import type { Context } from './context.ts';
import { observeDestinations } from './destinations.ts';
import { observeEdit } from './edit.ts';
import { observeGrace, observeNamesake, observeRelease } from './grace.ts';
import { chainAbove, observeChildren, terminatingNamespacesOf } from './relatives.ts';
import { render } from './render.ts';
import { publishedSecretOf } from './secrets.ts';
import { observeSteps, storedFormsOf } from './steps.ts';

export type Observation = Observed &
  Readonly<{
    /** Takes the secret values that the render has seen out of a message. */
    redact?(message: string): string;
  }>;

/** Selects the Composition, renders it, and looks up everything that the result refers to. */
async function observeLive(
  context: Context,
  composite: KubeObject,
  children: Children,
): Promise<Observation> {
  const { definition } = context;
  const catalog = catalogOf(context, context.lookup.note);
  const selection = select(definition, composite, catalog);
  const { compositionName, revision } = selection;
  if (!revision) return { stage: 'noRevision', composite, compositionName };
  const ancestors = (await chainAbove(context, composite)).filter(isComposite);
  const problem = nestingProblem(ancestors, compositionName);
  if (problem) throw new UserError(problem);

  const { spec } = COMPOSITION_REVISION.parse(revision);
  const finalizers = finalizersWith(composite, FINALIZER.composite);
  const prepared = prepareComposite(
    { ...composite, metadata: { ...composite.metadata, finalizers } },
    { isLegacy: definition.spec.scope === 'LegacyCluster', selection: selection.record, composition: spec },
  );
  // A step that exists is left from a delete that was undone. The next delete needs a new one.
  const current = children.owned.filter((child) => !isDeleteStep(child));
  const { outcome, redact, effectOf } = await render(context, prepared, current, spec);
  const root = ancestors.at(-1) ?? composite;
  const common = { composite, definition, children, prepared, root, redact };
  if (!outcome.ok) {
    return {
      ...common,
      stage: 'renderFailed',
      failed: outcome,
      terminatingNamespaces: terminatingNamespacesOf(context, root, children.owned),
      customConditions: conditionsOf(composite).flatMap(({ type }) =>
        isCustomCondition(composite, type) ? [type] : [],
      ),
    };
  }

  const destinations = await observeDestinations(context, composite, children, outcome);
  const edit = await observeEdit(context, composite, children, outcome, effectOf);
  const secret = publishedSecretOf(context, patchedBy(prepared, outcome));
  const inPlay = [
    ...children.owned,
    ...[...outcome.resources.values()].map(({ object }) => object),
    secret?.object ?? [],
  ].flat();
  // The list is read from the Composition, since a composite may be pinned to a revision from before it.
  const listed = annotationList(catalog.composition(compositionName) ?? revision, ANNOTATION.prune);
  return {
    ...common,
    ...edit,
    stage: 'rendered',
    composed: outcome,
    selection,
    destinations,
    secret,
    storedForms: storedFormsOf(context, composite),
    terminatingNamespaces: terminatingNamespacesOf(context, root, inPlay),
    prunable: context.prune === 'always' ? ['*'] : listed,
  };
}

/** Reads what `decide` needs, and no more. A change to any of it brings the next reconcile. */
export async function observe(context: Context, composite: KubeObject): Promise<Observation | undefined> {
  const stage = lifecycleOf(composite);
  if (stage !== 'live' && stage !== 'deleting') return stage && { stage, composite };
  const namesake = await observeNamesake(context, composite);
  if (namesake) return namesake;
  const children = await observeChildren(context.lookup, composite);
  const inGrace = isReleasedComposite(composite) && (await observeGrace(context, composite, children));
  if (inGrace) return inGrace;
  if (stage === 'live' && childrenToAdopt(composite, children).length > 0)
    return { stage: 'unadopted', composite, children };
  if (stage === 'deleting') {
    const grace = observeRelease(context, composite, children);
    return {
      stage,
      composite,
      children,
      grace,
      steps: grace ? [] : await observeSteps(context, composite, children),
    };
  }
  return observeLive(context, composite, children);
}
