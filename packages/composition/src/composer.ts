import type { CompositionSpec, PipelineStep } from '@leafward/core/api';
import { compose, failure } from './compose.ts';
import type { Composed, ComposeRequest, Failed, Surroundings } from './contract.ts';
import { Fault } from './fault.ts';
import { builtInFor } from './functions/built-ins.ts';
import { groupByName } from './pairing.ts';
import type { Runner } from './pipeline/step.ts';
import { toolsFor } from './pipeline/tools.ts';
import { compileResourcesMode, isPipeline, type Program } from './resources-mode.ts';

export type ComposerOptions = Readonly<{
  /** From a function's name to `host:port`, or to a JavaScript file. These take the place of what is installed. */
  functions?: ReadonlyMap<string, string>;
  /** Holds ca.crt, tls.crt and tls.key, which may rotate. */
  tlsDir?: string;
}>;

export type Composer = Readonly<{
  /** A fault in the Composition, in a function or in what they read comes back as `Failed`. */
  compose(request: ComposeRequest, surroundings: Surroundings): Promise<Composed | Failed>;
  close(): void;
}>;

function once<Key extends object, Value>(cache: WeakMap<Key, Value>, key: Key, make: () => Value): Value {
  const value = cache.get(key) ?? make();
  cache.set(key, value);
  return value;
}

export async function createComposer(_options: ComposerOptions = {}): Promise<Composer> {
  const programs = new WeakMap<CompositionSpec, Promise<Program>>();
  const compiled = new WeakMap<PipelineStep, WeakMap<object, Promise<Runner>>>();

  async function runnerFor(step: PipelineStep, surroundings: Surroundings): Promise<Runner> {
    const { name } = step.functionRef;
    const installed = await surroundings.installedFunction(name);
    const builtIn = builtInFor(step, installed.package);
    if (!builtIn) throw new Fault(`function "${name}" is not built in`);
    const runners = once(compiled, step, () => new WeakMap());
    return once(runners, builtIn, async () => builtIn.compile(step.input, await toolsFor(step.input)));
  }

  async function programFor(spec: CompositionSpec, surroundings: Surroundings): Promise<Program> {
    if (!isPipeline(spec))
      return once(programs, spec, async () => compileResourcesMode(spec, await toolsFor(spec)));
    // An empty pipeline wants nothing, which would have everything pruned.
    if (!spec.pipeline?.length) throw new Fault('needs at least one step', 'pipeline');
    return {
      steps: spec.pipeline.map((step) => ({
        ...step,
        run: async (request) => (await runnerFor(step, surroundings))(request),
      })),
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
    close() {},
  };
}
