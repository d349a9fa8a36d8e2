import * as build from '@leafward/e2e/rig/builders';
import { toYaml } from '@leafward/model/yaml';

export const GROUP = 'bench.example.org';
export const NAMESPACE = 'default';
export const RESOURCES_PER_CLAIM = 5;
export const CHAIN_LENGTH = 8;

const apiVersion = `${GROUP}/v1`;
export const THING = { apiVersion: `cloud.${apiVersion}`, kind: 'Thing' };
export const APP = { apiVersion, kind: 'App' };
export const XAPP = { apiVersion, kind: 'XApp' };
export const CHAIN = { apiVersion, kind: 'Chain' };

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

/** The composite publishes one connection detail, which its claim then copies. */
export function withSecret(composition) {
  const copy = structuredClone(composition);
  copy.spec.writeConnectionSecretsToNamespace = 'kube-public';
  copy.spec.pipeline[0].input.resources[0].connectionDetails = [
    { name: 'port', type: 'FromValue', value: '5432' },
  ];
  return copy;
}

const link = (index: number) => ({
  ...THING,
  resourceSelector: { matchControllerRef: true, matchLabels: { link: String(index) } },
});

/** Each link uses the one before it, as Usages with `replayDeletion` declare. */
const chainComposition = build.composition(GROUP, {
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

function templated(kind: string, template: string) {
  const input = {
    apiVersion: 'gotemplating.fn.crossplane.io/v1beta1',
    kind: 'GoTemplate',
    source: 'Inline',
    inline: { template },
  };
  const pipeline = [{ step: 'resources', functionRef: { name: 'function-go-templating' }, input }];
  return build.composition(GROUP, { kind, spec: { pipeline } });
}

/** Gives readiness too, so that a pipeline is one call to one function here as well. */
const annotations = (name: string) => `  annotations:
    {{ setResourceNameAnnotation ${name} }}
    gotemplating.fn.crossplane.io/ready: "{{ if eq (getComposedResource $ ${name} | getResourceCondition "Ready").Status "True" }}True{{ else }}False{{ end }}"`;

/** The same resources as `appComposition`. */
export const appTemplate = (edition: number) => `{{- $spec := .observed.composite.resource.spec }}
{{- range $index := until ${RESOURCES_PER_CLAIM} }}
{{- $name := printf "thing-%d" $index }}
---
apiVersion: ${THING.apiVersion}
kind: ${THING.kind}
metadata:
${annotations('$name')}
spec:
  forProvider:
    index: {{ $index }}
    {{- if eq $index 0 }}
    edition: ${edition}
    {{- end }}
    size: {{ $spec.size }}
    zone: {{ printf "%sa" $spec.region }}
{{- end }}
`;

const chainTemplate = chainComposition.spec.pipeline[0].input.resources
  .map(({ name, base: { metadata, ...rest } }) => {
    const labels = JSON.stringify(metadata?.labels ?? {});
    return `${toYaml(rest)}metadata:\n  labels: ${labels}\n${annotations(`"${name}"`)}\n`;
  })
  .join('---\n');

export const DEFAULT_FUNCTION = 'patch-and-transform';

/** The two Compositions, as they are written for each function. */
export const FUNCTIONS = {
  [DEFAULT_FUNCTION]: { app: appComposition, chain: chainComposition },
  'go-templating': {
    app: (edition: number) => templated('App', appTemplate(edition)),
    chain: templated('Chain', chainTemplate),
  },
};
