import type { Result } from '@leafward/functions';
import {
  ANNOTATION,
  annotationOf,
  applyMergePatch,
  type KubeObject,
  keyOf,
  orderRecordOf,
  stepsRecord,
} from '@leafward/model';
import { settingProblems } from '@leafward/model/api';
import { dependencyWarnings, settingsWithoutEffect } from './check-render.ts';
import { decideSecret } from './connection-secret.ts';
import { isEvicted } from './eviction.ts';
import { awaitedFromBackup, nextInventory } from './inventory.ts';
import type { Rendered, RenderFailed } from './observed.ts';
import type { ComposePlan, FailurePlan, Write } from './plan.ts';
import { atMachinery, patchedBy } from './prepare.ts';
import { wantedKeysOf } from './prune/effect.ts';
import { type Prune, planPrunes, strayWait, withheldWait } from './prune/prune.ts';
import { failedRenderReport, plannedStatus } from './status.ts';
import { renderedSteps, withoutSteps } from './steps/forms.ts';
import { decideWrites } from './writes.ts';

/** A namespace's deletion takes what is in it, wanted or not, and does not wait for a Composition to be mended. */
const evictionsIn = (observed: Rendered | RenderFailed): Prune[] =>
  observed.children.owned
    .filter((child) => isEvicted(observed, child))
    .map((object) => ({ object, cause: 'NamespaceDeleted' }));

export const decideFailure = (observed: RenderFailed): FailurePlan => ({
  action: 'reportFailure',
  composite: observed.prepared,
  children: observed.children.owned,
  prunes: evictionsIn(observed),
  results: observed.failed.results,
  report: failedRenderReport(observed),
});

/** What a teardown or a restore needs to know, since neither can render. */
function recordsOf({ composite, children, composed, selection: { revision } }: Rendered) {
  return {
    [ANNOTATION.uid]: awaitedFromBackup(composite, children).length > 0 ? undefined : composite.metadata.uid,
    [ANNOTATION.order]: orderRecordOf(composed.order) ?? null,
    [ANNOTATION.inferOrder]: (revision && annotationOf(revision, ANNOTATION.inferOrder)) ?? null,
  };
}

const withParentEdits = (write: Write, edits: string | undefined): Write =>
  edits
    ? {
        ...write,
        manifest: applyMergePatch(write.manifest, {
          metadata: { annotations: { [ANNOTATION.parentEdits]: edits } },
        }),
      }
    : write;

export function decideCompose(rendered: Rendered): ComposePlan {
  const steps = renderedSteps(rendered);
  const observed = { ...rendered, composed: withoutSteps(rendered.composed) };
  const { composite, definition, children, composed, selection } = observed;
  const writes = decideWrites(observed);
  const resourceRefs = nextInventory({ composite, children, writes, sorted: composed.write === 'apply' });
  const listing = applyMergePatch(
    patchedBy(observed.prepared, composed),
    atMachinery(definition.spec.scope === 'LegacyCluster', { resourceRefs }),
  );

  const liveKeysOf = (some: readonly Write[]) => some.flatMap(({ live }) => (live ? [keyOf(live)] : []));
  const wanted = new Set([...wantedKeysOf(composed), ...liveKeysOf(writes)]);
  const written = new Set(liveKeysOf(writes.filter(({ obstacle }) => !obstacle)));
  const isUnwanted = (object: KubeObject) => !wanted.has(keyOf(object));
  const { prunes, withheld, annotations, parentEdits } = planPrunes({
    ...observed,
    next: listing,
    unwanted: children.owned.filter((child) => isUnwanted(child) && !isEvicted(observed, child)),
    nested: observed.nested.filter(({ child }) => written.has(keyOf(child))),
    allowed: observed.prunable,
  });
  const next = applyMergePatch(listing, {
    metadata: {
      annotations: {
        ...annotations,
        ...recordsOf(observed),
        [ANNOTATION.steps]: stepsRecord(composite, steps.listed),
      },
    },
  });
  const secret = decideSecret(observed, next);

  const warnings = dependencyWarnings(rendered.composed).map(
    (message): Result => ({ severity: 'Warning', reason: 'UnknownDependency', message, forClaim: false }),
  );
  return {
    action: 'compose',
    composite: next,
    children: children.owned,
    writes: writes.map((write) => withParentEdits(write, parentEdits.get(keyOf(write.manifest)))),
    method: composed.write,
    prunes: [...prunes, ...evictionsIn(observed)],
    withheld,
    secret: secret.step,
    stepForms: steps.forms,
    results: [...composed.results, ...warnings],
    renderAgainInMs: composed.ttlMs,
    status: plannedStatus(observed, {
      problems: [
        ...selection.problems,
        ...settingProblems(next, { isClaimOrComposite: true }),
        ...settingsWithoutEffect(rendered.composed),
        ...steps.problems,
        ...(secret.problem ? [secret.problem] : []),
      ],
      waits: [
        ...withheld.map((child) => withheldWait(composite, child)),
        ...children.strays.filter(isUnwanted).map(strayWait),
        ...selection.waits,
        ...steps.waits,
      ],
      missingKeys: secret.missingKeys ?? [],
    }),
  };
}
