import type { PackageRunner } from '@leafward/functions';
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
  readonly #addresses = new Map<string, Promise<string>>();
  readonly #started: Promise<RunningFunction>[] = [];
  #start?: Promise<Start>;

  constructor(private readonly onProgress: (message: string) => void) {}

  async addressOf(installed: Packaged): Promise<string> {
    const wanted = functionImageOf(installed);
    const key = JSON.stringify(wanted);
    return once(this.#addresses, key, () =>
      this.#serve(wanted, () => this.#addresses.delete(key)).catch((cause) => {
        throw new UserError(`cannot run ${wanted.image}: ${messageOf(cause)}`, { cause });
      }),
    );
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.#started.splice(0).map(async (starting) => (await starting).stop()));
  }

  async #serve(wanted: FunctionImage, forget: () => void): Promise<string> {
    // Most commands run no package, and should not pay for loading this.
    const loading = import('./start-function.ts');
    this.#start ??= loading.then(({ chooseStart }) => chooseStart(this.onProgress));
    const starting = this.#start.then((start) => start(wanted));
    this.#started.push(starting);
    const running = await starting;
    await (await loading).untilServing(running);
    // One that a request has brought down is started again for the next.
    void running.ended.then(forget);
    return `127.0.0.1:${running.port}`;
  }
}
