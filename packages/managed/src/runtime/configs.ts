import {
  addFinalizer,
  removeFinalizer,
  startController,
  triggerKeys,
  triggerRelated,
  triggerSelf,
} from '@leafward/core';
import { groupKindOf, hasFinalizer, isDeleting, type KubeObject, keyOf, parseKey } from '@leafward/model';
import { configKeyOf } from '../api/policy.ts';
import type { Provider } from '../provider.ts';
import type { Context } from './context.ts';
import type { Connection } from './sessions.ts';
import { usersOf } from './triggers.ts';

/** The finalizer that a Crossplane provider keeps on a ProviderConfig in use. */
const IN_USE = 'in-use.crossplane.io';

type ConfigObservation = Readonly<{ provider: Provider; config?: KubeObject; key: string; isHeld: boolean }>;
type ConfigStep = 'closeSession' | 'addFinalizer' | 'removeFinalizer' | 'migrate';

export function decideConfig({ provider, config, isHeld }: ConfigObservation): ConfigStep[] {
  if (!config) return ['closeSession'];
  const migration: ConfigStep[] = provider.migrate && !isDeleting(config) ? ['migrate'] : [];
  if (!isHeld && hasFinalizer(config, IN_USE)) return ['removeFinalizer', ...migration];
  if (isHeld && !hasFinalizer(config, IN_USE) && !isDeleting(config)) return ['addFinalizer', ...migration];
  return migration;
}

/** Looks after the ProviderConfigs themselves, also those that no resource uses. */
export function startConfigController(context: Context): void {
  const { runtime, watches, caches, sessions, holdsConfigs = false } = context;
  const providers = [...new Set([...caches.keys()].map(({ provider }) => provider))];
  const configKinds = providers.flatMap((provider) =>
    provider.configKinds.map((configKind) => ({ provider, configKind })),
  );
  const migrated = new WeakSet<Connection>();

  async function migrate(provider: Provider, config: KubeObject): Promise<void> {
    const connection = await sessions.open(provider, config);
    if (!migrated.has(connection)) await provider.migrate?.(connection.session);
    migrated.add(connection);
  }

  startController<ConfigObservation, ConfigStep[], void>(runtime, {
    name: 'providerconfig',
    triggers: [
      ...configKinds.map(({ configKind }) => watches.cache(configKind).changes$.pipe(triggerSelf())),
      sessions.credentialsChanged$.pipe(triggerKeys((config) => [keyOf(config)])),
      ...(holdsConfigs ? [...caches.values()] : []).map(({ changes$ }) =>
        changes$.pipe(triggerRelated((user) => [configKeyOf(user)])),
      ),
    ],
    async observe(key) {
      const { groupKind, name, namespace } = parseKey(key);
      const found = configKinds.find(({ configKind }) => groupKindOf(configKind) === groupKind);
      if (!found) return undefined;
      const { provider, configKind } = found;
      await Promise.all([...caches.values()].map((cache) => cache.synced()));
      const config = (await watches.synced(configKind)).get(name, namespace);
      return {
        provider,
        config,
        key,
        isHeld: holdsConfigs && !!config && usersOf(context, config).length > 0,
      };
    },
    decide: decideConfig,
    async act(steps, { provider, config, key }, attempt) {
      if (steps.includes('closeSession')) sessions.drop(key);
      if (!config) return;
      if (steps.includes('addFinalizer')) await addFinalizer(runtime.client, config, IN_USE);
      if (steps.includes('removeFinalizer')) await removeFinalizer(runtime.client, config, IN_USE);
      if (steps.includes('migrate')) await attempt.releaseWorkerWhile(migrate(provider, config));
    },
    failureStatus: (message, _, observation) =>
      observation?.config && {
        object: observation.config,
        warning: { reason: 'CannotSyncProviderConfig', message },
      },
  });
}
