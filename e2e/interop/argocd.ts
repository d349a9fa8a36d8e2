import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Daemon, findProgram, freePort } from '@leafward/local';
import { conditionsOf, digRecord, digString, type Manifest, NAMESPACE } from '@leafward/model';
import { execa } from 'execa';
import { stringify } from 'yaml';
import { ARGOCD_CM } from '../argocd/health.ts';
import type { App, Recording } from '../argocd/scenarios.ts';
import { expect } from '../rig/expect.ts';
import type { Rig } from '../rig/rig.ts';
import { peer, REDIS, requirePrivateNetwork } from './peers.ts';

const ARGO_USER = 'argocd';
const namespace = 'argocd';
const apiVersion = 'argoproj.io/v1alpha1';
const server = 'https://kubernetes.default.svc';

/** Real Argo CD in core mode, with the shipped health checks: Redis, the repo server and the controller. */
export async function startArgo(rig: Rig): Promise<void> {
  requirePrivateNetwork();
  for (const name of ['application', 'appproject']) {
    const [crd] = await rig.apply(
      await readFile(join(peer('ARGOCD_SOURCE'), 'manifests/crds', `${name}-crd.yaml`), 'utf8'),
    );
    await rig.condition(crd as Manifest, 'Established');
  }
  const anything = {
    sourceRepos: ['*'],
    destinations: [{ server, namespace: '*' }],
    clusterResourceWhitelist: [{ group: '*', kind: '*' }],
  };
  const { labels } = ARGOCD_CM.metadata;
  const stringData = { 'server.secretkey': crypto.randomUUID() };
  await rig.apply([
    { ...NAMESPACE, metadata: { name: namespace } },
    { ...ARGOCD_CM, metadata: { ...ARGOCD_CM.metadata, namespace } },
    { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'argocd-secret', namespace, labels }, stringData },
    { apiVersion, kind: 'AppProject', metadata: { name: 'default', namespace }, spec: anything },
  ]);

  const home = await rig.tempDir();
  const identity = { user: ARGO_USER, groups: ['system:masters'] };
  const env = {
    // The repo server calls a script of its own on every commit.
    PATH: `${process.env.PATH}:${join(peer('ARGOCD_SOURCE'), 'hack')}`,
    HOME: home,
    TMPDIR: home,
    KUBECONFIG: await rig.state.writeKubeconfig(join(home, 'kubeconfig'), identity),
    ARGOCD_FAKE_IN_CLUSTER: 'true',
    ARGOCD_GPG_ENABLED: 'false',
    ARGOCD_TLS_DATA_PATH: home,
    ARGOCD_SSH_DATA_PATH: home,
    ARGOCD_PLUGINSOCKFILEPATH: home,
  };
  async function start(name: string, command: string, args: string, readyLine: RegExp): Promise<void> {
    const logFile = rig.state.path('logs', `${name}.log`);
    const daemon = new Daemon({
      name,
      command,
      args: args.split(' '),
      logFile,
      env: { ...env, ARGOCD_BINARY_NAME: name },
    });
    rig.defer(() => daemon.stop('SIGKILL'));
    await daemon.ready(() => readyLine.test(daemon.log()));
  }
  const [redis, repo] = [await freePort(), await freePort()];
  const common = async () => `--redis 127.0.0.1:${redis} --metrics-port ${await freePort()}`;
  await start(
    'redis',
    await findProgram(REDIS),
    `--bind 127.0.0.1 --port ${redis} --dir ${home}`,
    /Ready to accept/,
  );
  await start(
    'argocd-repo-server',
    peer('ARGOCD_BIN'),
    `${await common()} --address 127.0.0.1 --port ${repo} --disable-tls --client-ca-path=`,
    /is listening/,
  );
  await start(
    'argocd-application-controller',
    peer('ARGOCD_BIN'),
    // A refused app deletion is tried again at the next resync, which is every two minutes by default.
    `${await common()} --namespace ${namespace} --repo-server 127.0.0.1:${repo} --repo-server-plaintext --persist-resource-health --app-resync 10 --app-resync-jitter 0`,
    /is starting/,
  );
}

