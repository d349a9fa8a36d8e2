import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createAuthority, Daemon, freePort, issue } from '@leafward/local';
import { parse } from 'yaml';
import type { Rig } from '../rig/rig.ts';
import { peer, requirePrivateNetwork } from './peers.ts';

const WEBHOOK_PORT = 9443;

/** Installs the real provider-kubernetes' CRDs, and runs it until the test ends. */
export async function startProviderKubernetes(rig: Rig): Promise<void> {
  requirePrivateNetwork();
  const { state } = rig;
  const certs = state.path('pki', 'provider-kubernetes');
  const authority = await createAuthority('provider-ca');
  const { cert, key } = await issue(authority, { user: 'provider-kubernetes' }, true);
  await mkdir(certs, { recursive: true });
  await writeFile(join(certs, 'tls.crt'), cert);
  await writeFile(join(certs, 'tls.key'), key, { mode: 0o600 });

  const folder = peer('PROVIDER_KUBERNETES_CRDS');
  for (const file of await readdir(folder)) {
    const crd = parse(await readFile(join(folder, file), 'utf8'));
    // A package manager would point this at the provider's Service.
    if (crd.spec.conversion?.webhook) {
      const url = `https://127.0.0.1:${WEBHOOK_PORT}/convert`;
      crd.spec.conversion.webhook.clientConfig = { url, caBundle: btoa(authority.cert) };
    }
    await rig.condition(await rig.apply(crd), 'Established');
  }

  const health = `127.0.0.1:${await freePort()}`;
  const identity = { user: 'provider-kubernetes', groups: ['system:masters'] };
  const daemon = new Daemon({
    name: 'provider-kubernetes',
    command: peer('PROVIDER_KUBERNETES_BIN'),
    args: ['--health-probe-bind-addr', health, '--poll', '5s'],
    logFile: state.path('logs', 'provider-kubernetes.log'),
    env: {
      KUBECONFIG: await state.writeKubeconfig(state.path('pki', 'provider-kubernetes.kubeconfig'), identity),
      TLS_SERVER_CERTS_DIR: certs,
    },
  });
  rig.defer(() => daemon.stop('SIGKILL'));
  await daemon.ready(async () => (await fetch(`http://${health}/readyz`)).ok);
}
