import { type KeyRow, LABELS, RECORDS, type Removal, SETTINGS } from './key-table.ts';
import { annotationOf, type Manifest } from './object.ts';

export const KEY_PREFIX = 'leafward.dev/';

type Row = Omit<KeyRow, 'on'>;

const keysOf = <Id extends string>(table: Readonly<Record<Id, Row>>) =>
  Object.fromEntries(Object.entries<Row>(table).map(([id, { name }]) => [id, KEY_PREFIX + name])) as Readonly<
    Record<Id, string>
  >;

export const LABEL = {
  composite: 'crossplane.io/composite',
  claimName: 'crossplane.io/claim-name',
  claimNamespace: 'crossplane.io/claim-namespace',
  compositionName: 'crossplane.io/composition-name',
  compositionHash: 'crossplane.io/composition-hash',
  inUse: 'crossplane.io/in-use',
  managedBy: 'app.kubernetes.io/managed-by',
  ...keysOf(LABELS),
} as const;

/** On what Leafward installs for itself: CRDs, admission policies and Leases. */
export const INSTALLED_LABELS = { [LABEL.managedBy]: 'leafward' } as const;
export const INSTALLED_SELECTOR = `${LABEL.managedBy}=leafward`;

export const ANNOTATION = {
  paused: 'crossplane.io/paused',
  externalName: 'crossplane.io/external-name',
  resourceName: 'crossplane.io/composition-resource-name',
  usageDetails: 'crossplane.io/usage-details',
  argocdTrackingId: 'argocd.argoproj.io/tracking-id',
  ...keysOf(SETTINGS),
  ...keysOf(RECORDS),
} as const;

// A composite also keeps its Composition's `infer-order`, for a teardown that comes after the Composition has gone.
const BOOKKEEPING_KEYS = new Set([...Object.values(keysOf(RECORDS)), ANNOTATION.inferOrder]);

export const isBookkeeping = (key: string): boolean => BOOKKEEPING_KEYS.has(key);

export function keysRemovedAt(removal: Removal): Readonly<{ labels: string[]; annotations: string[] }> {
  const among = (table: Readonly<Record<string, Row>>) =>
    Object.values(table).flatMap(({ name, removedAt }) =>
      removedAt?.includes(removal) ? KEY_PREFIX + name : [],
    );
  return { labels: among(LABELS), annotations: [...among(SETTINGS), ...among(RECORDS)] };
}

export const isPaused = (object: Manifest): boolean => annotationOf(object, ANNOTATION.paused) === 'true';

/** The items of a comma-separated annotation. */
export const annotationList = (object: Manifest, key: string): string[] =>
  (annotationOf(object, key) ?? '')
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean);
