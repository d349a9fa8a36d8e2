import { groupKindOf, type Kind } from '@leafward/model';

const BULKY = new Set(['Secret.', 'ConfigMap.', 'Pod.', 'CustomResourceDefinition.apiextensions.k8s.io']);

/** Too large or too private to cache whole. */
export const isBulky = (kind: Kind): boolean => BULKY.has(groupKindOf(kind));
