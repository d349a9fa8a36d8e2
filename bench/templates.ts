// `tsx e2e/interop/isolate.ts tsx bench/templates.ts [calls]`, with FUNCTION_GO_TEMPLATING_BIN set: one evaluation of a
// Go template by the built-in, beside one call to the real function on loopback, without TLS.
import assert from 'node:assert';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startFunction } from '@leafward/e2e/interop/real-function';
import { goTemplating } from '../packages/functions/src/built-ins/go-templating/index.ts';
import { Endpoint } from '../packages/functions/src/remote/endpoint.ts';
import { composite, READY } from '../packages/functions/test/compose.js';
import { inline } from '../packages/functions/test/go-templating/run.js';
import { appTemplate } from './lifecycle/platform.ts';

const CALLS = Number(process.argv[2] ?? 301);

const buckets = (count) => `
{{- define "labels" }}{{ merge (dict "tier" "storage") .spec.tags | toYaml }}{{ end }}
{{- $xr := .observed.composite.resource }}
{{- range $index := until ${count} }}
{{- $name := printf "bucket-%03d" $index }}
---
apiVersion: cloud.example.org/v1
kind: Bucket
metadata:
  name: {{ regexReplaceAll "[^a-z0-9]+" (print $xr.metadata.name "_" $name | lower) "-" | trunc 63 }}
  labels: {{- include "labels" $xr | nindent 4 }}
  annotations:
    {{ setResourceNameAnnotation $name }}
    checksum: {{ toJson $xr.spec | sha256sum | quote }}
spec:
  forProvider:
    region: {{ $xr.spec.region | default "eu-west-1" | quote }}
    size: {{ mul $xr.spec.size 1024 }}
    id: {{ getComposedResource $ $name | dig "status" "atProvider" "id" "none" }}
    policy: {{ dict "Effect" "Allow" "Resource" (list $name (print $name "/*")) | toJson | quote }}
{{- end }}`;

const TEMPLATES = {
  "the lifecycle benchmark's 5 resources": appTemplate(0),
  '1 resource with many functions': buckets(1),
  '20 such resources': buckets(20),
  '200 such resources': buckets(200),
};

function requestFor(template, resources = new Map()) {
  const resource = composite({ size: 20, region: 'eu-west-1', tags: { team: 'payments', stage: 'prod' } });
  return {
    observed: { composite: { resource, connectionDetails: {} }, resources },
    desired: { composite: { resource: {} }, resources: new Map() },
    input: inline(template),
    context: {},
    credentials: new Map(),
    requiredResources: new Map(),
    requiredSchemas: new Map(),
  };
}

/** The two take turns, so that a change in the machine's load reaches both. */
async function medianMs(jobs) {
  const times = jobs.map(() => []);
  for (let call = 0; call < CALLS; call++) {
    for (const [index, job] of jobs.entries()) {
      const started = performance.now();
      await job();
      times[index].push(performance.now() - started);
    }
  }
  return times.map((list) => list.sort((a, b) => a - b)[CALLS >> 1]);
}

const dir = mkdtempSync(join(tmpdir(), 'leafward-bench-'));
const real = await startFunction('function-go-templating', dir);
const endpoint = new Endpoint(real.address);
try {
  const rows = {};
  for (const [title, template] of Object.entries(TEMPLATES)) {
    const builtIn = goTemplating(inline(template));
    const wanted = [...(await builtIn(requestFor(template))).desired.resources];
    const observed = wanted.map(([name, { resource }]) => [
      name,
      { resource: { ...resource, ...READY }, connectionDetails: {} },
    ]);
    const request = requestFor(template, new Map(observed));
    const jobs = [() => builtIn(request), () => endpoint.call(request, 60_000)];
    const resourcesOf = async (job) =>
      new Map([...(await job()).desired.resources].map(([name, it]) => [name, it.resource]));
    assert.deepStrictEqual(await resourcesOf(jobs[0]), await resourcesOf(jobs[1]));
    const [ours, theirs] = await medianMs(jobs);
    rows[title] = {
      'built in, ms': +ours.toFixed(2),
      'real, ms': +theirs.toFixed(2),
      'times as fast': +(theirs / ours).toFixed(1),
    };
  }
  console.table(rows);
} finally {
  endpoint.close();
  await real.stop();
  rmSync(dir, { recursive: true });
}
