import { isRecord, type JsonObject, once } from '@leafward/model';
import * as z from 'zod';
import { LIMITS } from '../limits.ts';
import type { Dialect } from './dialect.ts';

// Go reads a null as an absent field, and YAML makes one of every key that has nothing after it.
const text = z.string().nullish();
const whole = z.int().nullish();
const flag = z.boolean().nullish();
const oneOf = <const Values extends readonly string[]>(...values: Values) => z.enum(values).nullish();

/** Any object, neither walked nor copied. */
export const jsonObject = z.custom<JsonObject>(isRecord, 'expected an object');

function schemaOf({ refusesUnknownFields }: Dialect) {
  const object = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape> =>
    refusesUnknownFields ? z.strictObject(shape) : z.object(shape);
  const section = <Shape extends z.ZodRawShape>(shape: Shape) => object(shape).nullish();
  const list = <Item extends z.ZodType>(item: Item) => z.array(item).nullish();

  const transform = object({
    type: z.enum(['map', 'match', 'math', 'string', 'convert']),
    map: jsonObject.nullish(),
    match: section({
      patterns: list(
        object({
          type: oneOf('literal', 'regexp'),
          literal: text,
          regexp: text,
          result: z.unknown().optional(),
        }),
      ),
      fallbackValue: z.unknown().optional(),
      fallbackTo: oneOf('Value', 'Input'),
    }),
    math: section({
      type: oneOf('Multiply', 'ClampMin', 'ClampMax'),
      multiply: whole,
      clampMin: whole,
      clampMax: whole,
    }),
    string: section({
      type: oneOf('Format', 'Convert', 'TrimPrefix', 'TrimSuffix', 'Regexp', 'Join', 'Replace'),
      fmt: text,
      convert: oneOf(
        'ToUpper',
        'ToLower',
        'ToBase64',
        'FromBase64',
        'ToJson',
        'ToSha1',
        'ToSha256',
        'ToSha512',
        'ToAdler32',
      ),
      trim: text,
      regexp: section({ match: z.string().min(1), group: z.int().min(0).nullish() }),
      join: section({ separator: text }),
      replace: section({ search: z.string().min(1), replace: text }),
    }),
    convert: section({
      toType: z.enum(['string', 'int', 'int64', 'float64', 'bool', 'object', 'array']),
      format: oneOf('none', 'quantity', 'json'),
    }),
  });

  const patches = list(
    object({
      type: oneOf(
        'FromCompositeFieldPath',
        'ToCompositeFieldPath',
        'CombineFromComposite',
        'CombineToComposite',
        'FromEnvironmentFieldPath',
        'ToEnvironmentFieldPath',
        'CombineFromEnvironment',
        'CombineToEnvironment',
        'PatchSet',
      ),
      patchSetName: text,
      fromFieldPath: text,
      toFieldPath: text,
      combine: section({
        variables: z.array(object({ fromFieldPath: z.string() })).min(1),
        strategy: z.literal('string'),
        string: object({ fmt: z.string(), type: text }),
      }),
      transforms: list(transform),
      policy: section({
        fromFieldPath: oneOf('Optional', 'Required'),
        toFieldPath: oneOf(
          'Replace',
          'MergeObjects',
          'MergeObjectsAppendArrays',
          'ForceMergeObjects',
          'ForceMergeObjectsAppendArrays',
          'MergeObject',
          'AppendArray',
        ),
        mergeOptions: section({ keepMapValues: flag, appendSlice: flag }),
      }),
    }),
  );

  const template = object({
    name: text,
    base: jsonObject.nullish(),
    patches,
    connectionDetails: list(
      object({
        name: text,
        type: oneOf('FromConnectionSecretKey', 'FromFieldPath', 'FromValue'),
        fromConnectionSecretKey: text,
        fromFieldPath: text,
        value: text,
      }),
    ),
    readinessChecks: list(
      object({
        type: z.enum([
          'None',
          'NonEmpty',
          'MatchString',
          'MatchInteger',
          'MatchTrue',
          'MatchFalse',
          'MatchCondition',
        ]),
        fieldPath: text,
        matchString: text,
        matchInteger: whole,
        matchCondition: section({ type: text, status: text }),
      }),
    ),
  });

  return object({
    apiVersion: text,
    kind: text,
    metadata: jsonObject.nullish(),
    resources: z.array(template).max(LIMITS.resources).nullish(),
    patchSets: list(object({ name: z.string(), patches })),
    environment: section({ patches }),
    writeConnectionSecretToRef: section({ name: text, namespace: text, patches }),
  });
}

const schemas = new Map<Dialect, ReturnType<typeof schemaOf>>();

export const templatesSchema = (dialect: Dialect) => once(schemas, dialect, () => schemaOf(dialect));

type ItemOf<List> = NonNullable<List> extends readonly (infer Item)[] ? Item : never;

export type TemplatesSpec = z.output<ReturnType<typeof schemaOf>>;
export type TemplateSpec = ItemOf<TemplatesSpec['resources']>;
export type PatchSpec = ItemOf<TemplateSpec['patches']>;
export type TransformSpec = ItemOf<PatchSpec['transforms']>;
export type ReadinessCheckSpec = ItemOf<TemplateSpec['readinessChecks']>;
export type ConnectionDetailSpec = ItemOf<TemplateSpec['connectionDetails']>;
