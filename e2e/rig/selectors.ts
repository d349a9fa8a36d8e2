import {
  ANNOTATION,
  annotationOf,
  controllerOf,
  digRecord,
  hasLabels,
  isRecord,
  type KubeObject,
  type Labels,
} from '@leafward/model';

export class Unresolved extends Error {}

/** A real provider knows which kind a field refers to. Here the field's name must give it away. */
function likeliest(field: string, candidates: readonly KubeObject[], kinds: readonly string[]) {
  const named = kinds.filter((kind) => field.toLowerCase().includes(kind.toLowerCase()));
  const [kind] = named.toSorted((a, b) => b.length - a.length);
  return candidates.filter((candidate) => !kind || candidate.kind === kind);
}

/** For each `xSelector` in the value, fills in `xRef` and `x`; or `xRefs`, if `x` ends in an s. */
export function resolveSelectors(
  value: unknown,
  object: KubeObject,
  others: readonly KubeObject[],
  kinds: readonly string[],
): unknown {
  const resolve = (inner: unknown) => resolveSelectors(inner, object, others, kinds);
  if (Array.isArray(value)) return value.map(resolve);
  if (!isRecord(value)) return value;
  const resolved = Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, resolve(inner)]));
  for (const [key, selector] of Object.entries(value)) {
    const field = key.replace(/Selector$/, '');
    if (field === key || !isRecord(selector) || value[`${field}Ref`] || value[`${field}Refs`]) continue;
    if (!selector.matchControllerRef && !selector.matchLabels) continue;
    const matching = others.filter(
      (other) =>
        hasLabels(other, digRecord(selector, 'matchLabels') as Labels) &&
        (!selector.matchControllerRef || controllerOf(other)?.uid === controllerOf(object)?.uid),
    );
    const found = likeliest(field, matching, kinds);
    const refs = found.map(({ metadata }) => ({ name: metadata.name }));
    const ids = found.map((other) => annotationOf(other, ANNOTATION.externalName));
    if (ids.length === 0 || ids.includes(undefined)) throw new Unresolved(`cannot resolve ${key}`);
    const many = field.endsWith('s');
    resolved[many ? `${field}Refs` : `${field}Ref`] = many ? refs : refs[0];
    resolved[field] = many ? ids : ids[0];
  }
  return resolved;
}
