import { xrdProblems } from '@leafward/definition';
import {
  compositionFaults,
  ignoredFields,
  outlineOf,
  parseFieldPath,
  servedSchema,
} from '@leafward/functions';
import {
  digRecord,
  digString,
  groupKindOf,
  groupOf,
  hasLabels,
  type JsonObject,
  type Kind,
  type Labels,
  type Manifest,
  machineryOf,
  messageOf,
  nameProblem,
  sameKind,
  versionOf,
} from '@leafward/model';
import { annotationProblems, type CompositionSpec, type XrdSpec } from '@leafward/model/api';
import type { Path } from '@leafward/model/yaml';
import type { Located } from '../files/manifests.ts';
import { asApplied, checkFields } from './fields.ts';
import { error, type Finding, isError, warning } from './finding.ts';
import { checkKeywords } from './keywords.ts';
import { compileSchema } from './schema.ts';
import { checkBases, checkDependencies, checkPatches } from './templates.ts';

/** A claim or composite kind that an XRD among the files defines. */
export type Api = Readonly<{ crd: Manifest; spec: XrdSpec; isClaim: boolean }>;

export type Known = Readonly<{
  /** By `groupKindOf`. */
  apis: ReadonlyMap<string, Api>;
  /** Whether an XRD with errors, or a file that could not be read, may define kinds of this group. */
  isDoubtful(group: string): boolean;
  compositions: readonly Readonly<{ object: Manifest; spec: CompositionSpec }>[];
}>;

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
    const [root, path] = [
      schema?.openAPIV3Schema ?? {},
      ['spec', 'versions', index, 'schema', 'openAPIV3Schema'],
    ];
    const findings = checkKeywords(at, root, path);
    try {
      if (!findings.some(isError)) compileSchema(root);
      return findings;
    } catch (fault) {
      return [...findings, error(at, path, messageOf(fault))];
    }
  });
  return [...xrdProblems(at.object, spec).map((problem) => errorFrom(at, problem)), ...schemaFaults];
}

export function checkComposition(at: Located, spec: CompositionSpec, known: Known): Finding[] {
  const type = spec.compositeTypeRef;
  const faults = compositionFaults(spec).map(({ message }) => errorFrom(at, message));
  const findings = [...checkTypeRef(at, type, known), ...faults];
  if (faults.length > 0) return findings;

  const outline = outlineOf(spec);
  const schemaOf = (kind: Kind) => servedSchema(known.apis.get(groupKindOf(kind))?.crd, kind);
  return [
    ...findings,
    ...ignoredFields(spec).map((path) => warning(at, path, 'unknown field, which has no effect')),
    ...outline.bases.flatMap(({ field, base }) => checkAnnotations(at, base, parseFieldPath(field))),
    ...checkBases(at, outline, schemaOf),
    ...checkPatches(at, outline, type, schemaOf),
    ...checkDependencies(at, outline),
  ];
}

function checkTypeRef(at: Located, type: Kind, { apis, isDoubtful }: Known): Finding[] {
  const path = ['spec', 'compositeTypeRef'];
  const api = apis.get(groupKindOf(type));
  if (!api && isDoubtful(groupOf(type))) return [];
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
  const badName = at.object.metadata.name && nameProblem(at.object.metadata.name);
  return [
    ...(badName ? [error(at, ['metadata', 'name'], badName)] : []),
    ...checkFields(at, schema),
    ...compileSchema(schema)(asApplied(at, schema).stored).map(([path, cause]) => error(at, path, cause)),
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
