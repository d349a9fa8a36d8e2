import { createHash } from 'node:crypto';
import { at, Fault, need } from '../fault.ts';
import { sprintf, withinLimit } from '../go/sprintf.ts';
import { goJson } from '../go/types.ts';
import { goText } from '../go/verbs.ts';
import { compileRegexp } from '../regexp.ts';
import { describeType } from '../values.ts';
import type { Compiler } from './compiler.ts';
import type { Settings, Transform } from './transforms.ts';

type TextTransform = (input: unknown) => string;

export function compileString(settings: Settings<'string'>, compiler: Compiler): Transform {
  const transform = compileByType(settings, compiler);
  return (input) => {
    const text = transform(input);
    withinLimit(text.length);
    return text;
  };
}

function compileByType(settings: Settings<'string'>, { dialect }: Compiler): TextTransform {
  switch (settings.type ?? 'Format') {
    case 'Format': {
      const format = need(settings, 'fmt');
      return (input) => sprintf(format, [input]);
    }
    case 'Convert':
      return CONVERSIONS[need(settings, 'convert')];
    case 'TrimPrefix': {
      const prefix = need(settings, 'trim');
      return onText((text) => (text.startsWith(prefix) ? text.slice(prefix.length) : text));
    }
    case 'TrimSuffix': {
      const suffix = need(settings, 'trim');
      return onText((text) => (text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text));
    }
    case 'Regexp': {
      const { match, group } = need(settings, 'regexp');
      const search = at('regexp.match', () => compileRegexp(match));
      return onText((text) => {
        const found = search(text)?.[group ?? 0];
        if (found === undefined)
          throw new Fault(`the value has no match for group ${group ?? 0} of ${match}`);
        return found;
      });
    }
    case 'Join': {
      const separator = need(settings, 'join').separator ?? '';
      const residue = dialect.joinLeavesSeparator ? Buffer.from(separator).subarray(0, -1).toString() : '';
      return (input) => {
        if (!Array.isArray(input)) throw new Fault(`needs an array, but got ${describeType(input)}`);
        return input.length === 0 ? '' : join(input.map(goText), separator) + residue;
      };
    }
    case 'Replace': {
      const { search, replace } = need(settings, 'replace');
      return onText((text) => join(text.split(search), replace ?? ''));
    }
  }
}

function join(parts: readonly string[], separator: string): string {
  withinLimit((parts.length - 1) * separator.length);
  return parts.join(separator);
}

const onText =
  (change: (text: string) => string): TextTransform =>
  (input) =>
    change(goText(input));

const bytesOf = (input: unknown): Buffer => Buffer.from(typeof input === 'string' ? input : goJson(input));

const hash =
  (algorithm: string): TextTransform =>
  (input) =>
    createHash(algorithm).update(bytesOf(input)).digest('hex');

function adler32(input: unknown): string {
  const MODULUS = 65521;
  let [low, high] = [1, 0];
  for (const byte of bytesOf(input)) {
    low = (low + byte) % MODULUS;
    high = (high + low) % MODULUS;
  }
  return String(high * 2 ** 16 + low);
}

function fromBase64(text: string): string {
  const packed = text.replace(/[\r\n]/g, '');
  if (packed.length % 4 !== 0 || !/^[A-Za-z0-9+/]*={0,2}$/.test(packed)) {
    throw new Fault('the value is not valid base64');
  }
  return Buffer.from(packed, 'base64').toString();
}

// Go changes case one character at a time, and never into several: ß stays ß.
const toUpper = (char: string) => (char.toUpperCase().length === char.length ? char.toUpperCase() : char);
const toLower = (char: string) => char.toLowerCase().slice(0, char.length);

const CONVERSIONS: Record<NonNullable<Settings<'string'>['convert']>, TextTransform> = {
  ToUpper: onText((text) => Array.from(text, toUpper).join('')),
  ToLower: onText((text) => Array.from(text, toLower).join('')),
  ToBase64: onText((text) => Buffer.from(text).toString('base64')),
  FromBase64: onText(fromBase64),
  ToJson: goJson,
  ToSha1: hash('sha1'),
  ToSha256: hash('sha256'),
  ToSha512: hash('sha512'),
  ToAdler32: adler32,
};
