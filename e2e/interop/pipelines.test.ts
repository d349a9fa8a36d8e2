import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createComposer, overlay } from '@leafward/functions';
import { ANNOTATION, annotationOf, conditionOf, isConditionTrue, LABEL } from '@leafward/model';
import { beforeAll, describe, test } from 'vitest';
import {
  base,
  composite,
  pipeline,
  READY,
  step,
  surroundingsOf,
  templates,
  UID,
} from '../../packages/functions/test/compose.js';
import { corpusCases, objectsIn, statusPretender } from '../composition/corpus.ts';
import { startFunction } from './real-function.ts';
import { crossplaneRender } from './render-oracle.ts';

const NAMES = ['patch-and-transform', 'auto-ready', 'environment-configs', 'sequencer', 'go-templating'];
const PASSES = 4;

const running = new Map();
let dir;

beforeAll(async () => {
  dir = await mkdtemp(join(tmpdir(), 'leafward-interop-'));
  for (const name of NAMES) running.set(name, await startFunction(`function-${name}`, dir));
  return async () => {
    for (const real of running.values()) await real.stop();
    await rm(dir, { recursive: true });
  };
});

const functionsOf = (composition, names = NAMES) =>
  new Map(
    composition.spec.pipeline.flatMap(({ functionRef }) =>
      names
        .filter((name) => functionRef.name.includes(name))
        .map((name) => [functionRef.name, running.get(name).address]),
    ),
  );

const byName = (objects) =>
  Object.fromEntries(objects.map((object) => [annotationOf(object, ANNOTATION.resourceName), object]));
const ownStatus = ({ status: { conditions: _, ...status } = {} }) => status;

/** Composes with both, several times over, and between passes does what providers would. */
async function comparePasses(expect, given, theirComposition = given.composition) {
  const { composition, required = [], statusOf } = given;
  const composer = await createComposer({ functions: functionsOf(composition, ['go-templating']) });
  const labels = { [LABEL.composite]: given.composite.metadata.name };
  let xr = overlay(given.composite, { metadata: { uid: UID, labels } });
  // Either controller names the connection secret before it composes.
  const namespace = composition.spec.writeConnectionSecretsToNamespace;
  if (namespace) xr = overlay({ spec: { writeConnectionSecretToRef: { name: UID, namespace } } }, xr);
  let observed = [];
  try {
    for (let pass = 1; pass <= PASSES; pass++) {
      const functions = functionsOf(composition);
      const theirs = await crossplaneRender({
        ...given,
        composition: theirComposition,
        composite: xr,
        functions,
        observed,
      });
      const resources = observed.map((object) => ({ object, connectionDetails: {} }));
      // Either controller adds fields of its own to the spec before it composes.
      const object = overlay(xr, { spec: theirs.composite.spec ?? {} });
      const request = {
        composition: composition.spec,
        composite: { object, connectionDetails: {} },
        resources,
      };
      const ours = await composer.compose(request, surroundingsOf(required));

      expect(ours.message).toBeUndefined();
      const desired = [...ours.resources.values()];
      const objects = desired.map((resource) => resource.object);
      expect(byName(objects), `pass ${pass}`).toEqual(byName(theirs.resources));
      expect(overlay(ownStatus(xr), ownStatus(ours.composite))).toEqual(ownStatus(theirs.composite));
      // What the sequencer holds back counts as unready here, and not there.
      const ready = ours.ready ?? desired.every((resource) => resource.ready);
      if (ours.skipped.size === 0) expect(ready).toBe(isConditionTrue(theirs.composite, 'Ready'));
      xr = { ...xr, status: ownStatus(theirs.composite) };
      observed = objects.map((it) => ({ ...it, status: { ...READY.status, ...statusOf(it) } }));
    }
  } finally {
    composer.close();
  }
}

/** The current function refuses these fields, which Leafward ignores as its early releases did. */
const withoutLeftovers = (composition) =>
  JSON.parse(JSON.stringify(composition), (field, value) => {
    if (field === 'combine') delete value.string.type;
    return field === 'mergeOptions' ? undefined : value;
  });

describe('the corpus', () => {
  const cases = corpusCases().filter(({ composition }) => composition.spec.pipeline);
  const goTemplates = ({ composition }) => ({ function: functionsOf(composition, ['go-templating']) });

  test.for(cases)('$name composes as in Crossplane', async (given, { expect }) => {
    const { documents } = await given.render(await mkdtemp(join(dir, 'case-')), {
      includeFullXr: true,
      ...goTemplates(given),
    });
    const { composition, xrds, required } = given;
    const { status: _, ...xr } = documents[0];
    const inputs = {
      composite: xr,
      composition,
      xrd: xrds[0],
      required,
      statusOf: statusPretender([composition]),
    };
    await comparePasses(expect, inputs, withoutLeftovers(composition));
  });

  test.for(cases.filter(({ file }) => file('expected')))(
    '$name renders what its authors committed',
    async (given, { expect }) => {
      const { documents } = await given.render(await mkdtemp(join(dir, 'case-')), {
        includeFullXr: true,
        ...goTemplates(given),
      });
      // Their metadata is from releases of `crossplane render` that named things differently, and had one condition.
      const contentOf = ({ metadata, ...rest }, index) =>
        index === 0
          ? [{ ...ownStatus(given.example), ...ownStatus(rest) }, conditionOf(rest, 'Ready')]
          : [metadata.annotations, rest];
      expect(documents.map(contentOf)).toEqual(objectsIn(given.file('expected')).map(contentOf));
    },
  );
});

