import {
  ANNOTATION,
  describe,
  isProtectionFromClaim,
  type Kind,
  type KubeObject,
  NAMESPACE,
  OWN_PROTECTION,
  protectionSetting,
  refOf,
} from '@leafward/model';
import type { Want } from '../marks/wants.ts';

const SET_FALSE = `Set the annotation ${ANNOTATION.protected} to "false"`;

export type Protectable = Readonly<{
  /** The object, then what stands above it. */
  chain: readonly KubeObject[];
  isProtectedByDefault(object: KubeObject): boolean;
  /** What it had inherited from an owner that is now missing. */
  kept?: boolean;
}>;

/** Holds the namespace of something that is protected. */
export const namespaceWant = (inside: KubeObject, kinds: readonly Kind[]): Want => ({
  target: { ...NAMESPACE, name: inside.metadata.namespace ?? '' },
  mark: 'beneath',
  kinds,
  cause: `${describe(inside)} in it is protected. Delete that first, or end its protection`,
});

/** What one object's protection holds: itself, what stands above it, and the namespaces of those. */
export function protectionWants({ chain, isProtectedByDefault, kept }: Protectable): Want[] {
  const [object, ...above] = chain;
  if (!object) return [];
  const kinds = chain.map(({ apiVersion, kind }) => ({ apiVersion, kind }));
  // The nearest setting wins. A composite's copy of its claim's setting may lag, so the claim is asked.
  const setter = chain.find(
    (link, i) => protectionSetting(link) !== undefined && !(isProtectionFromClaim(link) && chain[i + 1]),
  );
  if ((setter ? protectionSetting(setter) : kept) === false) {
    return setter !== object && isProtectedByDefault(object)
      ? [{ target: refOf(object), mark: 'cleared', kinds }]
      : [];
  }
  const keptCause = kept && `it was protected when it lost its owner. ${SET_FALSE} to allow the delete`;
  const origin = setter ?? chain.findLast(isProtectedByDefault);
  const how = setter ? 'is protected' : 'is protected by default';
  const inherited = origin ? `${describe(origin)} above it ${how}. ${SET_FALSE} on that` : keptCause;
  const own = setter ? OWN_PROTECTION : `that is its default. ${SET_FALSE} to allow the delete`;
  const cause = origin === object ? own : inherited;
  if (!cause) return [];

  const upward = origin === object ? above : [];
  const namespaces = new Set([object, ...upward].flatMap(({ metadata }) => metadata.namespace ?? []));
  const name = describe(object);
  const aboveWant = (link: KubeObject): Want =>
    setter
      ? {
          target: refOf(link),
          mark: 'beneath',
          kinds,
          cause: `${name} beneath it ${how}. ${SET_FALSE} on that`,
        }
      : {
          target: refOf(link),
          mark: 'protected',
          kinds,
          cause: `${name} beneath it ${how}. ${SET_FALSE} here to allow the delete`,
        };
  const insideWant = (namespace: string) =>
    namespaceWant(chain.findLast(({ metadata }) => metadata.namespace === namespace) ?? object, kinds);
  return [
    { target: refOf(object), mark: 'protected', kinds, cause },
    ...upward.map(aboveWant),
    ...[...namespaces].map(insideWant),
  ];
}
