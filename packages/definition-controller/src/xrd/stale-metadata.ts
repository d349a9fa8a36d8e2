import { crdMetadataOf } from '@leafward/definition';
import {
  dig,
  digString,
  isBookkeeping,
  type JsonObject,
  type KubeObject,
  withoutHolds,
} from '@leafward/model';
import type { Definition } from '@leafward/model/api';

// A CRD is written by merge patch, which leaves a label or annotation that the XRD no longer has.

/** The field managers under which an XRD's controller writes a CRD. */
const GENERATOR = /^(crossplane|leafward$)/;

function unwantedKeys(crd: KubeObject, { xrd, spec }: Definition, field: 'labels' | 'annotations'): string[] {
  const wanted = crdMetadataOf(xrd, spec)[field] ?? {};
  return Object.keys(withoutHolds(crd.metadata[field], field)).filter(
    (key) => !isBookkeeping(key) && !Object.hasOwn(wanted, key),
  );
}

export const hasUnwantedMetadata = (crd: KubeObject, definition: Definition): boolean =>
  [...unwantedKeys(crd, definition, 'labels'), ...unwantedKeys(crd, definition, 'annotations')].length > 0;

/** The merge patch that drops what came from the XRD and is no longer there. What others have set stays. */
export function staleMetadataPatch(
  crd: KubeObject,
  definition: Definition,
  managers: readonly unknown[],
): JsonObject | undefined {
  const dropped = (field: 'labels' | 'annotations') =>
    unwantedKeys(crd, definition, field).flatMap((key) => {
      const writers = managers.filter((entry) =>
        dig(entry, 'fieldsV1', 'f:metadata', `f:${field}`, `f:${key}`),
      );
      const isGenerated = writers.every((entry) => GENERATOR.test(digString(entry, 'manager') ?? ''));
      return writers.length > 0 && isGenerated ? [[key, null] as const] : [];
    });
  const [labels, annotations] = [dropped('labels'), dropped('annotations')];
  if (labels.length + annotations.length === 0) return undefined;
  return { metadata: { labels: Object.fromEntries(labels), annotations: Object.fromEntries(annotations) } };
}
