import { type Composed, createComposer, objectsByName, schemaIn } from '@leafward/functions';
import { ANNOTATION, annotationOf, type Manifest, UserError } from '@leafward/model';
import { MAX_BYTES } from '@leafward/model/yaml';
import { describeAt, filesAt, manifestReader, readYaml } from '../files/manifests.ts';
import { SchemaCatalog, uncheckedNote } from '../schemas/catalog.ts';
import { checkObject } from '../schemas/check-object.ts';
import { definedAmong, schemaSources } from '../schemas/sources.ts';
import { composeOnce, DEFAULT_TIMEOUT_MS, OUTPUT_TOO_LARGE } from './compose.ts';
import { asControlled } from './composite.ts';
import { type Inputs, readInputs } from './inputs.ts';
import { toDocuments } from './kubectl-yaml.ts';
import { locateResource } from './locate.ts';
import { mismatches } from './mismatches.ts';
import { sortObserved } from './observed.ts';
import type { RenderOptions } from './options.ts';
import { documentsOf } from './output.ts';
import { annotated, functionTargets, readContext, surroundingsOf } from './surroundings.ts';
import { droppedFromStatus, renderWarnings } from './warnings.ts';

export type Rendered = Readonly<{ output: string; warnings: readonly string[]; notes: readonly string[] }>;

export async function render(options: RenderOptions): Promise<Rendered> {
  const read = manifestReader();
  const objectsAt = (path: string | undefined) => read(path).map(({ object }) => object);
  const inputs = readInputs(options, read);
  const { platform, composition, composite } = inputs;
  const observed = sortObserved(read(options.observedResources), composite);
  const functions = objectsAt(options.functions).map((it) => annotated(it, options));
  const documents = options.requiredSchemas ? filesAt(options.requiredSchemas).flatMap(readYaml) : [];
  const surroundings = surroundingsOf({
    required: [options.extraResources, options.requiredResources].flatMap(objectsAt),
    credentials: objectsAt(options.functionCredentials),
    credentialsAre: 'in --function-credentials',
    functions,
    requiredSchema: async (kind) => documents.map(({ value }) => schemaIn(value, kind)).find(Boolean),
  });
  const withStatus = observed.status ? { ...composite, status: observed.status } : composite;
  const request = {
    composite: {
      object: asControlled(withStatus, composition, platform.isLegacy(composite)),
      connectionDetails: {},
    },
    resources: observed.resources,
    context: readContext(options),
  };
  const besides = [options.xrd, options.composition, options.resource, options.requiredResources].flatMap(
    read,
  );
  const catalog = new SchemaCatalog([definedAmong(besides), ...(await schemaSources(options))]);

  const composer = await createComposer({
    functions: functionTargets(functions, options),
    packages: options.packages,
    timeoutMs: options.timeout ?? DEFAULT_TIMEOUT_MS,
  });
  const composed = await composeOnce(composer, composition, request, surroundings).finally(composer.close);
  const output = toDocuments(documentsOf(inputs, composed, options));
  if (output.length > MAX_BYTES) throw new UserError(OUTPUT_TOO_LARGE);

  const { violations, unchecked } = await checkResources(inputs, composed, catalog);
  const others = {
    observed: observed.resources,
    functions: read(options.functions),
    wanted: wantedNames(composed),
  };
  return {
    output,
    warnings: [
      ...mismatches(inputs, options, others),
      ...(await checkComposite(inputs)),
      ...renderWarnings(composition, composed),
      ...droppedFromStatus(composition, composed, platform),
      ...violations,
    ],
    notes: uncheckedNote(unchecked),
  };
}

/** With the earlier names of what was renamed. */
const wantedNames = ({ resources, skipped }: Composed) =>
  new Set(
    [...resources, ...skipped].flatMap(([name, { observed }]) => [
      name,
      (observed && annotationOf(observed, ANNOTATION.resourceName)) ?? name,
    ]),
  );

async function checkComposite({ platform, given }: Inputs): Promise<string[]> {
  const schema = platform.schemaOf(given.object);
  const violations = schema ? await checkObject(given.object, schema) : [];
  return violations.map(({ type, path, cause }) =>
    describeAt(given, path, type === 'unknownField' ? 'dropped, since the XRD has no such field' : cause),
  );
}

async function checkResources(
  { composition, composite }: Inputs,
  composed: Composed,
  catalog: SchemaCatalog,
) {
  const violations: string[] = [];
  const unchecked: Manifest[] = [];
  for (const [name, object] of objectsByName(composed)) {
    const misplaced = await catalog.scopeProblem(composite, object);
    if (misplaced) throw new UserError(locateResource(composition, name, misplaced, ['kind']));
    const found = await catalog.check(object);
    if (!found) unchecked.push(object);
    for (const { path, cause } of found ?? [])
      violations.push(locateResource(composition, name, cause, path));
  }
  return { violations, unchecked };
}
