import type { LockDependency } from '@leafward/model/api';
import { expect, test } from 'vitest';
import {
  activeSince,
  HEALTHY,
  HOST,
  installedOf,
  objectOf,
  packageOf,
  revisionOf,
} from '../../packages.fixture.ts';
import type { Installed } from '../../state/store.ts';
import { dependentsOf, packageFor, resolve } from './dependencies.ts';
import { highestFitting, tagsNamedIn } from './versions.ts';

const on = (name: string, constraints = '>=0.0.0', host = HOST): LockDependency => ({
  type: 'Provider',
  package: `${host}/${name}`,
  constraints,
});

function running(image: string, dependencies: LockDependency[] = [], status: object = HEALTHY): Installed {
  const pkg = packageOf('Provider', image);
  return installedOf(
    pkg,
    revisionOf(pkg, image.split(':')[1], 1, { ...activeSince(1), dependencies }, status),
  );
}

const mirror = objectOf('pkg.crossplane.io/v1beta1', 'ImageConfig', 'mirror', {
  spec: { matchImages: [{ prefix: 'upstream.example.org/' }], rewriteImage: { prefix: `${HOST}/` } },
});
const graphOf = (...packages: Installed[]) => ({ packages, imageConfigs: [mirror] });

const cases: [string, LockDependency[], Installed[], string[]][] = [
  ['asks for what is missing', [on('a')], [], ['missing']],
  ['takes an installed one that fits', [on('a', '^1.1')], [running('a:v1.2.0')], []],
  ['takes a mirror for its source', [on('a', '1.x', 'upstream.example.org')], [running('a:v1.2.0')], []],
  ['takes a digest', [on('a', `sha256:${'0'.repeat(64)}`)], [running('a:v1.2.0')], ['does not meet']],
  [
    'does not change an installed one',
    [on('a', '>=2')],
    [running('a:v1.2.0')],
    ['does not meet the constraint ">=2"'],
  ],
  [
    'waits for one that is on its way',
    [on('a')],
    [running('a:v1.0.0', [], {})],
    ['waiting for the dependency Provider a'],
  ],
  [
    'is not troubled by a broken stranger',
    [on('a')],
    [running('a:v1.0.0'), running('b:v1.0.0', [on('b'), on('c', '?')])],
    [],
  ],
  [
    'names a cycle',
    [on('a')],
    [running('a:v1.0.0', [on('b')]), running('b:v1.0.0', [on('top')])],
    ['top -> a -> b -> top'],
  ],
  ['names a bad constraint', [on('a', 'newest')], [], ['"newest", which is no constraint']],
  ['names a bad source', [{ ...on('a'), package: 'a' }], [], ['not of the form HOST/REPOSITORY']],
];

test.each(cases)('resolve %s', (_, dependencies, others, expected) => {
  const top = running('top:v1.0.0', dependencies);
  const { missing, problems, waits } = resolve(graphOf(top, ...others), top.pkg, top.revisions[0]);
  expect([...missing.map(() => 'missing'), ...problems, ...waits]).toEqual(
    expected.map((text) => expect.stringContaining(text)),
  );
});

test('only a package that is installed is a dependent', () => {
  const [base, user, hopeful] = [
    running('a:v1.0.0'),
    running('b:v1', [on('a'), on('a', '1')]),
    running('c:v1', [on('a')], {}),
  ];
  expect(dependentsOf(graphOf(base, user, hopeful), base.pkg)).toEqual([user]);
});

test('a new dependency suits the other packages too, and never takes the name of another', () => {
  const tags = ['v1.0.0', 'v1.5.0', 'v2.0.0'];
  const made = packageFor(graphOf(running('b:v1', [on('acme/a', '<2')])), on('acme/a', '>=1'), tags);
  expect(made).toMatchObject({
    kind: 'Provider',
    metadata: { name: 'acme-a' },
    spec: { package: `${HOST}/acme/a:v1.5.0` },
  });
  expect(packageFor(graphOf(running('acme-a:v1')), on('acme/a'), tags)).toContain(
    'Install it under another name',
  );
});

const TAGS = ['latest', 'v2', 'v0.9.0', 'v1.2.3', '1.10.0', 'v1.11.0-rc.1', 'v2.0.1', 'sha256-abc.sig'];

test.each([
  ['>=v1.0.0', 'v2.0.1'],
  ['>=1, <2', '1.10.0'],
  ['>=1.0.0-0, <2.0.0-0', 'v1.11.0-rc.1'],
  ['~1.2', 'v1.2.3'],
  ['^0.9 || ^3', 'v0.9.0'],
  ['1.x, != 1.10.0', 'v1.2.3'],
  ['v1.2.3', 'v1.2.3'],
  ['>2.0.1', undefined],
])('the highest tag for %s is %s', (constraint, tag) => {
  expect(highestFitting(TAGS, [constraint])).toBe(tag);
});

test.each(['>=v0.2.1', '>0.4', '~1.2', '*', '<1'])('with no registry, %s still names a tag', (constraint) => {
  expect(highestFitting(tagsNamedIn(constraint), [constraint])).toBeDefined();
});
