import { ANNOTATION, digString, groupOf } from '@leafward/model';
import type { PipelineStep } from '@leafward/model/api';
import type { InstalledFunction } from '../contract.ts';
import { Fault } from '../fault.ts';
import type { BuiltIn } from '../pipeline/step.ts';
import { autoReady } from './auto-ready/index.ts';
import { environmentConfigs } from './environment-configs/index.ts';
import { patchAndTransform } from './patch-and-transform/index.ts';
import { sequencer } from './sequencer/index.ts';

/**
 * One with `compile` has been built in from the start, and stands in for its package. One with `load` came later,
 * when clusters already ran its package, so it must be asked for. It is loaded when it is first needed.
 */
type Entry = Readonly<
  { name: string; inputGroup: string } & (
    | { compile: BuiltIn; load?: undefined }
    | { compile?: undefined; load(): Promise<BuiltIn> }
  )
>;

const BUILT_INS: readonly Entry[] = [
  { name: 'function-patch-and-transform', inputGroup: 'pt.fn.crossplane.io', compile: patchAndTransform },
  { name: 'function-auto-ready', inputGroup: 'autoready.fn.crossplane.io', compile: autoReady },
  {
    name: 'function-environment-configs',
    inputGroup: 'environmentconfigs.fn.crossplane.io',
    compile: environmentConfigs,
  },
  { name: 'function-sequencer', inputGroup: 'sequencer.fn.crossplane.io', compile: sequencer },
  {
    name: 'function-go-templating',
    inputGroup: 'gotemplating.fn.crossplane.io',
    load: async () => (await import('./go-templating/index.ts')).goTemplating,
  },
  {
    name: 'function-extra-resources',
    inputGroup: 'extra-resources.fn.crossplane.io',
    load: async () => (await import('./extra-resources/index.ts')).extraResources,
  },
  {
    name: 'function-cel-filter',
    inputGroup: 'cel.fn.crossplane.io',
    load: async () => (await import('./cel-filter/index.ts')).celFilter,
  },
];

function byPackage(packageRef: string | undefined): Entry | undefined {
  const repository = packageRef?.split('/').at(-1)?.split(/[:@]/)[0];
  return BUILT_INS.find(({ name }) => name === repository);
}

function byStep({ functionRef, input }: PipelineStep): Entry | undefined {
  const group = groupOf({ apiVersion: digString(input, 'apiVersion') ?? '' });
  return (
    BUILT_INS.find(({ inputGroup }) => inputGroup === group) ??
    // A function that was installed as a dependency has its organisation before its name.
    BUILT_INS.find(({ name }) => `-${functionRef.name}`.endsWith(`-${name}`))
  );
}

/** Whether Leafward's own code stands in for a Function, so that its package need not be pulled or run. */
export const isBuiltInPackage = ({ builtIn, package: image }: InstalledFunction): boolean =>
  builtIn === undefined ? !!byPackage(image)?.compile : builtIn === 'true';

/** The built-in that runs a step, or undefined if its package does. */
export function builtInFor(step: PipelineStep, installed: InstalledFunction = {}): Entry | undefined {
  const { builtIn, endpoint, isOffline } = installed;
  if (builtIn === 'false') return undefined;
  if (builtIn === undefined) {
    const entry = installed.package ? byPackage(installed.package) : byStep(step);
    const keepsItsPackage = entry?.load && (installed.package || endpoint) && !isOffline;
    return keepsItsPackage ? undefined : entry;
  }
  const annotated = `Function "${step.functionRef.name}" has the annotation ${ANNOTATION.builtIn}`;
  if (builtIn !== 'true') throw new Fault(`${annotated}, which must be "true" or "false"`);
  const entry = byPackage(installed.package) ?? byStep(step);
  if (!entry) throw new Fault(`${annotated}, but is none of ${BUILT_INS.map(({ name }) => name).join(', ')}`);
  return entry;
}
