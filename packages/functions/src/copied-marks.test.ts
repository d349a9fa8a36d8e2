import { expect, test } from 'vitest';
import { withoutCopiedMarks } from './copied-marks.ts';

const PROTECTED = { 'leafward.dev/protected': 'true' };
const OWNED = { 'leafward.dev/owned': 'parent' };
const team = { team: 'shop' };
const annotations = {
  ...team,
  ...PROTECTED,
  'leafward.dev/protected-because': 'x',
  'leafward.dev/uid': 'own',
};
const labels = {
  ...team,
  ...OWNED,
  ...PROTECTED,
  'leafward.dev/held': 'own',
  'crossplane.io/in-use': 'true',
};
const composite = {
  apiVersion: 'example.org/v1',
  kind: 'XApp',
  metadata: { name: 'x', labels, annotations },
};

const pods = (metadata) => ({ template: { metadata, spec: { containers: [] } } });
const volumes = (annotations) => ({ volumeClaimTemplates: [{ metadata: { annotations } }] });
const remote = (spec) => ({ forProvider: { manifest: { spec: { jobTemplate: { spec } } } } });

test.each([
  {
    rule: 'a pod template loses every mark',
    spec: pods({ labels, annotations }),
    want: pods({ labels: team, annotations: team }),
  },
  {
    rule: 'so does one at any depth',
    spec: remote(pods({ annotations })),
    want: remote(pods({ annotations: team })),
  },
  {
    rule: 'a pod template cannot be protected on purpose',
    spec: pods({ annotations: PROTECTED }),
    want: pods({ annotations: {} }),
  },
  {
    rule: "nor can a chart's Pods",
    spec: { values: { podAnnotations: PROTECTED } },
    want: { values: { podAnnotations: {} } },
  },
  {
    rule: 'a selector stays equal to its template',
    spec: { selector: { matchLabels: labels } },
    want: { selector: { matchLabels: team } },
  },
  { rule: 'any other copy loses its marks', spec: volumes(annotations), want: volumes(team) },
  { rule: 'a volume can be protected on purpose', spec: volumes(PROTECTED), want: volumes(PROTECTED) },
  {
    rule: "a value that is not the composite's is no copy",
    spec: { matchLabels: { 'leafward.dev/held': 'other' } },
    want: { matchLabels: { 'leafward.dev/held': 'other' } },
  },
  {
    rule: 'a stored selector keeps the label that it cannot lose',
    spec: { selector: labels, ...pods({ labels }) },
    stored: { selector: { ...team, ...OWNED }, ...pods({ labels }) },
    want: { selector: { ...team, ...OWNED }, ...pods({ labels: { ...team, ...OWNED } }) },
  },
])('$rule', ({ spec, stored, want }) => {
  const metadata = { annotations: PROTECTED };
  expect(withoutCopiedMarks({ metadata, spec }, composite, stored && { spec: stored })).toEqual({
    metadata,
    spec: want,
  });
});
