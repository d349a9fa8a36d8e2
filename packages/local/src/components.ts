import type { Program } from '@leafward/programs';
import { ETCD, KUBE_APISERVER, KUBE_CONTROLLER_MANAGER } from './binaries.ts';
import type { State } from './state.ts';

/** In the order in which they start. The collector is a process of its own, so that it can stop alone. */
export const COMPONENTS = ['etcd', 'apiserver', 'controller-manager', 'collector'] as const;
export type Component = (typeof COMPONENTS)[number];

export type Flags = Readonly<Record<string, string | number | boolean>>;

const loopback = (port: number) => `https://127.0.0.1:${port}`;

/**
 * With no nodes, these have nothing to do. All others run, and so every finalizer of Kubernetes' own has its
 * controller, whichever version is on the PATH.
 */
const IDLE_CONTROLLERS = `
  attachdetach cronjob csrapproving csrcleaner csrsigning daemonset deployment disruption endpoint endpointslice
  endpointslicemirroring ephemeral-volume horizontalpodautoscaling job nodelifecycle persistentvolume-expander
  replicaset replicationcontroller resourcequota root-ca-cert-publisher serviceaccount-token statefulset
  taint-eviction-controller ttl validatingadmissionpolicy-status-controller`
  .trim()
  .split(/\s+/);

const manager = (state: State, controllers: string): Flags => ({
  kubeconfig: state.path('pki', 'manager.kubeconfig'),
  controllers,
  'use-service-account-credentials': true,
  'leader-elect': false,
  'secure-port': 0,
});

export const RECIPES: Record<Component, Readonly<{ program: Program; flags(state: State): Flags }>> = {
  etcd: {
    program: ETCD,
    flags: (state) => ({
      'data-dir': state.path('etcd'),
      'listen-client-urls': loopback(state.ports.etcd),
      'advertise-client-urls': loopback(state.ports.etcd),
      'listen-peer-urls': loopback(state.ports.etcdPeer),
      'initial-advertise-peer-urls': loopback(state.ports.etcdPeer),
      'initial-cluster': `default=${loopback(state.ports.etcdPeer)}`,
      // Loopback is open to every user of the machine, so both ports ask for a certificate.
      ...Object.fromEntries(
        ['', 'peer-'].flatMap((port) => [
          [`${port}client-cert-auth`, true],
          [`${port}trusted-ca-file`, state.path('pki', 'etcd-ca.crt')],
          [`${port}cert-file`, state.path('pki', 'etcd.crt')],
          [`${port}key-file`, state.path('pki', 'etcd.key')],
        ]),
      ),
    }),
  },
  apiserver: {
    program: KUBE_APISERVER,
    flags: (state) => ({
      'etcd-servers': loopback(state.ports.etcd),
      'etcd-cafile': state.path('pki', 'etcd-ca.crt'),
      'etcd-certfile': state.path('pki', 'etcd.crt'),
      'etcd-keyfile': state.path('pki', 'etcd.key'),
      'bind-address': '127.0.0.1',
      'advertise-address': '127.0.0.1',
      'secure-port': state.ports.apiserver,
      // The reconciler refuses a loopback address.
      'endpoint-reconciler-type': 'none',
      'tls-cert-file': state.path('pki', 'apiserver.crt'),
      'tls-private-key-file': state.path('pki', 'apiserver.key'),
      'client-ca-file': state.path('pki', 'ca.crt'),
      'authorization-mode': 'RBAC',
      'enable-admission-plugins': 'OwnerReferencesPermissionEnforcement',
      'service-account-issuer': 'https://kubernetes.default.svc',
      'service-account-key-file': state.path('pki', 'service-account.key'),
      'service-account-signing-key-file': state.path('pki', 'service-account.key'),
      'service-cluster-ip-range': '10.96.0.0/16',
      // Without this, open watches keep it from stopping for a minute.
      'shutdown-watch-termination-grace-period': '1s',
    }),
  },
  'controller-manager': {
    program: KUBE_CONTROLLER_MANAGER,
    flags: (state) => manager(state, ['*', 'garbagecollector', ...IDLE_CONTROLLERS].join(',-')),
  },
  collector: { program: KUBE_CONTROLLER_MANAGER, flags: (state) => manager(state, 'garbagecollector') },
};
