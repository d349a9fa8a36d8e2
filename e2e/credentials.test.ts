import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { delimiter, join } from 'node:path';
import { findProgram, freePort, KUBECTL } from '@leafward/local';
import { execa } from 'execa';
import { parse } from 'yaml';
import { eventually, expect, LEAFWARD, test } from './rig/index.ts';

const PLAN = ['plan', 'delete', 'configmap/note'];

/** A ConfigMap to plan for, and a writer of kubeconfigs that differ from the administrator's. */
async function setUp(rig) {
  await rig.apply({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'note' } });
  const dir = await rig.tempDir();
  const admin = parse(readFileSync(rig.kubeconfig, 'utf8'));
  const [{ cluster }, { user }] = [admin.clusters[0], admin.users[0]];
  function kubeconfig(name, changes = {}) {
    const config = {
      'current-context': name,
      contexts: [{ name, context: { cluster: name, user: name, namespace: rig.namespace } }],
      clusters: [{ name, cluster: changes.cluster ?? cluster }],
      users: [{ name, user: changes.user ?? user }],
    };
    writeFileSync(join(dir, name), JSON.stringify(config));
    return join(dir, name);
  }
  // Not the rig's own helper, which chooses the kubeconfig.
  const plan = (KUBECONFIG, env = {}) =>
    execa(process.execPath, [LEAFWARD, ...PLAN], {
      env: { KUBECONFIG, ...env },
      extendEnv: false,
      reject: false,
    });
  return { dir, cluster, user, kubeconfig, plan };
}

test('of several kubeconfigs, a plan uses the context that kubectl uses, and names it', async ({ rig }) => {
  const { dir, cluster, kubeconfig, plan } = await setUp(rig);
  const KUBECONFIG = [join(dir, 'missing'), kubeconfig('dev'), kubeconfig('prod')].join(delimiter);
  const kubectl = await execa(await findProgram(KUBECTL), ['config', 'current-context'], {
    env: { KUBECONFIG },
  });
  expect(kubectl.stdout).toBe('dev');
  expect((await plan(KUBECONFIG)).stdout).toContain(`Context: dev (${cluster.server})`);
});

test('a context that impersonates has only those rights', async ({ rig }) => {
  const { user, kubeconfig, plan } = await setUp(rig);
  const { exitCode, stderr } = await plan(
    kubeconfig('viewer', { user: { ...user, as: 'nobody', 'as-groups': ['a', 'b'] } }),
  );
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining('is not yours to read')]);
});

test('a credential plugin is heard, whether it logs in or fails', async ({ rig }) => {
  const { dir, user, kubeconfig, plan } = await setUp(rig);
  const apiVersion = 'client.authentication.k8s.io/v1';
  const status = {
    clientCertificateData: atob(user['client-certificate-data']),
    clientKeyData: atob(user['client-key-data']),
  };
  writeFileSync(join(dir, 'reply'), JSON.stringify({ apiVersion, kind: 'ExecCredential', status }));
  const withPlugin = (script) =>
    plan(kubeconfig('sso', { user: { exec: { apiVersion, command: '/bin/sh', args: ['-c', script] } } }));

  expect(await withPlugin(`echo enter code 42 >&2; /bin/cat '${dir}/reply'`)).toMatchObject({
    exitCode: 0,
    stderr: 'enter code 42',
  });
  expect(await withPlugin('echo expired >&2; exit 1')).toMatchObject({
    exitCode: 1,
    stderr: 'expired\nleafward: cannot log in: the credential plugin /bin/sh failed with exit code 1',
  });
});

test("with no authority in the kubeconfig, the system's store decides", async ({ rig }) => {
  const { dir, cluster, kubeconfig, plan } = await setUp(rig);
  const file = kubeconfig('public', { cluster: { server: cluster.server } });
  const SSL_CERT_FILE = join(dir, 'bundle');
  writeFileSync(SSL_CERT_FILE, atob(cluster['certificate-authority-data']));
  expect((await plan(file)).stderr).toMatch(/^leafward: cannot reach the cluster .*certificate/);
  expect(await plan(file, { SSL_CERT_FILE })).toMatchObject({ exitCode: 0 });
});

test('a cluster that only a proxy can reach is reached through HTTPS_PROXY', async ({ rig }) => {
  const { cluster, kubeconfig, plan } = await setUp(rig);
  const asked = new Set();
  const proxy = createServer().on('connect', ({ url, headers }, socket) => {
    asked.add(`${url} ${atob(headers['proxy-authorization'].split(' ')[1])}`);
    const upstream = connect(Number(new URL(cluster.server).port), '127.0.0.1');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    for (const end of [socket, upstream]) end.on('error', () => {});
    socket.pipe(upstream).pipe(socket);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  rig.defer(() => proxy.close());
  const hidden = { ...cluster, server: 'https://cluster.invalid', 'tls-server-name': 'localhost' };

  const HTTPS_PROXY = `http://me:hush@127.0.0.1:${proxy.address().port}`;
  expect(await plan(kubeconfig('hidden', { cluster: hidden }), { HTTPS_PROXY })).toMatchObject({
    exitCode: 0,
  });
  expect([...asked]).toEqual(['cluster.invalid:443 me:hush']);
});

test('a plain HTTP server, such as kubectl proxy, works', async ({ rig }) => {
  const { kubeconfig, plan } = await setUp(rig);
  const port = await freePort();
  const proxy = execa(
    await findProgram(KUBECTL),
    ['proxy', '--kubeconfig', rig.kubeconfig, `--port=${port}`],
    { reject: false },
  );
  rig.defer(() => proxy.kill());
  const server = `http://127.0.0.1:${port}`;
  await eventually(async () => (await fetch(`${server}/version`)).ok);
  expect(await plan(kubeconfig('plain', { cluster: { server } }))).toMatchObject({ exitCode: 0 });
});
