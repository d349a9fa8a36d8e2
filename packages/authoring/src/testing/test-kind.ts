import { dirname, isAbsolute, join } from 'node:path';
import { groupOf, type Manifest } from '@leafward/model';
import { didYouMean } from '@leafward/model/api';
import type { Path } from '@leafward/model/yaml';
import * as z from 'zod';
import { describeAt, type Located } from '../files/manifests.ts';
import { FileError } from '../files/typed.ts';

const TEST_API_VERSION = 'leafward.dev/v1alpha1';

const fields = z.record(z.string(), z.unknown());
const byName = <Value extends z.ZodType>(value: Value) => z.record(z.string(), value);
const text = z.string().min(1);
const paths = z.array(text);

const schema = z.strictObject({
  apiVersion: z.literal(TEST_API_VERSION),
  kind: z.literal('Test'),
  metadata: z.looseObject({ name: text }),
  spec: z.strictObject({
    files: paths.min(1),
    given: z.union([text, fields], { error: 'must be a path, or the claim or composite itself' }),
    schemas: paths.optional(),
    functions: byName(text).optional(),
    context: fields.optional(),
    statuses: byName(fields).optional(),
    observed: byName(fields).optional(),
    connectionDetails: byName(byName(z.string())).optional(),
    expect: z
      .strictObject({
        resources: byName(fields.nullable()).optional(),
        deleteOrder: z
          .array(z.union([text, paths.min(1)]))
          .min(2)
          .optional(),
        status: fields.optional(),
        ready: z.boolean().optional(),
        connectionDetails: byName(z.string().nullable()).optional(),
        failure: text.optional(),
        snapshot: text.optional(),
      })
      .refine((it) => Object.keys(it).length > 0, 'expects nothing'),
  }),
});

export type TestSpec = z.output<typeof schema>['spec'];
export type Test = Located & Readonly<{ file: string; spec: TestSpec }>;

export const isTest = (object: Manifest): boolean =>
  object.kind === 'Test' && groupOf(object) === 'leafward.dev';

const FIELDS = new Map(
  Object.entries({ '': schema, spec: schema.shape.spec, 'spec.expect': schema.shape.spec.shape.expect }).map(
    ([parent, { shape }]) => [parent, Object.keys(shape)],
  ),
);

/** A field is misspelt, or stands at the wrong level. */
function hintFor(field: string, parent: string): string {
  const [home] = [...FIELDS].find(([, names]) => names.includes(field)) ?? [];
  return didYouMean(field, FIELDS.get(parent) ?? []) || (home ? ` (it belongs under ${home})` : '');
}

/** A misspelt expectation would pass without checking anything, so every unknown field is refused. */
export function testSpecOf(at: Located): TestSpec {
  const { data, error } = schema.safeParse(at.object, {
    error: (issue) => (issue.input === undefined ? 'is required' : undefined),
  });
  if (data) return data.spec;
  const lines = error.issues.flatMap((issue) =>
    issue.code === 'unrecognized_keys'
      ? issue.keys.map((key) =>
          describeAt(
            at,
            [...(issue.path as Path), key],
            `unknown field${hintFor(key, issue.path.join('.'))}`,
          ),
        )
      : describeAt(at, issue.path as Path, issue.message.replace('Invalid input: ', '')),
  );
  throw new FileError(lines);
}

/** Paths in a test are relative to its file. */
export const besideTest = ({ file }: Test, path: string): string =>
  isAbsolute(path) ? path : join(dirname(file), path);
