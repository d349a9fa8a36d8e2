import {
  claimRefOf,
  describe,
  describeRef,
  type Kind,
  type KubeObject,
  listSome,
  type Manifest,
  sameKind,
  selectionOf,
} from '@leafward/model';
import { COMPOSITION, COMPOSITION_REVISION, compositionNameOf } from '@leafward/model/api';
import type { Snapshot } from '../snapshot.ts';

/** The kind of the composites that a Composition or a revision is for. */
export function kindsComposedBy(object: Manifest): Kind[] {
  const kind = [COMPOSITION, COMPOSITION_REVISION].find((candidate) => sameKind(candidate, object));
  return kind ? [kind.parse(object).spec.compositeTypeRef] : [];
}

/** What the delete of a Composition or a revision means for the composites that use it. */
export function warningsForUsersOf(snapshot: Snapshot, target: KubeObject): string[] {
  const [kind] = kindsComposedBy(target);
  if (!kind) return [];
  const { name } = target.metadata;
  const isRevision = sameKind(target, COMPOSITION_REVISION);
  const users = snapshot.objects.filter((object) => {
    if (!sameKind(object, kind)) return false;
    const { compositionRef, compositionRevisionRef } = selectionOf(object);
    return (isRevision ? compositionRevisionRef : compositionRef)?.name === name;
  });
  const warn = (among: readonly KubeObject[], consequence: string) => {
    const names = among.map((user) => {
      const claim = claimRefOf(user);
      return claim ? describeRef(claim) : describe(user);
    });
    return names.length > 0 ? [`${describe(target)} is used by ${listSome(names)}. ${consequence}`] : [];
  };
  const pinned = users.filter((user) => selectionOf(user).compositionUpdatePolicy === 'Manual');
  const following = users.filter((user) => !pinned.includes(user));
  const unchanged = 'Their resources keep running';
  if (isRevision) {
    const composition = compositionNameOf(target);
    return [
      ...warn(
        pinned,
        `They are pinned to it. ${unchanged}, but follow no edit until compositionRevisionRef names another`,
      ),
      ...warn(following, `They move to the newest revision of Composition ${composition} that they select`),
    ];
  }
  if (!users.every((user) => snapshot.isLeafwards(user)))
    return warn(users, `${unchanged}, but follow no edit: Crossplane deletes its revisions with it`);
  return [
    ...warn(pinned, 'They are pinned to revisions of it, which are kept while they are in use'),
    ...warn(
      following,
      `${unchanged} on their present revision, which is kept. They report an error until the Composition is back`,
    ),
  ];
}
