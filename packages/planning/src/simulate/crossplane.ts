import type { ComposePlan, Write } from '@leafward/composition';
import type { Composer } from '@leafward/functions';
import {
  ANNOTATION,
  annotationOf,
  filterEntries,
  isBookkeeping,
  type KubeObject,
  keyOf,
  LABEL,
  type Manifest,
} from '@leafward/model';

// Where Crossplane does otherwise than Leafward, once the render is the same.

const resourceNameOf = (object: Manifest | undefined) =>
  object && annotationOf(object, ANNOTATION.resourceName);

/** Crossplane knows no `renamed-from`, so a resource that has another name now is a new one. */
export const withoutRenames = (composer: Composer): Composer => ({
  ...composer,
  async compose(request, surroundings) {
    const composed = await composer.compose(request, surroundings);
    if (!composed.ok) return composed;
    const renamed = [...composed.resources].flatMap(([name, { observed }]) =>
      observed && resourceNameOf(observed) !== name ? [keyOf(observed)] : [],
    );
    if (renamed.length === 0) return composed;
    const resources = request.resources.filter(({ object }) => !renamed.includes(keyOf(object)));
    return composer.compose({ ...request, resources }, surroundings);
  },
});

function withoutOwnMarks(manifest: Manifest): Manifest {
  const labels = filterEntries(manifest.metadata.labels, (key) => key !== LABEL.owned);
  const annotations = filterEntries(manifest.metadata.annotations, (key) => !isBookkeeping(key));
  return { ...manifest, metadata: { ...manifest.metadata, labels, annotations } };
}

/** Crossplane deletes by resource name before it writes, even an object that it then makes again. */
export function asCrossplaneWould({ writes, prunes }: ComposePlan): {
  writes: Write[];
  doomed: KubeObject[];
} {
  const isRemade = ({ name, live }: Write) => live !== undefined && resourceNameOf(live) !== name;
  return {
    writes: writes.map((write) => ({
      ...write,
      manifest: withoutOwnMarks(write.manifest),
      live: isRemade(write) ? undefined : write.live,
    })),
    doomed: [
      ...prunes.map(({ object }) => object),
      ...writes.filter(isRemade).flatMap(({ live }) => live ?? []),
    ],
  };
}

/** The resources that have another kind now. Crossplane gives the new object the name of the old, and forgets that. */
export const withChangedKind = ({ writes, prunes }: ComposePlan): string[] =>
  writes.flatMap(({ name, live }) =>
    !live && prunes.some(({ object }) => resourceNameOf(object) === name) ? [name] : [],
  );
