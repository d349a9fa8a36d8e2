import { type Manifest, UserError } from '@leafward/model';
import { COMPOSITION, type CompositionSpec, type XrdSpec, xrdSchemaFor } from '@leafward/model/api';
import type { Path } from '@leafward/model/yaml';
import type * as z from 'zod';
import { describeAt, type Located } from './manifests.ts';

export const isComposition = ({ kind }: Manifest): boolean =>
  kind === 'Composition' || kind === 'CompositionRevision';
export const isXrd = ({ kind }: Manifest): boolean => kind === 'CompositeResourceDefinition';

/** Each fault is one line: `file:line: field: cause`. */
export class FileError extends UserError {
  constructor(readonly lines: readonly string[]) {
    super(lines.join('\n'));
  }
}

function parseObject<Schema extends z.ZodType>(schema: Schema, located: Located): z.output<Schema> {
  const { data, error } = schema.safeParse(withoutNulls(located.object), {
    error: (issue) => (issue.input === undefined ? 'is required' : undefined),
    jitless: true,
  });
  if (!error) return data;
  throw new FileError(error.issues.map(({ path, message }) => describeAt(located, path as Path, message)));
}

/** The API server drops a null from a typed field. What is inside templates and schemas it leaves alone. */
function withoutNulls(value: unknown, depth = 4): unknown {
  if (depth === 0 || typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => withoutNulls(item, depth - 1));
  const fields = Object.entries(value).filter(([, item]) => item !== null);
  return Object.fromEntries(
    fields.map(([field, item]) => [field, field === 'environment' ? item : withoutNulls(item, depth - 1)]),
  );
}

export const compositionSpecOf = (located: Located): CompositionSpec =>
  parseObject(COMPOSITION.options.schema, located).spec;

export const xrdSpecOf = (located: Located): XrdSpec =>
  parseObject(xrdSchemaFor(located.object.apiVersion), located).spec;
