import { expect, test } from 'vitest';
import { select } from './selection.ts';

const type = { apiVersion: 'example.org/v1', kind: 'XApp' };
const apiVersion = 'apiextensions.crossplane.io/v1';
const spec = { compositeTypeRef: type };
const composition = (name) => ({
  apiVersion,
  kind: 'Composition',
  metadata: { name, uid: name, labels: { colour: name } },
  spec,
});
const revision = (of, number, { labels = {}, owner = of, name = `${of}-${number}` } = {}) => ({
  metadata: {
    name,
    labels: {
      'crossplane.io/composition-name': of,
      'crossplane.io/composition-hash': `${number}`,
      ...labels,
    },
    ownerReferences: owner
      ? [{ apiVersion, kind: 'Composition', name: of, uid: owner, controller: true }]
      : [],
  },
  spec: { ...spec, revision: number },
});
const ref = (name) => ({ name });
const matching = (matchLabels) => ({ matchLabels });
const stable = { channel: 'stable' };
const onRed = { compositionRef: ref('red'), compositionRevisionRef: ref('red-1') };
const pinned = { ...onRed, compositionUpdatePolicy: 'Manual' };

function selected({ fields = {}, xrd = {}, more = [] }) {
  const compositions = [composition('red'), composition('blue')];
  const revisions = [
    revision('red', 1, { labels: stable }),
    revision('red', 2),
    revision('blue', 1),
    ...more,
  ];
  const named = (objects) => (name) => objects.find(({ metadata }) => metadata.name === name);
  const {
    revision: chosen,
    problems,
    waits,
  } = select(
    { spec: { scope: 'LegacyCluster', ...xrd }, composite: type },
    { ...type, metadata: { name: 'shop' }, spec: fields },
    {
      composition: named(compositions),
      compositions: () => compositions,
      revision: named(revisions),
      revisionsOf: (name) =>
        revisions.filter((it) => it.metadata.labels['crossplane.io/composition-name'] === name),
    },
  );
  return {
    name: chosen?.metadata.name,
    problem: problems.join(),
    ignored: waits.map((it) => it.message).join(),
  };
}

test.each([
  { rule: 'takes the first by name', want: 'blue-1' },
  { rule: "takes the XRD's default", xrd: { defaultCompositionRef: ref('red') }, want: 'red-2' },
  {
    rule: 'prefers its selector to the default',
    xrd: { defaultCompositionRef: ref('blue') },
    fields: { compositionSelector: matching({ colour: 'red' }) },
    want: 'red-2',
  },
  {
    rule: 'keeps its choice when the default changes',
    xrd: { defaultCompositionRef: ref('blue') },
    fields: onRed,
    want: 'red-2',
  },
  { rule: 'follows a changed reference', fields: { ...onRed, compositionRef: ref('blue') }, want: 'blue-1' },
  {
    rule: 'follows a newly enforced Composition',
    xrd: { enforcedCompositionRef: ref('blue') },
    fields: onRed,
    want: 'blue-1',
  },
  {
    rule: 'follows a revision selector',
    fields: { ...onRed, compositionRevisionSelector: matching(stable) },
    want: 'red-1',
  },
  { rule: 'stays on its pin', fields: pinned, want: 'red-1' },
  {
    rule: 'takes its Composition from its pin',
    fields: { ...pinned, compositionRef: undefined },
    want: 'red-1',
  },
  {
    rule: 'says that its pin overrules a changed reference',
    fields: { ...pinned, compositionRef: ref('blue') },
    want: 'red-1',
    problem: /set compositionRevisionRef to blue-1/,
  },
  {
    rule: 'says that its reference overrules a changed selector',
    fields: { ...onRed, compositionSelector: matching({ colour: 'blue' }) },
    want: 'red-2',
    ignored: /colour=blue.*Remove compositionRef/,
  },
  {
    rule: 'says that the XRD overrules its selector',
    xrd: { enforcedCompositionRef: ref('red') },
    fields: { compositionSelector: matching({ colour: 'blue' }) },
    want: 'red-2',
    ignored: /the XRD enforces it/,
  },
  {
    rule: 'says that its pin overrules a revision selector',
    fields: { ...pinned, compositionRevisionSelector: matching({ channel: 'beta' }) },
    want: 'red-1',
    ignored: /channel=beta.*Automatic/,
  },
  {
    rule: 'stays on the revision of a deleted Composition, and says so',
    fields: { compositionRef: ref('gone'), compositionRevisionRef: ref('gone-1') },
    more: [revision('gone', 1, { owner: null })],
    want: 'gone-1',
    problem: /Composition gone does not exist/,
  },
  {
    rule: 'waits until the newest revision is taken up',
    fields: onRed,
    more: [revision('red', 3, { owner: null })],
    want: undefined,
  },
  {
    rule: 'passes over a copy of a revision',
    fields: onRed,
    more: [revision('red', 3, { owner: null, name: 'copy' })],
    want: 'red-2',
  },
])('a composite $rule', ({ want, problem = /^$/, ignored = /^$/, ...given }) => {
  expect(selected(given)).toEqual({
    name: want,
    problem: expect.stringMatching(problem),
    ignored: expect.stringMatching(ignored),
  });
});

test.each([
  { fields: { ...onRed, compositionRef: ref('gone') }, error: /Composition gone does not exist/ },
  { fields: { ...pinned, compositionRevisionRef: ref('red-9') }, error: /red-9 does not exist/ },
  {
    fields: pinned,
    xrd: { enforcedCompositionRef: ref('blue') },
    error: /enforced Composition blue; set .* to blue-1/,
  },
  { fields: { compositionSelector: matching({ colour: 'green' }) }, error: /has the labels colour=green/ },
  {
    fields: { ...onRed, compositionRevisionSelector: matching({ a: 'b' }) },
    error: /no revision of Composition red/,
  },
])('a selection is refused with $error', ({ error, ...given }) => {
  expect(() => selected(given)).toThrow(error);
});
