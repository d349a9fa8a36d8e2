import { startVault } from '@leafward/e2e/managed/services/vault';
import { use } from '@leafward/e2e/managed/support';
import { conditionOf, isDeleting } from '@leafward/model';
import { crossplane, leafward } from '../lifecycle/controllers.ts';
import { APP, claim, GROUP, RESOURCES_PER_CLAIM, times } from '../lifecycle/platform.ts';
import { asUser, isReady, tally } from '../lifecycle/tally.ts';
import { installApp, provision, thing } from './cluster-cases.ts';
import { onCluster } from './trial.ts';

/** One claim of so many secrets, which is deleted while Vault cannot be reached. */
export const stuckDelete = onCluster(async (trial, size) => {
  const { cluster, command, time } = trial;
  const vault = await startVault();
  const { gate, resource } = await use(Object.assign(cluster, { id: 'bench', defer() {} }), vault);
  try {
    const secret = (index: number) => resource('KVSecret', index, { path: `s${index}`, generate: ['token'] });
    await installApp(trial, Object.fromEntries(times(size).map((it) => [`secret-${it}`, secret(it)])));
    await time('Claim to Ready', () => provision(trial, 'big'));
    const secrets = await trial.watches.synced(secret(0));
    gate.down();
    await cluster.delete(claim('big'), 'Foreground');
    await tally(secrets, size, (it) => isDeleting(it) && conditionOf(it, 'Synced')?.status === 'False');
    await command('why', 'why app/big');
    await command('retry', 'retry app/big', { complaint: 'cannot reach Vault' });
    await command('release', 'release kvsecret/bench-0 --yes');
    gate.up();
    await tally(await trial.watches.synced(APP), 0);
    await command('restore', 'restore app/big');
  } finally {
    await gate.close();
    await vault.stop();
  }
});

/** An API of so many claims goes from Crossplane to Leafward, and back. */
export const moves = onCluster(
  async (trial, size) => {
    const { cluster, command, time } = trial;
    const resources = times(RESOURCES_PER_CLAIM).map((index) => [`thing-${index}`, thing({ index })]);
    await installApp(trial, Object.fromEntries(resources));
    const claims = await trial.watches.synced(APP);
    await asUser(times(size), (index) => cluster.client.create(claim(`app-${index}`)));
    await tally(claims, size, isReady);
    await command('takeover', `takeover xapps.${GROUP} --yes`);
    await time('After it, until Leafward has reported on every claim', () =>
      tally(claims, size, (it) => isReady(it) && it.status.observedGeneration === it.metadata.generation),
    );
    await command('handback', `handback xapps.${GROUP} --yes`);
  },
  async (stage) => {
    const peer = await crossplane(stage);
    const own = await leafward(stage, { args: ['--mode', 'beside'] });
    return { ...own, stop: () => Promise.all([own.stop(), peer.stop()]) };
  },
);
