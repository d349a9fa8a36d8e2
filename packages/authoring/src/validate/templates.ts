import {
  asStored,
  describeComplaint,
  type FieldUse,
  fieldName,
  type Outline,
  parseFieldPath,
} from '@leafward/functions';
import {
  ANNOTATION,
  annotationList,
  digString,
  type JsonObject,
  type Kind,
  type Manifest,
} from '@leafward/model';
import { didYouMean } from '@leafward/model/api';
import type { Located } from '../files/manifests.ts';
import { type Finding, warning } from './finding.ts';
import { schemaAt } from './schema.ts';

type SchemaOf = (kind: Kind) => JsonObject | undefined;

const kindOf = (base: JsonObject): Kind => ({ apiVersion: String(base.apiVersion), kind: String(base.kind) });

export const checkBases = (at: Located, { bases }: Outline, schemaOf: SchemaOf): Finding[] =>
  bases.flatMap(({ field, base }) => {
    const schema = schemaOf(kindOf(base));
    const unknown = schema ? asStored(base as Manifest, schema).unknown : [];
    return unknown.map((path) =>
      warning(at, [...parseFieldPath(field), ...path], `${base.kind} has no such field`),
    );
  });

export function checkPatches(
  at: Located,
  { patches }: Outline,
  composite: Kind,
  schemaOf: SchemaOf,
): Finding[] {
  const look = ({ of, path }: FieldUse) => {
    const kind = of === 'composite' ? composite : of && kindOf(of);
    const schema = kind && schemaOf(kind);
    const found = schema && schemaAt(schema, path);
    return { type: found?.type, fault: schema && !found && `${kind.kind} has no field ${fieldName(path)}` };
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
