import { NAMESPACE, SECRET } from '@leafward/model';
import { launchBrowser, startPage } from '../rig/browser.ts';
import { test } from './alone.ts';
import { Crossplane } from './crossplane.ts';
import { startProviderKubernetes } from './provider-kubernetes.ts';

test('the web view shows a real provider’s error in a cluster that Crossplane runs', async ({ rig }) => {
  // First, since it insists on port 8080, which the function can do without.
  await startProviderKubernetes(rig);
  const crossplane = await Crossplane.start(rig.state);
  rig.defer(() => crossplane.stop());
  const kubeconfig = await rig.kubectl('config view --raw --flatten');
  const secretRef = { namespace: rig.namespace, name: 'admin', key: 'kubeconfig' };
  await rig.apply([
    { ...SECRET, metadata: { name: 'admin' }, stringData: { kubeconfig } },
    {
      apiVersion: 'kubernetes.crossplane.io/v1alpha1',
      kind: 'ProviderConfig',
      metadata: { name: 'default' },
      spec: { credentials: { source: 'Secret', secretRef } },
    },
  ]);
  const manifest = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'shop', namespace: 'remote' } };
  const object = { apiVersion: 'kubernetes.crossplane.io/v1alpha2', kind: 'Object' };
  const api = await rig.api({ resources: { settings: { ...object, spec: { forProvider: { manifest } } } } });
  await rig.apply(api.claim('shop'));

  const browser = await launchBrowser();
  rig.defer(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  await page.goto((await startPage(rig, rig)).url);
  await page.locator('a.row', { hasText: 'namespaces "remote" not found' }).click();
  await page.locator('.node[data-word=Failing]', { hasText: 'settings' }).waitFor();
  await rig.apply({ ...NAMESPACE, metadata: { name: 'remote' } });
  await page.locator('.node[data-word=Ready]', { hasText: 'settings' }).waitFor();
  await page.keyboard.press('d');
  await page.getByText('Under Crossplane, a delete').waitFor();
});
