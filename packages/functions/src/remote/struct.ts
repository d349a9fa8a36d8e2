import type { JsonObject } from '@leafward/model';
import { put } from '../values.ts';
import type { Struct, Value } from './messages.ts';

export function toStruct(object: JsonObject): Struct {
  const fields = {};
  for (const [field, value] of Object.entries(object))
    if (value !== undefined) put(fields, field, toValue(value));
  return { fields };
}

function toValue(value: unknown): Value {
  if (typeof value === 'string') return { text: value };
  if (typeof value === 'number') return { number: value };
  if (typeof value === 'boolean') return { flag: value };
  if (Array.isArray(value)) return { list: { values: value.map(toValue) } };
  return value ? { struct: toStruct(value as JsonObject) } : { nothing: 0 };
}

export function fromStruct(struct: Struct | null | undefined): JsonObject {
  const object = {};
  for (const [field, value] of Object.entries(struct?.fields ?? {})) put(object, field, fromValue(value));
  return object;
}

function fromValue(value: Value | null): unknown {
  const kind = value?.kind;
  if (!value || kind === undefined || kind === 'nothing') return null;
  if (kind === 'struct') return fromStruct(value.struct);
  return kind === 'list' ? value.list?.values.map(fromValue) : value[kind];
}
