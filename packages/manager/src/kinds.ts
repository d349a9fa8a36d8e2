import * as holds from '@leafward/hold-controller';
import * as managed from '@leafward/managed';
import {
  CLAIM_ANCHOR,
  COMPOSITION,
  COMPOSITION_REVISION,
  type CustomKind,
  ENVIRONMENT_CONFIG,
  FUNCTION,
  FUNCTION_REVISION,
  TWIN_XRD,
  XRD,
} from '@leafward/model/api';

/** Every kind that Leafward has a CRD for. */
export const kinds: readonly CustomKind[] = [
  XRD,
  TWIN_XRD,
  COMPOSITION,
  COMPOSITION_REVISION,
  ENVIRONMENT_CONFIG,
  FUNCTION,
  FUNCTION_REVISION,
  CLAIM_ANCHOR,
  ...holds.kinds,
  ...managed.kinds,
];
