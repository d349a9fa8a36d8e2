import { ANNOTATION, refOf, stepProgressOf, stepProgressRecord } from '@leafward/model';
import { expect, test } from 'vitest';
import { composite, resource } from '../objects.fixture.ts';
import { decideSteps } from './run.ts';

const JOB = { apiVersion: 'batch/v1', kind: 'Job', spec: { ttlSecondsAfterFinished: 0 } };
const says = (type, status = 'True') => ({ status: { conditions: [{ type, status }] } });
const made = (rest = {}, metadata = {}) =>
  resource('dump', rest, { annotations: { [ANNOTATION.madeFor]: 'shop-uid' }, ...metadata });
const failedJob = made({ ...JOB, ...says('Failed') });
const BEGUN = { done: [], made: { dump: 'dump' }, discarded: [] };

function stepOf(name, { occupant, fields = {}, annotations, readinessChecks = [] } = {}) {
  const manifest = { ...resource(name, fields), metadata: { name, annotations } };
  const destination = { kind: { namespaced: false, hasStatus: true }, occupant };
  return { name, ref: refOf(manifest), found: { form: { name, manifest, readinessChecks }, destination } };
}

function ownerWith({ progress, retry, blocker } = {}) {
  const annotations = {
    ...(progress && { [ANNOTATION.stepProgress]: stepProgressRecord(composite(), progress) }),
    ...(retry && { [ANNOTATION.retry]: retry }),
  };
  return { ...composite({}, { annotations }), status: { blockers: [{ resource: 'dump', reason: blocker }] } };
}

test.each([
  { rule: 'makes a step that does not exist', want: 'create BeforeDelete' },
  { rule: 'does not make it again after a crash', occupant: made(), want: 'BeforeDelete' },
  { rule: 'is done when it is ready', occupant: made(says('Ready')), want: 'done' },
  { rule: 'knows a VolumeSnapshot', occupant: made({ status: { readyToUse: true } }), want: 'done' },
  {
    rule: 'goes by its readiness checks, if it has any',
    occupant: made(says('Ready')),
    readinessChecks: [{ type: 'MatchString', fieldPath: 'status.phase', matchString: 'Completed' }],
    want: 'BeforeDelete',
  },
  {
    rule: 'needs a Job to be complete',
    occupant: made({ ...JOB, ...says('Ready') }),
    readinessChecks: [{ type: 'None' }],
    want: 'BeforeDelete',
  },
  { rule: 'is done when the Job is', occupant: made({ ...JOB, ...says('Complete') }), want: 'done' },
  { rule: 'stops at a failed Job', occupant: failedJob, want: 'BeforeDeleteFailed' },
  {
    rule: 'never takes an earlier object for its own',
    occupant: resource('dump', says('Ready')),
    want: 'BeforeDeleteFailed',
  },
  {
    rule: 'does not count a snapshot that is going',
    occupant: made(says('Ready'), { deletionTimestamp: 'now' }),
    want: 'BeforeDelete',
  },
  { rule: 'does not run again when its object vanishes', progress: BEGUN, want: 'BeforeDeleteFailed' },
  { rule: 'runs it again on request', progress: BEGUN, retry: '1', want: 'create BeforeDelete' },
  {
    rule: 'replaces a failed Job on request',
    occupant: failedJob,
    progress: BEGUN,
    retry: '1',
    want: 'discard BeforeDelete',
  },
  {
    rule: 'answers each request once',
    occupant: failedJob,
    progress: { ...BEGUN, retried: '1' },
    retry: '1',
    want: 'BeforeDeleteFailed',
  },
  {
    rule: 'finishes a replacement after a crash',
    occupant: failedJob,
    progress: { ...BEGUN, discarded: ['dump'] },
    want: 'discard BeforeDelete',
  },
  {
    rule: 'never replaces a Job that is running',
    occupant: made(JOB),
    progress: BEGUN,
    retry: '1',
    want: 'BeforeDelete',
  },
  {
    rule: 'leaves a failing resource to its provider',
    occupant: made(says('Synced', 'False')),
    progress: BEGUN,
    retry: '1',
    want: 'BeforeDeleteFailed',
  },
])('$rule', ({ want, ...given }) => {
  const plan = decideSteps(ownerWith(given), [stepOf('dump', given)]);
  const words = [
    ...plan.writes.map(() => 'create'),
    ...plan.discard.map(() => 'discard'),
    ...stepProgressOf(plan.composite).done.map(() => 'done'),
    ...plan.waits.map(({ reason }) => reason),
  ];
  expect(words.join(' ')).toBe(want);
});

test('keeps everything if the stored manifest is missing', () => {
  const { writes, waits } = decideSteps(ownerWith(), [{ ...stepOf('dump'), found: undefined }]);
  expect([writes, waits[0].reason]).toEqual([[], 'BeforeDeleteFailed']);
});

test('lists a Job before it is made, and keeps Kubernetes from removing it unseen', () => {
  const plan = decideSteps(ownerWith(), [stepOf('dump', { fields: JOB })]);
  expect(plan.composite.spec.resourceRefs).toEqual([{ apiVersion: 'batch/v1', kind: 'Job', name: 'dump' }]);
  expect(plan.writes[0].manifest.spec).toEqual({});
});

test('runs a step after those that it depends on', () => {
  const annotations = { [ANNOTATION.dependsOn]: 'db,freeze' };
  const namesOf = (...steps) => decideSteps(ownerWith(), steps).writes.map(({ name }) => name);
  expect(namesOf(stepOf('dump', { annotations }), stepOf('freeze'))).toEqual(['freeze']);
  expect(namesOf(stepOf('dump', { annotations }))).toEqual(['dump']);
});

test.each([
  {
    rule: 'the old failure is still shown',
    occupant: made(JOB),
    blocker: 'BeforeDeleteFailed',
    want: undefined,
  },
  { rule: 'the status has caught up', occupant: made(JOB), blocker: 'BeforeDelete', want: '1' },
  { rule: 'it has failed anew', occupant: failedJob, blocker: 'BeforeDeleteFailed', want: '1' },
  { rule: 'its create is still refused', blocker: 'Refused', want: '1' },
])('a retry counts as answered with $want when $rule', ({ want, ...given }) => {
  const owner = ownerWith({ ...given, retry: '1', progress: { ...BEGUN, made: {}, retried: '1' } });
  expect(stepProgressOf(decideSteps(owner, [stepOf('dump', given)]).composite).answered).toBe(want);
});
