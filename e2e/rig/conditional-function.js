import { existsSync, readFileSync } from 'node:fs';

/**
 * Composes each of `input.resources` while every path in its `when` is set, and none in its `unless`. `spec`
 * copies values into the resource's spec. Paths start at the composite, or with `environment`.
 *
 * Tests change its behaviour through files. While `input.brokenFile` exists it composes nothing, and the text
 * of `input.versionFile` replaces each resource's API version.
 */
export default function conditional({ observed, desired, input, context }) {
  if (input.brokenFile && existsSync(input.brokenFile)) return { desired };
  const environment = context?.['apiextensions.crossplane.io/environment'];
  const scope = { ...observed.composite.resource, environment };
  const at = (path) => path.split('.').reduce((value, field) => value?.[field], scope);
  const resources = new Map(desired.resources);
  for (const [name, { base, when = [], unless = [], spec = {} }] of Object.entries(input.resources)) {
    if (!when.every(at) || unless.some(at)) continue;
    const copied = Object.fromEntries(Object.entries(spec).map(([field, path]) => [field, at(path)]));
    const apiVersion = input.versionFile ? readFileSync(input.versionFile, 'utf8') : base.apiVersion;
    resources.set(name, {
      resource: { ...base, apiVersion, spec: { ...base.spec, ...copied } },
      ready: true,
    });
  }
  return { desired: { ...desired, resources } };
}
