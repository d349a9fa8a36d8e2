import { fieldName, parseFieldPath } from '@leafward/functions';
import { digArray, digString } from '@leafward/model';
import type { Path } from '@leafward/model/yaml';
import type { Composition } from './platform.ts';

const IN_STEP = /^pipeline step "(.*?)"(?:: )?/;
const FIELD = /^(?:resources|patchSets|environment|rules|spec|pipeline)(?:\.\w+|\[\d+\]){0,20}(?=: )/;

/** Puts file and line before a message of the composer, which starts with a step or a field where it has one. */
export function locateMessage({ where, spec }: Composition, message: string, step?: string): string {
  const text = step === undefined ? message : `pipeline step "${step}": ${message}`;
  const [prefix = '', name] = IN_STEP.exec(text) ?? [];
  const field = FIELD.exec(text.slice(prefix.length))?.[0];
  const index = spec.pipeline?.findIndex((it) => it.step === name) ?? -1;
  const parent = index < 0 ? ['spec'] : ['spec', 'pipeline', index, ...(field ? ['input'] : [])];
  return `${where([...parent, ...(field ? parseFieldPath(field) : [])])}: ${text}`;
}

/** An input that the built-in function does not understand may be meant for a fork of it, or for a newer release. */
export function withForkHint({ spec }: Composition, message: string): string {
  const [, stepName, index] =
    /^(?:pipeline step "(.*?)": (?!function ")|spec\.pipeline\[(\d+)\]\.input)/.exec(message) ?? [];
  const step = spec.pipeline?.find((it, at) => it.step === stepName || String(at) === index);
  if (!step || !/: (unknown field|expected (one of|"))/.test(message)) return message;
  const { name } = step.functionRef;
  return `${message} (Leafward's built-in function read this input; to use a fork or a newer release, run it and add --function ${name}=HOST:PORT)`;
}

/** `file:line: resource "name": field: cause`. The line is in the resource's template, or else that of the pipeline. */
export function locateResource(
  { where, object, spec }: Composition,
  name: string,
  cause: string,
  field: Path = [],
): string {
  const { pipeline = [] } = spec;
  const parents = [['spec'], ...pipeline.map((_, index) => ['spec', 'pipeline', index, 'input'])];
  const inputs = [object.spec, ...pipeline.map(({ input }) => input)];
  const [path = ['spec', 'pipeline']] = parents.flatMap((parent, step) => {
    const index = digArray(inputs[step], 'resources').findIndex((it) => digString(it, 'name') === name);
    return index < 0
      ? []
      : [[...parent, 'resources', index, ...(field.length > 0 ? ['base', ...field] : [])]];
  });
  return [where(path), `resource "${name}"`, fieldName(field), cause].filter(Boolean).join(': ');
}
