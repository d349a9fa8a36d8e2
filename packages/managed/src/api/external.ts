import {
  ANNOTATION,
  annotationOf,
  digString,
  type JsonObject,
  type Manifest,
  sameJson,
  sha256,
  UserError,
} from '@leafward/model';
import { describeIssues, stringMap } from '@leafward/model/api';
import * as z from 'zod';
import type { ResourceShape } from '../provider.ts';

export const external = z.object({
  name: z.string(),
  /** The values of the kind's `locatedBy` fields. */
  location: stringMap,
  /** The ownership mark that the thing carries. */
  owner: z.string(),
  /** The mark that it should carry, if that is another. */
  wantedOwner: z.string().optional(),
  /** A digest of the ProviderConfig through which it was last reached. */
  service: z.string().optional(),
  /** Absent until the thing was seen to exist. */
  id: z.string().optional(),
});

/** The thing that a managed resource stands for. It is recorded before the thing is made. */
export type External = z.output<typeof external>;
export type Place = Pick<External, 'name' | 'location'>;

const record = external.extend({ object: z.string() });

export const encodeExternal = (object: Manifest, thing: External): string =>
  JSON.stringify({ object: object.metadata.name, ...external.parse(thing) });

function parseRecord(text: string): z.output<typeof record> | string {
  try {
    return record.parse(JSON.parse(text));
  } catch (error) {
    return error instanceof z.ZodError ? describeIssues(error) : 'not JSON';
  }
}

function read(object: Manifest): External | string | undefined {
  const text = annotationOf(object, ANNOTATION.external);
  if (text === undefined) return undefined;
  const parsed = parseRecord(text);
  if (typeof parsed === 'string') return parsed;
  // A copy of the manifest under another name does not inherit the thing.
  const { object: name, ...thing } = parsed;
  return name === object.metadata.name ? thing : undefined;
}

/** A damaged record is an error, never "nothing was made". */
export function externalOf(object: Manifest): External | undefined {
  const thing = read(object);
  if (typeof thing === 'string')
    throw new UserError(`metadata.annotations[${ANNOTATION.external}]: ${thing}`);
  return thing;
}

/** For indexes and reports, which one damaged record must not stop. */
export function readableExternalOf(object: Manifest): External | undefined {
  const thing = read(object);
  return typeof thing === 'string' ? undefined : thing;
}

export const wantedPlace = (shape: ResourceShape, object: Manifest, spec: JsonObject): Place => ({
  name:
    digString(spec, shape.namedBy) ?? annotationOf(object, ANNOTATION.externalName) ?? object.metadata.name,
  location: Object.fromEntries(shape.locatedBy?.map((field) => [field, digString(spec, field) ?? '']) ?? []),
});

export const samePlace = (a: Place, b: Place): boolean =>
  a.name === b.name && sameJson(a.location, b.location);

export const placeKey = ({ name, location }: Place): string =>
  JSON.stringify([name, Object.entries(location).sort()]);

export function describePlace({ name, location }: Place): string {
  const fields = Object.entries(location).map(([field, value]) => `${field} ${value}`);
  return `${JSON.stringify(name)}${fields.length > 0 ? ` (${fields.join(', ')})` : ''}`;
}

export const serviceDigestOf = (configName: string, config: JsonObject): string =>
  sha256(
    JSON.stringify([configName, { ...config, credentials: undefined, adoptFromClusters: undefined }]),
  ).slice(0, 12);

/** Another server's "not found" says nothing about the thing, which would be left behind unrecorded. */
export function assertSameService(recorded: External | undefined, digests: readonly string[]): void {
  if (!recorded?.id || !recorded.service || digests.includes(recorded.service)) return;
  throw new UserError(
    `spec.providerConfigRef: ${describePlace(recorded)} is not found since the ProviderConfig was changed or exchanged; undo that, or give the thing up with: leafward release`,
  );
}
