// Crossplane packages, made as the xpkg specification describes them.
import { createHash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { toYaml } from '@leafward/model/yaml';
import { Header } from 'tar';

export const digestOf = (bytes) => `sha256:${createHash('sha256').update(bytes).digest('hex')}`;

export function tarOf(files) {
  const entries = Object.entries(files).flatMap(([path, content]) => {
    const [header, bytes] = [Buffer.alloc(512), Buffer.from(content)];
    new Header({ path, size: bytes.length, type: 'File', mode: 0o644 }).encode(header);
    return [header, bytes, Buffer.alloc(-bytes.length & 511)];
  });
  return Buffer.concat([...entries, Buffer.alloc(1024)]);
}

const forProvider = { type: 'object', properties: { region: { type: 'string' } } };

export const THING_CRD = {
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: 'things.cloud.example.org' },
  spec: {
    group: 'cloud.example.org',
    scope: 'Cluster',
    names: { kind: 'Thing', plural: 'things' },
    versions: [
      {
        name: 'v1',
        served: true,
        storage: true,
        schema: {
          openAPIV3Schema: {
            type: 'object',
            properties: { spec: { type: 'object', properties: { forProvider } } },
          },
        },
      },
    ],
  },
};

export const MISSPELT_THING = {
  apiVersion: 'cloud.example.org/v1',
  kind: 'Thing',
  metadata: { name: 'a' },
  spec: { forProvider: { regoin: 'eu' } },
};

const META = {
  apiVersion: 'meta.pkg.crossplane.io/v1',
  kind: 'Provider',
  metadata: { name: 'provider-cloud' },
};

export const PACKAGE_LAYER = gzipSync(
  tarOf({ 'package.yaml': [META, THING_CRD].map((it) => `---\n${toYaml(it)}`).join('') }),
);
export const PROGRAM_LAYER = gzipSync(tarOf({ 'bin/provider': 'program' }));

const TYPE = 'application/vnd.oci.image';
const described = (bytes, mediaType, more) => ({
  mediaType,
  digest: digestOf(bytes),
  size: bytes.length,
  ...more,
});
const json = (value) => Buffer.from(JSON.stringify(value));

/** An index for one platform, its manifest, and the blobs of that. */
export function imageOf(layers = [PACKAGE_LAYER, PROGRAM_LAYER]) {
  const platform = { os: 'linux', architecture: 'amd64' };
  const config = json({ ...platform, rootfs: { type: 'layers', diff_ids: [] } });
  const marks = (layer) => (layer === PACKAGE_LAYER ? { annotations: { 'io.crossplane.xpkg': 'base' } } : {});
  const manifest = json({
    schemaVersion: 2,
    mediaType: `${TYPE}.manifest.v1+json`,
    config: described(config, `${TYPE}.config.v1+json`),
    layers: layers.map((layer) => described(layer, `${TYPE}.layer.v1.tar+gzip`, marks(layer))),
  });
  const index = json({
    schemaVersion: 2,
    mediaType: `${TYPE}.index.v1+json`,
    manifests: [described(manifest, `${TYPE}.manifest.v1+json`, { platform })],
  });
  return { index, manifest, blobs: [config, ...layers] };
}

export const layoutOf = ({ index, manifest, blobs }) => ({
  'oci-layout': '{"imageLayoutVersion":"1.0.0"}',
  'index.json': index,
  ...Object.fromEntries(
    [manifest, ...blobs].map((bytes) => [`blobs/${digestOf(bytes).replace(':', '/')}`, bytes]),
  ),
});
