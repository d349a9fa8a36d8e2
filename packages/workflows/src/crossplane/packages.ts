// Packages in a move of the whole cluster. Both package managers use the same objects, so nothing is copied.
import { type Client, removeFinalizer } from '@leafward/core';
import { each } from '@leafward/inspect/each';
import {
  ANNOTATION,
  describe,
  dig,
  digArray,
  digString,
  FINALIZER,
  isConditionTrue,
  isDeleting,
  type KubeObject,
  keysRemovedAt,
  LABEL,
  labelOf,
  listSome,
} from '@leafward/model';
import {
  DEPLOYMENT,
  IMAGE_CONFIG,
  imageSettingsOf,
  PACKAGE_LABEL,
  PACKAGE_TYPES,
  packageTypeOf,
} from '@leafward/model/api';
import type { Step } from './steps.ts';
import { listAll, strip } from './unmark.ts';

export type Packages = Readonly<{
  packages: readonly KubeObject[];
  revisions: readonly KubeObject[];
  imageConfigs: readonly KubeObject[];
}>;

export async function readPackages(client: Client): Promise<Packages> {
  const list = (part: 'package' | 'revision') =>
    listAll(
      client,
      PACKAGE_TYPES.map((type) => type[part]),
    );
  const [packages, revisions, imageConfigs] = await Promise.all([
    list('package'),
    list('revision'),
    listAll(client, [IMAGE_CONFIG]),
  ]);
  return { packages, revisions, imageConfigs };
}

const imageOf = (pkg: KubeObject) => digString(pkg, 'spec', 'package') ?? '';

const activeRevisionsOf = ({ revisions }: Packages, pkg: KubeObject) =>
  revisions.filter(
    (revision) =>
      packageTypeOf(revision) === packageTypeOf(pkg) &&
      labelOf(revision, PACKAGE_LABEL.package) === pkg.metadata.name &&
      dig(revision, 'spec', 'desiredState') === 'Active',
  );

function some({ packages }: Packages, matches: (pkg: KubeObject) => unknown, say: (names: string) => string) {
  const names = packages.filter(matches).map(describe);
  return names.length > 0 ? [say(listSome(names))] : [];
}

/** What Leafward would leave running, and could not look after. */
export const takeoverWarnings = (all: Packages): string[] => [
  ...some(
    all,
    (pkg) => dig(pkg, 'spec', 'controllerConfigRef'),
    (names) =>
      `Leafward reads no ControllerConfig, so it can neither change nor upgrade the pod of ${names}. Use a DeploymentRuntimeConfig first`,
  ),
  ...some(
    all,
    (pkg) => imageSettingsOf(all.imageConfigs, imageOf(pkg)).verifiedBy,
    (names) =>
      `Leafward checks no signatures, so it will refuse to upgrade ${names} while an ImageConfig asks for one`,
  ),
  ...some(
    all,
    (pkg) =>
      activeRevisionsOf(all, pkg).some((revision) =>
        digArray(revision, 'status', 'objectRefs').some((ref) =>
          digString(ref, 'apiVersion')?.startsWith('ops.crossplane.io/'),
        ),
      ),
    (names) => `Leafward will not run the Operations of ${names}`,
  ),
  ...some(
    all,
    (pkg) => !isConditionTrue(pkg, 'Healthy'),
    (names) => `not healthy even now: ${names}`,
  ),
];

/** What Crossplane would destroy or stop as soon as it starts. */
export const handbackLosses = (all: Packages): string[] => [
  ...some(all, isDeleting, (names) => `Crossplane would delete the CRDs and the pod of ${names} all at once`),
  ...some(
    all,
    (pkg) =>
      !isDeleting(pkg) &&
      dig(pkg, 'spec', 'revisionActivationPolicy') !== 'Manual' &&
      activeRevisionsOf(all, pkg).some(
        (it) => ![undefined, imageOf(pkg)].includes(digString(it, 'spec', 'image')),
      ),
    (names) =>
      `Crossplane would stop the running revision of ${names} for an upgrade that Leafward has not finished or has rolled back`,
  ),
];

/** Crossplane leaves revisions to the garbage collector, and would never take Leafward's finalizer off a package. */
export const releasePackages = (client: Client): Step => ({
  title: "Take Leafward's holds and finalizers off packages",
  async advance() {
    const { packages, revisions } = await readPackages(client);
    const { annotations } = keysRemovedAt('handback');
    await each(revisions, (revision) => strip(client, revision, { labels: [LABEL.owned], annotations }));
    await each(packages, async (pkg) => {
      // Without the held label, the in-use label is that of one of Crossplane's Usages.
      const labels = labelOf(pkg, LABEL.held) ? [LABEL.inUse] : [];
      await removeFinalizer(client, await strip(client, pkg, { labels }), FINALIZER.package);
    });
    const { objects: deployments } = await client.list(DEPLOYMENT, { metadataOnly: true });
    await each(
      deployments.filter(({ metadata }) => metadata.annotations?.[ANNOTATION.madeFrom]),
      (deployment) =>
        client.mergePatch(deployment, { metadata: { annotations: { [ANNOTATION.madeFrom]: null } } }),
    );
    return undefined;
  },
});
