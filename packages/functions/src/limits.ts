/** Each is far above what real Compositions need. docs/compositions.md states them. */
export const LIMITS = {
  /** Templates in one step, and resources that a pipeline may want. */
  resources: 2000,
  /** The highest array index that a patch may write, as in Crossplane. */
  arrayIndex: 1024,
  pathSegments: 100,
  /** The width or precision in a format. */
  formatWidth: 1024,
  /** The length of a transform's result. etcd stores no object that is larger. */
  textLength: 1.5 * 2 ** 20,
  /** Calls to one step while its requirements keep changing, as in Crossplane. */
  callsPerStep: 6,
  functionReplyBytes: 16 * 2 ** 20,
} as const;
