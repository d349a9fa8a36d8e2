// Every label and annotation of Leafward's. Each list of them derives from here, and so does docs/keys.md.

/** When a key comes off: its object's API is handed back, its owner's is, or `restore` makes the object again. */
export type Removal = 'handback' | 'owner-handback' | 'restore';

export type KeyRow = Readonly<{
  /** What follows `leafward.dev/`. */
  name: string;
  on: string;
  meaning: string;
  removedAt?: readonly Removal[];
}>;

/** What an object is to Leafward. It may be several of these. */
export type Role =
  | 'XRD'
  | 'XRD with claims'
  | 'Composition'
  | 'Function'
  | 'Package'
  | 'DeletionGuard'
  | 'Composed resource'
  | 'Deleted composite'
  | 'Managed resource'
  | 'Anything';

export type SettingRow = Omit<KeyRow, 'on'> &
  Readonly<{
    /** Where it takes effect. Anywhere else it is reported. */
    on: readonly [Role, ...Role[]];
    /** The choices, a duration, or an example of free text. */
    value: readonly [string, ...string[]] | 'duration' | Readonly<{ example: string }>;
    /** The page of the manual that explains it. */
    page: string;
  }>;

const FLAG = ['true', 'false'] as const;

/** Annotations that users set. */
export const SETTINGS = {
  allowOrphan: {
    name: 'allow-orphan',
    on: ['XRD with claims', 'DeletionGuard'],
    value: FLAG,
    page: 'deletion.md',
    meaning: 'Allows `--cascade=orphan` on its claims. On a guard, lets it go while dependents remain',
  },
  argocdTree: {
    name: 'argocd-tree',
    on: ['XRD with claims'],
    value: FLAG,
    page: 'argocd.md',
    meaning: "Shows composites and resources in Argo CD's tree",
  },
  builtIn: {
    name: 'built-in',
    on: ['Function'],
    value: FLAG,
    page: 'functions.md',
    meaning: "Chooses between Leafward's own code and the function's package",
  },
  deleteGrace: {
    name: 'delete-grace',
    on: ['XRD'],
    value: 'duration',
    page: 'undo.md',
    meaning: 'Keeps the resources of a deleted claim or composite running for so long',
  },
  deleteStrategy: {
    name: 'delete-strategy',
    on: ['XRD', 'Package'],
    value: ['Blocking', 'Cascading'],
    page: 'holds.md',
    meaning: 'Whether deleting it is refused, or takes its instances',
  },
  enforcedDeletePolicy: {
    name: 'enforced-delete-policy',
    on: ['XRD with claims'],
    value: ['Foreground', 'Background'],
    page: 'deletion.md',
    meaning: "Overrides the claim's policy and the request's",
  },
  protectByDefault: {
    name: 'protect-by-default',
    on: ['XRD'],
    value: FLAG,
    page: 'holds.md',
    meaning: 'Protects its claims',
  },
  inferOrder: {
    name: 'infer-order',
    on: ['Composition'],
    value: FLAG,
    page: 'order.md',
    meaning: 'With `"false"`, only declared dependencies order a teardown',
  },
  prune: {
    name: 'prune',
    on: ['Composition'],
    value: { example: 'db,cache-*' },
    page: 'pruning.md',
    meaning: 'Lets those resources be destroyed once they are no longer wanted',
  },
  rollout: {
    name: 'rollout',
    on: ['Composition'],
    value: { example: '1,10%,100%' },
    page: 'rollouts.md',
    meaning: 'Moves its composites to a new revision in those stages',
  },
  rolloutSoak: {
    name: 'rollout-soak',
    on: ['Composition'],
    value: 'duration',
    page: 'rollouts.md',
    meaning: 'How long a stage must stay healthy before the next begins. The default is 30s',
  },
  rolloutTimeout: {
    name: 'rollout-timeout',
    on: ['Composition'],
    value: 'duration',
    page: 'rollouts.md',
    meaning: 'How long a stage may take to become healthy before the rollout halts. The default is 10m',
  },
  keepRevisions: {
    name: 'keep-revisions',
    on: ['Composition'],
    value: { example: '25' },
    page: 'revisions.md',
    meaning: 'How many of its newest revisions stay although nothing uses them. The default is 10',
  },
  beforeDelete: {
    name: 'before-delete',
    on: ['Composed resource'],
    value: FLAG,
    page: 'before-delete.md',
    meaning: "Makes it only when its composite's teardown begins, and deletes nothing until it is ready",
  },
  dependsOn: {
    name: 'depends-on',
    on: ['Composed resource'],
    value: { example: 'db,network' },
    page: 'order.md',
    meaning: 'Deletes it before those siblings',
  },
  onOwnerDelete: {
    name: 'on-owner-delete',
    on: ['Composed resource'],
    value: ['Delete', 'Release'],
    page: 'order.md',
    meaning: 'Whether it lives on without its composite',
  },
  renamedFrom: {
    name: 'renamed-from',
    on: ['Composed resource'],
    value: { example: 'old-name' },
    page: 'compositions.md',
    meaning: 'Keeps the object across a change of its resource name',
  },
  protected: {
    name: 'protected',
    on: ['Anything'],
    value: FLAG,
    page: 'holds.md',
    meaning: 'Refuses deletes of it, of what is beneath it and of what is above it',
  },
  retry: {
    name: 'retry',
    on: ['Managed resource', 'Deleted composite'],
    value: { example: 'any new text' },
    page: 'undo.md',
    meaning: 'Tries again now',
    removedAt: ['restore'],
  },
  upgradeTimeout: {
    name: 'upgrade-timeout',
    on: ['Package'],
    value: 'duration',
    page: 'packages.md',
    meaning: 'How long a new revision has to become healthy before the old one runs again',
  },
} as const satisfies Record<string, SettingRow>;

