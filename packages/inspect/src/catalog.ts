import type { ApiResource, Client } from '@leafward/core';
import { groupOf, type Kind, sameKind, versionOf } from '@leafward/model';
import * as z from 'zod';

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
export class Catalog {
  constructor(readonly resources: readonly ApiResource[]) {}

  static async load(client: Client): Promise<Catalog> {
    const replies = await Promise.all(
      ['/api', '/apis'].map((path) => client.transport.json({ method: 'GET', path, accept: AGGREGATED })),
    );
    const resources = replies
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
    client.discovery.learn(resources);
    return new Catalog(resources);
  }

  /** The kind at its preferred version. */
  find(kind: Kind): ApiResource | undefined {
    return this.resources.find((resource) => sameKind(resource, kind));
  }

  /** The kinds that a word such as `deploy`, `Bucket`, `buckets.s3` or `jobs.v1.batch` can mean. */
  named(type: string): ApiResource[] {
    const [word, ...rest] = type.toLowerCase().split('.');
    const qualifier = rest.join('.');
    const called = this.resources.filter(({ name, singularName, kind, shortNames = [] }) =>
      [name, singularName, kind.toLowerCase(), ...shortNames].includes(word),
    );
    const readings = [
      (found: Kind) => groupOf(found) === qualifier,
      (found: Kind) => `${versionOf(found)}.${groupOf(found)}` === qualifier,
      (found: Kind) => groupOf(found).startsWith(qualifier),
    ];
    const matches = readings.map((reading) => called.filter(reading)).find((found) => found.length > 0) ?? [];
    return matches.filter((found, i) => matches.findIndex((other) => sameKind(other, found)) === i);
  }

  /** The shortest word that means this kind and no other. */
  typeOf(kind: Kind): string {
    const word = kind.kind.toLowerCase();
    const [only, another] = this.named(word);
    return (only && !another && sameKind(only, kind)) || !groupOf(kind) ? word : `${word}.${groupOf(kind)}`;
  }
}
