import { renderFaults } from '@leafward/composition';
import {
  type Composed,
  type ComposeRequest,
  type Composer,
  objectsByName,
  type Surroundings,
  sizeOf,
} from '@leafward/functions';
import { UserError } from '@leafward/model';
import { MAX_BYTES } from '@leafward/model/yaml';
import { locateMessage, locateResource, withForkHint } from './locate.ts';
import type { Composition } from './platform.ts';

export const DEFAULT_TIMEOUT_MS = 60_000;
/** etcd stores no object that is larger. */
const MAX_OBJECT_BYTES = 1.5 * 2 ** 20;

export const OBJECT_TOO_LARGE = `is larger than ${MAX_OBJECT_BYTES / 2 ** 20} MiB, which no cluster stores`;
export const OUTPUT_TOO_LARGE = `the output is larger than ${MAX_BYTES / 2 ** 20} MiB`;

export const isTooLarge = (object: unknown): boolean => sizeOf(object, MAX_OBJECT_BYTES) > MAX_OBJECT_BYTES;

function checkSize(composition: Composition, composed: Composed): void {
  const objects = objectsByName(composed);
  if (sizeOf([...objects.values(), composed.composite, composed.context], MAX_BYTES) > MAX_BYTES)
    throw new UserError(locateMessage(composition, OUTPUT_TOO_LARGE));
  const [name] = [...objects].find(([, object]) => isTooLarge(object)) ?? [];
  if (name) throw new UserError(locateResource(composition, name, OBJECT_TOO_LARGE));
}

/** A step ran, and failed on what it was given. */
export class FailedRender extends UserError {}

/** Every step succeeded, but the controller would refuse to act on the result. */
export class UnsafeRender extends UserError {}

/** One pass over one composite. What would stop the controller is a `UserError` with the Composition's line. */
export async function composeOnce(
  composer: Composer,
  composition: Composition,
  request: Omit<ComposeRequest, 'composition'>,
  surroundings: Surroundings,
): Promise<Composed> {
  const composed = await composer.compose({ ...request, composition: composition.spec }, surroundings);
  if (!composed.ok) {
    const { source, message, needsPackage } = composed;
    const text = source
      ? `${composition.where(source.path, source.line)}: ${message}`
      : locateMessage(composition, withForkHint(composition, message));
    throw needsPackage ? new UserError(text) : new FailedRender(text);
  }
  const faults = renderFaults(composed).map(({ resource, cause }) =>
    resource === undefined ? locateMessage(composition, cause) : locateResource(composition, resource, cause),
  );
  if (faults.length > 0) throw new UnsafeRender(faults.join('; '));
  checkSize(composition, composed);
  return composed;
}
