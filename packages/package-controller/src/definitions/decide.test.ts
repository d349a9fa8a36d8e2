import { expect, test } from 'vitest';
import {
  activeSince,
  controlledBy,
  crdOf,
  DELETED,
  edit,
  mrdOf,
  objectOf,
  packageOf,
  revisionOf,
} from '../packages.fixture.ts';
import { decide, type Observed } from './decide.ts';

const revision = revisionOf(packageOf('Provider', 'cloud:v1'), 'v1', 1, activeSince(1));
const mrd = mrdOf('disks', controlledBy(revision));
const written = edit(crdOf('disks'), decide({ mrd }).manifest);

const cases: [string, Observed, string][] = [
  ['an inactive one has no CRD', { mrd: edit(mrd, { spec: { state: 'Inactive' } }) }, 'inactive'],
  ['an active one gets its CRD', { mrd }, 'due'],
  ['it is written once', { mrd, crd: written }, 'inPlace'],
  ['and again after an edit', { mrd: edit(mrd, { metadata: { generation: 2 } }), crd: written }, 'due'],
  [
    'a CRD from before there were definitions is taken over',
    { mrd, crd: crdOf('disks', controlledBy(revision)) },
    'due',
  ],
  [
    "another controller's is not",
    { mrd, crd: crdOf('disks', controlledBy(objectOf('example.org/v1', 'Operator', 'a'))) },
    'taken',
  ],
  [
    "nor a package's, by a definition that no package has",
    { mrd: mrdOf('disks'), crd: crdOf('disks', controlledBy(revision)) },
    'taken',
  ],
  ['a deleted one makes nothing', { mrd: edit(mrd, DELETED) }, 'leaving'],
];

test.each(cases)('%s', (_, observed, outcome) => {
  expect(decide(observed).is).toBe(outcome);
});
