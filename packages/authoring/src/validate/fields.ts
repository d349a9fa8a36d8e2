import { asStored, servedSchema } from '@leafward/functions';
import { digRecord, groupOf, type JsonObject, type Manifest } from '@leafward/model';
import { COMPOSITION, COMPOSITION_REVISION, didYouMean, nearest, TWIN_XRD, XRD } from '@leafward/model/api';
import type { Path } from '@leafward/model/yaml';
import type { Located } from '../files/manifests.ts';
import { error, type Finding } from './finding.ts';
import { schemaAt } from './schema.ts';

// What kubectl refuses of any object, whatever its fields mean.

const METADATA = [
  'annotations',
  'creationTimestamp',
  'deletionGracePeriodSeconds',
  'deletionTimestamp',
  'finalizers',
  'generateName',
  'generation',
  'labels',
  'managedFields',
  'name',
  'namespace',
  'ownerReferences',
  'resourceVersion',
  'selfLink',
  'uid',
];

const KINDS = [COMPOSITION, COMPOSITION_REVISION, XRD, TWIN_XRD].map((kind) => ({
  ...kind,
  crd: kind.crd(),
}));

/** The API server ignores the status of what is applied. */
export function asApplied({ object }: Located, schema: JsonObject) {
  const { status: _, ...applied } = object;
  return asStored(applied as Manifest, schema);
}

export function checkFields(at: Located, schema: JsonObject): Finding[] {
  const { metadata } = at.object;
  const unknownField = (path: Path, known: readonly string[]) =>
    error(at, path, `unknown field${didYouMean(String(path.at(-1)), known)}`);
  const fieldsBeside = (path: Path) =>
    Object.keys(digRecord(schemaAt(schema, path.slice(0, -1)), 'properties') ?? {});
  return [
    ...(metadata.name || metadata.generateName ? [] : [error(at, ['metadata', 'name'], 'is required')]),
    ...Object.keys(metadata)
      .filter((field) => !METADATA.includes(field))
      .map((field) => unknownField(['metadata', field], METADATA)),
    ...asApplied(at, schema).unknown.map((path) => unknownField(path, fieldsBeside(path))),
  ];
}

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
  if (schema) return checkFields(at, schema);
  return [error(at, ['apiVersion'], `serves no ${object.kind} (did you mean ${named.apiVersion}?)`)];
}
