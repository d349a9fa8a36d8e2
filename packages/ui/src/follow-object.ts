import { readSubjectOrRemains } from '@leafward/inspect/read/subject';
import { surveyLive } from '@leafward/inspect/read/survey';
import { type Cluster, type ObjectName, resolveRef } from '@leafward/inspect/resolve';
import type { Spell } from '@leafward/inspect/spell';
import { describeRef, refOf, UserError } from '@leafward/model';
import { type Snapshot, sameItems } from '@leafward/teardown';
import { Chronicle } from './chronicle.ts';
import type { ObjectDocument } from './documents.ts';

export type ObjectQuery = ObjectName & Readonly<{ namespace?: string; foreground: boolean }>;

const opens = () => true;

/** A watch keeps an object's identity until it changes. */
const isSame = ({ surveyed: a }: Snapshot, { surveyed: b }: Snapshot) =>
  a.hidden.size === b.hidden.size &&
  a.unreadable?.length === b.unreadable?.length &&
  sameItems(a.objects, b.objects);

/** What `tree`, `why` and `plan delete` say about an object, until well after it has gone. */
export async function* followObject(
  cluster: Cluster,
  query: ObjectQuery,
  spell: Spell,
): AsyncGenerator<ObjectDocument> {
  const { note, ...first } = await readSubjectOrRemains(cluster, query, query.namespace, opens);
  const chronicle = new Chronicle(first, query.foreground, spell);
  // They differ if the claim had already gone. It may come back.
  const [asked, found] = [resolveRef(cluster, query, query.namespace), refOf(first.object)];
  let last = {
    snapshot: first.snapshot,
    document: { ...chronicle.describe(first.snapshot, first.object), note },
  };
  yield last.document;
  // If it goes before the watches have begun, nothing else leads to what it leaves behind.
  const owned = last.document.tree.root.children.flatMap(({ object }) => first.snapshot.get(object) ?? []);
  for await (const snapshot of surveyLive(cluster, { roots: [asked, found, ...owned.map(refOf)], opens })) {
    const claimed = snapshot.get(asked);
    if (!claimed && snapshot.isHidden(asked))
      throw new UserError(snapshot.faultOf(asked)?.message ?? `you may not watch ${describeRef(asked)}`);
    if (!isSame(snapshot, last.snapshot)) {
      const document = chronicle.describe(snapshot, claimed ?? (note ? snapshot.get(found) : undefined));
      last = { snapshot, document: { ...document, note: claimed ? undefined : note } };
    }
    yield last.document;
  }
}
