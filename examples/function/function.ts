import type { CompositionFunction } from 'leafward/function';

type TeamSpec = { members: string[]; role: string; claimRef?: { namespace: string } };

/** One ServiceAccount for each member: a loop, which patches cannot express. */
const accounts: CompositionFunction = ({ observed, desired }) => {
  const { members, role, claimRef } = observed.composite.resource.spec as TeamSpec;
  if (!claimRef) return { results: [{ severity: 'Fatal', message: 'a team must be made through a claim' }] };

  const resources = new Map(desired.resources);
  for (const member of members) {
    const metadata = { namespace: claimRef.namespace, labels: { member, role } };
    resources.set(`account-${member}`, { resource: { apiVersion: 'v1', kind: 'ServiceAccount', metadata } });
  }
  const status = { accounts: observed.resources.size };
  return { desired: { composite: { resource: { status } }, resources } };
};

export default accounts;
