import { setTimeout as sleep } from 'node:timers/promises';
import { ANNOTATION, messageOf, once } from '@leafward/model';
import { type PipelineStep, RUNTIME_PORT, serviceAt } from '@leafward/model/api';
import type { InstalledFunction, Surroundings } from '../contract.ts';
import { Fault } from '../fault.ts';
import type { Runner } from '../pipeline/step.ts';
import type { Endpoint } from '../remote/endpoint.ts';
import { type FunctionTls, readTlsFiles } from '../remote/tls.ts';
import type { FunctionRequest, FunctionResponse } from './api.ts';
import { builtInFor } from './built-ins.ts';

export type FunctionCall = Readonly<{
  name: string;
  seconds: number;
  /** `Fatal` is the function's own verdict. `Error` means that it gave none. */
  outcome: 'Normal' | 'Fatal' | 'Error';
}>;

/** `address` answers plain gRPC. `ended` says how the program ended. */
export type ServedFunction = Readonly<{ address: string; ended: Promise<string> }>;

/** Runs functions from their packages, on this machine. */
export type PackageRunner = Readonly<{
  /** Rejects with the reason if it cannot be run. */
  serve(installed: InstalledFunction & Readonly<{ package: string }>): Promise<ServedFunction>;
}>;

export type FunctionOptions = Readonly<{
  /** From a function's name to `host:port`, or to a JavaScript file. These take the place of what is installed. */
  functions?: ReadonlyMap<string, string>;
  /** Holds ca.crt, tls.crt and tls.key, which may rotate. Without it, `functions` are called in plain text. */
  tlsDir?: string;
  /** Where no cluster network leads to a Service: the gRPC target to dial for `SERVICE.NAMESPACE`. */
  serviceAddress?(host: string, port: number): string | undefined;
  /** For a command. It takes the place of the pods that a cluster has for its Functions. */
  packages?: PackageRunner;
  /** For one call to a function that is not built in. */
  timeoutMs?: number;
  onCall?(call: FunctionCall): void;
}>;

type External = Readonly<{ call(request: FunctionRequest, timeoutMs: number): Promise<FunctionResponse> }>;

const DEFAULT_TIMEOUT_MS = 30_000;
const CRASH_NOTICE_MS = 1_000;

const isFile = (target: string) => /\.[cm]?[jt]s$/.test(target);

class NotRunning extends Fault {
  override readonly isUnsupported = true;
}

/** Finds the code behind a pipeline step, and runs it. */
export class FunctionRegistry {
  readonly #modules = new Map<string, External>();
  readonly #endpoints = new Map<string, Promise<Endpoint>>();
  readonly #compiled = new WeakMap<PipelineStep, Map<string, Promise<Runner>>>();

  private constructor(private readonly options: FunctionOptions) {}

  /** Loads files now, so that a bad one stops the start and not the composites. */
  static async open(options: FunctionOptions): Promise<FunctionRegistry> {
    const registry = new FunctionRegistry(options);
    for (const [name, target] of options.functions ?? []) {
      if (isFile(target))
        registry.#modules.set(name, await (await import('./in-process.ts')).InProcess.load(target));
    }
    return registry;
  }

  runnerFor(step: PipelineStep, surroundings: Surroundings): Runner {
    return async (request) => {
      const started = performance.now();
      let outcome: FunctionCall['outcome'] = 'Error';
      try {
        const response = await (await this.#find(step, surroundings))(request);
        outcome = response.results?.some(({ severity }) => severity === 'Fatal') ? 'Fatal' : 'Normal';
        return response;
      } finally {
        this.options.onCall?.({
          name: step.functionRef.name,
          seconds: (performance.now() - started) / 1000,
          outcome,
        });
      }
    };
  }

  close(): void {
    for (const endpoint of this.#endpoints.values()) void endpoint.then((open) => open.close());
    this.#endpoints.clear();
  }

  async #find(step: PipelineStep, surroundings: Surroundings): Promise<Runner> {
    const { name } = step.functionRef;
    const given = this.options.functions?.get(name);
    if (given)
      return this.#external(name, this.#modules.get(name) ?? (await this.#remote(given, surroundings)));

    const installed = await surroundings.installedFunction(name);
    const builtIn = builtInFor(step, installed);
    if (builtIn) {
      const runners = once(this.#compiled, step, () => new Map());
      return once(runners, builtIn.name, async () => (builtIn.compile ?? (await builtIn.load()))(step.input));
    }
    const { packages } = this.options;
    if (packages && installed.package)
      return this.#packaged(name, packages.serve({ ...installed, package: installed.package }), surroundings);
    if (!installed.endpoint) {
      const address = `give ${packages ? 'a Function that names its package, ' : ''}its address with --function ${name}=HOST:PORT`;
      throw new NotRunning(
        builtInFor(step, { package: installed.package, isOffline: true })
          ? `function "${name}" is not running: ${address}, or use the built-in by annotating the Function with ${ANNOTATION.builtIn}: "true"`
          : `function "${name}" is neither built in nor running: ${address}, or its code with --function ${name}=FILE.js`,
      );
    }
    const tls = await installed.tls?.();
    // A request carries secrets, so it is sent in plain text only where someone has asked for that.
    if (!this.options.tlsDir && !tls?.client)
      throw new Fault(`function "${name}" needs a client certificate, and none was given`);
    return this.#external(name, await this.#remote(installed.endpoint, surroundings, tls, installed.package));
  }

  async #packaged(
    name: string,
    serving: Promise<ServedFunction>,
    surroundings: Surroundings,
  ): Promise<Runner> {
    const { address, ended } = await serving.catch((error) => {
      throw new NotRunning(`function "${name}": ${messageOf(error)}`);
    });
    const run = this.#external(name, await this.#remote(address, surroundings));
    // A crash drops the connection a moment before its cause is known.
    return async (request) => {
      try {
        return await run(request);
      } catch (error) {
        const outcome = await Promise.race([ended, sleep(CRASH_NOTICE_MS)]);
        throw outcome ? new Fault(`function "${name}" stopped during the call (${outcome})`) : error;
      }
    };
  }

  async #remote(
    address: string,
    { callsAfresh }: Surroundings,
    tls?: FunctionTls,
    code = '',
  ): Promise<External> {
    const { tlsDir, serviceAddress } = this.options;
    const endpoint = await once(this.#endpoints, address, async () => {
      const { Endpoint } = await import('../remote/endpoint.ts');
      const service = serviceAt(address);
      const serverName = `${service?.name}.${service?.namespace}`;
      const target = service && serviceAddress?.(serverName, RUNTIME_PORT);
      return new Endpoint(address, target ? { target, serverName } : undefined);
    });
    return {
      async call(request, timeoutMs) {
        const security = tlsDir ? { ...tls, client: readTlsFiles(tlsDir) } : tls;
        return callsAfresh
          ? endpoint.call(request, timeoutMs, security)
          : endpoint.callOrRecall(code, request, timeoutMs, security);
      },
    };
  }

  #external(name: string, external: External): Runner {
    return (request) =>
      external.call(request, this.options.timeoutMs ?? DEFAULT_TIMEOUT_MS).catch((error) => {
        throw new Fault(`function "${name}": ${messageOf(error)}`);
      });
  }
}
