import * as z from 'zod';
import type { Transport } from './transport.ts';

const AGGREGATED = 'application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList';

const resource = z.object({
  resource: z.string(),
  singularResource: z.string().optional(),
  responseKind: z.object({ kind: z.string() }).optional(),
  scope: z.string(),
  subresources: z.array(z.object({ subresource: z.string() })).optional(),
  verbs: z.array(z.string()).nullish(),
  shortNames: z.array(z.string()).optional(),
  categories: z.array(z.string()).optional(),
});

const groupList = z.object({
  items: z.array(
    z.object({
      metadata: z.object({ name: z.string().optional() }),
      versions: z
        .array(z.object({ version: z.string(), resources: z.array(resource).optional() }))
        .default([]),
    }),
  ),
});

/** Every kind that a cluster serves, from two requests however many there are. Preferred versions come first. */
export async function readAllKinds(transport: Transport) {
  const replies = await Promise.all(
    ['/api', '/apis'].map((path) => transport.json({ method: 'GET', path, accept: AGGREGATED })),
  );
  return replies
    .flatMap((reply) => groupList.parse(reply).items)
    .flatMap(({ metadata: { name: group }, versions }) =>
      versions.flatMap(({ version, resources = [] }) =>
        resources.map(
          ({ resource: name, singularResource, responseKind, scope, subresources = [], ...rest }) => ({
            ...rest,
            name,
            singularName: singularResource,
            apiVersion: group ? `${group}/${version}` : version,
            kind: responseKind?.kind ?? '',
            namespaced: scope === 'Namespaced',
            hasStatus: subresources.some(({ subresource }) => subresource === 'status'),
          }),
        ),
      ),
    );
}
