import type { PackageRunner, ServedFunction } from '@leafward/functions';
import { messageOf, once, UserError } from '@leafward/model';
import {
  type FunctionImage,
  functionImageOf,
  type Packaged,
  type RunningFunction,
} from './function-image.ts';
import type { Start } from './start-function.ts';

/** Runs functions from their packages for a command: each once, from its first call until `close`. */
export class PackagedFunctions implements PackageRunner {
  readonly #served = new Map<string, Promise<ServedFunction>>();
  readonly #started: Promise<RunningFunction>[] = [];
  #start?: Promise<Start>;

  constructor(private readonly onProgress: (message: string) => void) {}

  async serve(installed: Packaged): Promise<ServedFunction> {
    const wanted = functionImageOf(installed);
    const key = JSON.stringify(wanted);
    return once(this.#served, key, () =>
      this.#launch(wanted, () => this.#served.delete(key)).catch((cause) => {
        throw new UserError(`cannot run ${wanted.image}: ${messageOf(cause)}`, { cause });
      }),
    );
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.#started.splice(0).map(async (starting) => (await starting).stop()));
  }

  async #launch(wanted: FunctionImage, forget: () => void): Promise<ServedFunction> {
    // Most commands run no package, and should not pay for loading this.
    const loading = import('./start-function.ts');
    this.#start ??= loading.then(({ chooseStart }) => chooseStart(this.onProgress));
    const starting = this.#start.then((start) => start(wanted));
    this.#started.push(starting);
    const running = await starting;
    await (await loading).untilServing(running);
    // One that a request has brought down is started again for the next.
    void running.ended.then(forget);
    return { address: `127.0.0.1:${running.port}`, ended: running.ended };
  }
}
