// Runs a command in a network namespace that has nothing but loopback.
import { writeFileSync } from 'node:fs';
import { ETCD, findProgram, KUBE_APISERVER, KUBE_CONTROLLER_MANAGER, KUBECTL } from '@leafward/local';
import { BUBBLEWRAP, SLIRP } from '@leafward/sandbox';
import { execa } from 'execa';
import { findChromium } from '../rig/browser.ts';
import { findDebianProgram } from '../rig/debian.ts';
import { HELM } from '../rig/helm.ts';
import { REDIS } from './peers.ts';

// Nothing can be downloaded from inside.
const programs = [ETCD, KUBE_APISERVER, KUBE_CONTROLLER_MANAGER, KUBECTL, HELM, BUBBLEWRAP, SLIRP];
for (const program of process.env.ARGOCD_BIN ? [...programs, REDIS] : programs) {
  await findProgram(program, { onInstall: console.error });
}
await findDebianProgram('docker-registry');
await findChromium();

const inside = ['sh', '-c', 'ip link set lo up && exec "$@"', 'sh', ...process.argv.slice(2)];
const options = { preferLocal: true, reject: false } as const;

/** Root can also bring in the user `nobody`, for PostgreSQL. That takes a write from outside, which the shell awaits. */
async function asRoot() {
  const waiting = ['sh', '-c', 'echo >&3 && read -r _ <&4 && exec "$@" 3>&- 4<&-', 'sh', ...inside];
  const subprocess = execa('unshare', ['--net', '--user', ...waiting], {
    ...options,
    stdio: ['inherit', 'inherit', 'inherit', 'pipe', 'pipe'],
  });
  subprocess.stdio[3].once('data', () => {
    for (const map of ['uid_map', 'gid_map'])
      writeFileSync(`/proc/${subprocess.pid}/${map}`, '0 0 1\n65534 65534 1\n');
    subprocess.stdio[4].end('\n');
  });
  return subprocess;
}

const { exitCode, shortMessage } = await (process.getuid?.() === 0
  ? asRoot()
  : execa('unshare', ['--net', '--map-root-user', ...inside], { ...options, stdio: 'inherit' }));
if (exitCode === undefined) console.error(shortMessage);
process.exitCode = exitCode ?? 1;
