// A namespaced twin has the fields of its cluster-scoped kind, but refers only to what is in its own namespace.
import { digRecord, isRecord, type JsonObject, type Manifest } from '@leafward/model';
import * as z from 'zod';

export const secretRef = z.object({ namespace: z.string().min(1), name: z.string().min(1) });
export const secretKeyRef = secretRef.extend({ key: z.string().min(1) });

export const localSecretRef = secretRef.omit({ namespace: true });
export const localSecretKeyRef = secretKeyRef.omit({ namespace: true });

const LOCAL_FORMS = new Map<unknown, z.ZodObject>([
  [secretRef.shape, localSecretRef],
  [secretKeyRef.shape, localSecretKeyRef],
]);

function localFormOf(field: z.ZodType): z.ZodType | undefined {
  const inner = field instanceof z.ZodOptional ? field.unwrap() : field;
  const local = inner instanceof z.ZodObject ? LOCAL_FORMS.get(inner.shape) : undefined;
  const form = inner === field ? local : local?.optional();
  return field.description ? form?.describe(field.description) : form;
}

const localFieldsOf = ({ shape }: z.ZodObject): [string, z.ZodType][] =>
  Object.entries(shape).flatMap(([name, field]) => {
    const local = localFormOf(field);
    return local ? [[name, local]] : [];
  });

/** These parameters, with no `namespace` in their references to Secrets. */
export const withLocalSecretRefs = (parameters: z.ZodObject): z.ZodObject =>
  parameters.safeExtend(Object.fromEntries(localFieldsOf(parameters)));

/** The reverse, for values: a provider sees the same references in both scopes. */
export function withNamespaceInSecretRefs(parameters: z.ZodObject, object: Manifest, values: JsonObject) {
  const { namespace } = object.metadata;
  const given = namespace ? localFieldsOf(parameters).filter(([name]) => isRecord(values[name])) : [];
  const refs = given.map(([name]) => [name, { ...digRecord(values, name), namespace }]);
  return { ...values, ...Object.fromEntries(refs) } as JsonObject;
}
