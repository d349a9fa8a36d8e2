/** `leafward/function`: the types of a composition function that runs in Leafward's process. */
export type { ResourceSelector } from '@leafward/composition/contract';
export type * from '@leafward/composition/function-api';
export type { ConnectionDetails, JsonObject, Manifest } from '@leafward/core/objects';
