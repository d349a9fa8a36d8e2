import { pendingEdit, planPrunes, strayWait, withheldWait } from '@leafward/composition';
import { isStale, type Report, StaleError } from '@leafward/core';
import type { Composed } from '@leafward/functions';
import {
  ANNOTATION,
  annotationList,
  annotationOf,
  hasCurrentOwner,
  type KubeObject,
  keyOf,
  messageOf,
  orderRecordOf,
  type Wait,
} from '@leafward/model';
import { annotationProblems, COMPOSITION_REVISION, type Selection, select } from '@leafward/model/api';
import { adopt } from './adopt.ts';
import { ancestorsOf, checkNesting } from './ancestry.ts';
import { catalogOf } from './catalog.ts';
import { type Children, observeChildren, unlistedChildren } from './children.ts';
import type { Context } from './context.ts';
import { holdBack, isRestored, nextInventory } from './inventory.ts';
import { observeNesting } from './nesting.ts';
import { publishDetails } from './publish.ts';
import { atMachinery, configured, merged, record } from './record.ts';
import { removeWave } from './removal.ts';
import { type Rendered, render } from './render.ts';
import { composedReport, failedRenderReport } from './status.ts';
import { isEvicted, targetOf } from './targets.ts';
import { writeTargets } from './write-targets.ts';

export type Synced = Readonly<{ composite: KubeObject; report: Report }>;

type Pass = Readonly<{
  stored: KubeObject;
  /** With the selection in it, not stored yet. */
  composite: KubeObject;
  root: KubeObject;
  children: Children;
  revision: KubeObject;
  /** Where the prune list is read: a composite may be pinned to a revision from before the list. */
  composition: KubeObject;
  composed: Composed;
  selected: Selection;
  rendered: Rendered;
}>;

async function act(context: Context, pass: Pass): Promise<Synced> {
  const { runtime, definition, lookup, turn } = context;
  const { stored, root, children, revision, composed, rendered } = pass;
  const listed = new Map([...children.owned, ...children.foreign].map((child) => [keyOf(child), child]));
  const awaited = isRestored(stored) ? children.missing : [];
  const checked = await Promise.all(
    [...composed.resources].map((entry) => targetOf(context, stored, listed, entry)),
  );
  if (unlistedChildren(lookup, stored, children.owned).length > 0) {
    throw new StaleError('found composed resources that the render did not see');
  }
  const targets = checked.map((target) => holdBack(target, awaited));

  const inUse = [
    ...targets.map(({ live }) => live),
    ...[...composed.skipped.values()].map(({ observed }) => observed),
  ];
  const wanted = new Set(inUse.flatMap((object) => (object ? [keyOf(object)] : [])));
  const unwanted = children.owned.filter((child) => !wanted.has(keyOf(child)));
  const writable = targets.flatMap(({ live, obstacle }) => (live && !obstacle ? [live] : []));
  const { isNested, nested } = await observeNesting(context, stored, writable);
  const subject = { definition, composite: stored, isNested };
  const edit = unwanted.length + nested.length > 0 ? pendingEdit(subject) : undefined;

  // The inventory is stored before anything in it is created, so that no crash can leak a resource.
  const resourceRefs = nextInventory({
    composite: stored,
    children,
    targets,
    awaited,
    sorted: composed.write === 'apply',
  });
  const patched = merged(
    merged(pass.composite, { ...composed.composite, status: undefined }),
    atMachinery(definition, { resourceRefs }),
  );
  const prune = planPrunes({
    ...subject,
    next: patched,
    unwanted,
    nested,
    allowed: context.prune === 'always' ? ['*'] : annotationList(pass.composition, ANNOTATION.prune),
    effect: edit && (await rendered.effectOf(edit)),
  });
  const annotations = {
    ...prune.annotations,
    [ANNOTATION.uid]: awaited.length > 0 ? undefined : stored.metadata.uid,
    [ANNOTATION.order]: orderRecordOf(composed.order) ?? null,
    [ANNOTATION.inferOrder]: annotationOf(revision, ANNOTATION.inferOrder) ?? null,
  };
  const composite = await record(runtime.client, stored, merged(patched, { metadata: { annotations } }));

  const informed = targets.map((target) => {
    const edits = prune.parentEdits.get(keyOf(target.manifest));
    return edits
      ? merged(target, { manifest: { metadata: { annotations: { [ANNOTATION.parentEdits]: edits } } } })
      : target;
  });
  const written = await writeTargets(runtime, composite, informed, composed.write);
  const latest = new Map(written.flatMap(({ live }) => (live ? [[keyOf(live), live] as const] : [])));
  const current = (objects: Iterable<KubeObject>) => [...objects].map((it) => latest.get(keyOf(it)) ?? it);
  const pruneWaits: Wait[] = await removeWave(context, {
    owner: composite,
    children: current(children.owned),
    doomed: current(
      new Set([
        ...prune.prunes.map(({ object }) => object),
        ...children.owned.filter((child) => isEvicted(context, root, child)),
      ]),
    ),
    foreground: true,
  });

  const problems = [...pass.selected.problems, ...annotationProblems(composite)];
  const published = await publishDetails(context, composite, root, composed).catch((error) => {
    if (isStale(error)) throw error;
    problems.push(messageOf(error));
  });
  if (composed.ttlMs) turn.requeueAfter(composed.ttlMs * (0.9 + Math.random() / 5));
  const report = composedReport({
    composite,
    composed,
    written: written.map((item) => ({ ...item, fault: item.fault && rendered.redact(item.fault) })),
    pruneWaits: [
      ...prune.withheld.map((child) => withheldWait(composite, child)),
      ...children.strays.filter((stray) => !wanted.has(keyOf(stray))).map(strayWait),
      ...pruneWaits,
      ...pass.selected.waits,
    ],
    problems,
    definition,
    publishedAt: published?.at,
    missingKeys: published?.missingKeys ?? [],
  });
  return { composite, report };
}

