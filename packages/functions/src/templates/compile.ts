import { digString, type JsonObject } from '@leafward/model';
import { each, Fault, need, parseShape, subfield } from '../fault.ts';
import type { Compiler } from './compiler.ts';
import { type ConnectionDetail, compileConnectionDetail } from './connection-details.ts';
import type { Dialect } from './dialect.ts';
import {
  compilePatch,
  ENVIRONMENT_ROUTES,
  type Patch,
  RESOURCE_ROUTES,
  type Routes,
  SECRET_NAME_ROUTES,
} from './patch.ts';
import { compileReadinessCheck, hasCondition, type ReadinessCheck } from './readiness.ts';
import { type PatchSpec, type TemplateSpec, templatesSchema } from './schema.ts';

export type Template = Readonly<{
  name: string;
  named: boolean;
  /** Where it is written in the Composition. */
  field: string;
  /** Without one, it patches what an earlier step made. */
  base?: JsonObject;
  patches: readonly Patch[];
  readinessChecks: readonly ReadinessCheck[];
  connectionDetails: readonly ConnectionDetail[];
}>;

export type SecretName = Readonly<{
  name?: string | null;
  namespace?: string | null;
  patches: readonly Patch[];
}>;

export type Templates = Readonly<{
  dialect: Dialect;
  templates: readonly Template[];
  environmentPatches: readonly Patch[];
  secretName: SecretName;
}>;

/** What Crossplane's messages call a template without a name. */
export const positionalName = (index: number): string => `resource ${index + 1}`;

/** Checks and prepares everything that does not depend on a composite. Throws all the faults of a list. */
export function compileTemplates(input: unknown, compiler: Compiler): Templates {
  const { resources, patchSets, environment, writeConnectionSecretToRef } = parseShape(
    templatesSchema(compiler.dialect),
    input,
  );
  const compileAll = (field: string, specs: PatchSpec[] | null | undefined, routes: Routes, parent = '') =>
    each(field, specs, (spec, index) =>
      compilePatch(spec, subfield(parent, `${field}[${index}]`), routes, compiler),
    );

  if (!resources?.length && !environment?.patches?.length) throw new Fault('is required', 'resources');
  const sets = new Map(
    each('patchSets', patchSets, ({ name, patches }, index) => [
      name,
      compileAll('patches', patches, RESOURCE_ROUTES, `patchSets[${index}]`),
    ]),
  );
  return {
    dialect: compiler.dialect,
    templates: each('resources', resources, (spec, index) => compileTemplate(spec, index, sets, compiler)),
    environmentPatches: compileAll('environment.patches', environment?.patches, ENVIRONMENT_ROUTES),
    secretName: {
      ...writeConnectionSecretToRef,
      patches: compileAll(
        'writeConnectionSecretToRef.patches',
        writeConnectionSecretToRef?.patches,
        SECRET_NAME_ROUTES,
      ),
    },
  };
}

function compileTemplate(
  spec: TemplateSpec,
  index: number,
  patchSets: ReadonlyMap<string, readonly Patch[]>,
  compiler: Compiler,
): Template {
  const field = `resources[${index}]`;
  if (compiler.dialect.needsNames && !spec.name) throw new Fault('is required', 'name');
  if (spec.base && !digString(spec.base, 'kind')) throw new Fault('is required', 'base.kind');
  const patches = each('patches', spec.patches, (patch, position) => {
    if (patch.type !== 'PatchSet') {
      return compilePatch(patch, `${field}.patches[${position}]`, RESOURCE_ROUTES, compiler);
    }
    const set = patchSets.get(need(patch, 'patchSetName'));
    if (!set) throw new Fault(`there is no patch set named "${patch.patchSetName}"`, 'patchSetName');
    return set;
  });
  const checks = each('readinessChecks', spec.readinessChecks, (check) =>
    compileReadinessCheck(check, compiler),
  );
  return {
    name: spec.name || positionalName(index),
    named: !!spec.name,
    field,
    base: spec.base ?? undefined,
    patches: patches.flat(),
    readinessChecks: checks.length > 0 ? checks : [hasCondition('Ready', 'True')],
    connectionDetails: each('connectionDetails', spec.connectionDetails, (detail) =>
      compileConnectionDetail(detail, compiler),
    ),
  };
}
