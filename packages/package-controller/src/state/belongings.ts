// What a package has installed. That is read from owner references, which no crash can leave behind the facts.
import { byOwnerUid, type Change, type Trigger, triggerKeys } from '@leafward/core';
import {
  CRD,
  controllerOf,
  isOwnedBy,
  type KubeObject,
  keyOf,
  type OwnerReference,
  ownersOf,
  refKey,
  sameKind,
} from '@leafward/model';
import { isPackage, MRD, packageTypeOf } from '@leafward/model/api';
import { INSTALLABLE } from '@leafward/xpkg/content';
import { auditTime, buffer, connect, type Observable } from 'rxjs';
import { crdNamesFor, isDefinition } from './definitions.ts';
import { type Installed, packageKeyOf, type Store } from './store.ts';

export type Belongings = Readonly<{
  /** What came out of the package, also from an earlier revision, and no other package has taken. */
  objects: readonly KubeObject[];
  /** The CRDs of its kinds, whether they came out of it or from one of its definitions. Without their schemas. */
  crds: readonly KubeObject[];
}>;

/** Starts the watches that `belongingsOf` reads. */
export async function syncBelongings(store: Store, { type }: Installed): Promise<void> {
  const kinds = INSTALLABLE[type.name];
  await Promise.all([...kinds, ...(kinds.length > 0 ? [CRD] : [])].map((kind) => store.synced(kind)));
}

export function belongingsOf(store: Store, { type, pkg, revisions }: Installed): Belongings {
  const uids = [pkg, ...revisions].map(({ metadata }) => metadata.uid);
  const isAnother = (owner: OwnerReference) =>
    !uids.includes(owner.uid) &&
    (!packageTypeOf(owner) || store.get(refKey(owner))?.metadata.uid === owner.uid);
  const isOurs = (object: KubeObject) => {
    const controller = controllerOf(object);
    return controller ? !isAnother(controller) : !ownersOf(object).filter(isPackage).some(isAnother);
  };
  const found = INSTALLABLE[type.name].flatMap((kind) =>
    uids.flatMap((uid) => store.cache(kind).find(byOwnerUid, uid)),
  );
  const owned = new Set(found.filter(isOurs));
  const mirrored = new Set(
    [...owned].filter((object) => sameKind(object, MRD)).map(({ metadata }) => metadata.name),
  );
  const crds = [...owned].filter(isDefinition).flatMap((definition) =>
    crdNamesFor(definition).flatMap((name) => {
      const crd = store.cache(CRD).get(name);
      return crd && (owned.has(crd) || isOwnedBy(crd, definition)) ? [crd] : [];
    }),
  );
  return {
    objects: [...owned].filter((object) => !(sameKind(object, CRD) && mirrored.has(object.metadata.name))),
    crds: [...new Set(crds)],
  };
}

/** A provider brings its kinds by the hundred. */
const BATCH_MS = 50;

/** Reconciles what `keysOf` gives for each package that owns an object that changed, or its definition. */
export function triggerByBelongings(
  store: Store,
  keysOf: (installed: Installed) => readonly string[],
): Observable<Trigger> {
  const packagesOf = (object: KubeObject): string[] =>
    ownersOf(object).flatMap((owner) => {
      if (isDefinition(owner) && sameKind(object, CRD)) {
        const definition = store.cachedDefinition(owner);
        return definition ? packagesOf(definition) : [];
      }
      const found = store.get(refKey(owner));
      return found ? [packageKeyOf(found)] : [];
    });
  const keysFor = (changes: readonly Change[]) => {
    const objects = changes.flatMap(({ object, previous }) => (previous ? [object, previous] : [object]));
    return [...new Set(objects.flatMap(packagesOf))]
      .flatMap((key) => store.installed(key) ?? [])
      .flatMap(keysOf);
  };
  return store.changesOf(...Object.values(INSTALLABLE).flat()).pipe(
    connect((changes$) => changes$.pipe(buffer(changes$.pipe(auditTime(BATCH_MS))))),
    triggerKeys(keysFor),
  );
}

export const ownKey = ({ pkg }: Installed): string[] => [keyOf(pkg)];
