import type { Catalog } from '@leafward/inspect/catalog';
import type { ObjectOptions } from '@leafward/inspect/resolve';
import type { Finding, Remedy } from '@leafward/teardown';
import { join } from 'shlex';

export type Spell = (remedy: Remedy) => string;

/** Writes remedies as shell commands that reach the same cluster as the command that suggests them. */
export const spellFor =
  (catalog: Catalog, { kubeconfig, context }: ObjectOptions): Spell =>
  ({ program, verb, object, args }) =>
    join([
      program,
      ...verb.split(' '),
      `${catalog.typeOf(object)}/${object.name}`,
      ...(object.namespace ? ['-n', object.namespace] : []),
      ...args,
      ...(context ? ['--context', context] : []),
      ...(kubeconfig ? ['--kubeconfig', kubeconfig] : []),
    ]);

/** For JSON and YAML. */
export const spelledOut = ({ remedies, causes, ...rest }: Finding, spell: Spell): object => ({
  ...rest,
  remedies: remedies.map((remedy) => ({ purpose: remedy.purpose, command: spell(remedy) })),
  causes: causes.map((cause) => spelledOut(cause, spell)),
});