describe('what the corpus lacks', () => {
  const run = (
    expect,
    steps,
    { xr = composite({ stage: 'dev', size: 2 }), statusOf = () => ({ id: 7 }), ...rest } = {},
  ) => {
    const head = {
      apiVersion: 'apiextensions.crossplane.io/v1',
      kind: 'Composition',
      metadata: { name: 'test' },
    };
    return comparePasses(expect, {
      composite: xr,
      composition: { ...head, spec: pipeline(...steps) },
      statusOf,
      ...rest,
    });
  };
  const input = (group, fields) => ({
    apiVersion: `${group}.fn.crossplane.io/v1beta1`,
    kind: 'Input',
    ...fields,
  });

  test('environments that feed patches, in both directions', ({ expect }) => {
    const required = ['b', 'a', 'c'].map((name, rank) => ({
      apiVersion: 'apiextensions.crossplane.io/v1beta1',
      kind: 'EnvironmentConfig',
      metadata: { name, labels: { stage: 'dev' } },
      data: { v: { rank, [name]: [name] } },
    }));
    const selector = {
      mode: 'Multiple',
      sortByFieldPath: 'data.v.rank',
      maxMatch: 2,
      matchLabels: [{ key: 'stage', valueFromFieldPath: 'spec.stage' }],
    };
    const spec = {
      defaultData: { v: { kept: 1 } },
      environmentConfigs: [
        { type: 'Selector', selector },
        { ref: { name: 'c' }, toFieldPath: 'v.inner' },
      ],
    };
    const combine = {
      strategy: 'string',
      string: { fmt: '%v/%s' },
      variables: [{ fromFieldPath: 'status.id' }, { fromFieldPath: 'kind' }],
    };
    const resources = [
      {
        name: 'first',
        base: base(),
        patches: [{ type: 'CombineToEnvironment', combine, toFieldPath: 'v.first' }],
      },
      {
        name: 'second',
        base: base(),
        patches: [{ type: 'FromEnvironmentFieldPath', fromFieldPath: 'v', toFieldPath: 'spec' }],
      },
    ];
    const environment = {
      patches: [{ type: 'ToCompositeFieldPath', fromFieldPath: 'v.rank', toFieldPath: 'status.rank' }],
    };
    return run(
      expect,
      [
        step('environment-configs', input('environmentconfigs', { spec })),
        templates(resources, { environment }),
      ],
      { required },
    );
  });

  test('a namespaced composite with connection details, a condition and Usages', ({ expect }) => {
    const connectionDetails = [
      { name: 'id', type: 'FromFieldPath', fromFieldPath: 'status' },
      { name: 'user', type: 'FromValue', value: 'admin' },
    ];
    const resources = ['db', 'app-1', 'app-2'].map((name) => ({ name, base: base(), connectionDetails }));
    const rules = [
      {
        sequence: ['db', 'app-.*'],
        condition: 'observed.composite.resource.spec.size > 1 && "db" in desired.resources',
      },
    ];
    const sequencer = step(
      'sequencer',
      input('sequencer', { rules, enableDeletionSequencing: true, replayDeletion: true }),
    );
    return run(expect, [templates(resources), sequencer], {
      xr: composite({ size: 2, crossplane: {} }, { namespace: 'team' }),
    });
  });

  const active = (type) => ({ conditions: [{ type, status: 'True' }] });
  const time = (hour) => `2024-01-01T0${hour}:00:00Z`;
  test.for([
    ['v1', 'Service', {}],
    ['v1', 'PersistentVolumeClaim', { phase: 'Pending' }],
    ['v1', 'Pod', { phase: 'Succeeded' }],
    ['apps/v1', 'Deployment', { updatedReplicas: 1, availableReplicas: 1, ...active('Available') }],
    [
      'apps/v1',
      'StatefulSet',
      { readyReplicas: 1, currentReplicas: 1, currentRevision: 'a', updateRevision: 'b' },
    ],
    ['apps/v1', 'DaemonSet', { desiredNumberScheduled: 0, numberReady: 0 }],
    ['apps/v1', 'ReplicaSet', { availableReplicas: 1 }],
    ['batch/v1', 'Job', active('Complete')],
    ['batch/v1', 'CronJob', { lastScheduleTime: time(2), lastSuccessfulTime: time(1) }],
    ['autoscaling/v2', 'HorizontalPodAutoscaler', active('ScalingLimited')],
    ['networking.k8s.io/v1', 'Ingress', { loadBalancer: { ingress: [{ hostname: 'example.org' }] } }],
  ])('the health of %s %s', ([apiVersion, kind, status], { expect }) =>
    run(expect, [templates([{ name: 'a', base: { apiVersion, kind } }]), step('auto-ready')], {
      statusOf: () => ({ conditions: [], ...status }),
    }),
  );
});
