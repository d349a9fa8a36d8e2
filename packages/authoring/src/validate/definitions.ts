import { claimCrdOf, compositeCrdOf, xrdProblems } from '@leafward/definition';
import { servedSchema } from '@leafward/functions';
import { digArray, digRecord, groupOf, type JsonObject, type Manifest } from '@leafward/model';
import { COMPOSITION, COMPOSITION_REVISION, nearest, TWIN_XRD, XRD } from '@leafward/model/api';
import type { Path } from '@leafward/model/yaml';
import type { Located } from '../files/manifests.ts';
import type { Xrd } from '../render/platform.ts';
import { checkFields } from '../schemas/check-object.ts';
import { error, errorFrom, type Finding, isError } from './finding.ts';
import { checkKeywords } from './keywords.ts';

const KINDS = [COMPOSITION, COMPOSITION_REVISION, XRD, TWIN_XRD].map((kind) => ({
  ...kind,
  crd: kind.crd(),
}));

/** For an XRD or a Composition, and for an object whose kind is a misspelling of one. */
export function checkDefinitionFields(at: Located): Finding[] {
  const { object } = at;
  const inGroup = KINDS.filter((kind) => groupOf(kind) === groupOf(object));
  const named = KINDS.find(({ kind }) => kind === object.kind);
  if (!named) {
    const meant = nearest(
      object.kind,
      inGroup.map(({ kind }) => kind),
    );
    return meant ? [error(at, ['kind'], `unknown kind (did you mean ${meant}?)`)] : [];
  }
  const schema = servedSchema(inGroup.find(({ kind }) => kind === object.kind)?.crd, object);
  if (schema) return checkFields(object, schema).map(({ path, cause }) => error(at, path, cause));
  return [error(at, ['apiVersion'], `serves no ${object.kind} (did you mean ${named.apiVersion}?)`)];
}

const schemaPath = (version: number): Path => ['spec', 'versions', version, 'schema', 'openAPIV3Schema'];

const schemasOf = (definition: Manifest) =>
  digArray(definition, 'spec', 'versions').map(
    (version) => digRecord(version, 'schema', 'openAPIV3Schema') ?? {},
  );

type Place = Readonly<{ schema: JsonObject; path: Path }>;

function placesWithRules(schema: JsonObject | undefined, path: Path): Place[] {
  if (!schema) return [];
  return [
    ...(schema['x-kubernetes-validations'] ? [{ schema, path }] : []),
    ...Object.entries(digRecord(schema, 'properties') ?? {}).flatMap(([field, inner]) =>
      placesWithRules(digRecord(inner), [...path, 'properties', field]),
    ),
    ...['items', 'additionalProperties'].flatMap((keyword) =>
      placesWithRules(digRecord(schema, keyword), [...path, keyword]),
    ),
  ];
}

/** The rules that the API server would refuse. An XRD has them at the same paths as its CRDs. */
async function checkRules(at: Located, crd: Manifest): Promise<Finding[]> {
  const places = schemasOf(crd).flatMap((schema, version) =>
    placesWithRules(schema, []).map((place) => ({ ...place, version })),
  );
  if (places.length === 0) return [];
  const { ruleFaults } = await import('../schemas/rules/rules.ts');
  return places.flatMap(({ schema, path, version }) =>
    ruleFaults(schema, path.length === 0).map(([field, cause]) =>
      error(at, [...schemaPath(version), ...path, ...field], cause),
    ),
  );
}

/** Of an XRD or a CRD. Rules are compiled only against a sound schema. */
async function checkSchemas(at: Located, crds: readonly (Manifest | undefined)[]): Promise<Finding[]> {
  const findings = schemasOf(at.object).flatMap((schema, version) =>
    checkKeywords(at, schema, schemaPath(version)),
  );
  if (findings.some(isError)) return findings;
  return findings.concat(...(await Promise.all(crds.map((crd) => (crd ? checkRules(at, crd) : [])))));
}

export const checkCrd = (at: Located): Promise<Finding[]> => checkSchemas(at, [at.object]);

export const checkXrd = async (xrd: Xrd): Promise<Finding[]> => [
  ...xrdProblems(xrd.object, xrd.spec).map((problem) => errorFrom(xrd, problem)),
  ...(await checkSchemas(
    xrd,
    [compositeCrdOf, claimCrdOf].map((crdOf) => crdOf(xrd.object, xrd.spec)),
  )),
];
