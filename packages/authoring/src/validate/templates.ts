import { outOfScope } from '@leafward/composition';
import {
  describeComplaint,
  type FieldUse,
  fieldName,
  type Outline,
  parseFieldPath,
} from '@leafward/functions';
import {
  ANNOTATION,
  annotationList,
  digRecord,
  digString,
  type JsonObject,
  type Kind,
  type Manifest,
} from '@leafward/model';
import { didYouMean } from '@leafward/model/api';
import type { Path } from '@leafward/model/yaml';
import type { Located } from '../files/manifests.ts';
import type { Lookup } from '../schemas/catalog.ts';
import { checkObject, schemaAt } from '../schemas/check-object.ts';
import { error, type Finding, warning } from './finding.ts';

type SchemaOf = (of: JsonObject | 'composite') => JsonObject | undefined;

export const kindOf = (base: JsonObject): Kind => ({
  apiVersion: String(base.apiVersion),
  kind: String(base.kind),
});

/** A base is not whole before it is patched, so only these say something about it. */
const TELLING = ['unknownField', 'wrongType', 'notAllowed'];

/** For a Composition of a namespaced composite, whether or not one is among the files. */
export const checkScopes = (
  at: Located,
  { bases }: Outline,
  lookups: ReadonlyMap<JsonObject, Lookup>,
): Finding[] =>
  bases
    .filter(({ base }) => lookups.get(base)?.namespaced === false)
    .map(({ field, base }) => error(at, [...parseFieldPath(field), 'kind'], outOfScope(kindOf(base))));

export async function checkBases(
  at: Located,
  { bases, patches }: Outline,
  lookups: ReadonlyMap<JsonObject, Lookup>,
): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const { field, base } of bases) {
    const parent = parseFieldPath(field);
    const { schema, refusal } = lookups.get(base) ?? {};
    const targets = patches.flatMap(({ target }) => (target.of === base ? [target.path] : []));
    const isPatched = (path: Path) =>
      targets.some((target) => target.every((step, depth) => step === '*' || step === path[depth]));
    if (refusal && !isPatched(refusal.path))
      findings.push(error(at, [...parent, ...refusal.path], refusal.cause));
    if (!schema) continue;
    const violations = await checkObject(
      { ...base, metadata: digRecord(base, 'metadata') ?? {} } as Manifest,
      schema,
    );
    for (const { type, path, cause } of violations.filter(
      (it) => TELLING.includes(it.type) && !isPatched(it.path),
    )) {
      const text =
        type === 'unknownField' ? cause.replace('unknown field', `${base.kind} has no such field`) : cause;
      findings.push({ ...warning(at, [...parent, ...path], text), isOfTemplate: true });
    }
  }
  return findings;
}

export function checkPatches(
  at: Located,
  { patches }: Outline,
  composite: Kind,
  schemaOf: SchemaOf,
): Finding[] {
  const look = ({ of, path }: FieldUse) => {
    const kind = of === 'composite' ? composite : of && kindOf(of);
    const schema = of && schemaOf(of);
    const found = schema && schemaAt(schema, path);
    return { type: found?.type, fault: schema && !found && `${kind?.kind} has no field ${fieldName(path)}` };
  };
  return patches.flatMap(({ field, sources, target, complaint }) => {
    const read = sources.map(look);
    const printed = complaint(read.map(({ type }) => type));
    return [
      ...[...read, look(target)].map(({ fault }) => fault),
      printed && `gives ${describeComplaint(printed)}`,
    ].flatMap((cause) => (cause ? warning(at, parseFieldPath(field), cause) : []));
  });
}

export const checkDependencies = (at: Located, { bases, names, mayComposeMore }: Outline): Finding[] =>
  bases.flatMap(({ field, base }) => {
    const inBase = ['metadata', 'annotations', ANNOTATION.dependsOn];
    if (!digString(base, ...inBase)) return [];
    const path = [...parseFieldPath(field), ...inBase];
    return annotationList(base as Manifest, ANNOTATION.dependsOn)
      .filter((name) => !names.includes(name))
      .flatMap((name) => {
        const hint = didYouMean(name, names);
        return mayComposeMore && !hint ? [] : warning(at, path, `no template is named "${name}"${hint}`);
      });
  });