/** One pass over a live composite: select, observe, render, record, write, prune, publish. */
export async function syncComposite(context: Context, stored: KubeObject): Promise<Synced | undefined> {
  const { runtime, definition, lookup } = context;
  const children = await observeChildren(lookup, stored);
  const outdated = children.owned.filter((child) => !hasCurrentOwner(child, stored));
  if (children.loose.length + outdated.length > 0) {
    // Their events bring the next pass.
    await adopt(runtime.client, stored, [...children.loose, ...outdated]);
    return undefined;
  }

  const catalog = catalogOf(context);
  const selected = select(definition, stored, catalog);
  const { compositionName, revision, record: selection } = selected;
  // The revision controller is a moment behind, or says on the Composition why it cannot follow.
  if (!revision) {
    const wait: Wait = {
      kind: 'Composition',
      name: compositionName,
      reason: 'NotReady',
      message: 'has no revision yet',
    };
    return { composite: stored, report: { conditions: [], waits: [wait], behind: true } };
  }
  const ancestors = await ancestorsOf(context, stored);
  const root = ancestors.at(-1) ?? stored;
  checkNesting(ancestors, compositionName);

  const { spec } = COMPOSITION_REVISION.parse(revision);
  const composite = configured(definition, stored, selection, spec);
  const rendered = await render(context, composite, children.owned, spec);
  const { outcome } = rendered;
  if (!outcome.ok) {
    const recorded = await record(runtime.client, stored, composite);
    // A namespace's deletion does not wait for the Composition to be mended.
    const doomed = children.owned.filter((child) => isEvicted(context, root, child));
    const waits = await removeWave(context, {
      owner: recorded,
      children: children.owned,
      doomed,
      foreground: true,
    });
    const report = failedRenderReport(recorded, outcome);
    return { composite: recorded, report: { ...report, waits: [...report.waits, ...waits] } };
  }
  const composition = catalog.composition(compositionName) ?? revision;
  return act(context, {
    stored,
    composite,
    root,
    children,
    revision,
    composition,
    composed: outcome,
    selected,
    rendered,
  });
}