/** An Application of a local Git repository, which also records what Argo CD sends for it. */
export async function realApp(rig: Rig, syncOptions: readonly string[] = []) {
  const dir = join(await rig.tempDir(), 'repo');
  await mkdir(dir);
  const author = ['-c', 'user.name=test', '-c', 'user.email=test@example.org'];
  const git = async (...args: string[]) => (await execa('git', [...author, ...args], { cwd: dir })).stdout;
  await git('init', '--initial-branch=main');
  const application = {
    apiVersion,
    kind: 'Application',
    metadata: { name: rig.id, namespace, finalizers: ['resources-finalizer.argocd.argoproj.io'] },
    spec: {
      project: 'default',
      source: { repoURL: `file://${dir}`, path: '.', targetRevision: 'main' },
      destination: { server, namespace: rig.namespace },
    },
  };
  const writes = () => rig.audit.writesBy(ARGO_USER);
  const stepStarts: number[] = [];
  let revision: string | undefined;

  async function isSettled(): Promise<boolean> {
    const live = await rig.get(application);
    if (!revision) return live === undefined;
    const says = (...path: string[]) => digString(live, 'status', ...path);
    const state = [
      says('sync', 'revision'),
      says('operationState', 'phase'),
      says('sync', 'status'),
      says('health', 'status'),
    ];
    return !live?.operation && state.join() === [revision, 'Succeeded', 'Synced', 'Healthy'].join();
  }

  const app: App = {
    async push(manifests) {
      stepStarts.push(writes().length);
      await writeFile(join(dir, 'app.yaml'), manifests.map((manifest) => stringify(manifest)).join('---\n'));
      await git('add', '.');
      await git('commit', '--allow-empty', '--message', 'Change');
      revision = await git('rev-parse', 'HEAD');
      await rig.apply(application);
      const options = ['SkipDryRunOnMissingResource=true', ...syncOptions];
      await rig.patch(application, {
        metadata: { annotations: { 'argocd.argoproj.io/refresh': 'hard' } },
        operation: { sync: { revision, prune: true, syncOptions: options } },
      });
    },
    async remove() {
      await rig.until(application, (live) => !live.operation);
      stepStarts.push(writes().length);
      revision = undefined;
      await rig.delete(application);
    },
    isSettled,
    async settled() {
      await rig.eventually(async () => {
        if (!(await isSettled())) throw new Error(JSON.stringify((await rig.get(application))?.status));
      });
    },
    async refusedWith(text) {
      await rig.until(application, (live) => {
        const shown = revision
          ? digString(live, 'status', 'operationState', 'message')
          : JSON.stringify(conditionsOf(live));
        expect(shown).toContain(text);
      });
    },
  };

  /** Without dry runs and repeats. Requests of one wave race, so they are sorted. */
  function recording(): Recording {
    return stepStarts.map((start, index) => {
      const sent = writes()
        .slice(start, stepStarts[index + 1])
        .filter(
          ({ requestURI, objectRef }) =>
            !/dryRun/.test(requestURI) && /crossplane|example/.test(objectRef?.apiGroup ?? ''),
        )
        .map(({ verb, requestURI, requestObject }) => {
          // The audit log gives a delete's options a type that is internal to the API server.
          const body =
            verb === 'delete'
              ? { ...digRecord(requestObject), kind: undefined, apiVersion: undefined }
              : requestObject;
          const method = verb === 'create' ? 'POST' : verb.toUpperCase();
          return JSON.stringify({ method, path: requestURI.split('?')[0], body }).replaceAll(rig.id, 'ID');
        });
      const requests = [...new Set(sent)];
      const waveOf = (request: string) =>
        requests.findIndex((it) => it.split(',"body"')[0] === request.split(',"body"')[0]);
      return requests
        .toSorted((a, b) => waveOf(a) - waveOf(b) || a.localeCompare(b))
        .map((it) => JSON.parse(it));
    });
  }

  return { app, application, recording };
}
