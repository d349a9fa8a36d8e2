import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ANNOTATION, LABEL, labelOf } from '@leafward/model';
import manifest from '../../../package.json' with { type: 'json' };
import { startPlane } from '../../rig/plane.ts';
import { Rig } from '../../rig/rig.ts';
import { CASES } from './cases.ts';
import { dump } from './etcd.ts';
import { BACKUP, claim, NAME, PLATFORM } from './platform.ts';

// Records what this version stores, for every later one to open: `pnpm pin`.

/** Without the policies, the collector would get at the half-done teardown before Leafward has started. */
const WANTED = new RegExp(`${NAME}|^/registry/validatingadmissionpolic`);
const NOT_LEAFWARDS =
  /^\/registry\/(events|serviceaccounts|apiregistration\.k8s\.io|clusterroles\/(?!leafward:))/;

const dir = await mkdtemp(join(tmpdir(), 'leafward-pin-'));
const plane = await startPlane(dir);
const rig = Object.assign(await Rig.open(plane.state), { plane });
try {
  await rig.controller();
  await rig.apply(PLATFORM);
  const protection = { annotations: { [ANNOTATION.protected]: 'true' } };
  const claims = [claim('live'), claim('protected', protection), claim('released'), claim('halfway')];
  const [, guarded, released, halfway] = await Promise.all(claims.map((it) => rig.provision(it)));
  await rig.collectorKnows();
  await Promise.all(Object.values(CASES).map(({ make }) => make(rig)));
  await rig.until(guarded.composed.server, (live) => labelOf(live, LABEL.held) !== undefined);
  await rig.delete(released.claim, 'Orphan');
  await rig.gone(released.claim);
  await rig.addFinalizer(halfway.composed.server, BACKUP);
  await rig.delete(halfway.claim, 'Foreground');
  await rig.until(halfway.claim, ({ status }) => JSON.stringify(status).includes('server'));
  await rig.eventually(() => rig.referee.idle());

  const stored = Object.entries(await dump(plane.state, WANTED)).filter(([key]) => !NOT_LEAFWARDS.test(key));
  const objects = stored.map(([, object]) => object);
  for (const [name, { find }] of Object.entries(CASES))
    if (!find(objects)) throw new Error(`nothing of ${name} is stored`);
  // The test fills in keys of its own.
  const state = JSON.parse(await readFile(plane.state.path('state.json'), 'utf8'), (_, value) =>
    typeof value === 'string' && value.startsWith('-----BEGIN') ? 'PEM' : value,
  );
  const lines = stored.map((entry) => `${JSON.stringify(entry)}\n`);
  await writeFile(new URL(`${manifest.version}.jsonl`, import.meta.url), [
    `${JSON.stringify(state)}\n`,
    ...lines,
  ]);
} finally {
  await plane.close('SIGKILL');
  await rig.close();
  await rm(dir, { recursive: true });
}
