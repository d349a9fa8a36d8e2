import { readFile } from 'node:fs/promises';
import { createAuthority, issue } from '@leafward/local';
import { conditionOf } from '@leafward/model';
import { fromStruct, serveFunction } from '../../packages/functions/test/function-server.js';
import { expect, test } from '../rig/index.ts';
import { buildExample, example } from './example-function.ts';
import { installFunction, writeCertificates } from './functions.ts';

/** More than the controller has workers. */
const STALLED = 24;

const nudge = (rig, object) => rig.patch(object, { spec: { nudge: crypto.randomUUID() } });
const failsWith = (rig, object, message) =>
  rig.until(object, (live) =>
    expect(conditionOf(live, 'Synced')).toMatchObject({
      status: 'False',
      message: expect.stringMatching(message),
    }),
  );

test('a function that is fatal, down or slow costs only its own composites, and nothing is pruned', async ({
  rig,
}) => {
  const authority = await createAuthority('functions');
  const tlsDir = await writeCertificates(await rig.tempDir(), authority, 'leafward');
  const tlsOf = async (signer) => ({ ca: signer.cert, ...(await issue(signer, { user: 'function' }, true)) });
  let answer = ({ desired }) => ({ desired });
  let server = await serveFunction((request) => answer(request), { tls: await tlsOf(authority) });
  rig.defer(() => server.stop());
  const name = `function-${rig.id}`;
  await installFunction(rig, name, `dns:///localhost:${server.port}`);
  await rig.controller({ args: ['--tls-dir', tlsDir, '--prune', 'always'] });

  const cloud = await rig.provider();
  const resources = { db: cloud.thing() };
  const steps = [{ step: 'remote', functionRef: { name } }];
  const remote = await rig.api({ kind: 'Remote', claim: false, resources, composition: { steps } });
  const local = await rig.api({ kind: 'Local', resources });
  const { composite, composed } = await rig.provision(remote.composite('first'));

  // A fatal result comes with nothing desired, which must not read as "prune everything".
  answer = () => ({ results: [{ severity: 1, message: 'out of order' }] });
  await nudge(rig, composite);
  await failsWith(rig, composite, /step "remote" returned a fatal result: out of order/);

  const waiting = new Set();
  answer = ({ observed }) => {
    waiting.add(fromStruct(observed.composite.resource).metadata.name);
    return new Promise(() => {});
  };
  await rig.apply(Array.from({ length: STALLED }, (_, index) => remote.composite(`stalled-${index}`)));
  await rig.eventually(() => waiting.size >= STALLED);
  await rig.provision(local.claim('unaffected'));

  server.stop();
  await failsWith(rig, composite, /cannot be reached/);
  expect(await rig.get(composed.db)).toMatchObject({ metadata: { uid: composed.db.metadata.uid } });
  expect(cloud.destroyed).toEqual([]);
  expect(conditionOf(await rig.get(composite), 'Ready').status).toBe('True');

  // It comes back under another authority, which the controller trusts once its own files have rotated.
  const next = await createAuthority('rotated');
  server = await serveFunction(({ desired }) => ({ desired }), { port: server.port, tls: await tlsOf(next) });
  await nudge(rig, composite);
  await failsWith(rig, composite, /certificate/);
  await writeCertificates(tlsDir, next, 'leafward');
  await nudge(rig, composite);
  await rig.condition(composite, 'Synced');
  expect(cloud.destroyed).toEqual([]);
});

test('a remote function that breaks just as the spec is edited prunes no data, whatever its TTL', async ({
  rig,
}) => {
  let isBroken = false;
  const server = await serveFunction(({ desired }) => ({
    meta: { ttl: { seconds: 600 } },
    desired: isBroken ? {} : desired,
  }));
  rig.defer(() => server.stop());
  const name = `function-${rig.id}`;
  await rig.controller({ args: ['--function', `${name}=${server.address}`] });
  const cloud = await rig.provider();
  const steps = [{ step: 'remote', functionRef: { name } }];
  const api = await rig.api({ claim: false, resources: { db: cloud.thing() }, composition: { steps } });
  const { composite } = await rig.provision(api.composite('first'));

  isBroken = true;
  await nudge(rig, composite);
  await rig.blocked(composite, 'PruneWithheld');
  expect(cloud.destroyed).toEqual([]);
});

test('the example function serves a claim in process', async ({ rig }) => {
  await rig.controller({ args: ['--function', await buildExample(await rig.tempDir())] });
  const [xrd, composition, claim] = await Promise.all(
    ['xrd', 'composition', 'claim'].map(async (file) =>
      (await readFile(example(`${file}.yaml`), 'utf8')).replaceAll('example.org', rig.group),
    ),
  );
  await rig.apply(composition.replace('name: teams', `name: ${rig.id}`));
  await rig.apply(xrd.replace('metadata:', `metadata:\n  labels: { leafward.dev/shard: ${rig.id} }`));
  const [team] = await rig.apply(claim);
  await rig.ready(team);
  const composed = await rig.composedOf(await rig.compositeOf(team));
  expect(Object.keys(composed).sort()).toEqual(['account-build', 'account-deploy']);
  await rig.until(team, ({ status }) => status.accounts === 2);
  await rig.patch(team, { spec: { members: ['build'] } });
  await rig.gone(composed['account-deploy']);
});
