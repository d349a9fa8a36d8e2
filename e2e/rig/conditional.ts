import { fileURLToPath } from 'node:url';
import type { JsonObject } from '@leafward/model';

/** The arguments of `leafward run` that load conditional-function.js. */
export const WITH_CONDITIONAL = [
  '--function',
  `conditional=${fileURLToPath(new URL('conditional-function.js', import.meta.url))}`,
];

export const environmentConfig = (name: string, data: JsonObject) => ({
  apiVersion: 'apiextensions.crossplane.io/v1beta1',
  kind: 'EnvironmentConfig',
  metadata: { name },
  data,
});

/** Steps that load an EnvironmentConfig, and then run that function. */
export const conditionalSteps = (environment: string, input: JsonObject) => [
  {
    step: 'environment',
    functionRef: { name: 'function-environment-configs' },
    input: {
      apiVersion: 'environmentconfigs.fn.crossplane.io/v1beta1',
      kind: 'Input',
      spec: { environmentConfigs: [{ type: 'Reference', ref: { name: environment } }] },
    },
  },
  {
    step: 'conditional',
    functionRef: { name: 'conditional' },
    input: { apiVersion: 'fn.example.org/v1', kind: 'Input', ...input },
  },
];
