import type { Finding, Remedy } from '@leafward/teardown';
import { join } from 'shlex';
import type { Catalog } from './catalog.ts';
import type { ObjectOptions } from './resolve.ts';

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

/** A remedy as documents have it. */
export type Command = Readonly<{ purpose: string; command: string }>;

export const commandsOf = (remedies: readonly Remedy[], spell: Spell): Command[] =>
  remedies.map((remedy) => ({ purpose: remedy.purpose, command: spell(remedy) }));

export type SpelledFinding = Omit<Finding, 'remedies' | 'causes'> &
  Readonly<{ remedies: readonly Command[]; causes: readonly SpelledFinding[] }>;

/** For JSON and YAML. */
export const spelledOut = ({ remedies, causes, ...rest }: Finding, spell: Spell): SpelledFinding => ({
  ...rest,
  remedies: commandsOf(remedies, spell),
  causes: causes.map((cause) => spelledOut(cause, spell)),
});
