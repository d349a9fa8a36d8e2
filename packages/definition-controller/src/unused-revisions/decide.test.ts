import { expect, test } from 'vitest';
import { decide } from './decide.ts';

const revision = (number, metadata = {}) => ({
  metadata: { name: `r${number}`, ...metadata },
  spec: { revision: number },
});
const keeping = (count) => ({ metadata: { annotations: { 'leafward.dev/keep-revisions': count } } });
const rollout = (number, phase, from) => ({ revision: `r${number}`, number, phase, from });
const STABLE = { matchLabels: { channel: 'stable' } };
const onStable = { labels: STABLE.matchLabels };
const HISTORY = [revision(5), revision(4), revision(3), revision(2, onStable), revision(1, onStable)];

test.each([
  { rule: 'go past the stated number', want: 'r3 r2 r1' },
  {
    rule: 'go past ten by default',
    composition: { metadata: {} },
    history: Array.from({ length: 11 }, (_, i) => revision(11 - i)),
    want: 'r1',
  },
  { rule: 'all stay if the number is mistyped', composition: keeping('two'), want: '' },
  { rule: 'stay while named', selections: [{ compositionRevisionRef: { name: 'r1' } }], want: 'r3 r2' },
  {
    rule: 'stay while a selector picks them',
    selections: [{ compositionRevisionSelector: STABLE }],
    want: 'r3 r1',
  },
  { rule: "stay while the XRD's default picks them", defaultSelectors: [STABLE], want: 'r3 r1' },
  { rule: 'stay for an undo of the latest', rollouts: [rollout(5, 'Complete', ['r2'])], want: 'r3 r1' },
  {
    rule: 'stay behind one that never completed its rollout',
    rollouts: [rollout(5, 'Complete', []), rollout(4, 'Undone', ['r1']), rollout(3, 'Superseded', ['r2'])],
    want: 'r3 r2',
  },
  {
    rule: 'stay while protected',
    history: [...HISTORY.slice(0, 3), revision(2, { annotations: { 'leafward.dev/protected': 'true' } })],
    want: 'r3',
  },
])('old revisions $rule', ({ want, rollouts = [], ...given }) => {
  const usual = { composition: keeping('2'), history: HISTORY, selections: [], defaultSelectors: [] };
  const unused = decide({ ...usual, record: { rollouts }, ...given });
  expect(unused.map(({ metadata }) => metadata.name).join(' ')).toBe(want);
});
