const GAP = '…';

/** What differs from one request to the next: UUIDs, long hexadecimal IDs, times, and the port that a call came from. */
const VOLATILE =
  /\b(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{16,}|\d{4}-\d\d-\d\dT[\d:.]+Z)\b|(?<=:)\d+(?=->)/gi;

/** A name is a whole word, or a part of one between dots, as in a host's name. */
const WORD = /[\p{L}\p{N}_-]+(?:\.[\p{L}\p{N}_-]+)*/gu;

/** A message without what is particular to one object, so that the same fault reads the same for all. */
export function patternOf(message: string, names: ReadonlySet<string>): string {
  const mask = (word: string) => (names.has(word) ? GAP : word);
  return message
    .replace(VOLATILE, GAP)
    .replace(WORD, (word) => (names.has(word) ? GAP : word.split('.').map(mask).join('.')));
}
