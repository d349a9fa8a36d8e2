import type { JsonObject } from '@leafward/model';
import * as z from 'zod';
import { each, Fault, parseShape } from '../../fault.ts';
import type { Delimiters } from '../../go/template/lex.ts';
import type { MissingKey } from '../../go/template/run.ts';
import { Unsupported } from '../../go/unsupported.ts';
import { environmentIn } from '../environment.ts';

const text = z.string().nullish();

const INPUT = z.strictObject({
  apiVersion: text,
  kind: text,
  metadata: z.unknown().optional(),
  source: z.enum(['Inline', 'Environment', 'FileSystem']),
  inline: z.strictObject({ template: text, templates: z.array(z.string()).nullish() }).nullish(),
  environment: z.strictObject({ key: text }).nullish(),
  fileSystem: z.strictObject({ dirPath: text }).nullish(),
  delims: z.strictObject({ left: text, right: text }).nullish(),
  options: z.array(z.string()).nullish(),
  ttl: text,
});

/** One string of the input. Several are parsed as one, each in a YAML document of its own. */
export type Part = Readonly<{ field: string; text: string }>;

export type Settings = Readonly<{
  source: Readonly<{ parts: readonly Part[] } | { environmentKey: string }>;
  delimiters: Delimiters;
  missingKey: MissingKey;
  ttl?: string;
}>;

const MISSING_KEY = new Map<string, MissingKey>([
  ['missingkey=default', 'invalid'],
  ['missingkey=invalid', 'invalid'],
  ['missingkey=zero', 'zero'],
  ['missingkey=error', 'error'],
]);

export function readSettings(input: JsonObject = {}): Settings {
  const given = parseShape(INPUT, input);
  const { left, right } = given.delims ?? {};
  const hasBoth = typeof left === 'string' && typeof right === 'string';
  const options = each('options', given.options, (option) => {
    const choice = MISSING_KEY.get(option);
    if (!choice) throw new Fault(`must be one of ${[...MISSING_KEY.keys()].join(', ')}`);
    return choice;
  });
  return {
    source: sourceOf(given),
    delimiters: { left: (hasBoth && left) || '{{', right: (hasBoth && right) || '}}' },
    missingKey: options.at(-1) ?? 'invalid',
    ttl: given.ttl ?? undefined,
  };
}

function sourceOf({ source, inline, environment }: z.output<typeof INPUT>): Settings['source'] {
  if (source === 'FileSystem')
    throw new Unsupported("the FileSystem source, whose files are in the function's pod", 'source');
  if (source === 'Environment') {
    if (!environment?.key) throw new Fault('is required', 'environment.key');
    return { environmentKey: environment.key };
  }
  if (inline?.template) return { parts: [{ field: 'inline.template', text: inline.template }] };
  if (!inline?.templates?.length) throw new Fault('needs template or templates', 'inline');
  return { parts: inline.templates.map((it, index) => ({ field: `inline.templates[${index}]`, text: it })) };
}

export function templateInEnvironment(context: JsonObject, key: string): string {
  const template = environmentIn(context)[key];
  if (typeof template !== 'string')
    throw new Fault(`the environment has no string "${key}"`, 'environment.key');
  return template;
}
