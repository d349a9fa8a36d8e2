import {
  ANNOTATION,
  filterEntries,
  isBookkeeping,
  isHoldMark,
  isRecord,
  type JsonObject,
  LABEL,
  type Manifest,
} from '@leafward/model';

const isMark = (key: string) => isHoldMark(key) || (isBookkeeping(key) && key !== ANNOTATION.inferOrder);

/** Kubernetes' workloads and most operators' have a template with containers. Helm charts take `podAnnotations`. */
const describesPods = (field: string, value: JsonObject) =>
  /^pod(Template|Annotations|Labels)$|^jobTemplate$/.test(field) ||
  (isRecord(value.spec) && Array.isArray(value.spec.containers));

/**
 * A Composition often copies all of its composite's labels or annotations into a resource: into a pod template, a
 * selector, or tags. This takes Leafward's marks out of such copies. They would hold what a rollout has to delete, and
 * would start a rollout whenever they changed. The resource's own metadata is left to the caller.
 */
export function withoutCopiedMarks(
  resource: JsonObject,
  composite: Manifest,
  observed?: Manifest,
): JsonObject {
  const { labels, annotations } = composite.metadata;
  const isCopied = (key: string, value: unknown) =>
    isMark(key) && [labels?.[key], annotations?.[key]].includes(value as string);

  function clean(value: unknown, stored: unknown, field: string, isInPods: boolean): unknown {
    if (Array.isArray(value))
      return value.map((item, i) =>
        clean(item, Array.isArray(stored) ? stored[i] : undefined, field, isInPods),
      );
    if (!isRecord(value)) return value;
    const old = isRecord(stored) ? stored : {};
    const isPods = isInPods || describesPods(field, value);
    // By itself, the annotation `protected` may have been put there on purpose, as on a volume claim template.
    const isCopy = Object.entries(value).some(
      ([key, text]) => key !== ANNOTATION.protected && isCopied(key, text),
    );
    const kept = filterEntries(value, (key, text) => {
      // A copy of this label holds nothing, and one that is stored may be in a selector, which cannot change.
      if (key === LABEL.owned && old[key] === text) return true;
      return !(isPods ? isMark(key) : isCopy && isCopied(key, text));
    });
    return Object.fromEntries(
      Object.entries(kept).map(([key, item]) => [key, clean(item, old[key], key, isPods)]),
    );
  }

  const fields = Object.entries(resource).map(([field, value]) => [
    field,
    field === 'metadata' ? value : clean(value, observed?.[field], field, false),
  ]);
  return Object.fromEntries(fields);
}
