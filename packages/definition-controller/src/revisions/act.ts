import type { Client } from '@leafward/core';
import type { Step } from './decide.ts';

export async function act(client: Client, steps: readonly Step[]): Promise<void> {
  for (const step of steps) {
    if (step.do === 'create') await client.create(step.manifest);
    else if (step.do === 'patch') await client.mergePatch(step.revision, step.patch);
    else await client.delete(step.revision);
  }
}
