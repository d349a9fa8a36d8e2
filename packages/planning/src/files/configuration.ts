import type { Located } from '@leafward/authoring/files/manifests';
import {
  controllerOf,
  describe,
  describeRef,
  dig,
  digString,
  isOwnedBy,
  isPaused,
  type Kind,
  type KubeObject,
  keyOf,
  listSome,
  type Manifest,
  messageOf,
  sameJson,
} from '@leafward/model';
import { CONFIGURATION_REVISION, commonMetadataOf, withCommonMetadata } from '@leafward/model/api';
import type { Simulation } from '../simulate/simulation.ts';
import { contentOf } from '../writes/local.ts';

type Edit = Readonly<{ before?: KubeObject; after?: KubeObject }>;

export type Upgrade = Readonly<{
  contents: readonly Located[];
  /** What the running version has installed, and the new one lacks. Crossplane keeps it, as Leafward does. */
  dropped: readonly Readonly<{ manifest: Manifest; droppedBy: string }>[];
}>;

const NO_UPGRADE: Upgrade = { contents: [], dropped: [] };

/** The objects that a Configuration could install, by whether one of its own revisions controls them. */
async function readControlled({ setting, incomplete }: Simulation, configuration: KubeObject) {
  const { INSTALLABLE } = await import('@leafward/xpkg/content');
  async function read(kind: Kind) {
    const { objects, gap } = await setting.listings.read(kind);
    if (gap) incomplete.add(`${gap.message}, so it may drop more than is shown`, describe(configuration));
    return objects;
  }
  const [revisions = [], ...lists] = await Promise.all(
    [CONFIGURATION_REVISION, ...INSTALLABLE.Configuration].map(read),
  );
  const uids = revisions.filter((it) => isOwnedBy(it, configuration)).map(({ metadata }) => metadata.uid);
  const isOwn = (object: KubeObject) => uids.includes(controllerOf(object)?.uid ?? '');
  return { own: lists.flat().filter(isOwn), others: lists.flat().filter((it) => !isOwn(it)) };
}

/** What a Configuration's new version brings, and what it drops. */
export async function upgradeOf(simulation: Simulation, { before, after }: Edit): Promise<Upgrade> {
  const { setting, incomplete, warnings } = simulation;
  const image = digString(after, 'spec', 'package');
  const isSame =
    image === digString(before, 'spec', 'package') &&
    sameJson(commonMetadataOf(after), commonMetadataOf(before));
  if (!after || !image || isSame) return NO_UPGRADE;
  const subject = describe(after);
  if (isPaused(after) || dig(after, 'spec', 'revisionActivationPolicy') === 'Manual') {
    const until = isPaused(after) ? 'the pause is lifted' : 'it is activated';
    warnings.add(`its new revision has no effect until ${until}`, subject);
    return NO_UPGRADE;
  }
  const content = await setting
    .readConfiguration(image)
    .catch((error) => incomplete.add(messageOf(error), subject));
  if (!content) return NO_UPGRADE;
  const needs = content.dependencies.map((it) => it.package);
  if (needs.length > 0)
    warnings.add(`the plan takes its dependencies as they are installed now: ${listSome(needs)}`, subject);

  const wanted = new Set(content.objects.map(keyOf));
  const { own, others } = await readControlled(simulation, after);
  for (const object of others.filter((it) => wanted.has(keyOf(it)))) {
    const holder = controllerOf(object);
    if (holder)
      incomplete.add(
        `it installs nothing while ${describe(object)} belongs to ${describeRef(holder)}`,
        subject,
      );
  }
  return {
    contents: content.objects.map((object) => ({
      object: withCommonMetadata(contentOf(object), after),
      where: () => image,
    })),
    dropped: own.filter((it) => !wanted.has(keyOf(it))).map((manifest) => ({ manifest, droppedBy: image })),
  };
}
