import {
  ANNOTATION,
  annotationOf,
  controllerOf,
  digRecord,
  digString,
  hasLabels,
  isRecord,
  type KubeObject,
  type Labels,
} from '@leafward/model';
import { Unresolved } from '../rig/selectors.ts';

/** What each selector in the corpus selects. A real provider has this in its code, and Leafward does not. */
const REFERENTS: Readonly<Record<string, string>> = {
  allocationId: 'Address',
  bucket: 'Bucket',
  bucketName: 'Bucket',
  cacheSubnetGroupName: 'CacheSubnetGroup',
  cloudwatchRoleArn: 'Role',
  cluster: 'Cluster',
  clusterIdentifier: 'Cluster',
  clusterName: 'Cluster',
  dbProxyName: 'Proxy',
  dbSubnetGroupName: 'DBSubnetGroup SubnetGroup',
  deploymentId: 'Deployment',
  gatewayId: 'InternetGateway',
  groupId: 'SecurityGroup',
  instance: 'DatabaseInstance',
  natGatewayId: 'NATGateway',
  network: 'Network',
  nodeRole: 'Role',
  nodeRoleArn: 'Role',
  policyArn: 'Policy',
  reservedPeeringRanges: 'GlobalAddress',
  resourceGroupName: 'ResourceGroup',
  restApiId: 'RestAPI',
  role: 'Role',
  roleArn: 'Role',
  roleName: 'Role',
  routeTableId: 'RouteTable',
  securityGroupId: 'SecurityGroup',
  serverName: 'Server PostgreSQLServer',
  serviceAccountId: 'ServiceAccount',
  sqsFailureFeedbackRoleArn: 'Role',
  sqsSuccessFeedbackRoleArn: 'Role',
  stageName: 'Stage',
  subnet: 'Subnet',
  subnetId: 'Subnet',
  subnetwork: 'Subnetwork',
  virtualNetworkName: 'VirtualNetwork',
  vnetSubnetID: 'Subnet',
  vnetSubnetId: 'Subnet',
  vpcId: 'VPC',
  vpcSecurityGroupID: 'SecurityGroup',
  vpcSecurityGroupId: 'SecurityGroup',
};

const selectsMany = (field: string, { kind }: KubeObject) =>
  /^vpcSecurityGroup|s$/.test(field) ||
  (/^(subnet|subnetId|securityGroupId)$/.test(field) && /(Group|Cluster)$/.test(kind));

const valueFor = (field: string, object: KubeObject) =>
  (field.endsWith('Arn') && digString(object, 'status', 'atProvider', 'arn')) ||
  annotationOf(object, ANNOTATION.externalName);

/** Resolves the selectors in `value` as the corpus's providers do, and tells `onUse` what it found. */
export function resolveReferences(
  value: unknown,
  object: KubeObject,
  others: readonly KubeObject[],
  onUse: (used: KubeObject) => void,
): unknown {
  const resolve = (inner: unknown) => resolveReferences(inner, object, others, onUse);
  if (Array.isArray(value)) return value.map(resolve);
  if (!isRecord(value)) return value;
  const resolved = Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, resolve(inner)]));
  for (const [key, selector] of Object.entries(value)) {
    const field = key.replace(/Selector$/, '');
    const kinds = field === key ? undefined : REFERENTS[field]?.split(' ');
    if (!kinds || !isRecord(selector)) continue;
    const matching = others
      .filter(
        (other) =>
          kinds.includes(other.kind) && hasLabels(other, digRecord(selector, 'matchLabels') as Labels),
      )
      .filter(
        (other) => !selector.matchControllerRef || controllerOf(other)?.uid === controllerOf(object)?.uid,
      )
      .toSorted((a, b) => (a.metadata.name < b.metadata.name ? -1 : 1));
    const many = selectsMany(field, object);
    const found = many ? matching : matching.slice(0, 1);
    const values = found.map((other) => valueFor(field, other));
    if (found.length === 0 || values.includes(undefined)) throw new Unresolved(`cannot resolve ${key}`);
    for (const used of found) onUse(used);
    const refs = found.map(({ metadata }) => ({ name: metadata.name }));
    const plural = field.endsWith('s') ? field : `${field}s`;
    Object.assign(
      resolved,
      many ? { [`${field}Refs`]: refs, [plural]: values } : { [`${field}Ref`]: refs[0], [field]: values[0] },
    );
  }
  return resolved;
}
