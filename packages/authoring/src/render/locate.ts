import { parseFieldPath } from '@leafward/functions';
import { digArray, digString } from '@leafward/model';
import type { CompositionSpec } from '@leafward/model/api';
import type { Located } from '../files/manifests.ts';

const IN_STEP = /^pipeline step "(.*?)"(?:: )?/;
const FIELD = /^(?:resources|patchSets|environment|rules|spec|pipeline)(?:\.\w+|\[\d+\]){0,20}(?=: )/;

/** Puts file and line before a message of the composer, which starts with a step or a field where it has one. */
export function locateMessage(
  file: Located,
  { pipeline }: CompositionSpec,
  message: string,
  step?: string,
): string {
  const text = step === undefined ? message : `pipeline step "${step}": ${message}`;
  const [prefix = '', name] = IN_STEP.exec(text) ?? [];
  const field = FIELD.exec(text.slice(prefix.length))?.[0];
  const index = pipeline?.findIndex((it) => it.step === name) ?? -1;
  const parent = index < 0 ? ['spec'] : ['spec', 'pipeline', index, ...(field ? ['input'] : [])];
  return `${file.where([...parent, ...(field ? parseFieldPath(field) : [])])}: ${text}`;
}

/** Puts file and line before a message that starts with a resource: those of its template, if it has one. */
export function locateResource(file: Located, { pipeline = [] }: CompositionSpec, message: string): string {
  const name = /^resource "(.*?)": /.exec(message)?.[1];
  const parents = [['spec'], ...pipeline.map((_, index) => ['spec', 'pipeline', index, 'input'])];
  const inputs = [file.object.spec, ...pipeline.map(({ input }) => input)];
  const [path = ['spec']] = parents.flatMap((parent, step) => {
    const index = digArray(inputs[step], 'resources').findIndex(
      (it) => name && digString(it, 'name') === name,
    );
    return index < 0 ? [] : [[...parent, 'resources', index]];
  });
  return `${file.where(path)}: ${message}`;
}
