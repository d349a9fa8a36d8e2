import { groupOf, type JsonObject, type Manifest, sha256 } from '@leafward/model';
import { nameStem } from '../../names.ts';
import type { FunctionRequest } from '../api.ts';
import type { Entry } from './index.ts';

type Settings = Readonly<{ replayDeletion?: boolean | null; usageVersion?: string | null }>;

const MAX_NAME = 63;

export const isUsage = (object: Manifest): boolean =>
  /^(Cluster)?Usage$/.test(object.kind) && groupOf(object).endsWith('.crossplane.io');

/** The Usages that function-sequencer composes for neighbours in a sequence, by resource name. */
export function usagesFor(
  entries: readonly Entry[],
  { observed, desired }: FunctionRequest,
  settings: Settings,
): (readonly [string, JsonObject])[] {
  const liveAmong = (entry: Entry | undefined, names: Iterable<string>) =>
    (entry?.among(names) ?? []).flatMap((name) => {
      const object = observed.resources.get(name)?.resource;
      return object ? [{ name, object }] : [];
    });
  return entries.flatMap((entry, index) => {
    const used = liveAmong(entries[index - 1], desired.resources.keys());
    return liveAmong(entry, observed.resources.keys())
      .filter((by) => !isUsage(by.object))
      .flatMap((by) =>
        used.map((of) => [`${by.name}-${of.name}-usage`, usage(by.object, of.object, settings)] as const),
      );
  });
}

function usage(by: Manifest, of: Manifest, { replayDeletion, usageVersion }: Settings): JsonObject {
  const legacy = usageVersion === 'v1';
  const namespace = legacy ? undefined : of.metadata.namespace;
  const side = ({ apiVersion, kind, metadata }: Manifest) => ({
    apiVersion,
    kind,
    resourceRef: { name: metadata.name },
  });
  return {
    apiVersion: `${legacy ? 'apiextensions' : 'protection'}.crossplane.io/v1beta1`,
    kind: legacy || namespace ? 'Usage' : 'ClusterUsage',
    metadata: { name: usageName(by, of), ...(namespace && { namespace }) },
    spec: { by: side(by), of: side(of), reason: 'dependency', replayDeletion: !!replayDeletion },
  };
}

function usageName(by: Manifest, of: Manifest): string {
  const stem = [by.kind, by.metadata.name, of.kind, of.metadata.name].join('-').toLowerCase();
  const suffix = `-${sha256(stem).slice(0, 6)}-dependency`;
  // The name of a role, for one, may hold what no other kind's may.
  const valid = stem.replace(/[^a-z0-9.-]|\.(?![a-z0-9])|(?<![a-z0-9])\./g, '-');
  return nameStem(valid, MAX_NAME - suffix.length).replace(/-$/, '') + suffix;
}
