import { type Client, hasCode } from '@leafward/core';
import { CLUSTER_ROLE } from '@leafward/definition';
import { groupOf, type Manifest, refOf } from '@leafward/model';
import { admissionPolicy, crdNamesOf, type Definition, TWIN_XRD } from '@leafward/model/api';
import { deleteAll, type Step } from './steps.ts';

// Crossplane deletes every instance of a deleting XRD if its cache still shows the CRD as that XRD's. No
// order of steps rules that out, so the API server refuses those deletes for as long as the move lasts.

const policyNameOf = ({ xrd }: Definition) => `leafward-moving.${xrd.metadata.name}`;

function policyOf(definition: Definition): Manifest[] {
  const { xrd, spec } = definition;
  const rule = (group: string, resources: readonly string[], resourceNames?: readonly string[]) => ({
    apiGroups: [group],
    apiVersions: ['*'],
    operations: ['DELETE'],
    resources,
    resourceNames,
  });
  const plurals = [spec.names, spec.claimNames ?? []].flat().map(({ plural }) => plural);
  const resourceRules = [
    rule(spec.group, plurals),
    rule('apiextensions.k8s.io', ['customresourcedefinitions'], crdNamesOf(spec)),
    rule(groupOf(TWIN_XRD), [TWIN_XRD.options.plural], [xrd.metadata.name]),
    { ...rule(groupOf(CLUSTER_ROLE), ['clusterroles'], [policyNameOf(definition)]), operations: ['CREATE'] },
  ];
  const message = `${xrd.metadata.name} is moving between Crossplane and Leafward. Try again once leafward takeover or leafward handback has finished`;
  return admissionPolicy(policyNameOf(definition), {
    matchConstraints: { resourceRules },
    validations: [{ expression: 'false', reason: 'Forbidden', message }],
  });
}

/** A policy takes a moment to act. So it also refuses a role of its own name, which a dry run tries to make. */
async function isFrozen(client: Client, definition: Definition): Promise<boolean> {
  const name = policyNameOf(definition);
  const path = await client.collectionPath(CLUSTER_ROLE);
  try {
    await client.transport.json({
      method: 'POST',
      path,
      query: { dryRun: 'All' },
      body: { metadata: { name } },
    });
    return false;
  } catch (error) {
    if (hasCode(error, 403) && error.message.includes(`ValidatingAdmissionPolicy '${name}'`)) return true;
    throw error;
  }
}

export const freeze = (client: Client, definition: Definition): Step => ({
  title: 'Refuse deletes of its claims, composites and CRDs',
  async advance() {
    for (const manifest of policyOf(definition)) await client.apply(manifest, 'leafward', 'anything');
    return (await isFrozen(client, definition)) ? undefined : 'the admission policy is not in force yet';
  },
});

export const thaw = (client: Client, definition: Definition): Step => ({
  title: 'Allow deletes again',
  async advance() {
    await deleteAll(client, policyOf(definition).toReversed().map(refOf));
    return (await isFrozen(client, definition)) ? 'the admission policy is still in force' : undefined;
  },
});
