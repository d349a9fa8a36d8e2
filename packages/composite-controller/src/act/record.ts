import { type ComposePlan, causeOfPrune, editedFields, type Prune } from '@leafward/composition';
import { managersOf, type Occasion, soleManagerOf } from '@leafward/core';
import {
  ANNOTATION,
  isClaim,
  isDeleting,
  type KubeObject,
  LABEL,
  labelOf,
  membersOf,
  once,
  readTree,
} from '@leafward/model';
import type { RecordCause } from '@leafward/model/api';
import { chainAbove } from '@leafward/observation/composite/relatives';
import { causeOfDelete, entryOf, type Leaving, orphanedBy, retriedBy, topOf } from '@leafward/teardown';
import type { Context } from '../context.ts';
import { readerOf } from './dependents.ts';

// What a composite's teardowns and prunes tell the record.

export type Recorder = (leaving: Leaving) => Promise<void>;

type Lineage = readonly [KubeObject, ...KubeObject[]];

const recorder =
  (
    context: Context,
    composite: KubeObject,
    action: Occasion['action'],
    causesFor: (lineage: Lineage) => Occasion['causeOf'],
  ): Recorder =>
  async (leaving) => {
    if (!leaving.entries.some(({ matters }) => matters)) return;
    const lineage: Lineage = [composite, ...(await chainAbove(context, composite))];
    await context.runtime.records.keep(leaving, { action, lineage, causeOf: causesFor(lineage) });
  };

export const teardownRecorder = (context: Context, composite: KubeObject): Recorder =>
  recorder(context, composite, 'Teardown', (lineage) => {
    const namespaceNamed = (name: string) => context.namespaces.get(name);
    const cause = causeOfDelete({ lineage, xrd: context.definition.xrd, namespaceNamed });
    return () => cause;
  });

/** `composite` is as it was observed, since storing the render settles the edit. */
export const pruneRecorder = (context: Context, composite: KubeObject, prunes: readonly Prune[]): Recorder =>
  recorder(context, composite, 'Prune', (lineage) => {
    const { definition, runtime } = context;
    const top = lineage.at(-1) ?? composite;
    const isNested = lineage.length > (isClaim(topOf(lineage)) ? 2 : 1);
    const fields = editedFields({ definition, composite, isNested });
    const facts = { composite, top, fields, prunesAlways: context.prune === 'always' };
    const managers = new Map<KubeObject, Promise<readonly unknown[]>>();
    const clientOf = async (object: KubeObject, paths: typeof fields) =>
      soleManagerOf(await once(managers, object, () => managersOf(runtime.client, object)), paths);

    async function explain(prune: Prune): Promise<RecordCause> {
      const cause = causeOfPrune(prune, facts);
      if (prune.cause === 'Edit' && fields.length > 0)
        return { ...cause, client: await clientOf(top, fields) };
      if (prune.cause !== 'Approved') return cause;
      return {
        ...cause,
        client: await clientOf(composite, [['metadata', 'annotations', ANNOTATION.pruneApproved]]),
      };
    }

    // What is beneath a pruned composite goes for the same cause.
    const pruneByUid = async () => {
      const trees = prunes.map(async (prune) =>
        membersOf(await readTree(prune.object, readerOf(context))).map(
          ({ metadata }) => [metadata.uid, prune] as const,
        ),
      );
      return new Map((await Promise.all(trees)).flat());
    };
    let byUid: ReturnType<typeof pruneByUid> | undefined;
    return async ({ uid }) => {
      byUid ??= pruneByUid();
      const prune = (await byUid).get(uid);
      return prune ? explain(prune) : causeOfPrune({ object: composite, cause: 'NoData' }, facts);
    };
  });

/** An orphan delete has cut these loose, and the composite is about to take its hold off them. */
export function recordOrphans(context: Context, composite: KubeObject, leaving: readonly KubeObject[]) {
  const own = leaving.filter((child) => labelOf(child, LABEL.owned) === composite.metadata.uid);
  const entries = own.map((child) => entryOf(child, 'released'));
  return recorder(context, composite, 'Teardown', () => () => orphanedBy(composite))({ entries });
}

/** These `before-delete` resources have failed, and are about to be replaced. */
export function recordDiscards(context: Context, composite: KubeObject, steps: readonly KubeObject[]) {
  const entries = steps.filter((step) => !isDeleting(step)).map((step) => entryOf(step));
  return recorder(context, composite, 'Delete', () => () => retriedBy(composite))({ entries });
}

/** A record is written ahead, so it may list what the composite has come to want again. */
export const withdrawWanted = (context: Context, composite: KubeObject, writes: ComposePlan['writes']) =>
  context.runtime.records.withdraw(
    composite,
    writes.flatMap(({ live }) => (live && !isDeleting(live) ? [live] : [])),
    async (object) => membersOf(await readTree(object, readerOf(context))),
  );
