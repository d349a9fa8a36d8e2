import { dig, digArray, digString, type Manifest } from '@leafward/model';
import type { CompositionSpec } from '@leafward/model/api';
import { isHealthy } from './built-ins/auto-ready/health-checks.ts';
import { isPipeline } from './resources-mode.ts';
import { compileTemplates, positionalName } from './templates/compile.ts';
import { RESOURCES_MODE } from './templates/dialect.ts';

// Readiness for when the Composition cannot be run, as in a teardown.

/** The `readinessChecks` that the Composition's templates declare for a resource. Of several steps, the last counts. */
export function readinessChecksOf(spec: CompositionSpec, resourceName: string): readonly unknown[] {
  const sources = isPipeline(spec) ? (spec.pipeline ?? []).map(({ input }) => input) : [spec];
  const declared = sources.flatMap((source) =>
    digArray(source, 'resources')
      .filter((template, index) => (digString(template, 'name') ?? positionalName(index)) === resourceName)
      .map((template) => digArray(template, 'readinessChecks')),
  );
  return declared.findLast((checks) => checks.length > 0) ?? [];
}

/** Without checks it judges as function-auto-ready does, and knows a VolumeSnapshot too. Throws on a bad check. */
export function isReadyBy(readinessChecks: readonly unknown[], object: Manifest): boolean {
  if (readinessChecks.length === 0) return isHealthy(object) || dig(object, 'status', 'readyToUse') === true;
  const { templates } = compileTemplates(
    { resources: [{ readinessChecks }] },
    { strict: false, dialect: RESOURCES_MODE },
  );
  return templates.flatMap((template) => template.readinessChecks).every((check) => check(object));
}
