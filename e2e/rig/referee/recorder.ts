import { appendFileSync, readFileSync } from 'node:fs';
import { request } from 'node:https';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import type { State } from '@leafward/local';
import type { KubeObject } from '@leafward/model';

/** One stored change. A removed object is given as it last was. */
export type Recorded = Readonly<{ revision: number; created: boolean; removed: boolean; object: KubeObject }>;

export const HISTORY_FILE = 'history.log';

/** What the API server must be told, for its storage to be readable and complete. */
export const RECORDABLE = { 'storage-media-type': 'application/json', 'etcd-compaction-interval': '0' };

const UNINTERESTING =
  /^\/registry\/(apiextensions\.k8s\.io|apiregistration\.k8s\.io|clusterrole(binding)?s|events|(master)?leases|ranges)\//;

/** A provider's CRDs count, since the order of its delete shows in them. */
const OF_A_PROVIDER = /"kind":"(ProviderRevision|ManagedResourceDefinition)"/;

type KeyValue = { key: string; value: string; mod_revision: string; version?: string };
type EtcdEvent = { type?: 'DELETE'; kv: KeyValue; prev_kv: KeyValue };

/**
 * Appends every change in the cluster to a file. It reads the stream behind the API server's watches, from
 * etcd, because that has all kinds in one order and from the first object of a new CRD on.
 */
export function record(state: State, signal: AbortSignal): void {
  const [ca, cert, key] = ['etcd-ca.crt', 'etcd.crt', 'etcd.key'].map((name) =>
    readFileSync(state.path('pki', name)),
  );
  let next: number | undefined;

  function append({ type, kv, prev_kv }: EtcdEvent) {
    const revision = Number(kv.mod_revision);
    next = revision + 1;
    const removed = type === 'DELETE';
    const object = Buffer.from((removed ? prev_kv : kv).value, 'base64').toString();
    const key = atob(kv.key);
    if (
      UNINTERESTING.test(key) &&
      !(key.includes('/customresourcedefinitions/') && OF_A_PROVIDER.test(object))
    )
      return;
    const line = `{"revision":${revision},"created":${kv.version === '1'},"removed":${removed},"object":${object.trim()}}\n`;
    appendFileSync(state.path(HISTORY_FILE), line);
  }

  function watch(): Promise<unknown> {
    const range = { key: btoa('/registry/'), range_end: btoa('/registry0') };
    const url = `https://127.0.0.1:${state.ports.etcd}/v3/watch`;
    return new Promise((resolve) => {
      request(url, { method: 'POST', ca, cert, key, signal, agent: false }, (response) => {
        createInterface(response)
          .on('line', (line) => JSON.parse(line).result?.events?.forEach(append))
          .on('error', resolve);
      })
        .on('error', resolve)
        .on('close', resolve)
        .end(JSON.stringify({ create_request: { ...range, prev_kv: true, start_revision: next } }));
    });
  }

  void (async () => {
    for (; !signal.aborted; await sleep(200)) await watch();
  })();
}
