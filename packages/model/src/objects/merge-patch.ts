import { generate } from 'json-merge-patch';
import { apply } from 'tiny-merge-patch';
import type { JsonObject } from './json.ts';

// RFC 7386. The first library's own `apply` changes its argument, which a cached object must not suffer.

/** The target with the patch applied, as the API server would receive it: an undefined field says nothing. */
export const applyMergePatch = <Target>(target: Target, patch: JsonObject): Target =>
  apply(target, JSON.parse(JSON.stringify(patch))) as Target;

/** The patch that turns one object into the other, or undefined if they are equal. */
export const mergePatchBetween = (from: JsonObject, to: JsonObject): JsonObject | undefined =>
  generate(from, to) as JsonObject | undefined;
