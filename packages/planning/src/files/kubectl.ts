import {
  annotationOf,
  dig,
  digString,
  isRecord,
  type JsonObject,
  type KubeObject,
  type Manifest,
  parseJson,
} from '@leafward/model';
import type { Intent } from '../writes/writer.ts';

export const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

/** A merge patch to `wanted`, which also removes what `earlier` had. */
export function patchFrom(earlier: unknown, wanted: JsonObject): JsonObject {
  const fields = Object.keys({ ...(isRecord(earlier) && earlier), ...wanted }).map((field) => {
    const [old, value] = [dig(earlier, field), dig(wanted, field)];
    // Others have labels and annotations there too.
    const isShared = value === undefined && (field === 'labels' || field === 'annotations');
    return [
      field,
      isRecord(value) || isShared ? patchFrom(old, isRecord(value) ? value : {}) : (value ?? null),
    ];
  });
  return Object.fromEntries(fields);
}

const sizeOf = (entry: unknown) => JSON.stringify(dig(entry, 'fieldsV1') ?? {}).length;

/** How a file reaches its object: in the way that it last did, which decides what becomes of dropped fields. */
export function wayToApply(
  manifest: Manifest,
  live: KubeObject | undefined,
  managers: readonly unknown[],
): Pick<Intent, 'how' | 'manager'> {
  const lastApplied = live && annotationOf(live, LAST_APPLIED);
  const [applier] = managers
    .filter((entry) => digString(entry, 'operation') === 'Apply' && !digString(entry, 'subresource'))
    .sort((a, b) => sizeOf(b) - sizeOf(a))
    .flatMap((entry) => digString(entry, 'manager') ?? [])
    .filter((manager) => !manager.startsWith('apiextensions.crossplane.io/'));
  if (applier && (!lastApplied || applier === 'kubectl')) return { how: 'apply', manager: applier };
  const earlier = parseJson(lastApplied ?? '');
  return { how: { patch: patchFrom(earlier, manifest) }, manager: 'kubectl-client-side-apply' };
}
