import { distance } from 'fastest-levenshtein';

const MAX_EDITS = 3;

/** The candidate that a word is most likely a typing error for, if any is near enough. */
export function nearest(word: string, candidates: readonly string[]): string | undefined {
  return candidates
    .filter((candidate) => Math.abs(candidate.length - word.length) <= MAX_EDITS)
    .map((candidate) => ({ candidate, edits: distance(word.toLowerCase(), candidate.toLowerCase()) }))
    .filter(({ edits }) => edits <= Math.min(MAX_EDITS, Math.ceil(word.length / 3)))
    .sort((a, b) => a.edits - b.edits)[0]?.candidate;
}

/** An ending for a message, or nothing. */
export function didYouMean(word: string, candidates: readonly string[]): string {
  const meant = nearest(word, candidates);
  return meant === undefined ? '' : ` (did you mean ${meant}?)`;
}
