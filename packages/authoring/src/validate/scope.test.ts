import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { render } from '../render/render.ts';
import { validate } from './validate.ts';

const type = { apiVersion: 'example.org/v1', kind: 'Site' };
const schema = { openAPIV3Schema: { type: 'object' } };

const STEPS = {
  patches: (base) => ({
    functionRef: { name: 'function-patch-and-transform' },
    input: { resources: [{ name: 'it', base }] },
  }),
  template: (base) => ({
    functionRef: { name: 'function-go-templating' },
    input: {
      apiVersion: 'gotemplating.fn.crossplane.io/v1beta1',
      kind: 'GoTemplate',
      source: 'Inline',
      inline: {
        template: `apiVersion: ${base.apiVersion}\nkind: ${base.kind}\nmetadata:\n  annotations:\n    {{ setResourceNameAnnotation "it" }}`,
      },
    },
  }),
};

function filesComposing(step) {
  const dir = mkdtempSync(join(tmpdir(), 'leafward-scope-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const objects = {
    xrd: {
      apiVersion: 'apiextensions.crossplane.io/v2',
      kind: 'CompositeResourceDefinition',
      metadata: { name: 'sites.example.org' },
      spec: {
        group: 'example.org',
        names: { kind: 'Site', plural: 'sites' },
        versions: [{ name: 'v1', served: true, referenceable: true, schema }],
      },
    },
    composition: {
      apiVersion: 'apiextensions.crossplane.io/v1',
      kind: 'Composition',
      metadata: { name: 'site' },
      spec: { compositeTypeRef: type, pipeline: [{ step: 'only', ...step }] },
    },
    resource: { ...type, metadata: { name: 'shop', namespace: 'a' }, spec: {} },
  };
  const entries = Object.entries(objects).map(([name, object]) => {
    writeFileSync(join(dir, `${name}.yaml`), JSON.stringify(object));
    return [name, join(dir, `${name}.yaml`)];
  });
  return Object.fromEntries(entries);
}

const scopeErrors = async (paths) =>
  (await validate(paths, {})).findings.filter(
    ({ severity, text }) => severity === 'error' && text.includes('cluster-scoped'),
  );

test.for([
  ['v1', 'Namespace', true],
  ['rbac.authorization.k8s.io/v1', 'ClusterRole', true],
  ['postgresql.leafward.dev/v1alpha1', 'Role', true],
  ['postgresql.m.leafward.dev/v1alpha1', 'Role', false],
  ['v1', 'ConfigMap', false],
  ['unknown.example.org/v1', 'Thing', false],
])('a namespaced composite is refused a %s %s: %s', async ([apiVersion, kind, isRefused]) => {
  for (const stepOf of Object.values(STEPS)) {
    const files = filesComposing(stepOf({ apiVersion, kind }));
    expect(await scopeErrors(Object.values(files))).toHaveLength(Number(isRefused));
    const outcome = await render(files).then(({ output }) => output, String);
    expect(outcome).toMatch(isRefused ? `cannot compose the cluster-scoped kind ${kind}` : `kind: ${kind}`);
  }
  const { xrd, composition } = filesComposing(STEPS.patches({ apiVersion, kind }));
  expect(await scopeErrors([xrd, composition])).toHaveLength(Number(isRefused));
});
