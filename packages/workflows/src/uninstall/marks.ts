import {
  FINALIZER,
  finalizersOf,
  isCauseKey,
  type JsonObject,
  LABEL,
  labelOf,
  MARK_LABELS,
  type Manifest,
} from '@leafward/model';
import { PACKAGE_GROUP, REVISION_FINALIZER } from '@leafward/model/api';

/** Crossplane and its providers use these names too, so they are Leafward's only on kinds that it serves. */
const LIFECYCLE: readonly string[] = [
  FINALIZER.claim,
  FINALIZER.composite,
  FINALIZER.defined,
  FINALIZER.offered,
  FINALIZER.usage,
  FINALIZER.managed,
  REVISION_FINALIZER,
  `lock.${PACKAGE_GROUP}`,
];

export const ownFinalizers = (object: Manifest, isServed: boolean): string[] =>
  finalizersOf(object).filter(
    (name) => name.startsWith('leafward.dev/') || (isServed && LIFECYCLE.includes(name)),
  );

const removing = (keys: readonly string[]) => Object.fromEntries(keys.map((key) => [key, null]));

/** The merge patch that takes off whatever of Leafward's would stop or delay a delete, if there is any. */
export function unmarking(object: Manifest, isServed: boolean): JsonObject | undefined {
  // Without the held label, the in-use label is that of one of Crossplane's Usages.
  const holds = labelOf(object, LABEL.held) === undefined ? [] : MARK_LABELS;
  const labels = [LABEL.owned, ...holds].filter((key) => labelOf(object, key) !== undefined);
  const annotations = Object.keys(object.metadata.annotations ?? {}).filter((key) => isCauseKey(key));
  const own = ownFinalizers(object, isServed);
  if (labels.length + annotations.length + own.length === 0) return undefined;
  const finalizers = finalizersOf(object).filter((name) => !own.includes(name));
  return { metadata: { labels: removing(labels), annotations: removing(annotations), finalizers } };
}
