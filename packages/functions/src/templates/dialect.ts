/** What follows when a patch or a check cannot be carried out. All but `fail` also give a warning. */
export type Consequence = 'fail' | 'withhold' | 'unready' | 'carryOn';

export type Trouble = Readonly<{
  /** Whether it concerns writing the composed resource, or reading it. */
  direction: 'write' | 'read';
  cause: 'missingSource' | 'badPatch' | 'badCheck';
  exists: boolean;
}>;

/** Everything in which Resources mode and function-patch-and-transform differ. */
export type Dialect = Readonly<{
  /** A function refuses unknown fields. In Resources mode the API server has dropped them. */
  refusesUnknownFields: boolean;
  needsNames: boolean;
  /** The field of a patch's `policy` that says how to merge. */
  mergeField: 'toFieldPath' | 'mergeOptions';
  /** Whether whole numbers are read as int64. A function gets only float64, through protobuf. */
  readsIntegers: boolean;
  /** The function's Join cuts one byte off the end, whatever the separator's length. */
  joinLeavesSeparator: boolean;
  keepsNameOfBase: boolean;
  mergesCombinedValues: boolean;
  /** The function takes a wildcard over null for a missing source, and so skips an optional patch. */
  skipsWildcardOverNull: boolean;
  /** Whether merge policies also merge with what is live, on the resource and on the composite. */
  mergesWithLive: boolean;
  /** Whether a patch to the environment sees the resource as rendered so far, or only as observed. */
  environmentSeesRendered: boolean;
  consequence(trouble: Trouble): Consequence;
}>;

export const FUNCTION: Dialect = {
  refusesUnknownFields: true,
  needsNames: true,
  mergeField: 'toFieldPath',
  readsIntegers: false,
  joinLeavesSeparator: true,
  keepsNameOfBase: true,
  mergesCombinedValues: true,
  skipsWildcardOverNull: true,
  mergesWithLive: false,
  environmentSeesRendered: false,
  consequence({ direction, cause, exists }) {
    if (cause === 'badPatch') return 'fail';
    if (cause === 'badCheck') return 'unready';
    return direction === 'write' && !exists ? 'withhold' : 'carryOn';
  },
};

export const RESOURCES_MODE: Dialect = {
  refusesUnknownFields: false,
  needsNames: false,
  mergeField: 'mergeOptions',
  readsIntegers: true,
  joinLeavesSeparator: false,
  keepsNameOfBase: false,
  mergesCombinedValues: false,
  skipsWildcardOverNull: false,
  mergesWithLive: true,
  environmentSeesRendered: true,
  // Crossplane fails on a bad read only after it has written the resources. Failing here would write
  // nothing, not even the change that makes the missing field appear.
  consequence: ({ direction }) => (direction === 'write' ? 'withhold' : 'unready'),
};
