import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { createComposer } from '@leafward/functions';
import {
  conditionOf,
  digArray,
  filterEntries,
  groupKindOf,
  inventoryOf,
  keyOf,
  sameJson,
  versionOf,
} from '@leafward/model';
import { beforeAll, describe, test } from 'vitest';
import { READY, surroundingsOf } from '../../packages/functions/test/compose.js';
import { generateCases } from '../../packages/functions/test/generate.js';
import {
  differencesFrom,
  FAILS,
  recordingOf,
  withoutNullFields,
} from '../../packages/functions/test/run-case.js';
import { corpusCases, fieldUsesOf, statusPretender } from '../composition/corpus.ts';
import { rigOnOwnPlane } from '../composition/own-plane.ts';
import { crd, xrd } from '../rig/builders.ts';
import { ROOT } from '../rig/paths.ts';
import { Crossplane } from './crossplane.ts';

// Crossplane cannot render Resources mode offline, so 1.17, the last release with native environments,
// runs on a control plane of its own.

const CASES = 1000;
const PER_COMPOSITE = 100;
const RECORDED = 500;

let rig;

beforeAll(async () => {
  rig = await rigOnOwnPlane({ collector: false });
  const crossplane = await Crossplane.start(rig.state, {
    version: 'v1.17',
    args: ['--enable-environment-configs'],
  });
  rig.defer(() => crossplane.stop());
  await rig.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'upbound-system' } });
  return () => rig.close();
});

/** Waits until Crossplane has been through the composite once more, and gives it. */
const composedOnce = (composite) => rig.until(composite, (live) => conditionOf(live, 'Ready') !== undefined);

/** Two of the names that Crossplane draws for one composite can be equal, and one case then overwrites the other. */
const namePatch = (index) => ({
  fromFieldPath: 'metadata.name',
  toFieldPath: 'metadata.name',
  transforms: [{ type: 'string', string: { type: 'Format', fmt: `%s-${index}` } }],
});

test.sequential('generated patches give what Crossplane gives', async ({ expect }) => {
  // Crossplane patches a composite onto itself, which drops its null fields.
  const cases = generateCases(CASES, { native: true }).map((given) => ({
    ...given,
    spec: withoutNullFields(given.spec),
  }));
  const kind = await rig.crd('Sample');
  await rig.condition(await rig.apply(rig.xrd({ claim: false })), 'Established');
  const outcomes = [];
  for (let start = 0; start < CASES; start += PER_COMPOSITE) {
    const batch = cases.slice(start, start + PER_COMPOSITE);
    // Each case reads its own part of one composite.
    const resources = batch.map(({ base = {}, patches }, index) => ({
      name: `case-${index}`,
      base: { ...kind, spec: base },
      patches: [
        namePatch(index),
        ...patches.map((patch) =>
          JSON.parse(
            JSON.stringify({ toFieldPath: patch.fromFieldPath, ...patch }).replaceAll(
              '"fromFieldPath":"spec.',
              `"fromFieldPath":"spec.cases[${index}].`,
            ),
          ),
        ),
      ],
    }));
    const name = `from-${start}`;
    await rig.client.create(
      rig.composition({ metadata: { name }, spec: { mode: 'Resources', pipeline: undefined, resources } }),
    );
    const spec = { cases: batch.map((given) => given.spec), compositionRef: { name } };
    const composite = await composedOnce(
      await rig.client.create({ apiVersion: rig.apiVersion, kind: 'XApp', metadata: { name }, spec }),
    );
    const made = await rig.list(kind, `crossplane.io/composite=${name}`);
    await rig.patch(composite, { metadata: { annotations: { 'crossplane.io/paused': 'true' } } });
    for (const ref of digArray(composite, 'spec', 'resourceRefs')) {
      const object = made.find(({ metadata }) => metadata.name === ref.name);
      outcomes.push(object ? withoutNullFields(object.spec ?? {}) : FAILS);
    }
  }
  const differences = await differencesFrom(cases, outcomes, { native: true });
  expect(differences.slice(0, 25), `${differences.length} differ`).toEqual([]);
  expect(outcomes.filter((outcome) => outcome !== FAILS).length).toBeGreaterThan(CASES * 0.6);
  await expect(recordingOf(cases, outcomes.slice(0, RECORDED))).toMatchFileSnapshot(
    join(ROOT, 'packages/functions/test/recorded/resources-mode.jsonl'),
  );
}, 900_000);

/** What a template decides. Crossplane 1 writes the claim's labels even when there is no claim. */
const contentOf = ({ metadata: { name, namespace, labels, annotations }, status: _, ...rest }) =>
  withoutNullFields({
    ...rest,
    name,
    namespace,
    labels: filterEntries(labels, (key, value) => value !== '' || !key.startsWith('crossplane.io/claim-')),
    annotations: filterEntries(annotations, (_, value) => !/^resource \d+$/.test(value)),
  });

