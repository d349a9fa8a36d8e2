// `up` has no nodes, so this runs the Deployments of packages itself, each as one pod.
import { named, startController, triggerAll, triggerKeys, triggerSelf } from '@leafward/core';
import {
  digArray,
  digRecord,
  digString,
  type KubeObject,
  type Labels,
  parseKey,
  UserError,
} from '@leafward/model';
import { DEPLOYMENT, SERVICE } from '@leafward/model/api';
import { findTools, type Tools } from '@leafward/sandbox';
import { Subject } from 'rxjs';
import { decide, statusOf } from './decide.ts';
import { type PodSpec, podSpecOf, sourcesOf } from './decide-pod.ts';
import { type Deployment, runsPackage } from './deployment.ts';
import { type Machine, Pod } from './pod.ts';
import type { Route } from './services.ts';

function forward(service: KubeObject, port: number, pods: readonly Pod[]): Promise<number> | undefined {
  const selector = digRecord(service, 'spec', 'selector') as Labels | undefined;
  const pod = pods.find(
    ({ spec, state }) =>
      state.phase === 'Ready' &&
      spec.namespace === service.metadata.namespace &&
      selector &&
      Object.entries(selector).every(([key, value]) => spec.labels[key] === value),
  );
  const ports = digArray(service, 'spec', 'ports') as { port: number; targetPort: number | string }[];
  const target = ports.find((it) => it.port === port)?.targetPort;
  const inPod =
    typeof target === 'string' ? pod?.spec.ports.find(({ name }) => name === target)?.containerPort : target;
  return inPod ? pod?.forward(inPod) : undefined;
}

/** Gives the way from a Service to its pod. */
export async function startNode(given: Omit<Machine, 'tools'>): Promise<Route> {
  const { runtime } = given;
  let tools: Promise<Tools> | undefined;
  const machine: Machine = {
    ...given,
    // Only a user who installs a package needs them. One who mends the machine need not start `up` again.
    tools() {
      tools ??= findTools({ onInstall: (message) => runtime.log.info(message) });
      tools.catch(() => {
        tools = undefined;
      });
      return tools;
    },
  };
  const [watches, sources] = [runtime.watches(), runtime.watches()];
  const [deployments, services] = await Promise.all([watches.synced(DEPLOYMENT), watches.synced(SERVICE)]);
  const pods = new Map<string, Pod>();
  const changed$ = new Subject<string>();
  runtime.onStop(() => Promise.all([...pods.values()].map((pod) => pod.stop())));

  async function wantedBy(deployment: Deployment): Promise<PodSpec | string | undefined> {
    const { namespace, deletionTimestamp } = deployment.metadata;
    if (deletionTimestamp || deployment.spec.replicas === 0) return undefined;
    const cacheOf = (kind: string, name: string) =>
      sources.cache({ apiVersion: 'v1', kind }, named(name, namespace));
    await Promise.all(sourcesOf(deployment).map((source) => cacheOf(...source).synced()));
    try {
      return podSpecOf(deployment, (kind, name) => cacheOf(kind, name).get(name, namespace));
    } catch (error) {
      if (error instanceof UserError) return error.message;
      throw error;
    }
  }

  startController(runtime, {
    name: 'node',
    triggers: [
      deployments.changes$.pipe(triggerSelf()),
      sources.changes$.pipe(triggerAll(deployments)),
      changed$.pipe(triggerKeys((key) => [key])),
    ],
    async observe(key) {
      const { name, namespace } = parseKey(key);
      const object = deployments.get(name, namespace);
      const deployment = object && runsPackage(object) ? object : undefined;
      const wanted = deployment && (await wantedBy(deployment));
      return { key, deployment, wanted, pod: pods.get(key), now: Date.now() };
    },
    decide: (observed) => decide(observed),
    async act(step, { key, pod }, attempt) {
      if (step.type === 'keep') return step.retryInMs && attempt.requeueAfter(step.retryInMs);
      await pod?.stop();
      pods.delete(key);
      if (step.type === 'start')
        pods.set(key, new Pod(machine, step.spec, step.after, () => changed$.next(key)));
      return undefined;
    },
    status: (_, { key, deployment, wanted }) =>
      deployment && {
        object: deployment,
        status: statusOf(deployment, { wanted, pod: pods.get(key), now: Date.now() }),
      },
  });

  return async (host, port) => {
    const service = services
      .list()
      .find((it) =>
        [digString(it, 'spec', 'clusterIP'), `${it.metadata.name}.${it.metadata.namespace}`].includes(host),
      );
    return service && forward(service, port, [...pods.values()]);
  };
}
