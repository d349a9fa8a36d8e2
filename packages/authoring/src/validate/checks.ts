import {
  builtInFor,
  compositionFaults,
  type InstalledFunction,
  ignoredFields,
  installedFunctionOf,
  outlineOf,
  parseFieldPath,
  templateFaults,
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
  machineryOf,
  nameProblem,
  versionOf,
} from '@leafward/model';
import { type CompositionSpec, settingProblems } from '@leafward/model/api';
import type { Path } from '@leafward/model/yaml';
import type { Located } from '../files/manifests.ts';
import { withForkHint } from '../render/locate.ts';
import type { Pairs } from '../render/options.ts';
import type { Api, Composition, Platform } from '../render/platform.ts';
import type { SchemaCatalog } from '../schemas/catalog.ts';
import { checkObject } from '../schemas/check-object.ts';
import { error, errorFrom, type Finding, findingOf, warning } from './finding.ts';
import { checkBases, checkDependencies, checkPatches, checkScopes, kindOf } from './templates.ts';

export type Known = Readonly<{
  objects: readonly Located[];
  /** Of the XRDs without errors. */
  platform: Platform;
  catalog: SchemaCatalog;
  functions?: Pairs;
  /** Whether an XRD with errors, or a file that could not be read, may define kinds of this group. */
  isDoubtful(group: string): boolean;
}>;

export const checkSettings = (at: Located, { platform }: Known): Finding[] =>
  settingProblems(at.object, { isClaimOrComposite: !!platform.apiOf(at.object) }).map((problem) =>
    errorFrom(at, problem),
  );

function checkSettingsOfBase(at: Located, base: JsonObject, parent: Path, { platform }: Known): Finding[] {
  const object = { ...base, ...kindOf(base), metadata: { name: '', ...digRecord(base, 'metadata') } };
  return settingProblems(object, { isComposed: true, isClaimOrComposite: !!platform.apiOf(object) }).map(
    (problem) => errorFrom(at, problem, parent),
  );
}

function installedAmong({ objects, functions }: Known, name: string): InstalledFunction {
  const installed = objects.find(({ object }) => object.kind === 'Function' && object.metadata.name === name);
  return functions?.has(name) ? { builtIn: 'false' } : installedFunctionOf(installed?.object);
}

/** The input of a function that runs elsewhere is its own affair, however much it looks like that of a built-in one. */
function withoutForeignInputs(spec: CompositionSpec, known: Known): CompositionSpec {
  const pipeline = spec.pipeline?.map((step) => {
    const isBuiltIn = builtInFor(step, installedAmong(known, step.functionRef.name));
    return isBuiltIn ? step : { ...step, functionRef: { name: '' }, input: undefined };
  });
  return { ...spec, pipeline };
}

export async function checkComposition(
  at: Composition,
  known: Known,
): Promise<{ findings: Finding[]; unchecked: Kind[] }> {
  const type = at.spec.compositeTypeRef;
  const inTemplates = (await templateFaults(at.spec, (name) => installedAmong(known, name))).map(
    ({ message, line }) =>
      errorFrom({ ...at, where: (path) => at.where(path, line) }, withForkHint(at, message)),
  );
  if (inTemplates.length > 0)
    return { findings: [...checkName(at), ...checkTypeRef(at, type, known), ...inTemplates], unchecked: [] };

  const spec = withoutForeignInputs(at.spec, known);
  const faults = compositionFaults(spec).map(({ message }) => errorFrom(at, withForkHint(at, message)));
  const findings = [...checkName(at), ...checkTypeRef(at, type, known), ...faults];
  if (faults.length > 0) return { findings, unchecked: [] };

  const outline = outlineOf(spec);
  const lookups = new Map(
    await Promise.all(
      outline.bases.map(async ({ base }) => [base, await known.catalog.find(kindOf(base))] as const),
    ),
  );
  const schemaOf = (base: JsonObject | 'composite') =>
    base === 'composite' ? known.platform.schemaOf(type) : lookups.get(base)?.schema;
  findings.push(
    ...ignoredFields(spec).map((path) => warning(at, path, 'unknown field, which has no effect')),
    ...outline.bases.flatMap(({ field, base }) =>
      checkSettingsOfBase(at, base, parseFieldPath(field), known),
    ),
    ...(await checkBases(at, outline, lookups)),
    ...(known.platform.apiOf(type)?.xrd.spec.scope === 'Namespaced' ? checkScopes(at, outline, lookups) : []),
    ...checkPatches(at, outline, type, schemaOf),
    ...checkDependencies(at, outline),
  );
  return {
    findings,
    unchecked: [...lookups].flatMap(([base, { schema, refusal }]) => (schema || refusal ? [] : kindOf(base))),
  };
}

function checkName(at: Located): Finding[] {
  const problem = at.object.metadata.name && nameProblem(at.object.metadata.name);
  return problem ? [error(at, ['metadata', 'name'], problem)] : [];
}

function checkTypeRef(at: Located, type: Kind, { platform, isDoubtful }: Known): Finding[] {
  const path = ['spec', 'compositeTypeRef'];
  const api = platform.apiOf(type);
  if (!api && isDoubtful(groupOf(type))) return [];
  if (!api) return [warning(at, path, `no XRD among these files defines ${groupKindOf(type)}`)];
  if (api.isClaim)
    return [error(at, [...path, 'kind'], `is the claim's kind, but must be ${api.compositeType.kind}`)];
  if (type.apiVersion === api.compositeType.apiVersion) return [];
  return [
    error(
      at,
      [...path, 'apiVersion'],
      `must name the XRD's referenceable version, ${versionOf(api.compositeType)}`,
    ),
  ];
}

export async function checkInstance(at: Located, api: Api, { platform }: Known): Promise<Finding[]> {
  const schema = platform.schemaOf(at.object);
  if (!schema) return [error(at, ['apiVersion'], 'the XRD does not serve this version')];
  return [
    ...checkName(at),
    ...(await checkObject(at.object, schema)).map((violation) => findingOf(at, violation)),
    ...checkSelection(at, api, platform),
  ];
}

function checkSelection(at: Located, { xrd: { spec }, compositeType }: Api, platform: Platform): Finding[] {
  const fitting = platform.compositionsOf(compositeType);
  if (fitting.length === 0 || spec.enforcedCompositionRef) return [];
  const machinery = machineryOf(at.object);
  const parent = spec.scope === 'LegacyCluster' ? ['spec'] : ['spec', 'crossplane'];
  const name = digString(machinery, 'compositionRef', 'name');
  const labels = digRecord(machinery, 'compositionSelector', 'matchLabels') as Labels | undefined;
  if (fitting.some(({ object }) => (name ? object.metadata.name === name : hasLabels(object, labels))))
    return [];
  const path = [...parent, name ? 'compositionRef' : 'compositionSelector'];
  return [warning(at, path, `matches no Composition of ${compositeType.kind} among these files`)];
}
