import { newRollout, rolloutRecord } from '@leafward/model/api';
import { catalogOf, compositionTopic } from '@leafward/observation/composite/catalog';
import { expect, test } from 'vitest';
import { rolloutTopicsOf } from './rollouts.ts';

const recordOf = ({ paused, ...rollout }) =>
  rolloutRecord('apps', { paused, rollouts: [{ ...newRollout('new', 2, 0), from: ['old'], ...rollout }] });

const fleet = Object.entries({ moved: 'new', next: 'old', late: 'old' }).map(([name, revision]) => ({
  metadata: { name },
  spec: { compositionRevisionRef: { name: revision } },
}));

function topicsNotedBy(composite, record) {
  const topics = [compositionTopic('apps')];
  const lookup = { note: (topic) => topics.push(topic) };
  catalogOf({ rollouts: { get: () => record } }, lookup.note).rolloutRecord('apps', composite);
  return topics;
}

test.each([
  ['a count', { moved: 1 }, []],
  ['a halt', { phase: 'Halted' }, []],
  ['an admission', { admitted: ['next'] }, ['next']],
  ['the end', { phase: 'Complete' }, ['next', 'late']],
  ['the end, with a pause', { phase: 'Complete', paused: true }, ['moved', 'next', 'late']],
  ['the end of another rollout', { phase: 'Complete', number: 3 }, ['moved', 'next', 'late']],
  ['an undo', { phase: 'Undone' }, ['moved', 'next', 'late']],
])('whom %s wakes', (_, change, woken) => {
  const previous = recordOf({});
  const topics = rolloutTopicsOf({ object: recordOf(change), previous });
  const isWoken = (composite) => topicsNotedBy(composite, previous).some((it) => topics.includes(it));
  expect(fleet.filter(isWoken).map(({ metadata }) => metadata.name)).toEqual(woken);
});
