import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import {
  CRD,
  describe,
  isRecord,
  type JsonObject,
  type Kind,
  type Manifest,
  UserError,
} from '../objects/index.ts';

export type Column = Readonly<{ name: string; type: string; jsonPath: string; priority?: number }>;

export const conditionColumn = (type: string): Column => ({
  name: type.toUpperCase(),
  type: 'string',
  jsonPath: `.status.conditions[?(@.type=='${type}')].status`,
});

export const AGE_COLUMN: Column = { name: 'AGE', type: 'date', jsonPath: '.metadata.creationTimestamp' };

export type KindOptions<Schema extends z.ZodObject> = Readonly<{
  group: string;
  /** The storage version, which is also the one that Leafward reads. */
  version: string;
  /** Versions served beside it, with their own schema where it differs. */
  otherVersions?: Readonly<Record<string, z.ZodObject>>;
  kind: string;
  plural: string;
  scope: 'Cluster' | 'Namespaced';
  shortNames?: readonly string[];
  categories?: readonly string[];
  columns?: readonly Column[];
  /** The fields beside `metadata`. Kubernetes extensions such as validation rules go in `.meta()`. */
  schema: Schema;
}>;

export type CustomKind<Schema extends z.ZodObject = z.ZodObject> = Kind &
  Readonly<{
    options: KindOptions<Schema>;
    crd(): Manifest;
    /** The typed fields of an object, or a `UserError` that names the object, the field and the cause. */
    parse(object: Manifest): z.output<Schema>;
  }>;

/** One zod schema gives a kind its type, its validation and its CRD. */
export function defineKind<Schema extends z.ZodObject>(options: KindOptions<Schema>): CustomKind<Schema> {
  const parsed = new WeakMap<Manifest, z.output<Schema>>();
  return {
    apiVersion: `${options.group}/${options.version}`,
    kind: options.kind,
    options,
    crd: () => crdOf(options),
    parse(object) {
      const known = parsed.get(object);
      if (known) return known;
      const result = options.schema.safeParse(object);
      if (!result.success) throw new UserError(`${describe(object)}: ${describeIssues(result.error)}`);
      parsed.set(object, result.data);
      return result.data;
    },
  };
}

export const describeIssues = (error: z.ZodError): string =>
  error.issues.map(({ path, message }) => `${toDotPath(path)}: ${message}`).join('; ');

function crdOf(options: KindOptions<z.ZodObject>): Manifest {
  const { group, version, kind, plural, scope, shortNames, categories, columns = [] } = options;
  const schemas = { [version]: options.schema, ...options.otherVersions };
  return {
    ...CRD,
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope,
      names: { kind, listKind: `${kind}List`, plural, singular: kind.toLowerCase(), shortNames, categories },
      versions: Object.entries(schemas).map(([name, schema]) => ({
        name,
        served: true,
        storage: name === version,
        schema: { openAPIV3Schema: openApiOf(schema) },
        subresources: 'status' in schema.shape ? { status: {} } : undefined,
        additionalPrinterColumns: [...columns, AGE_COLUMN],
      })),
    },
  };
}

/** The structural subset of OpenAPI that CRDs accept. */
export function openApiOf(schema: z.ZodType): JsonObject {
  return z.toJSONSchema(schema, {
    target: 'openapi-3.0',
    io: 'input',
    override({ zodSchema, jsonSchema }) {
      const { type } = zodSchema._zod.def;
      const rest = jsonSchema.additionalProperties;
      const anyField = isRecord(rest) && !rest.type;
      if (type === 'unknown' || anyField) jsonSchema['x-kubernetes-preserve-unknown-fields'] = true;
      if (anyField || rest === false) delete jsonSchema.additionalProperties;
      delete jsonSchema.propertyNames;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
    },
  });
}
