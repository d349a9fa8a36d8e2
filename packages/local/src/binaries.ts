import type { Download, Program } from '@leafward/programs';

const KUBERNETES_MINOR = '1.34';
const KUBERNETES_VERSION = `v${KUBERNETES_MINOR}.3`;
const ETCD_VERSION = 'v3.6.5';

const { platform } = process;
const arch = process.arch === 'x64' ? 'amd64' : process.arch;

function kubernetesRelease(name: string): Download {
  const url = `https://dl.k8s.io/release/${KUBERNETES_VERSION}/bin/${platform}/${arch}/${name}`;
  return { version: KUBERNETES_VERSION, url, checksumUrl: `${url}.sha256` };
}

function etcdRelease(): Download {
  const base = `https://github.com/etcd-io/etcd/releases/download/${ETCD_VERSION}`;
  const folder = `etcd-${ETCD_VERSION}-linux-${arch}`;
  const url = `${base}/${folder}.tar.gz`;
  return { version: ETCD_VERSION, url, checksumUrl: `${base}/SHA256SUMS`, member: `${folder}/etcd` };
}

// Kubernetes releases its servers for Linux only.
const onLinux = (release: Download) => (platform === 'linux' ? release : undefined);

const server = (name: string): Program => ({
  name,
  conda: `kubernetes-server=${KUBERNETES_MINOR}`,
  release: onLinux(kubernetesRelease(name)),
});

export const ETCD: Program = { name: 'etcd', conda: 'etcd', release: onLinux(etcdRelease()) };
export const KUBE_APISERVER = server('kube-apiserver');
export const KUBE_CONTROLLER_MANAGER = server('kube-controller-manager');
export const KUBECTL: Program = {
  name: 'kubectl',
  conda: `kubernetes-client=${KUBERNETES_MINOR}`,
  release: kubernetesRelease('kubectl'),
};
