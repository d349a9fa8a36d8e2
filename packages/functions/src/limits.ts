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
  /** What the patches of one step may write in all, as JSON. Each copies its value. */
  patchedBytes: 16 * 2 ** 20,
  /** The items that the macros of one CEL expression loop over, in all. */
  celTurns: 1_000_000,
  /** The strings and lists that one CEL expression adds, joins, splits or encodes, in all. */
  celBytes: 64 * 2 ** 20,
  /** Calls to one step while its requirements keep changing, as in Crossplane. */
  callsPerStep: 6,
  functionReplyBytes: 16 * 2 ** 20,
} as const;

/** For one evaluation of a Go template. docs/go-templates.md states them. */
export const TEMPLATE_LIMITS = {
  /** A step is an action, a call, a turn of a loop, or the handling of a few items or bytes. */
  steps: 2_000_000,
  /** In case some work takes far longer than the steps that it is counted as. */
  milliseconds: 2000,
  /** Of the output and of any one string. Crossplane takes no larger reply from a function. */
  bytes: 4 * 2 ** 20,
  /** Of templates that call templates, as in the real function, and of blocks and parentheses. */
  depth: 1000,
  /** Password hashes, keys and certificates. */
  slowCalls: 64,
} as const;
