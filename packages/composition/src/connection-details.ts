import { type ConnectionDetails, filterEntries } from '@leafward/model';

export type DetailsInput = Readonly<{
  /** What the composite's Secret holds now. */
  published: ConnectionDetails;
  rendered: ConnectionDetails;
  /** The keys that templates declare and whose source is missing. Undefined if some function does not say. */
  awaited: readonly string[] | undefined;
  /** Keys that another manager has put in the Secret. */
  othersKeys: readonly string[];
  /** The composite's spec or its Composition has changed since it last reported. */
  isEdited: boolean;
  /** Every resource exists and is ready. */
  isComplete: boolean;
}>;

/**
 * What the Secret should hold. A key that is no longer wanted goes. One whose source is missing keeps its value,
 * since others rely on it and this may be the last copy.
 */
export function decideDetails(input: DetailsInput): ConnectionDetails {
  const { published, rendered, awaited, othersKeys, isEdited, isComplete } = input;
  const added = Object.values(filterEntries(rendered, (key) => !Object.hasOwn(published, key)));
  const isRenamed = (value: Uint8Array) => added.some((other) => Buffer.compare(other, value) === 0);
  const stays = (key: string, value: Uint8Array) =>
    othersKeys.includes(key) ||
    (awaited ? awaited.includes(key) : !(isRenamed(value) || (isEdited && isComplete)));
  return { ...filterEntries(published, stays), ...rendered };
}
