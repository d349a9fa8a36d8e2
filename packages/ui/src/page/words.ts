import type { FleetState } from '@leafward/inspect/status/document';
import type { RolloutState } from '@leafward/model/api';
import type { Finding, PlannedOutcome } from '@leafward/teardown';
import type { Part } from '../documents.ts';

export type Tone = 'good' | 'warn' | 'bad' | 'going' | 'calm' | 'plain';

/** Any state, outcome or phase in a document. */
export type Word = FleetState | Part['state'] | PlannedOutcome | 'created' | RolloutState['phase'];

export const TONES: Readonly<Record<Word, Tone>> = {
  Ready: 'good',
  Exists: 'good',
  Complete: 'good',
  Stuck: 'bad',
  Failing: 'bad',
  Missing: 'bad',
  Unreadable: 'bad',
  Withheld: 'warn',
  Halted: 'warn',
  Blocked: 'warn',
  Unready: 'warn',
  NotReady: 'warn',
  Paused: 'warn',
  Deleting: 'going',
  Grace: 'calm',
  Released: 'calm',
  Creating: 'calm',
  Progressing: 'calm',
  Hidden: 'plain',
  Pending: 'plain',
  Gone: 'plain',
  Undone: 'plain',
  Superseded: 'plain',
  destroyed: 'bad',
  archived: 'warn',
  retained: 'good',
  released: 'calm',
  created: 'calm',
  removed: 'plain',
  blocked: 'going',
};

const LABELS: Partial<Record<Word, string>> = {
  NotReady: 'Not ready',
  Hidden: 'No access',
  Pending: 'Not made yet',
  Grace: 'In grace',
};

export const labelOf = (word: Word): string => LABELS[word] ?? word;

export const pathOf = ({ namespace, name }: Finding['object']): string =>
  [namespace, name].filter(Boolean).join('/');

export const nameOf = (object: Finding['object']): string => `${object.kind} ${pathOf(object)}`.trim();

export const titleOf = ({ resource, object }: Part): string => resource ?? object.name;

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/** How often each word occurs, the gravest first. */
export function tally<Counted extends Word>(words: readonly Counted[]): [Counted, number][] {
  const counts = new Map<Counted, number>();
  for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
  return [...counts].sort(([a], [b]) => byGravity(a, b));
}

const GRAVITY: readonly Tone[] = ['bad', 'warn', 'going', 'calm', 'good', 'plain'];

export const byGravity = (a: Word, b: Word): number => GRAVITY.indexOf(TONES[a]) - GRAVITY.indexOf(TONES[b]);

/** Whether a text has every word of a search, in any case and order. */
export function matcher(search = ''): (text: string) => boolean {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  return (text) => {
    const lower = text.toLowerCase();
    return words.every((word) => lower.includes(word));
  };
}
