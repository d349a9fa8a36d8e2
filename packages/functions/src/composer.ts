import { once } from '@leafward/model';
import type { CompositionSpec } from '@leafward/model/api';
import { type FunctionOptions, FunctionRegistry } from './built-ins/registry.ts';
import { compose, failure } from './compose.ts';
import type { Composed, ComposeRequest, Failed, Surroundings } from './contract.ts';
import { Fault } from './fault.ts';
import { groupByName } from './pairing.ts';
import { compileResourcesMode, isPipeline, type Program } from './resources-mode.ts';

export type Composer = Readonly<{
  /** A fault in the Composition, in a function or in what they read comes back as `Failed`. */
  compose(request: ComposeRequest, surroundings: Surroundings): Promise<Composed | Failed>;
  close(): void;
}>;

export async function createComposer(options: FunctionOptions = {}): Promise<Composer> {
  const functions = await FunctionRegistry.open(options);
  const programs = new WeakMap<CompositionSpec, Promise<Program>>();

  async function programFor(spec: CompositionSpec, surroundings: Surroundings): Promise<Program> {
    if (!isPipeline(spec)) return once(programs, spec, async () => compileResourcesMode(spec));
    // An empty pipeline wants nothing, which would have everything pruned.
    if (!spec.pipeline?.length) throw new Fault('needs at least one step', 'pipeline');
    return {
      steps: spec.pipeline.map((step) => ({ ...step, run: functions.runnerFor(step, surroundings) })),
      candidates: ({ resources }) => groupByName(resources),
    };
  }

  return {
    async compose(request, surroundings) {
      try {
        return await compose(await programFor(request.composition, surroundings), request, surroundings);
      } catch (error) {
        return failure(error);
      }
    },
    close: () => functions.close(),
  };
}
