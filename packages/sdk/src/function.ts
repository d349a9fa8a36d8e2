/** `leafward/function`: the types of a composition function that runs in Leafward's process. */
export type { ResourceSelector } from '@leafward/functions/contract';
export type * from '@leafward/functions/function-api';
export type { ConnectionDetails, JsonObject, Manifest } from '@leafward/model';
