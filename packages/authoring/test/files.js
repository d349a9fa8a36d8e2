import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { toYaml } from '@leafward/model/yaml';
import { onTestFinished } from 'vitest';

const textOf = (content) =>
  typeof content === 'string' || Buffer.isBuffer(content)
    ? content
    : [content]
        .flat()
        .map((it) => toYaml(it))
        .join('---\n');

/** A directory with these files, each a text, an object or a list of objects. `short` takes its path out of a message. */
export function directoryWith(files) {
  const dir = mkdtempSync(join(tmpdir(), 'leafward-files-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const path = (name) => join(dir, name);
  const write = (name, content) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), textOf(content));
  };
  for (const [name, content] of Object.entries(files)) write(name, content);
  return { dir, path, write, short: (text) => text.replaceAll(`${dir}/`, '') };
}

export const API = 'example.org/v1';

export const xrd = (
  kind,
  spec = {},
  properties = { size: { type: 'string', enum: ['small', 'large'], default: 'small' } },
) => ({
  apiVersion: 'apiextensions.crossplane.io/v1',
  kind: 'CompositeResourceDefinition',
  metadata: { name: `x${kind.toLowerCase()}s.example.org` },
  spec: {
    group: 'example.org',
    names: { kind: `X${kind}`, plural: `x${kind.toLowerCase()}s` },
    versions: [
      {
        name: 'v1',
        served: true,
        referenceable: true,
        schema: {
          openAPIV3Schema: {
            type: 'object',
            properties: {
              spec: { type: 'object', properties },
              status: { type: 'object', properties: { id: { type: 'string' } } },
            },
          },
        },
      },
    ],
    ...spec,
  },
});

export const step = (name, input) => ({ step: name, functionRef: { name: `function-${name}` }, input });

export const composition = (kind, resources, { metadata, steps = [] } = {}) => ({
  apiVersion: 'apiextensions.crossplane.io/v1',
  kind: 'Composition',
  metadata: { name: kind.toLowerCase(), ...metadata },
  spec: {
    compositeTypeRef: { apiVersion: API, kind: `X${kind}` },
    mode: 'Pipeline',
    pipeline: [
      step('patch-and-transform', {
        apiVersion: 'pt.fn.crossplane.io/v1beta1',
        kind: 'Resources',
        resources,
      }),
      ...steps,
    ],
  },
});

export const thing = (name, fields = {}, base = {}) => ({
  name,
  base: { apiVersion: 'cloud.example.org/v1', kind: 'Thing', ...base },
  ...fields,
});

export const site = (spec = {}, metadata = {}) => ({
  apiVersion: API,
  kind: 'XSite',
  metadata: { name: 'shop', ...metadata },
  spec,
});
