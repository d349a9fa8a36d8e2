import {
  CONNECTION_SECRET_TYPE,
  hasLabels,
  isBuiltInKind,
  type Kind,
  type KubeObject,
  LABEL,
  type Labels,
  labelOf,
  UserError,
} from '@leafward/model';
import type { Selector } from '../client/client.ts';

/** Part of a kind: said once for the API server, and once for Leafward's own writes. */
export type Filter = Readonly<{ selector: Selector; matches(object: KubeObject): boolean }>;

export const labelled = (key: string): Filter => ({
  selector: { labelSelector: key },
  matches: (object) => labelOf(object, key) !== undefined,
});

export const named = (name: string, namespace?: string): Filter => ({
  selector: { namespace, fieldSelector: `metadata.name=${name.replace(/[\\,=]/g, '\\$&')}` },
  matches: ({ metadata }) => metadata.name === name && metadata.namespace === namespace,
});

const COMPOSED = labelled(LABEL.composite);

/** Of a built-in kind such as Secret, only what is composed is cached. A custom kind shares one whole watch. */
export const composedFilter = (kind: Kind): Filter | undefined =>
  isBuiltInKind(kind) ? COMPOSED : undefined;

export const CONNECTION_SECRETS: Filter = {
  selector: { fieldSelector: `type=${CONNECTION_SECRET_TYPE}` },
  matches: (secret) => secret.type === CONNECTION_SECRET_TYPE,
};

export function matching(labels: Labels = {}, namespace?: string): Filter {
  const pairs = Object.entries(labels).sort();
  const illegal = pairs.flat().find((text) => !/^[\w./-]*$/.test(text));
  if (illegal !== undefined)
    throw new UserError(`matchLabels: ${JSON.stringify(illegal)} cannot be part of a label`);
  return {
    selector: { namespace, labelSelector: pairs.map((pair) => pair.join('=')).join() },
    matches: (object) => hasLabels(object, labels) && (!namespace || object.metadata.namespace === namespace),
  };
}
