import {
  asStored,
  compositionFaults,
  fieldName,
  outlineOf,
  parseFieldPath,
  servedSchema,
} from '@leafward/composition';
import { annotationProblems, type CompositionSpec, type XrdSpec } from '@leafward/core/api';
import {
  digRecord,
  digString,
  groupKindOf,
  hasLabels,
  type JsonObject,
  type Kind,
  type Labels,
  type Manifest,
  machineryOf,
  messageOf,
  sameKind,
  versionOf,
} from '@leafward/core/objects';
import { xrdProblems } from '@leafward/definition-controller';
import { describeAt, type Located } from '../files/manifests.ts';
import type { Path } from '../files/yaml.ts';
import type { Finding } from './report.ts';
import { allowsPath, compileSchema } from './schema.ts';

/** A claim or composite kind that an XRD among the files defines. */
export type Api = Readonly<{ crd: Manifest; spec: XrdSpec; isClaim: boolean }>;

export type Known = Readonly<{
  /** By `groupKindOf`. */
  apis: ReadonlyMap<string, Api>;
  compositions: readonly Readonly<{ object: Manifest; spec: CompositionSpec }>[];
}>;

const error = (at: Located, path: Path, cause: string): Finding => ({
  severity: 'error',
  text: describeAt(at, path, cause),
});
const warning = (at: Located, path: Path, cause: string): Finding => ({
  ...error(at, path, cause),
  severity: 'warning',
});

/** From a problem that reads `field: cause`. */
function errorFrom(at: Located, problem: string, parent: Path = []): Finding {
  const [, field = '', cause = problem] =
    /^((?:\.?\w+|\[[^[\]]+\])(?:\.\w+|\[[^[\]]+\])*): (.*)$/s.exec(problem) ?? [];
  return error(
    at,
    [...parent, ...(field && !field.includes('__proto__') ? parseFieldPath(field) : [])],
    cause,
  );
}

export const checkAnnotations = (at: Located, object: JsonObject = at.object, parent: Path = []): Finding[] =>
  annotationProblems({ ...at.object, metadata: { name: '', ...digRecord(object, 'metadata') } }).map(
    (problem) => errorFrom(at, problem, parent),
  );

export function checkXrd(at: Located, spec: XrdSpec): Finding[] {
  const schemaFaults = spec.versions.flatMap(({ schema }, index) => {
    try {
      compileSchema(schema?.openAPIV3Schema ?? {});
      return [];
    } catch (fault) {
      return [error(at, ['spec', 'versions', index, 'schema', 'openAPIV3Schema'], messageOf(fault))];
    }
  });
  return [...xrdProblems(at.object, spec).map((problem) => errorFrom(at, problem)), ...schemaFaults];
}

export function checkComposition(at: Located, spec: CompositionSpec, { apis }: Known): Finding[] {
  const type = spec.compositeTypeRef;
  const faults = compositionFaults(spec).map(({ message }) => errorFrom(at, message));
  const findings = [...checkTypeRef(at, type, apis.get(groupKindOf(type))), ...faults];
  if (faults.length > 0) return findings;

  const { bases, uses } = outlineOf(spec);
  const schemaOf = (kind: Kind) => servedSchema(apis.get(groupKindOf(kind))?.crd, kind);
  const kindOf = (base: JsonObject) => ({ apiVersion: String(base.apiVersion), kind: String(base.kind) });
  const unknownInBases = bases.flatMap(({ field, base }) => {
    const schema = schemaOf(kindOf(base));
    const unknown = schema ? asStored(base as Manifest, schema).unknown : [];
    return unknown.map((path) =>
      warning(at, [...parseFieldPath(field), ...path], `${base.kind} has no such field`),
    );
  });
  const unknownInPatches = uses.flatMap(({ field, of, path }) => {
    const kind = of === 'composite' ? type : kindOf(of);
    const schema = schemaOf(kind);
    if (!schema || allowsPath(schema, path)) return [];
    return [warning(at, parseFieldPath(field), `${kind.kind} has no field ${fieldName(path)}`)];
  });
  const annotations = bases.flatMap(({ field, base }) => checkAnnotations(at, base, parseFieldPath(field)));
  return [...findings, ...annotations, ...unknownInBases, ...unknownInPatches];
}

function checkTypeRef(at: Located, type: Kind, api: Api | undefined): Finding[] {
  const path = ['spec', 'compositeTypeRef'];
  if (!api) return [warning(at, path, `no XRD among these files defines ${groupKindOf(type)}`)];
  if (api.isClaim)
    return [error(at, [...path, 'kind'], `is the claim's kind, but must be ${api.spec.names.kind}`)];
  const referenceable = api.spec.versions.find((version) => version.referenceable)?.name;
  if (!referenceable || versionOf(type) === referenceable) return [];
  return [error(at, [...path, 'apiVersion'], `must name the XRD's referenceable version, ${referenceable}`)];
}

export function checkInstance(at: Located, api: Api, known: Known): Finding[] {
  const schema = servedSchema(api.crd, at.object);
  if (!schema) return [error(at, ['apiVersion'], 'the XRD does not serve this version')];
  // The API server ignores the status of what is applied.
  const { status: _, ...applied } = at.object;
  const { stored, unknown } = asStored(applied as Manifest, schema);
  const named = at.object.metadata.name || at.object.metadata.generateName;
  return [
    ...(named ? [] : [error(at, ['metadata', 'name'], 'is required')]),
    ...unknown.map((path) => error(at, path, 'unknown field')),
    ...compileSchema(schema)(stored).map(([path, cause]) => error(at, path, cause)),
    ...checkSelection(at, api, known),
  ];
}

function checkSelection(at: Located, { spec }: Api, { compositions }: Known): Finding[] {
  const composite = { apiVersion: at.object.apiVersion, kind: spec.names.kind };
  const fitting = compositions.filter((it) => sameKind(it.spec.compositeTypeRef, composite));
  if (fitting.length === 0 || spec.enforcedCompositionRef) return [];
  const machinery = machineryOf(at.object);
  const parent = spec.scope === 'LegacyCluster' ? ['spec'] : ['spec', 'crossplane'];
  const name = digString(machinery, 'compositionRef', 'name');
  const labels = digRecord(machinery, 'compositionSelector', 'matchLabels') as Labels | undefined;
  if (fitting.some(({ object }) => (name ? object.metadata.name === name : hasLabels(object, labels))))
    return [];
  const path = [...parent, name ? 'compositionRef' : 'compositionSelector'];
  return [warning(at, path, `matches no Composition of ${composite.kind} among these files`)];
}
