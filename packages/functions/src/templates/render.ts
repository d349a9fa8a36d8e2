import { ANNOTATION, annotationOf, digRecord, type JsonObject } from '@leafward/model';
import type { FunctionRequest, FunctionResult, ObservedResource } from '../built-ins/api.ts';
import { withEnvironment } from '../built-ins/environment.ts';
import { at, Fault } from '../fault.ts';
import type { StepResponse, Withheld } from '../pipeline/step.ts';
import { copyOf, put } from '../values.ts';
import type { Template, Templates } from './compile.ts';
import type { Dialect, Trouble } from './dialect.ts';
import { keepLiveValue, MissingSource, mergeWithLive } from './patch.ts';
import { Scope } from './scope.ts';

type Rendered = { resource: JsonObject; ready?: boolean; warnings: string[]; withheld?: string };

export function renderTemplates(compiled: Templates, request: FunctionRequest): StepResponse {
  const { dialect, templates, environmentPatches } = compiled;
  const scope = new Scope(request, dialect);
  const resources = new Map(request.desired.resources);
  const connectionDetails = { ...request.desired.composite.connectionDetails };
  const withheld = new Map<string, Withheld>();
  const results: FunctionResult[] = [];

  scope.applyToEnvironment(environmentPatches);
  for (const template of templates) {
    const { name } = template;
    const observed = request.observed.resources.get(name);
    const start = startingPoint(template, resources.get(name)?.resource, observed, dialect);
    const {
      resource,
      ready,
      warnings,
      withheld: message,
    } = renderTemplate(template, start, observed, scope, dialect);
    for (const warning of warnings) results.push({ severity: 'Warning', message: warning });
    if (message !== undefined && observed && !annotationOf(observed.resource, ANNOTATION.resourceName)) {
      // It is known only by its place in the inventory. It must be stamped before it loses that.
      const { apiVersion, kind } = observed.resource;
      resources.set(name, { resource: { apiVersion, kind } });
      continue;
    }
    if (message !== undefined) {
      withheld.set(name, { resource, message });
      continue;
    }
    resources.set(name, { resource, ready });
    for (const detail of template.connectionDetails) {
      const bytes = observed && detail.read(observed);
      if (bytes) put(connectionDetails, detail.name, bytes);
    }
  }
  const { ready } = request.desired.composite;
  return {
    desired: { composite: { resource: scope.desiredComposite(), connectionDetails, ready }, resources },
    context: withEnvironment(request.context, scope.environment),
    results,
    withheld,
    awaitedDetails: templates
      .flatMap((template) => template.connectionDetails.map(({ name }) => name))
      .filter((name) => !Object.hasOwn(connectionDetails, name)),
  };
}

function startingPoint(
  { base, field, name }: Template,
  earlier: JsonObject | undefined,
  observed: ObservedResource | undefined,
  dialect: Dialect,
): JsonObject {
  const resource = copyOf(base ?? earlier);
  if (!resource) throw new Fault(`is required, since no earlier step made "${name}"`, `${field}.base`);
  if (!observed && dialect.keepsNameOfBase) return resource;
  const { name: _name, namespace: _namespace, ...metadata } = digRecord(resource, 'metadata') ?? {};
  const live = observed?.resource.metadata;
  if (live) metadata.name = live.name;
  if (live?.namespace) metadata.namespace = live.namespace;
  resource.metadata = metadata;
  return resource;
}

function renderTemplate(
  template: Template,
  resource: JsonObject,
  observed: ObservedResource | undefined,
  scope: Scope,
  dialect: Dialect,
): Rendered {
  const live = observed?.resource;
  const rendered: Rendered = { resource, warnings: [] };
  const attempt = (direction: Trouble['direction'], cause: Trouble['cause'], work: () => void): void => {
    if (rendered.withheld !== undefined) return;
    try {
      work();
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      const message = `${error.message} (composing "${template.name}")`;
      const consequence = dialect.consequence({
        direction,
        cause: error instanceof MissingSource ? 'missingSource' : cause,
        exists: live !== undefined,
      });
      if (consequence === 'fail') throw new Fault(message);
      if (consequence === 'withhold') rendered.withheld = error.message;
      if (consequence === 'unready') rendered.ready = undefined;
      rendered.warnings.push(message);
    }
  };

  if (live) {
    attempt('read', 'badCheck', () => {
      const ready = template.readinessChecks.every((check, index) =>
        at(`${template.field}.readinessChecks[${index}]`, () => check(live)),
      );
      // Never false, so that a later step may still find it ready.
      rendered.ready = ready || undefined;
    });
  }
  for (const patch of template.patches) {
    attempt(patch.to === 'resource' ? 'write' : 'read', 'badPatch', () => {
      try {
        scope.apply(patch, resource, live);
      } catch (error) {
        if (error instanceof MissingSource && live) keepLiveValue(patch, live, resource);
        throw error;
      }
    });
  }
  if (live && dialect.mergesWithLive) {
    for (const patch of template.patches)
      attempt('write', 'badPatch', () => mergeWithLive(patch, live, resource));
  }
  return rendered;
}
