import * as holds from '@leafward/hold-controller';
import * as managed from '@leafward/managed';
import {
  CLAIM_ANCHOR,
  COMPOSITION,
  COMPOSITION_REVISION,
  COMPOSITION_ROLLOUT,
  type CustomKind,
  ENVIRONMENT_CONFIG,
  RECORD_KINDS,
  RELEASED_KINDS,
  TWIN_XRD,
  XRD,
} from '@leafward/model/api';
import * as packages from '@leafward/package-controller';

/** Every kind that Leafward has a CRD for. */
export const kinds: readonly CustomKind[] = [
  XRD,
  TWIN_XRD,
  COMPOSITION,
  COMPOSITION_REVISION,
  ENVIRONMENT_CONFIG,
  COMPOSITION_ROLLOUT,
  CLAIM_ANCHOR,
  ...RELEASED_KINDS,
  ...RECORD_KINDS,
  ...holds.kinds,
  ...managed.kinds,
  ...packages.kinds,
];
