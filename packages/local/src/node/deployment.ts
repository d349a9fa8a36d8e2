// The part of a Deployment that means something without a kubelet. The API server has checked it already.
import { controllerOf, digString, groupOf, type KubeObject, type Labels } from '@leafward/model';
import { PACKAGE_GROUP } from '@leafward/model/api';

export type Reference = Readonly<{ name: string; optional?: boolean }>;
type KeyReference = Reference & Readonly<{ key: string }>;
type Items = readonly Readonly<{ key: string; path: string }>[];

export type Variable = Readonly<{
  name: string;
  value?: string;
  valueFrom?: Readonly<{
    fieldRef?: Readonly<{ fieldPath: string }>;
    secretKeyRef?: KeyReference;
    configMapKeyRef?: KeyReference;
  }>;
}>;

export type Volume = Readonly<{
  name: string;
  secret?: Readonly<{ secretName: string; optional?: boolean; items?: Items }>;
  configMap?: Reference & Readonly<{ items?: Items }>;
  emptyDir?: unknown;
}>;

type Security = Readonly<{ runAsUser?: number; runAsGroup?: number }>;

export type Container = Readonly<{
  name: string;
  image: string;
  imagePullPolicy?: 'Always' | 'IfNotPresent' | 'Never';
  command?: readonly string[];
  args?: readonly string[];
  workingDir?: string;
  env?: readonly Variable[];
  envFrom?: readonly Readonly<{ prefix?: string; secretRef?: Reference; configMapRef?: Reference }>[];
  ports?: readonly Readonly<{ name?: string; containerPort: number }>[];
  volumeMounts?: readonly Readonly<{ name: string; mountPath: string; subPath?: string }>[];
  securityContext?: Security;
}>;

export type Template = Readonly<{
  metadata: Readonly<{ labels?: Labels; annotations?: Labels }>;
  spec: Readonly<{
    containers: readonly [Container, ...Container[]];
    initContainers?: readonly Container[];
    volumes?: readonly Volume[];
    serviceAccountName?: string;
    automountServiceAccountToken?: boolean;
    imagePullSecrets?: readonly Reference[];
    securityContext?: Security;
  }>;
}>;

export type Deployment = KubeObject & Readonly<{ spec: Readonly<{ replicas?: number; template: Template }> }>;

/** Other Deployments are only objects under `up`, as they have always been. */
export function runsPackage(object: KubeObject): object is Deployment {
  const owner = controllerOf(object);
  return !!owner && groupOf(owner) === PACKAGE_GROUP && !!digString(owner, 'kind')?.endsWith('Revision');
}
