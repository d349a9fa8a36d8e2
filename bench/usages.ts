// Makes Usages, restarts the controller, then deletes their users, and counts what each step costs.
//   npx pnpm build && npx tsx bench/usages.ts [--count 2000]
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { CLUSTER_USAGE } from '@leafward/core/api';
import { isConditionTrue } from '@leafward/core/objects';
import pMap from 'p-map';
import { CONTROLLER_USER, WRITE_VERBS } from '../e2e/rig/audit.ts';
import { startPlane } from '../e2e/rig/plane.ts';
import { Rig } from '../e2e/rig/rig.ts';

const count = Number(parseArgs({ options: { count: { type: 'string', default: '2000' } } }).values.count);
const PATIENCE = { timeoutMs: 30 * 60_000 };
const end = ({ apiVersion, kind, metadata: { name } }) => ({ apiVersion, kind, resourceRef: { name } });
const forAll = (items, send) => pMap(items, send, { concurrency: 8 });

const dir = await mkdtemp(join(tmpdir(), 'leafward-bench-'));
const plane = await startPlane(dir, { collector: false });
const rig = Object.assign(await Rig.open(plane.state), { plane });
const controller = rig.newController();
try {
  await controller.start();
  const widget = await rig.crd('Widget');
  const make = (name) => rig.apply({ ...widget, metadata: { name } });
  const indexes = Array.from({ length: count }, (_, i) => i);
  const rows = {};

  async function measure(step, send, isDone) {
    const [seen, start] = [rig.audit.events().length, performance.now()];
    await send();
    await rig.eventually(async () => isDone(await rig.list(CLUSTER_USAGE)), PATIENCE);
    const ms = performance.now() - start;
    await rig.referee.idle();
    const requests = rig.audit
      .events()
      .slice(seen)
      .filter(({ user }) => user.username === CONTROLLER_USER);
    const each = (total) => Number((total / count).toFixed(2));
    const sent = (verbs) => each(requests.filter(({ verb }) => verbs.includes(verb)).length);
    rows[step] = {
      'ms each': each(ms),
      'writes each': sent(WRITE_VERBS),
      'reads each': sent(['get', 'list']),
    };
  }

  const allReady = (usages) => usages.length === count && usages.every((it) => isConditionTrue(it, 'Ready'));
  for (const [shape, size] of [
    ['one object', 1],
    ['an object each', count],
  ]) {
    const used = await forAll(indexes.slice(0, size), (i) => make(`used-${size}-${i}`));
    const users = await forAll(indexes, (i) => make(`user-${i}`));
    const usageOf = (i) => ({
      apiVersion: CLUSTER_USAGE.apiVersion,
      kind: CLUSTER_USAGE.kind,
      metadata: { name: `${rig.id}-${i}` },
      spec: { of: end(used[i % size]), by: end(users[i]) },
    });
    await measure(`hold ${shape}`, () => forAll(indexes, (i) => rig.apply(usageOf(i))), allReady);
    await measure(`restart, holding ${shape}`, () => controller.restart(), allReady);
    await measure(
      `free ${shape}`,
      () => forAll(users, (user) => rig.delete(user)),
      (usages) => usages.length === 0,
    );
  }
  console.log(`${count} Usages`);
  console.table(rows);
} finally {
  await controller.kill();
  await rig.client.close();
  await plane.close('SIGKILL');
  await rm(dir, { recursive: true, force: true });
}
