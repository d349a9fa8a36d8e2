import {
  ANNOTATION,
  annotationOf,
  describe,
  digArray,
  digString,
  type Manifest,
  machineryOf,
} from '@leafward/model';
import type { CompositionSpec } from '@leafward/model/api';
import { compileEnvironment } from './built-ins/environment-configs/index.ts';
import type { ComposeRequest } from './contract.ts';
import { each, Fault } from './fault.ts';
import { type Candidates, groupByName, isSameKind } from './pairing.ts';
import type { Step } from './pipeline/step.ts';
import { compileTemplates, positionalName, type Template } from './templates/compile.ts';
import { RESOURCES_MODE } from './templates/dialect.ts';
import { renderTemplates } from './templates/render.ts';

export type Program = Readonly<{ steps: readonly Step[]; candidates(request: ComposeRequest): Candidates }>;

export const isPipeline = ({ mode, pipeline }: CompositionSpec): boolean =>
  mode ? mode === 'Pipeline' : pipeline !== undefined;

/** Resources mode runs as a pipeline of its own: the environment, then the templates. */
export function compileResourcesMode(spec: CompositionSpec, { strict } = { strict: false }): Program {
  const compiled = compileTemplates(spec, { strict, dialect: RESOURCES_MODE });
  const names = new Set<string>();
  each('resources', compiled.templates, ({ name, base }) => {
    if (!base) throw new Fault('is required', 'base');
    if (names.has(name)) throw new Fault(`"${name}" is used twice`, 'name');
    names.add(name);
  });
  const environment = spec.environment ? [{ run: compileEnvironment(spec.environment, 'environment') }] : [];
  return {
    steps: [...environment, { run: (request) => renderTemplates(compiled, request) }],
    candidates: (request) => groupByName(request.resources, namer(compiled.templates, names, request)),
  };
}

/**
 * Unnamed templates pair with the inventory by position. The position is then stamped on the object as its
 * resource name, so it holds when the inventory is rewritten, and when the templates are later given names.
 */
function namer(
  templates: readonly Template[],
  names: ReadonlySet<string>,
  { composite, resources }: ComposeRequest,
) {
  const stamped = (object: Manifest) => annotationOf(object, ANNOTATION.resourceName) ?? '';
  const inventory = digArray(machineryOf(composite.object), 'resourceRefs');
  const taken = new Set(resources.map(({ object }) => stamped(object)));
  const allNamed = templates.every((template) => template.named);

  const positionOf = (object: Manifest): number => {
    const recorded = /^resource (\d+)$/.exec(stamped(object));
    if (recorded) return Number(recorded[1]) - 1;
    return inventory.findIndex(
      (ref) => digString(ref, 'name') === object.metadata.name && digString(ref, 'kind') === object.kind,
    );
  };

  return (object: Manifest): string | undefined => {
    const name = stamped(object);
    if (name && !name.startsWith('resource ') && (allNamed || names.has(name))) return name;
    const position = positionOf(object);
    const template = templates[position];
    const isTaken = template && template.name !== name && taken.has(template.name);
    // Crossplane lists a place for every template. With one missing, the others may have moved.
    if (!name && (isTaken || inventory.length < templates.length)) {
      const remedy = `annotate it with ${ANNOTATION.resourceName}: "${positionalName(0)}" for the first, and so on`;
      throw new Fault(`cannot tell which template made ${describe(object)}: ${remedy}`);
    }
    if (!template?.base || isTaken) return name || positionalName(position);
    if (isSameKind(template.base, object)) return template.name;
    throw new Fault(
      `is a ${template.base.kind}, but ${describe(object)} has this position: unnamed templates must keep their order`,
      template.field,
    );
  };
}