/** Annotations in which Leafward records something about one object. A copy on another would be false. */
export const RECORDS = {
  // Without it, a composite that `restore` made waits for its claim unharmed.
  binding: {
    name: 'binding',
    on: 'Claim, composite',
    meaning: 'A value that the two share. Unlike a UID, it survives a restore from backup',
    removedAt: ['handback', 'restore'],
  },
  claimDeletePolicy: {
    name: 'claim-delete-policy',
    on: 'Composite',
    meaning: "Its claim's `compositeDeletePolicy`, for `restore`",
    removedAt: ['handback'],
  },
  claimSecret: {
    name: 'claim-secret',
    on: 'Composite',
    meaning: "The name of its claim's connection Secret, for `restore`",
    removedAt: ['handback'],
  },
  claimNamespaceUid: {
    name: 'claim-namespace-uid',
    on: 'Composite',
    meaning: "The UID of its claim's namespace",
    removedAt: ['handback'],
  },
  composedAs: {
    name: 'composed-as',
    on: 'Composed resource',
    meaning: 'Its own kind and name. Another value shows that it is a copy',
  },
  composedBy: {
    name: 'composed-by',
    on: 'Nested composite or claim',
    meaning: 'A digest of the revisions above it, which version 0.1.0 wrote',
  },
  deleteAfter: {
    name: 'delete-after',
    on: 'Released composite',
    meaning: 'When its teardown starts',
    removedAt: ['handback', 'restore'],
  },
  external: {
    name: 'external',
    on: 'Managed resource',
    meaning: 'The name, ID, server and ownership mark of its external thing',
  },
  fields: {
    name: 'fields',
    on: 'Whatever is rendered',
    meaning: 'Digests of the field names and the values last written. A Secret has only the first',
    removedAt: ['owner-handback'],
  },
  foreground: {
    name: 'foreground',
    on: 'Claim',
    meaning: 'That a foreground delete was seen, which a later background one does not undo',
    removedAt: ['handback', 'restore'],
  },
  gracePending: {
    name: 'grace-pending',
    on: 'Released composite',
    meaning: "That a finalizer still holds its claim's name. The grace starts once the name is free",
    removedAt: ['handback', 'restore'],
  },
  heldBy: {
    name: 'held-by',
    on: 'Whatever is held',
    meaning:
      'The kinds of the objects that cause each hold, and the ProviderConfigs through which it is needed',
  },
  inUseBecause: { name: 'in-use-because', on: 'Whatever is held', meaning: 'Why it is in use' },
  madeFor: {
    name: 'made-for',
    on: 'A `before-delete` resource',
    meaning: 'The UID of the composite whose teardown made it',
  },
  neededBecause: {
    name: 'needed-because',
    on: 'Whatever is held',
    meaning: 'Which resource needs it in order to be deleted',
  },
  order: {
    name: 'order',
    on: 'Composite',
    meaning: 'The order that function-sequencer declared, or `see-resources` if that is too large to list',
    removedAt: ['handback'],
  },
  mirrors: {
    name: 'mirrors',
    on: "A provider's CRD",
    meaning: 'The UID and generation of the ManagedResourceDefinition that it was written from',
  },
  packagedKeys: {
    name: 'packaged-keys',
    on: "A package's object",
    meaning: 'Which of its `leafward.dev/` keys came from the package, and go when that drops them',
  },
  parentEdits: {
    name: 'parent-edits',
    on: 'Nested composite or claim',
    meaning: 'The changes of its spec that an edit at the top caused',
  },
  protectedBecause: { name: 'protected-because', on: 'Whatever is held', meaning: 'Why it is protected' },
  protectedByClaim: {
    name: 'protected-by-claim',
    on: 'Composite',
    meaning: "The value of `protected` that it took from its claim. Any other is the platform's",
    removedAt: ['handback'],
  },
  pruneApproved: {
    name: 'prune-approved',
    on: 'Composite',
    meaning: 'The UIDs of the resources that `leafward prune` has allowed to go',
    removedAt: ['handback', 'restore'],
  },
  published: {
    name: 'published',
    on: 'Connection Secret',
    meaning: 'When it was last written',
    removedAt: ['owner-handback'],
  },
  publishedAs: {
    name: 'published-as',
    on: 'Connection Secret',
    meaning: 'Its own kind, namespace and name, which tell it from a copy',
    removedAt: ['owner-handback'],
  },
  releasedBy: {
    name: 'released-by',
    on: 'A former resource',
    meaning: "The UID of the owner that let it go, or of that owner's claim",
  },
  rendered: {
    name: 'rendered',
    on: 'Composite',
    meaning: 'The spec that last rendered, which shows what an edit has changed',
    removedAt: ['handback'],
  },
  madeFrom: {
    name: 'made-from',
    on: "A package's Deployment",
    meaning:
      'A digest of what it was made from. It ends in `.adopted` while the pod is as Crossplane wrote it',
    removedAt: ['handback'],
  },
  renewedAt: {
    name: 'renewed-at',
    on: "A package's TLS Secret, and its pods",
    meaning: 'When the certificate was made again. A new value restarts the pods',
  },
  replicas: {
    name: 'replicas',
    on: "Crossplane's Deployment",
    meaning: 'How many replicas it had before `takeover` stopped it',
  },
  restorePaused: {
    name: 'restore-paused',
    on: 'What `restore` is replacing',
    meaning: 'The claims and composites that `restore` has paused meanwhile, and will resume',
  },
  restored: {
    name: 'restored',
    on: 'Managed resource',
    meaning: 'That `restore` made it. It gives way when its claim is applied again',
  },
  rolloutGeneration: {
    name: 'rollout-generation',
    on: 'Composition',
    meaning: 'The generation of the Composition that `rollout-phase` describes',
  },
  rolloutMessage: { name: 'rollout-message', on: 'Composition', meaning: 'How far its rollout has come' },
  rolloutPhase: { name: 'rollout-phase', on: 'Composition', meaning: 'The phase of its rollout' },
  revisionState: {
    name: 'revision-state',
    on: "A package's revision",
    meaning: 'Its digest and dependencies, and how its upgrade went',
    removedAt: ['handback'],
  },
  sequence: {
    name: 'sequence',
    on: 'Composed resource',
    meaning: 'Its places in the rules of function-sequencer',
    removedAt: ['owner-handback'],
  },
  standby: {
    name: 'standby',
    on: 'XRD',
    meaning: 'That it is moving to or from Crossplane, and Leafward does not serve it',
  },
  stepProgress: {
    name: 'step-progress',
    on: 'Deleted composite',
    meaning: 'Which of its `before-delete` resources have been made, and which have finished',
    removedAt: ['handback', 'restore'],
  },
  steps: {
    name: 'steps',
    on: 'Composite',
    meaning: 'Its `before-delete` resources, and the ID under which their manifests are stored',
    removedAt: ['handback'],
  },
  stepsOf: {
    name: 'steps-of',
    on: 'Secret with `before-delete` manifests',
    meaning: 'The composite that they are for',
  },
  stepsSkipped: {
    name: 'steps-skipped',
    on: 'Deleted composite',
    meaning: 'Its own UID, once `leafward skip` has let the teardown go on without its steps',
    removedAt: ['handback', 'restore'],
  },
  takenBy: {
    name: 'taken-by',
    on: 'ReleasedComposite',
    meaning: 'The UID of the composite that is taking its resources back',
    removedAt: ['restore'],
  },
  uid: {
    name: 'uid',
    on: 'Composite, revision',
    meaning: 'Its own UID. Another value shows that it was restored from a backup',
    removedAt: ['handback', 'restore'],
  },
  withheld: {
    name: 'withheld',
    on: 'Composite',
    meaning: 'The resources that are no longer wanted, and are kept from pruning',
  },
} as const satisfies Record<string, KeyRow>;

export const LABELS = {
  shard: {
    name: 'shard',
    on: 'XRD',
    meaning: 'You set this one. It chooses the [process](operations.md#shards) that serves the API',
  },
  owned: {
    name: 'owned',
    on: 'Whatever is composed',
    meaning: "The owner's UID. It keeps the garbage collector and the namespace controller off",
    removedAt: ['owner-handback'],
  },
  held: {
    name: 'held',
    on: 'Whatever is held',
    meaning: 'Its own UID, so that a copy of its labels holds nothing',
  },
  protected: {
    name: 'protected',
    on: 'Whatever is protected',
    meaning: 'Whether the cause lies on the object or beneath it',
  },
  released: {
    name: 'released',
    on: 'Composite',
    meaning: 'That it has lost its claim, and keeps running',
    removedAt: ['handback'],
  },
  kept: {
    name: 'kept',
    on: 'CompositionRevision',
    meaning: 'That it has outlived its Composition, because it is still in use',
  },
  forXrd: { name: 'for-xrd', on: 'Role, admission policy', meaning: 'The XRD that it was made for' },
} as const satisfies Record<string, KeyRow>;
