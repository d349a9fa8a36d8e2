import { isDeepStrictEqual } from 'node:util';
import { goJson } from '../src/go/types.ts';
import { base, compose, composite, pipeline, resourcesMode, templates } from './compose.js';

export const FAILS = 'fails';

/** Crossplane's merge patches drop the null fields that its first create stored. */
export const withoutNullFields = (value) =>
  JSON.parse(
    JSON.stringify(value, function (_, item) {
      return item === null && !Array.isArray(this) ? undefined : item;
    }),
  );

/** The `spec` that a generated case gives its resource, or FAILS. */
export async function runCase({ spec, base: old = {}, patches, environment }, { native, composer } = {}) {
  const resources = [{ name: 'a', base: base('Bucket', { spec: old }), patches }];
  const composition = native
    ? resourcesMode(resources)
    : pipeline(templates(resources, environment && { environment: { patches: environment } }));
  const composed = await compose(composition, { xr: composite(spec), composer });
  const result = composed.resources?.get('a')?.object.spec ?? FAILS;
  return native ? withoutNullFields(result) : JSON.parse(JSON.stringify(result));
}

/** Go's maps have no order, so the keys of an outcome are sorted. */
export const recordingOf = (cases, outcomes) =>
  outcomes
    .map((outcome, index) => `${JSON.stringify({ ...cases[index], outcome: JSON.parse(goJson(outcome)) })}\n`)
    .join('');

/** The cases in which Leafward does not give the real program's outcome. */
export async function differencesFrom(cases, outcomes, options) {
  const differences = [];
  for (const [index, theirs] of outcomes.entries()) {
    const ours = await runCase(cases[index], options);
    if (!isDeepStrictEqual(ours, theirs)) differences.push(JSON.stringify({ ...cases[index], ours, theirs }));
  }
  return differences;
}
