import { annotationOf, type Manifest } from './object.ts';

export const LABEL = {
  composite: 'crossplane.io/composite',
  claimName: 'crossplane.io/claim-name',
  claimNamespace: 'crossplane.io/claim-namespace',
  compositionName: 'crossplane.io/composition-name',
  compositionHash: 'crossplane.io/composition-hash',
  inUse: 'crossplane.io/in-use',
  protected: 'leafward.dev/protected',
  /** On an object that is in use or protected: its own UID. */
  held: 'leafward.dev/held',
  /** The hold against the garbage collector and the namespace controller: the owner's UID. */
  owned: 'leafward.dev/owned',
  /** On a composite that has lost its claim and keeps running. */
  released: 'leafward.dev/released',
  shard: 'leafward.dev/shard',
  managedBy: 'app.kubernetes.io/managed-by',
} as const;

/** On what Leafward installs for itself: CRDs, admission policies and Leases. */
export const INSTALLED_LABELS = { [LABEL.managedBy]: 'leafward' } as const;
export const INSTALLED_SELECTOR = `${LABEL.managedBy}=leafward`;

/** What Leafward records about one object. A copy on another would be false. */
const BOOKKEEPING = {
  /** Equal on a claim and its composite. Unlike a UID, it survives a restore from backup. */
  binding: 'leafward.dev/binding',
  claimNamespaceUid: 'leafward.dev/claim-namespace-uid',
  /** On a composed resource: its own kind and name. Another value shows that it is a copy. */
  composedAs: 'leafward.dev/composed-as',
  /** Left by 0.1.0 on nested composites and claims, and no longer read. */
  composedBy: 'leafward.dev/composed-by',
  /** When the teardown of a released composite starts. */
  deleteAfter: 'leafward.dev/delete-after',
  /** On a managed resource: JSON with the name, ID and ownership mark of its external thing. */
  external: 'leafward.dev/external',
  /** A digest of the field names last applied, which shows that one was dropped. It covers no values. */
  fields: 'leafward.dev/fields',
  /** On a claim: a foreground delete was seen, which a later background one must not undo. */
  foreground: 'leafward.dev/foreground',
  /** On a held object: JSON from each of its marks to the kinds of the objects that cause it. */
  heldBy: 'leafward.dev/held-by',
  inUseBecause: 'leafward.dev/in-use-because',
  neededBecause: 'leafward.dev/needed-because',
  /** On a composite: the value of `protected` that it took from its claim. Any other is the platform's. */
  protectedByClaim: 'leafward.dev/protected-by-claim',
  protectedBecause: 'leafward.dev/protected-because',
  /** On a nested composite or claim: JSON with the changes of its spec that an edit at the top caused. */
  parentEdits: 'leafward.dev/parent-edits',
  /** On a composite: the UIDs of the resources that `leafward prune` has allowed to go. */
  pruneApproved: 'leafward.dev/prune-approved',
  /** On a connection Secret: when it was last written. The owner's status repeats it, also after a crash. */
  published: 'leafward.dev/published',
  /** On a managed resource that `restore` made. It gives way when its claim is applied again. */
  restored: 'leafward.dev/restored',
  /** On a composite: JSON from a resource name to the names it depends on, as the pipeline declared. */
  order: 'leafward.dev/order',
  /** The UID of the owner that let this object go, or of that owner's claim. */
  releasedBy: 'leafward.dev/released-by',
  /** On a composite: JSON with the spec that last rendered, which shows what an edit has changed. */
  rendered: 'leafward.dev/rendered',
  /** On Crossplane's Deployment: how many it had before `takeover` stopped it. */
  replicas: 'leafward.dev/replicas',
  /** On an XRD that is moving to or from Crossplane: Leafward does not serve it. */
  standby: 'leafward.dev/standby',
  /** On a composite: its own UID. Another value shows that it was restored from a backup. */
  uid: 'leafward.dev/uid',
  /** On a composite: the UIDs of resources that are no longer wanted, and are kept from pruning. */
  withheld: 'leafward.dev/withheld',
} as const;

export const ANNOTATION = {
  paused: 'crossplane.io/paused',
  externalName: 'crossplane.io/external-name',
  resourceName: 'crossplane.io/composition-resource-name',
  usageDetails: 'crossplane.io/usage-details',

  // Set by users.
  allowOrphan: 'leafward.dev/allow-orphan',
  argocdTree: 'leafward.dev/argocd-tree',
  deleteGrace: 'leafward.dev/delete-grace',
  deleteStrategy: 'leafward.dev/delete-strategy',
  dependsOn: 'leafward.dev/depends-on',
  enforcedDeletePolicy: 'leafward.dev/enforced-delete-policy',
  inferOrder: 'leafward.dev/infer-order',
  onOwnerDelete: 'leafward.dev/on-owner-delete',
  protectByDefault: 'leafward.dev/protect-by-default',
  protected: 'leafward.dev/protected',
  prune: 'leafward.dev/prune',
  renamedFrom: 'leafward.dev/renamed-from',
  /** A new value makes a managed resource try again at once. */
  retry: 'leafward.dev/retry',

  ...BOOKKEEPING,
} as const;

const BOOKKEEPING_KEYS = new Set<string>([...Object.values(BOOKKEEPING), ANNOTATION.inferOrder]);

export const isBookkeeping = (key: string): boolean => BOOKKEEPING_KEYS.has(key);

export const isPaused = (object: Manifest): boolean => annotationOf(object, ANNOTATION.paused) === 'true';

/** The items of a comma-separated annotation. */
export const annotationList = (object: Manifest, key: string): string[] =>
  (annotationOf(object, key) ?? '')
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean);
