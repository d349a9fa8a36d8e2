import type { BuiltIn } from '../pipeline/step.ts';
import { isHealthy } from './health-checks.ts';

export const autoReady: BuiltIn =
  () =>
  ({ observed, desired }) => {
    const resources = new Map(desired.resources);
    for (const [name, wanted] of resources) {
      const live = observed.resources.get(name)?.resource;
      if (live && wanted.ready === undefined && isHealthy(live))
        resources.set(name, { ...wanted, ready: true });
    }
    return { desired: { ...desired, resources } };
  };
