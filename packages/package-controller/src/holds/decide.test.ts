import { expect, test } from 'vitest';
import {
  CASCADING,
  controlledBy,
  crdOf,
  DELETED,
  edit,
  heldFor,
  objectOf,
  packageOf,
} from '../packages.fixture.ts';
import { decide, type Observed } from './decide.ts';

const pkg = packageOf('Provider', 'cloud:v1');
const cascading = edit(pkg, CASCADING);
const platform = packageOf('Configuration', 'platform:v1');
const crd = crdOf('disks');
const inUse = [{ crd, hasInstances: true }];
const composition = objectOf('apiextensions.crossplane.io/v1', 'Composition', 'app');
const revision = objectOf('apiextensions.crossplane.io/v1', 'CompositionRevision', 'app-1');
const packaged = edit(composition, controlledBy(platform));
const DEPENDENCY = /^cloud.*dependency of Configuration platform/;
const CRD_HELD = /^disks.*deletes all its objects/;

const cases: [string, Partial<Observed>, RegExp[]][] = [
  ['holds nothing with no instances', { tallies: [{ crd, hasInstances: false }] }, []],
  [
    'holds a package and a CRD with instances',
    { tallies: inUse },
    [/^cloud.*kubectl get -A disks/, CRD_HELD],
  ],
  [
    "leaves a Configuration's CRDs to their XRDs",
    { pkg: platform, tallies: inUse },
    [/^platform.*instances/],
  ],
  ['lets a Cascading one go', { pkg: cascading, tallies: inUse }, [CRD_HELD]],
  [
    'but not with a protected instance',
    { pkg: cascading, tallies: [{ ...inUse[0], protectedInstance: 'Disk a' }] },
    [/^cloud.*Disk a/, CRD_HELD],
  ],
  [
    'and not with a dependent',
    { pkg: cascading, dependents: [platform] },
    [/^cloud.*Configuration platform/],
  ],
  ['is not held by a dependent that is leaving', { dependents: [edit(platform, DELETED)] }, []],
  ['is held by a dependent', { dependents: [platform] }, [DEPENDENCY]],
  [
    'and not by the Composition of one that is leaving',
    { dependents: [edit(platform, DELETED)], callers: [packaged] },
    [],
  ],
  [
    'names its dependent before its instances',
    { dependents: [platform], tallies: inUse },
    [DEPENDENCY, CRD_HELD],
  ],
  [
    'holds what a Composition calls',
    { callers: [revision, composition] },
    [/^cloud: Composition app calls it/],
  ],
  [
    'holds what only a revision in use calls',
    { dependents: [edit(platform, DELETED)], callers: [packaged, revision] },
    [/^cloud: CompositionRevision app-1 calls it/],
  ],
  ['places no hold for composites that it cannot list', { possibleCallers: [revision] }, []],
  [
    'and lifts none',
    { pkg: edit(pkg, heldFor(pkg, 'called')), possibleCallers: [revision] },
    [/cannot list the composites/],
  ],
  [
    'holds the CRD of a package that is being deleted',
    { pkg: edit(pkg, DELETED), tallies: inUse },
    [CRD_HELD],
  ],
  ['places no hold for what it cannot list', { tallies: [{ crd }] }, []],
  [
    'lifts no hold for what it cannot list',
    { pkg: edit(pkg, heldFor(pkg, 'instances')), tallies: [{ crd: edit(crd, heldFor(crd, 'instances')) }] },
    [/^cloud.*cannot list/, CRD_HELD],
  ],
];

test.each(cases)('%s', (_, given, holds) => {
  const wants = decide({ pkg, tallies: [], dependents: [], callers: [], possibleCallers: [], ...given });
  expect(wants.map(({ target, cause }) => `${target.name}: ${cause}`)).toEqual(
    holds.map((hold) => expect.stringMatching(hold)),
  );
});
