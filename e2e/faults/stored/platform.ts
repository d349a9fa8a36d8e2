import { ANNOTATION } from '@leafward/model';
import * as build from '../../rig/builders.ts';
import { inClaimNamespace } from '../lab/apis.ts';

export const NAME = 'pinned';
export const BACKUP = 'example.org/backup';

export const GROUP = `${NAME}.example.org`;

export const configMap = (metadata = {}) => {
  const { base, patches, readinessChecks } = inClaimNamespace('ConfigMap');
  const size = { type: 'FromCompositeFieldPath', fromFieldPath: 'spec.size', toFieldPath: 'data.size' };
  const connectionDetails = [{ name: 'user', type: 'FromValue', value: 'app' }];
  return { base: { ...base, metadata }, patches: [...patches, size], readinessChecks, connectionDetails };
};

export const PLATFORM = [
  { apiVersion: 'v1', kind: 'Namespace', metadata: { name: NAME } },
  build.xrd(GROUP, { annotations: { [ANNOTATION.allowOrphan]: 'true' } }),
  build.composition(GROUP, {
    resources: {
      network: configMap(),
      server: configMap({ annotations: { [ANNOTATION.dependsOn]: 'network' } }),
    },
    spec: { writeConnectionSecretsToNamespace: NAME },
  }),
];

const make = build.maker({ apiVersion: `${GROUP}/v1`, kind: 'App' }, { namespace: NAME });

export const claim = (name, metadata?) =>
  make(name, { size: 'small', writeConnectionSecretToRef: { name } }, metadata);
