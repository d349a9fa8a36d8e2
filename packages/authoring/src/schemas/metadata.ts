import { digRecord, type JsonObject } from '@leafward/model';
import { didYouMean } from '@leafward/model/api';
import type { Path } from '@leafward/model/yaml';
import { isLabelValue, isQualifiedName } from './formats.ts';
import type { Violation } from './violation.ts';

const FIELDS = [
  'annotations',
  'creationTimestamp',
  'deletionGracePeriodSeconds',
  'deletionTimestamp',
  'finalizers',
  'generateName',
  'generation',
  'labels',
  'managedFields',
  'name',
  'namespace',
  'ownerReferences',
  'resourceVersion',
  'selfLink',
  'uid',
];

const WORD = 'at most 63 letters, digits, "-", "_" and ".", with a letter or digit at each end';

/** What holds for the metadata of every kind. */
export function checkMetadata(metadata: JsonObject): Violation[] {
  const violations: Violation[] = [];
  const add = (type: Violation['type'], path: Path, cause: string) =>
    violations.push({ path: ['metadata', ...path], type, cause });
  if (!metadata.name && !metadata.generateName) add('missing', ['name'], 'is required');
  for (const field of Object.keys(metadata)) {
    if (!FIELDS.includes(field)) add('unknownField', [field], `unknown field${didYouMean(field, FIELDS)}`);
  }
  for (const field of ['labels', 'annotations']) {
    const entries = digRecord(metadata, field);
    if (!entries && metadata[field]) add('wrongType', [field], 'must be object');
    for (const [key, value] of Object.entries(entries ?? {})) {
      const isLabel = field === 'labels';
      if (!isQualifiedName(isLabel ? key : key.toLowerCase()))
        add('invalid', [field, key], `is not a valid key: an optional domain and "/", then ${WORD}`);
      if (isLabel && !isLabelValue(String(value ?? '')))
        add('invalid', [field, key], `is not a valid label value: ${WORD}`);
    }
  }
  return violations;
}
