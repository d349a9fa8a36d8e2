import { InvalidArgumentError, Option } from '@commander-js/extra-typings';
import type { Pairs } from '@leafward/authoring/render/options';
import { printableLines } from '@leafward/model';
import { PackagedFunctions } from '@leafward/sandbox/functions';

/** Collects an option that is written `KEY=VALUE` and may be repeated. */
export function collectPairs(text: string, earlier: Pairs | undefined): Pairs {
  const [, key, value] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (!key || !value) throw new InvalidArgumentError('Write it as KEY=VALUE.');
  return new Map(earlier).set(key, value);
}

export const functionOption = () =>
  new Option(
    '--function <name=target>',
    'run a function at HOST:PORT, or in process from a .js file (repeatable)',
  ).argParser(collectPairs);

/** For a command that runs functions from their packages. They end with it. */
export function withPackages<T>(use: (packages: PackagedFunctions) => Promise<T>): Promise<T> {
  const packages = new PackagedFunctions((line) => console.error(printableLines(line)));
  return use(packages).finally(() => packages.close());
}
