import * as build from '@leafward/e2e/rig/builders';

export const GROUP = 'bench.example.org';
export const NAMESPACE = 'default';
export const RESOURCES_PER_CLAIM = 5;
export const CHAIN_LENGTH = 8;

const apiVersion = `${GROUP}/v1`;
export const THING = { apiVersion: `cloud.${apiVersion}`, kind: 'Thing' };
export const APP = { apiVersion, kind: 'App' };
export const XAPP = { apiVersion, kind: 'XApp' };
export const CHAIN = { apiVersion, kind: 'Chain' };
export const XCHAIN = { apiVersion, kind: 'XChain' };

const spec = { type: 'object', properties: { size: { type: 'integer' }, region: { type: 'string' } } };
const schema = { type: 'object', properties: { spec } };
export const times = (count: number) => Array.from({ length: count }, (_, index) => index);

export const xrds = ['App', 'Chain'].map((kind) => build.xrd(GROUP, { kind, schema }));

export const claim = (name: string, kind = APP) =>
  build.maker(kind, { namespace: NAMESPACE })(name, { size: 20, region: 'eu-west-1' });

const patches = [
  { type: 'FromCompositeFieldPath', fromFieldPath: 'spec.size', toFieldPath: 'spec.forProvider.size' },
  {
    type: 'FromCompositeFieldPath',
    fromFieldPath: 'spec.region',
    toFieldPath: 'spec.forProvider.zone',
    transforms: [{ type: 'string', string: { type: 'Format', fmt: '%sa' } }],
  },
];

/** `edition` goes into the first resource, so that an edit changes one resource of each composite. */
export const appComposition = (edition: number) =>
  build.composition(GROUP, {
    resources: Object.fromEntries(
      times(RESOURCES_PER_CLAIM).map((index) => [
        `thing-${index}`,
        { base: { ...THING, spec: { forProvider: { index, ...(index === 0 && { edition }) } } }, patches },
      ]),
    ),
  });

const link = (index: number) => ({
  ...THING,
  resourceSelector: { matchControllerRef: true, matchLabels: { link: String(index) } },
});

/** Each link uses the one before it, as Usages with `replayDeletion` declare. */
export const chainComposition = build.composition(GROUP, {
  kind: 'Chain',
  resources: Object.fromEntries([
    ...times(CHAIN_LENGTH).map((index) => [
      `link-${index}`,
      { ...THING, metadata: { labels: { link: String(index) } }, spec: { forProvider: {} } },
    ]),
    ...times(CHAIN_LENGTH - 1).map((index) => [
      `usage-${index}`,
      {
        apiVersion: 'protection.crossplane.io/v1beta1',
        kind: 'ClusterUsage',
        spec: { of: link(index), by: link(index + 1), replayDeletion: true },
      },
    ]),
  ]),
});
