import type { Selector } from '../client/client.ts';
import { CONNECTION_SECRET_TYPE, type KubeObject, labelOf } from '../objects/index.ts';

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

export const CONNECTION_SECRETS: Filter = {
  selector: { fieldSelector: `type=${CONNECTION_SECRET_TYPE}` },
  matches: (secret) => secret.type === CONNECTION_SECRET_TYPE,
};
