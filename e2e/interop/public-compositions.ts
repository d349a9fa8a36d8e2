import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { asStored, overlay } from '@leafward/functions';
import { parseYaml } from '@leafward/model/yaml';
import { UID } from '../../packages/functions/test/compose.js';

/** Files that are templates of something else, such as a Helm chart's, are no YAML and are left out. */
export function objectsUnder(dir) {
  const files = readdirSync(dir, { recursive: true }).filter((name) => /\.ya?ml$/.test(name));
  return files.sort().flatMap((name) => {
    try {
      const values = parseYaml(readFileSync(join(dir, name), 'utf8'), name).map(({ value }) => value);
      return values
        .filter((it) => it.apiVersion && it.kind && it.metadata?.name)
        .map((object) => ({ file: name, object }));
    } catch {
      return [];
    }
  });
}

/** A value with every field that a schema has, or with only the required ones. */
function exampleOf(schema, isFull, name = 'example') {
  if (schema.default !== undefined && schema.type !== 'object')
    return schema.type === 'boolean' && isFull ? !schema.default : schema.default;
  if (schema.enum) return schema.enum.at(isFull ? -1 : 0);
  if (schema.type === 'array')
    return [1, 2].map((index) => exampleOf(schema.items ?? {}, isFull, `${name}-${index}`));
  if (schema.type !== 'object')
    return { boolean: isFull, integer: 2, number: 1.5 }[schema.type] ?? name.toLowerCase();
  const fields = schema.properties ?? {
    one: schema.additionalProperties ?? {},
    two: schema.additionalProperties ?? {},
  };
  const wanted = Object.entries(fields).filter(([field]) => isFull || schema.required?.includes(field));
  return Object.fromEntries(
    wanted.map(([field, it]) => [field, exampleOf(it, isFull, `${name}-${field}`.slice(-20))]),
  );
}

/** The repository's own examples of a Composition's kind, and two that are made from its XRD. */
export function compositesFor({ spec: { compositeTypeRef: type } }, objects) {
  const xrd = objects.find(
    ({ kind, spec }) => kind === 'CompositeResourceDefinition' && spec?.names?.kind === type.kind,
  )?.spec;
  const schema = xrd?.versions?.[0]?.schema?.openAPIV3Schema;
  const made = schema?.properties?.spec
    ? [true, false].map((isFull) => ({
        metadata: { name: 'made' },
        spec: exampleOf(schema.properties.spec, isFull),
      }))
    : [];
  const given = objects
    .filter(({ kind }) => kind === type.kind || kind === xrd?.claimNames?.kind)
    .slice(0, 4);
  const labels = { 'crossplane.io/claim-name': 'claim', 'crossplane.io/claim-namespace': 'team' };
  return [...given, ...made, { metadata: { name: 'bare' }, spec: {} }].map((example) => {
    const composite = overlay({ metadata: { uid: UID, namespace: 'team', labels } }, { ...example, ...type });
    return overlay(schema ? asStored(composite, schema).stored : {}, composite);
  });
}
