// A provider's rights on its kinds, and those of Leafward and of people.
import { CLUSTER_ROLE } from '@leafward/definition';
import {
  CRD,
  controllerRefTo,
  digArray,
  groupOf,
  hasLabels,
  isBuiltInKind,
  type KubeObject,
  type Labels,
  labelOf,
  type Manifest,
  sameKind,
} from '@leafward/model';
import {
  CLUSTER_ROLE_BINDING,
  hasCapability,
  MRD,
  PACKAGE_LABEL,
  providerRoleName,
} from '@leafward/model/api';
import { imageOf, objectRefsOf } from '../state/revision.ts';

const READ = ['get', 'list', 'watch'];

/** The host and the first part of the path. Anyone can put a family's label on a package. */
const publisherOf = (revision: Manifest) => imageOf(revision).split('/').slice(0, 2).join('/');

/** Members of a family refer to each other's kinds, and share one ProviderConfig. */
export function isSameFamily(a: Manifest, b: Manifest): boolean {
  const family = labelOf(a, PACKAGE_LABEL.family);
  return !!family && family === labelOf(b, PACKAGE_LABEL.family) && publisherOf(a) === publisherOf(b);
}

function pluralsByGroup(revisions: readonly Manifest[]): Map<string, string[]> {
  const definitions = revisions
    .flatMap(objectRefsOf)
    .filter((ref) => sameKind(ref, CRD) || sameKind(ref, MRD));
  const resources = [...new Set(definitions.map(({ name }) => name))]
    .map((name) => {
      const [plural = '', ...group] = name.split('.');
      return { plural, group: group.join('.') };
    })
    // A definition that is never activated may bear any name, that of Kubernetes' own roles too.
    .filter(({ group }) => !isBuiltInKind({ apiVersion: `${group}/v1`, kind: '' }))
    .sort((a, b) => (a.plural + a.group < b.plural + b.group ? -1 : 1));
  const groups = new Map<string, string[]>();
  for (const { plural, group } of resources) groups.set(group, [...(groups.get(group) ?? []), plural]);
  return groups;
}

const aggregatedTo = (domain: string, ...audiences: string[]): Labels =>
  Object.fromEntries(audiences.map((audience) => [`rbac.${domain}/aggregate-to-${audience}`, 'true']));

/** None for a provider without kinds. `others` are the revisions of all providers. */
export function rolesOf(revision: KubeObject, others: readonly Manifest[]): Manifest[] {
  const groups = pluralsByGroup([revision, ...others.filter((other) => isSameFamily(revision, other))]);
  if (groups.size === 0) return [];
  const rulesWith = (verbs: readonly string[]) =>
    [...groups].map(([group, plurals]) => ({
      apiGroups: [group],
      resources: plurals.flatMap((plural) => [plural, `${plural}/status`]),
      verbs,
    }));
  const { name } = revision.metadata;
  const role = (suffix: string, labels: Labels, rules: readonly unknown[]): Manifest => ({
    ...CLUSTER_ROLE,
    metadata: { name: providerRoleName(name, suffix), labels, ownerReferences: [controllerRefTo(revision)] },
    rules,
  });
  const isSafeStart = hasCapability(digArray(revision, 'status', 'capabilities').map(String), 'safe-start');
  const editors = {
    ...aggregatedTo('crossplane.io', 'crossplane', 'admin', 'edit'),
    ...aggregatedTo('leafward.dev', 'leafward'),
  };
  return [
    role('aggregate-to-edit', editors, rulesWith(['*'])),
    role('aggregate-to-view', aggregatedTo('crossplane.io', 'view'), rulesWith(READ)),
    role('system', { 'rbac.crossplane.io/system': name }, [
      ...rulesWith([...READ, 'update', 'patch', 'create']),
      { apiGroups: [...groups.keys()], resources: ['*/finalizers'], verbs: ['update'] },
      {
        apiGroups: ['', 'coordination.k8s.io'],
        resources: ['secrets', 'configmaps', 'events', 'leases'],
        verbs: ['*'],
      },
      ...(isSafeStart
        ? [{ apiGroups: [groupOf(CRD)], resources: ['customresourcedefinitions'], verbs: READ }]
        : []),
    ]),
  ];
}

export function bindingOf(revision: KubeObject, namespace: string, account: string): Manifest {
  const name = providerRoleName(revision.metadata.name, 'system');
  return {
    ...CLUSTER_ROLE_BINDING,
    metadata: { name, ownerReferences: [controllerRefTo(revision)] },
    roleRef: { apiGroup: groupOf(CLUSTER_ROLE), kind: CLUSTER_ROLE.kind, name },
    subjects: [{ kind: 'ServiceAccount', name: account, namespace }],
  };
}

const rightsIn = (role: Manifest): string[] =>
  digArray(role, 'rules').flatMap((rule) =>
    digArray(rule, 'apiGroups').flatMap((group) =>
      digArray(rule, 'resources').flatMap((resource) =>
        digArray(rule, 'verbs').map((verb) => `${verb} ${resource}.${group}`),
      ),
    ),
  );

/**
 * Whether the live role gives at least what is wanted. Crossplane's RBAC manager may still run after a takeover,
 * and that of v1 gives more, which the provider may rely on.
 */
export function grantsAll(live: Manifest, wanted: Manifest): boolean {
  const granted = new Set(rightsIn(live));
  return rightsIn(wanted).every((right) => granted.has(right));
}

/**
 * The labels by which others take up the role's rights, if it lacks any. Leafward's own is not among them, since
 * Crossplane's RBAC manager would take it off again.
 */
export function missingLabels(live: Manifest, wanted: Manifest): Labels | undefined {
  const entries = Object.entries(wanted.metadata.labels ?? {}).filter(([key]) =>
    key.startsWith('rbac.crossplane.io/aggregate-to-'),
  );
  const labels = Object.fromEntries(entries);
  return hasLabels(live, labels) ? undefined : labels;
}
