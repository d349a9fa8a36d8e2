// Runs a command in a network namespace that has nothing but loopback.
import { ETCD, findProgram, KUBE_APISERVER, KUBE_CONTROLLER_MANAGER, KUBECTL } from '@leafward/local';
import { execa } from 'execa';
import { HELM } from '../rig/helm.ts';
import { REDIS } from './peers.ts';

// Nothing can be downloaded from inside.
const programs = [ETCD, KUBE_APISERVER, KUBE_CONTROLLER_MANAGER, KUBECTL, HELM];
for (const program of process.env.ARGOCD_BIN ? [...programs, REDIS] : programs) {
  await findProgram(program, { onInstall: console.error });
}

const inside = ['sh', '-c', 'ip link set lo up && exec "$@"', 'sh', ...process.argv.slice(2)];
const { exitCode, shortMessage } = await execa('unshare', ['--net', '--map-root-user', ...inside], {
  stdio: 'inherit',
  preferLocal: true,
  reject: false,
});
if (exitCode === undefined) console.error(shortMessage);
process.exitCode = exitCode ?? 1;
