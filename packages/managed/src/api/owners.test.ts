import { controllerRefTo, refOf } from '@leafward/model';
import { expect, test } from 'vitest';
import { readOwners } from './owners.ts';

/** Each link is owned by the next, which lists it unless it is `unlisted`. */
function chainOf(links) {
  const objects = links.map(({ namespace }, index) => ({
    apiVersion: 'example.org/v1',
    kind: index === 0 ? 'Database' : 'XApp',
    metadata: { name: `link-${index}`, namespace, uid: `uid-${index}` },
  }));
  for (const [index, owner] of objects.slice(1).entries()) {
    objects[index].metadata.ownerReferences = [controllerRefTo(owner)];
    owner.spec = { resourceRefs: links[index].unlisted ? [] : [refOf(objects[index])] };
  }
  return objects;
}

const tenant = { namespace: 'team' };
const forged = { ...tenant, unlisted: true };

test.each([
  { rule: 'reach the top of a cluster-scoped tree', links: [{}, {}, {}], want: 2 },
  { rule: 'leave a namespace where a composite lists the object', links: [tenant, tenant, {}], want: 2 },
  { rule: 'need no listing within a namespace', links: [forged, tenant], want: 1 },
  { rule: 'do not include a composite that a resource only claims', links: [forged, {}], want: 0 },
  { rule: 'end at a namespaced composite that only claims its owner', links: [tenant, forged, {}], want: 1 },
])('the owners of a resource $rule', async ({ links, want }) => {
  const [resource, ...above] = chainOf(links);
  const read = async ({ uid }) => above.find(({ metadata }) => metadata.uid === uid);
  expect(await readOwners(resource, read)).toEqual(above.slice(0, want));
});
