import { type Composed, complaintIn, describeComplaint, fieldName, objectsByName } from '@leafward/functions';
import { isRecord } from '@leafward/model';
import { annotationProblems } from '@leafward/model/api';
import type { Path } from '@leafward/model/yaml';
import { unknownDependencies } from '@leafward/teardown';

/** What was rendered without a fault, and yet can hardly be meant. */
export function doubtsAbout(composed: Composed): string[] {
  const { skipped, order, composite } = composed;
  const objects = objectsByName(composed);
  return [
    ...unknownDependencies(objects, [...skipped.keys(), ...Object.keys(order)]),
    ...[...objects].flatMap(([name, object]) =>
      [...annotationProblems(object), ...badFormats(object)].map((doubt) => `resource "${name}": ${doubt}`),
    ),
    ...badFormats(composite).map((doubt) => `the composite: ${doubt}`),
  ];
}

function badFormats(value: unknown, path: Path = []): string[] {
  if (Array.isArray(value)) return value.flatMap((item, index) => badFormats(item, [...path, index]));
  if (isRecord(value))
    return Object.entries(value).flatMap(([field, item]) => badFormats(item, [...path, field]));
  const complaint = complaintIn(value);
  return complaint ? [`${fieldName(path)}: holds ${describeComplaint(complaint)}`] : [];
}
