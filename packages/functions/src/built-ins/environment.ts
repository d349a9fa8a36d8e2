import { digRecord, type JsonObject } from '@leafward/model';

const CONTEXT_KEY = 'apiextensions.crossplane.io/environment';
export const EXTRA_RESOURCES_KEY = 'apiextensions.crossplane.io/extra-resources';

export const environmentIn = (context: JsonObject): JsonObject => digRecord(context, CONTEXT_KEY) ?? {};

const typed = (environment: JsonObject): JsonObject =>
  environment.apiVersion || environment.kind
    ? environment
    : { ...environment, apiVersion: 'internal.crossplane.io/v1alpha1', kind: 'Environment' };

export const environmentOf = (context: JsonObject): JsonObject => typed(environmentIn(context));

export const withEnvironment = (context: JsonObject, environment: JsonObject): JsonObject => ({
  ...context,
  [CONTEXT_KEY]: typed(environment),
});
