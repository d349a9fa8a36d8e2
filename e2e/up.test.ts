import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from './rig/index.ts';
import { startUp } from './rig/up.ts';

const SHOP = { apiVersion: 'example.org/v1', kind: 'App', name: 'shop' };
const SERVER = { apiVersion: 'v1', kind: 'ConfigMap', name: 'shop-server' };

/** Each process of a control plane names its folder. */
async function processesIn(dir) {
  const { stdout } = await execa('ps', ['-A', '-ww', '-o', 'args=']);
  return stdout.split('\n').filter((line) => line.includes(dir));
}

test('up runs the quickstart, survives Ctrl-C and a kill, and deletes leaves first', async ({ rig }) => {
  const home = await rig.tempDir();
  const dir = join(home, 'my state');
  const args = ['--quickstart'];
  const env = { KUBECONFIG: join(home, 'untouched') };

  const first = await startUp(rig, dir, args, { env });
  const shop = await first.cluster.ready(SHOP);
  expect(first.output()).toContain(`export KUBECONFIG='${dir}/kubeconfig'`);
  const [page] = /http:\/\/127\S+/.exec(first.output());
  await rig.eventually(async () => {
    const { document } = await (await fetch(`${page}api/status`)).json();
    expect(document.members).toMatchObject([{ object: SHOP, state: 'Ready' }]);
  });
  expect(statSync(join(dir, 'kubeconfig')).mode & 0o077).toBe(0);
  expect(await processesIn(dir)).toHaveLength(5);
  const rival = await rig.leafward(['up', '--dir', dir]);
  expect([rival.exitCode, rival.stderr]).toEqual([
    1,
    expect.stringMatching(/^leafward: .* already running .*$/),
  ]);

  first.process.kill('SIGINT');
  expect((await first.process).exitCode).toBe(0);
  expect(await processesIn(dir)).toEqual([]);

  const second = await startUp(rig, dir, args, { env });
  expect((await second.cluster.get(SHOP)).metadata.uid).toBe(shop.metadata.uid);
  second.process.kill('SIGKILL');
  await second.process;

  const { cluster, process } = await startUp(rig, dir, args, { env });
  expect(await processesIn(dir)).toHaveLength(5);
  await cluster.addFinalizer(SERVER, 'example.org/wait');
  await cluster.kubectl('delete app shop --wait=false');
  await cluster.deleting(SERVER);
  expect(await cluster.kubectl('get app,configmap,secret -o name')).toMatch(
    /shop\n.*server\n.*volume\n.*login$/,
  );
  await cluster.removeFinalizer(SERVER, 'example.org/wait');
  await cluster.gone(shop);
  expect(await cluster.kubectl('get xapp,xdatabase,configmap,secret -o name')).toBe('');

  process.kill('SIGTERM');
  expect((await process).exitCode).toBe(0);
  expect(existsSync(env.KUBECONFIG)).toBe(false);
});

test('deleting what Kubernetes protects ends, as in a real cluster', async ({ rig }) => {
  const terms = { accessModes: ['ReadWriteOnce'], storageClassName: '' };
  const metadata = { name: rig.id };
  const csi = { driver: 'csi.example.org', volumeHandle: rig.id };
  const volume = {
    apiVersion: 'v1',
    kind: 'PersistentVolume',
    metadata,
    spec: { ...terms, csi, capacity: { storage: '1Gi' } },
  };
  const claim = {
    apiVersion: 'v1',
    kind: 'PersistentVolumeClaim',
    metadata,
    spec: { ...terms, volumeName: rig.id, resources: { requests: { storage: '1Gi' } } },
  };
  const attributes = {
    apiVersion: 'storage.k8s.io/v1',
    kind: 'VolumeAttributesClass',
    metadata,
    driverName: csi.driver,
    parameters: { iops: '1' },
  };
  await rig.apply([volume, claim, attributes]);
  await rig.until(claim, ({ status }) => status.phase === 'Bound');
  for (const object of [volume, claim, attributes]) await rig.delete(object);
  await rig.gone(volume, claim, attributes);
});

test('up names a missing program in one line', async ({ rig }) => {
  const dir = await rig.tempDir();
  const env = { PATH: dir, LEAFWARD_CACHE_DIR: dir, LEAFWARD_INSTALL: 'false' };
  expect(await rig.leafward(['up', '--dir', dir], { env })).toMatchObject({
    exitCode: 1,
    stderr: 'leafward: etcd was not found; put it on PATH (conda-forge has it as etcd)',
  });
});

test.for([
  ['{"format": 2}', 'it has format 2, and this version of Leafward reads format 1'],
  ['{"format": 1, "key": "hush', 'it is not JSON'],
])('up leaves alone a state that it cannot read: %s', async ([text, cause], { rig }) => {
  const dir = join(await rig.tempDir(), 'state');
  mkdirSync(dir);
  writeFileSync(join(dir, 'state.json'), text);
  const { exitCode, stderr } = await rig.leafward(['up', '--dir', dir]);
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining(`state.json: ${cause};`)]);
  expect(readFileSync(join(dir, 'state.json'), 'utf8')).toBe(text);
});
