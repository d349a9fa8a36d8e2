import { type Cache, type Runtime, startController } from '@leafward/core';
import { LABEL } from '@leafward/model';
import { groupBy } from 'rxjs';
import { configRefOf } from '../api/policy.ts';
import type { ManagedKind } from '../provider.ts';
import { CONNECTIONS_PER_CONFIG } from '../support/http.ts';
import { KeyedLock } from '../support/lock.ts';
import { act } from './act.ts';
import { startConfigController } from './configs.ts';
import { type Context, type ControllerOptions, findResource } from './context.ts';
import { decide } from './decide.ts';
import { observe } from './observe.ts';
import { Sessions } from './sessions.ts';
import { statusOf } from './status.ts';
import { Inputs, triggersOf } from './triggers.ts';

/** Each ProviderConfig has a queue of its own, so that a dead service holds up no other. */
export function startResourceControllers(
  runtime: Runtime,
  kinds: readonly ManagedKind[],
  options: ControllerOptions,
): void {
  const watches = runtime.watches();
  const inputs = new Inputs(kinds, options.protect);
  const context: Context = {
    ...options,
    runtime,
    watches,
    caches: new Map<ManagedKind, Cache>(kinds.map((kind) => [kind, watches.cache(kind)])),
    sessions: new Sessions(runtime, options.tenantServers),
    places: new KeyedLock(),
    expect: (object) => inputs.expect(object),
  };
  const queueOf = (key: string | undefined) => {
    const found = key && findResource(context, key);
    if (!found) return 'managed';
    // A tenant's ProviderConfigs share one queue, however many it makes.
    const { name, namespace } = configRefOf(found.object);
    return `${found.kind.provider.group}/${namespace ? `namespace/${namespace}` : name}`;
  };

  const subscription = triggersOf(context, inputs)
    .pipe(groupBy((trigger) => queueOf('key' in trigger ? trigger.key : undefined)))
    .subscribe((triggers$) =>
      startController(runtime, {
        name: triggers$.key,
        triggers: [triggers$],
        concurrency: CONNECTIONS_PER_CONFIG,
        laneOf(key) {
          const metadata = findResource(context, key)?.object.metadata;
          return metadata?.namespace ?? metadata?.labels?.[LABEL.claimNamespace] ?? '';
        },
        // An object that names another ProviderConfig by now is in that one's queue.
        observe: (key) => (queueOf(key) === triggers$.key ? observe(context, key) : undefined),
        decide,
        act: (steps, observation, attempt) => act(context, steps, observation, attempt),
        status: ({ object, ending }, { kind }) => ending && statusOf(kind, object, ending),
        failureStatus(message, key, observation) {
          const found = observation ?? findResource(context, key);
          return found && statusOf(found.kind, found.object, { state: 'failed', message });
        },
      }),
    );
  runtime.onStop(() => subscription.unsubscribe());
  startConfigController(context);
}
