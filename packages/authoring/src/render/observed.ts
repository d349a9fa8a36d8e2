import type { Observed } from '@leafward/functions';
import {
  ANNOTATION,
  annotationOf,
  connectionSecretOf,
  groupOf,
  keyOf,
  type Manifest,
  sameKind,
  UserError,
} from '@leafward/model';
import { describeAt, type Located } from '../files/manifests.ts';
import { RENDER_GROUP } from './output.ts';
import { secretAmong } from './surroundings.ts';

export type ObservedInput = Readonly<{
  resources: readonly (Located & Observed)[];
  /** Of the composite, if it is among them. */
  status?: unknown;
}>;

/**
 * Sorts `--observed-resources`, which may be the output of an earlier render, with its composite, results and
 * context. A Secret gives the connection details of the resource that names it.
 */
export function sortObserved(all: readonly Located[], composite: Manifest): ObservedInput {
  const objects = all.map(({ object }) => object);
  const own = objects.find((object) => keyOf(object) === keyOf(composite));
  const resources = all.flatMap((located) => {
    const { object } = located;
    if (object === own || groupOf(object) === RENDER_GROUP) return [];
    if (annotationOf(object, ANNOTATION.resourceName))
      return [{ ...located, connectionDetails: secretAmong(objects, connectionSecretOf(object)) ?? {} }];
    if (object.kind === 'Secret') return [];
    if (sameKind(object, composite))
      throw new UserError(
        describeAt(located, ['metadata', 'name'], `is another composite than ${composite.metadata.name}`),
      );
    throw new UserError(
      describeAt(
        located,
        ['metadata', 'annotations', ANNOTATION.resourceName],
        `is required, since this ${object.kind} is not the composite`,
      ),
    );
  });
  return { resources, status: own?.status };
}
