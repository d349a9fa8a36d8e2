import { withCluster } from '@leafward/inspect/resolve';
import { spellFor } from '@leafward/inspect/spell';
import { followObject } from '../../packages/ui/src/follow-object.ts';
import { expect, test } from '../rig/index.ts';

test('a claim that goes just after its page opens still shows what it left running', async ({ rig }) => {
  const cloud = await rig.provider();
  const annotations = { 'leafward.dev/delete-grace': '24h' };
  const api = await rig.api({ annotations, resources: { disk: cloud.thing() } });
  const { claim, composite } = await rig.provision(api.claim('letters'));
  const query = { type: `app.${rig.group}`, name: 'letters', namespace: rig.namespace, foreground: false };
  await withCluster({ kubeconfig: rig.kubeconfig }, async (cluster) => {
    const documents = followObject(cluster, query, spellFor(cluster.catalog, {}));
    await documents.next();
    await rig.delete(claim);
    await rig.gone(claim);
    const { value } = await documents.next();
    await documents.return(undefined);
    expect(value.why.map(({ object }) => object.name)).toEqual([composite.metadata.name]);
  });
});
