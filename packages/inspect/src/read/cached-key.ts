import { type KubeObject, keyOf } from '@leafward/model';
import { perObject } from '@leafward/teardown';

/** Each step of a survey asks again, and a large fleet has many objects. */
export const cachedKeyOf = perObject((object: KubeObject) => keyOf(object));
