// Writes the schemas of Kubernetes' own kinds, which `validate` and `render` use offline, from a real API server.
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from '../packages/core/src/runtime/index.ts';
import { ControlPlane } from '../packages/local/src/index.ts';

const FILE = new URL('../packages/authoring/src/schemas/kubernetes.json', import.meta.url);
const GVK = 'x-kubernetes-group-version-kind';
const KEPT = ['$ref', 'type', 'enum', 'required', GVK];

function trimmed(schema) {
  if (schema.allOf) return trimmed(schema.allOf[0]);
  const { format, items, additionalProperties, properties, $ref } = schema;
  return {
    ...Object.fromEntries(KEPT.map((keyword) => [keyword, schema[keyword]])),
    $ref: $ref?.replace(/.*\//, ''),
    format: format === 'byte' ? format : undefined,
    items: items && trimmed(items),
    additionalProperties: additionalProperties && trimmed(additionalProperties),
    properties:
      properties && Object.fromEntries(Object.entries(properties).map(([name, it]) => [name, trimmed(it)])),
  };
}

const dir = await mkdtemp(join(tmpdir(), 'leafward-schemas-'));
// A cluster may have turned on any alpha or beta API.
const apiserver = { 'runtime-config': 'api/all=true', 'feature-gates': 'AllAlpha=true,AllBeta=true' };
const plane = await ControlPlane.start({
  dir,
  collector: false,
  flags: { apiserver },
  onInstall: console.error,
});
const client = Client.connect({ kubeconfig: plane.state.path('kubeconfig') });
try {
  const get = (path) => client.transport.json({ method: 'GET', path: `/openapi/v3${path}` });
  const types = {};
  const paths = [];
  for (const path of Object.keys((await get('')).paths).filter((it) => /^(api|apis\/.+)\/v/.test(it))) {
    const document = await get(`/${path}`);
    Object.assign(types, document.components.schemas);
    // The path at which a kind is created tells its scope.
    for (const [at, { post }] of Object.entries(document.paths))
      if (post && !at.includes('{name}'))
        paths.push(`"${at}":${JSON.stringify({ post: { [GVK]: post[GVK] } })}`);
  }
  const isUsed = (name) => !types[name].properties?.items || !name.endsWith('List');
  const lines = Object.keys(types)
    .filter(isUsed)
    .sort()
    .map((name) => `"${name}":${JSON.stringify(trimmed(types[name]))}`);
  await writeFile(
    FILE,
    `{"paths":{\n${paths.sort().join(',\n')}\n},"components":{"schemas":{\n${lines.join(',\n')}\n}}}\n`,
  );
} finally {
  await client.close();
  await plane.close('SIGKILL');
  await rm(dir, { recursive: true });
}
