import { dependencyWarnings } from '@leafward/composition';
import {
  asStored,
  type Composed,
  complaintIn,
  describeComplaint,
  fieldName,
  NO_VALUE,
  objectsByName,
} from '@leafward/functions';
import { digRecord, isRecord } from '@leafward/model';
import type { Path } from '@leafward/model/yaml';
import { locateMessage, locateResource } from './locate.ts';
import type { Composition, Platform } from './platform.ts';

/** What was rendered without a fault, and yet can hardly be meant. */
export function renderWarnings(composition: Composition, composed: Composed): string[] {
  const { composite, results } = composed;
  return [
    ...warningsAmong(composition, results),
    ...dependencyWarnings(composed).map((message) => {
      const [, name = '', cause = message] = /^resource "(.*?)": (.*)/s.exec(message) ?? [];
      return locateResource(composition, name, cause);
    }),
    ...marksInResources(composition, composed, (text) => badFormatIn(text) ?? missingFieldIn(text)),
    ...marksIn(composite, badFormatIn).map((cause) => locateMessage(composition, `the composite: ${cause}`)),
  ];
}

/** Those that come from Go templates, of which nothing can be told without rendering them. */
export function templateWarnings(composition: Composition, composed: Composed): string[] {
  const steps = composition.spec.pipeline?.filter(({ input }) => input?.kind === 'GoTemplate') ?? [];
  if (steps.length === 0) return [];
  const results = composed.results.filter((result) => steps.some(({ step }) => step === result.step));
  return [...warningsAmong(composition, results), ...marksInResources(composition, composed, missingFieldIn)];
}

/** The fields of the composite's status that the XRD lacks. */
export function droppedFromStatus(
  composition: Composition,
  composed: Composed,
  platform: Platform,
): string[] {
  const type = composition.spec.compositeTypeRef;
  const schema = platform.schemaOf(type);
  const composite = { ...type, metadata: { name: '' }, status: digRecord(composed.composite, 'status') };
  if (!schema || !composite.status) return [];
  return asStored(composite, schema).unknown.map((path) =>
    locateMessage(composition, `the composite: ${fieldName(path)}: dropped, since the XRD has no such field`),
  );
}

const warningsAmong = (composition: Composition, results: Composed['results']) =>
  results
    .filter(({ severity }) => severity === 'Warning')
    .map(({ message, step }) => locateMessage(composition, message, step));

/** Describes what Go left in a string where it could not do as it was asked. */
type FindMark = (text: string) => string | undefined;

const badFormatIn: FindMark = (text) => {
  const complaint = complaintIn(text);
  return complaint && describeComplaint(complaint);
};

const missingFieldIn: FindMark = (text) =>
  text.includes(NO_VALUE) ? `${NO_VALUE}, since a template read a field that is missing` : undefined;

const marksInResources = (composition: Composition, composed: Composed, find: FindMark) =>
  [...objectsByName(composed)].flatMap(([name, object]) =>
    marksIn(object, find).map((cause) => locateResource(composition, name, cause)),
  );

function marksIn(value: unknown, find: FindMark, path: Path = []): string[] {
  if (Array.isArray(value)) return value.flatMap((item, index) => marksIn(item, find, [...path, index]));
  if (isRecord(value))
    return Object.entries(value).flatMap(([field, item]) => marksIn(item, find, [...path, field]));
  const mark = typeof value === 'string' && find(value);
  return mark ? [`${fieldName(path)}: holds ${mark}`] : [];
}
