import { dependencyWarnings } from '@leafward/composition';
import { type Composed, complaintIn, describeComplaint, fieldName, objectsByName } from '@leafward/functions';
import { isRecord } from '@leafward/model';
import type { Path } from '@leafward/model/yaml';
import { locateMessage, locateResource } from './locate.ts';
import type { Composition } from './platform.ts';

/** What was rendered without a fault, and yet can hardly be meant. */
export function renderWarnings(composition: Composition, composed: Composed): string[] {
  const { composite, results } = composed;
  const objects = objectsByName(composed);
  return [
    ...results
      .filter(({ severity }) => severity === 'Warning')
      .map(({ message, step }) => locateMessage(composition, message, step)),
    ...dependencyWarnings(composed).map((message) => {
      const [, name = '', cause = message] = /^resource "(.*?)": (.*)/s.exec(message) ?? [];
      return locateResource(composition, name, cause);
    }),
    ...[...objects].flatMap(([name, object]) =>
      badFormats(object).map((cause) => locateResource(composition, name, cause)),
    ),
    ...badFormats(composite).map((cause) => locateMessage(composition, `the composite: ${cause}`)),
  ];
}

function badFormats(value: unknown, path: Path = []): string[] {
  if (Array.isArray(value)) return value.flatMap((item, index) => badFormats(item, [...path, index]));
  if (isRecord(value))
    return Object.entries(value).flatMap(([field, item]) => badFormats(item, [...path, field]));
  const complaint = complaintIn(value);
  return complaint ? [`${fieldName(path)}: holds ${describeComplaint(complaint)}`] : [];
}
