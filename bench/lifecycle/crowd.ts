import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { composedManager } from '@leafward/composition';
import { Transport } from '@leafward/core';
import type { State } from '@leafward/local';
import { groupOf, type KubeObject } from '@leafward/model';
import { CLAIM_ANCHOR } from '@leafward/model/api';
import pMap from 'p-map';
import { APP, THING, times, XAPP } from './platform.ts';

function connectToEtcd(state: State) {
  const [ca, cert, key] = ['etcd-ca.crt', 'etcd.crt', 'etcd.key'].map((name) =>
    readFileSync(state.path('pki', name)),
  );
  const transport = new Transport({
    server: `https://127.0.0.1:${state.ports.etcd}`,
    credentials: async () => ({ headers: {}, tls: { ca, cert, key } }),
  });
  const call = (name: string, body: object) =>
    transport.json({ method: 'POST', path: `/v3/kv/${name}`, body });
  return {
    async entriesOf(group: string): Promise<string[][]> {
      const range = { key: btoa(`/registry/${group}/`), range_end: btoa(`/registry/${group}0`) };
      const { kvs = [] } = await call('range', range);
      return kvs.map(({ key, value }) => [atob(key), atob(value)]);
    },
    put: (key: string, value: string) => call('put', { key: btoa(key), value: btoa(value) }),
    close: () => transport.close(),
  };
}

/**
 * Copies a Ready claim, with all that its controller made for it, straight into etcd. That keeps what the API
 * server would rewrite, such as field managers, and takes seconds where Crossplane would take half an hour.
 * Gives the number of the copy that each new object belongs to, by its name.
 */
export async function multiply(state: State, claim: KubeObject, count: number): Promise<Map<string, number>> {
  const etcd = connectToEtcd(state);
  const { name } = claim.metadata;
  const stored = await pMap([APP, THING, CLAIM_ANCHOR].map(groupOf), etcd.entriesOf);
  const family = stored.flat().filter(([, value]) => value.includes(`"${name}"`));
  const objects = family.map(([, value]) => JSON.parse(value));
  const composite = objects.find(({ kind }) => kind === XAPP.kind);

  const copies = times(count).map((index) => {
    const renamed = (text: string) => text.replaceAll(name, `idle-${index}`);
    const changes = [
      ...objects.map(({ metadata }) => [metadata.uid, randomUUID()]),
      [composite, { ...composite, metadata: { name: renamed(composite.metadata.name) } }].map(
        composedManager,
      ),
    ];
    const changed = (text: string) =>
      changes.reduce((it, [from, to]) => it.replaceAll(from, to), renamed(text));
    return family.map((entry) => entry.map(changed));
  });
  // Owners come first, or the garbage collector would take what they own.
  const putInTurn = (copy: string[][]) =>
    pMap(copy, ([key, value]) => etcd.put(key, value), { concurrency: 1 });
  await pMap(copies, putInTurn, { concurrency: 32 });
  await etcd.close();
  return new Map(copies.flatMap((copy, index) => copy.map(([key]) => [key.split('/').at(-1), index])));
}