describe('the corpus', async () => {
  const composer = await createComposer();
  const cases = corpusCases().filter(({ composition }) => composition.spec.resources);
  // Every kind gets a group of the case's own, since cases disagree on what their shared names mean.
  const apart = (object, id) => ({
    ...object,
    apiVersion: `${id}.${object.apiVersion.replace(/^v1$/, 'core/v1').replace('/', '.example/')}`,
  });

  for (const [index, given] of cases.sort((a, b) => a.required.length - b.required.length).entries()) {
    const id = `case${index}`;
    // EnvironmentConfigs are selected by label across the cluster, so the cases that have some take turns.
    (given.required.length > 0 ? test.sequential : test.concurrent)(
      `${given.name} composes as in Crossplane`,
      async ({ expect }) => {
        const { documents } = await given.render(await rig.tempDir(), { includeFullXr: true });
        const resources = given.composition.spec.resources.map((template) => ({
          ...template,
          base: apart(template.base, id),
        }));
        const type = { apiVersion: `${id}.example.org/v1`, kind: 'XApp' };
        const spec = { ...given.composition.spec, compositeTypeRef: type, resources };
        const composition = { ...given.composition, metadata: { name: id }, spec };
        const kinds = resources.map(({ base }) => base);
        for (const name of new Set(kinds.map(groupKindOf))) {
          await rig.apply(standIn(kinds.filter((kind) => groupKindOf(kind) === name)));
        }
        await rig.apply(
          given.required.map((config) => ({ ...config, apiVersion: 'apiextensions.crossplane.io/v1alpha1' })),
        );
        await rig.client.create(composition);
        await rig.condition(
          await rig.apply(xrd(`${id}.example.org`, { claim: false, schema: openSchema(spec) })),
          'Established',
        );
        const {
          compositionRef: _,
          compositionSelector: __,
          claimRef: ___,
          resourceRefs: ____,
          ...fields
        } = documents[0].spec ?? {};
        const composite = await rig.apply({ ...type, metadata: documents[0].metadata, spec: fields });
        const statusOf = statusPretender([composition]);

        let previous;
        await rig.eventually(
          async () => {
            // Each nudge makes Crossplane's pass under way lose its write, so it is given time.
            await setTimeout(2000);
            const object = await rig.patch(composite, {
              metadata: { annotations: { 'example.org/nudge': String(Date.now()) } },
            });
            const live = (await Promise.all(inventoryOf(object).map((ref) => rig.get(ref)))).filter(Boolean);
            const bare = live.filter((it) => !it.status);
            for (const it of bare) await rig.patch(it, { status: { ...statusOf(it), ...READY.status } });
            const contents = live.map((it) => comparable(contentOf(it)));
            const settled = bare.length === 0 && live.length > 0 && sameJson(previous, contents);
            previous = contents;
            expect(settled, JSON.stringify(object.status)).toBe(true);

            const request = {
              composition: spec,
              composite: { object, connectionDetails: {} },
              resources: live.map((it) => ({ object: it, connectionDetails: {} })),
            };
            const ours = await composer.compose(
              request,
              surroundingsOf(
                await rig.list({
                  apiVersion: 'apiextensions.crossplane.io/v1alpha1',
                  kind: 'EnvironmentConfig',
                }),
              ),
            );
            expect(ours.message).toBeUndefined();
            const byKey = (objects) =>
              Object.fromEntries(objects.map((it) => [keyOf(it), comparable(contentOf(it))]));
            expect(byKey([...ours.resources.values()].map((it) => it.object))).toEqual(byKey(live));
            expect(object).toMatchObject(ours.composite);
          },
          { timeoutMs: 240_000 },
        );
        await rig.patch(composite, { metadata: { annotations: { 'crossplane.io/paused': 'true' } } });
        for (const config of given.required)
          await rig.delete({ ...config, apiVersion: 'apiextensions.crossplane.io/v1alpha1' });
      },
    );
  }
});

/** Without the nudge, and without empty arrays, two of which Crossplane merges to null. */
const comparable = (content) =>
  JSON.parse(
    JSON.stringify(content, (key, value) =>
      key === 'example.org/nudge' || sameJson(value, []) ? undefined : value,
    ),
  );

/** One CRD for the versions of a kind. It has no status subresource, so a patch can set the status. */
function standIn(versions) {
  const { spec, ...head } = crd(versions[0]);
  const [{ schema }] = spec.versions;
  const served = [...new Set(versions.map(versionOf))].map((name, index) => ({
    name,
    served: true,
    storage: index === 0,
    schema,
  }));
  return { ...head, spec: { ...spec, versions: served } };
}

/** Crossplane keeps unknown fields of a spec, but those of a status must be listed. */
function openSchema(spec) {
  const anything = { 'x-kubernetes-preserve-unknown-fields': true };
  const fields = fieldUsesOf(spec).filter(({ of, path }) => of === 'composite' && path[0] === 'status');
  const properties = Object.fromEntries(fields.map(({ path }) => [path[1], anything]));
  return {
    type: 'object',
    properties: { spec: { type: 'object', ...anything }, status: { type: 'object', properties } },
  };
}
