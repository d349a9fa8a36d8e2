import { readdirSync } from 'node:fs';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Daemon, ETCD, findProgram, State } from '@leafward/local';
import { RECIPES } from '@leafward/local/components';
import { ANNOTATION, isDeleting, isRecord, timestamp } from '@leafward/model';
import { test } from 'vitest';
import { expect } from '../../rig/expect.ts';
import { startUp } from '../../rig/up.ts';
import { CASES } from './cases.ts';
import { load } from './etcd.ts';
import { BACKUP, claim } from './platform.ts';

const pins = readdirSync(new URL('.', import.meta.url)).filter((file) => file.endsWith('.jsonl'));

const withKeys = (pinned, fresh) =>
  isRecord(pinned)
    ? Object.fromEntries(
        Object.entries(pinned).map(([field, value]) => [field, withKeys(value, fresh?.[field])]),
      )
    : pinned === 'PEM'
      ? fresh
      : pinned;

/** The folder as that version left it. */
async function unpack(file, dir) {
  const text = await readFile(new URL(file, import.meta.url), 'utf8');
  const [saved, ...entries] = text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  // Otherwise they would have expired.
  for (const [, { kind, spec }] of entries) if (kind.endsWith('DeletionRecord')) spec.time = timestamp();
  const state = await State.prepare(dir);
  const flags = { ...RECIPES.etcd.flags(state), 'data-dir': state.path('etcd') };
  const args = Object.entries(flags).map(([name, value]) => `--${name}=${value}`);
  const etcd = new Daemon({
    command: await findProgram(ETCD),
    args,
    logFile: state.path('logs', 'etcd.log'),
    env: {},
  });
  await etcd
    .ready(() => load(state, Object.fromEntries(entries)).then(() => true))
    .finally(() => etcd.stop());
  const fresh = JSON.parse(await readFile(state.path('state.json'), 'utf8'));
  // Another test may be listening on the pinned ports.
  for (const name of Object.keys(saved.ports)) saved.ports[name] = fresh.ports[name];
  await writeFile(state.path('state.json'), JSON.stringify(withKeys(saved, fresh)));
  return entries.map(([, object]) => object);
}

test.for(pins)(
  'up opens the folder of %s, and carries on with every object in it',
  { timeout: 900_000 },
  async (file, { onTestFinished }) => {
    const dir = await mkdtemp(join(tmpdir(), 'leafward-stored-'));
    onTestFinished(() => rm(dir, { recursive: true, force: true }));
    const stored = await unpack(file, dir);
    const { cluster } = await startUp({ defer: onTestFinished }, dir, []);
    const treeOf = (name) =>
      stored.filter(
        ({ kind, metadata }) =>
          /^(XApp|ConfigMap)$/.test(kind) && metadata.labels?.['crossplane.io/claim-name'] === name,
      );
    const resourcesOf = (name) => treeOf(name).filter(({ kind }) => kind === 'ConfigMap');

    for (const name of ['live', 'released']) {
      await cluster.apply({ ...claim(name), spec: { ...claim(name).spec, size: 'large' } });
      expect(resourcesOf(name)).toHaveLength(2);
      for (const resource of resourcesOf(name))
        await cluster.until(resource, ({ data }) => data.size === 'large');
    }
    await cluster.eventually(() =>
      expect(cluster.kubectl('delete app protected -n pinned --dry-run=server')).rejects.toThrow(
        'protected:',
      ),
    );
    for (const object of stored.filter((it) => !/^(Cluster)?Role/.test(it.kind))) {
      const live = await cluster.get(object);
      expect([live?.metadata.uid, live && isDeleting(live)], object.metadata.name).toEqual([
        object.metadata.uid,
        isDeleting(object),
      ]);
    }

    await Promise.all(
      Object.values(CASES).map(({ find, check }) => {
        const found = find(stored);
        return found && check(cluster, found, stored);
      }),
    );

    await cluster.removeFinalizer(resourcesOf('halfway').find(isDeleting), BACKUP);
    await cluster.patch(claim('protected'), {
      metadata: { annotations: { [ANNOTATION.protected]: 'false' } },
    });
    for (const name of ['live', 'released', 'protected'])
      await cluster.eventually(() => cluster.delete(claim(name)));
    await cluster.gone(...stored.filter(({ kind }) => /^(X?App|ConfigMap|Secret|ClaimAnchor)$/.test(kind)));
  },
);
