import * as z from 'zod';
import { STATE_FIELD } from '../objects/index.ts';

export const anyObject = z.looseObject({});
export const stringMap = z.record(z.string(), z.string());
export const nameRef = z.object({ name: z.string() });
export const typeRef = z.object({ apiVersion: z.string(), kind: z.string() });
export const labelSelector = z.object({ matchLabels: stringMap });
export const deletePolicy = z.enum(['Background', 'Foreground']);
export const updatePolicy = z.enum(['Automatic', 'Manual']);
export const dateTime = z.string().meta({ format: 'date-time' });

export const immutable = <Schema extends z.ZodType>(schema: Schema): Schema =>
  schema.meta({ 'x-kubernetes-validations': [{ rule: 'self == oldSelf', message: 'Value is immutable' }] });

export const conditionList = z
  .array(
    z.object({
      // In the order of Crossplane's `required`, which its conformance suite compares.
      lastTransitionTime: dateTime,
      reason: z.string(),
      status: z.string(),
      type: z.string(),
      message: z.string().optional(),
      observedGeneration: z.int().meta({ format: 'int64' }).optional(),
    }),
  )
  .meta({
    description: 'Conditions of the resource.',
    'x-kubernetes-list-type': 'map',
    'x-kubernetes-list-map-keys': ['type'],
  });

export const blockerList = z
  .array(
    z.object({
      resource: z.string().optional(),
      kind: z.string(),
      name: z.string().optional(),
      reason: z.string(),
      message: z.string().optional(),
      since: dateTime,
    }),
  )
  .describe('What this object is waiting for, root causes first.');

/** Until a controller has looked, -1 differs from every generation, so that a new object never looks ready. */
export const shownState = {
  [STATE_FIELD]: z
    .string()
    .optional()
    .describe('One word for a person. Programs should read the conditions.'),
};

export const observedGeneration = z.int().meta({ format: 'int64' }).default(-1);
