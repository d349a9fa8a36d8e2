import { digString, groupOf } from '@leafward/model';
import type { PipelineStep } from '@leafward/model/api';
import type { BuiltIn } from '../pipeline/step.ts';
import { autoReady } from './auto-ready.ts';
import { environmentConfigs } from './environment-configs.ts';
import { patchAndTransform } from './patch-and-transform.ts';
import { sequencer } from './sequencer.ts';

type Entry = Readonly<{ name: string; inputGroup: string; compile: BuiltIn }>;

const BUILT_INS: readonly Entry[] = [
  { name: 'function-patch-and-transform', inputGroup: 'pt.fn.crossplane.io', compile: patchAndTransform },
  { name: 'function-auto-ready', inputGroup: 'autoready.fn.crossplane.io', compile: autoReady },
  {
    name: 'function-environment-configs',
    inputGroup: 'environmentconfigs.fn.crossplane.io',
    compile: environmentConfigs,
  },
  { name: 'function-sequencer', inputGroup: 'sequencer.fn.crossplane.io', compile: sequencer },
];

/** An installed package decides. Without one, the input's API group does, and then the function's name. */
export function builtInFor({ functionRef, input }: PipelineStep, packageRef?: string): Entry | undefined {
  if (packageRef) {
    const repository = packageRef.split('/').at(-1)?.split(/[:@]/)[0];
    return BUILT_INS.find(({ name }) => name === repository);
  }
  const group = groupOf({ apiVersion: digString(input, 'apiVersion') ?? '' });
  return (
    BUILT_INS.find(({ inputGroup }) => inputGroup === group) ??
    // A function that was installed as a dependency has its organisation before its name.
    BUILT_INS.find(({ name }) => `-${functionRef.name}`.endsWith(`-${name}`))
  );
}
