import type { RecordedResource, RecordSpec } from '@leafward/model/api';
import { perObject } from '../collections.ts';
import type { Entry, Leaving } from './entries.ts';

/** Who is giving the entries up, and how. */
export type Giver = Readonly<{ uid: string; action: RecordSpec['action'] }>;

export type Recording<Known> = Readonly<{
  /** For a new record. Empty if nothing that matters lacks one. */
  unrecorded: readonly Entry[];
  /** Records that foresaw something else, each with its list as it should be. */
  corrections: ReadonlyMap<Known, readonly RecordedResource[]>;
}>;

const listedIn = perObject(({ resources }: RecordSpec) => new Map(resources.map((it) => [it.uid, it])));

/** Whether the record is of the teardown or prune of this composite, or of one that takes it along. */
const takes = ({ subject, resources }: RecordSpec, uid: string): boolean =>
  subject.uid === uid || resources.some((it) => it.uid === uid && it.fate !== 'released');

/** An object goes only once, but what was released can be released again, or deleted, on another occasion. */
function covers(record: RecordSpec, listed: RecordedResource, giver: Giver): boolean {
  if (listed.fate !== 'released') return true;
  // `leafward release` has the last word on an object that is being deleted.
  if ((listed.cause ?? record.cause).reason === 'Released') return true;
  if (record.subject.uid === giver.uid) return record.action === giver.action;
  return takes(record, giver.uid);
}

/** What has to be written so that each entry is in exactly one record, with its true fate. */
export function decideRecording<Known extends Readonly<{ spec: RecordSpec }>>(
  { entries, spared = [] }: Leaving,
  giver: Giver,
  listing: (uid: string) => readonly Known[],
): Recording<Known> {
  const corrections = new Map<Known, readonly RecordedResource[]>();
  function correct(record: Known, uid: string, replacement: readonly RecordedResource[]) {
    const resources = corrections.get(record) ?? record.spec.resources;
    corrections.set(
      record,
      resources.flatMap((it) => (it.uid === uid ? replacement : [it])),
    );
  }
  const listingsOf = (uid: string) =>
    listing(uid).flatMap((record) => {
      const listed = listedIn(record.spec).get(uid);
      return listed && covers(record.spec, listed, giver) ? [{ record, listed }] : [];
    });

  const unrecorded: Entry[] = [];
  for (const entry of entries) {
    const { uid, fate, externalName, cause } = entry.resource;
    const [found] = listingsOf(uid);
    if (!found) unrecorded.push(entry);
    else if (entry.isNext && entry.matters && found.listed.fate !== fate) {
      correct(found.record, uid, [
        { ...found.listed, fate, externalName, cause: cause ?? found.listed.cause },
      ]);
    }
  }
  for (const uid of spared) {
    for (const { record, listed } of listingsOf(uid))
      if (listed.fate !== 'released') correct(record, uid, []);
  }
  return { unrecorded: unrecorded.some(({ matters }) => matters) ? unrecorded : [], corrections };
}

/**
 * Whether a record is wrong to say that an object goes, now that a live composite wants it: after a prune was taken
 * back, or a teardown undone. A nested composite that waits for its turn wants all of its own until then.
 */
export const isOutdated = ({ resources }: RecordSpec, uid: string, keeperUid: string): boolean =>
  resources.some((it) => it.uid === uid && it.fate !== 'released') &&
  !resources.some((it) => it.uid === keeperUid && it.fate !== 'released');
