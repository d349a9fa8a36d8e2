import { createHash } from 'node:crypto';
import { base32 } from 'rfc4648';
import { decodeBase64, encodeBase64 } from '../base64.ts';
import { type Bytes, bufferOf, bytesOf } from '../bytes.ts';
import { spend, spendOnItems } from '../template/budget.ts';
import { JsonFault, readJson, writeJson } from '../template/json.ts';
import { ANY, type Func, fn, type Library, STRING } from '../template/signature.ts';
import type { Value } from '../template/values.ts';
import { Unsupported } from '../unsupported.ts';

const digest = (algorithm: string) =>
  fn([STRING], (text) => {
    spend(30);
    return createHash(algorithm).update(text, 'latin1').digest('hex');
  });

const ADLER_MODULUS = 65_521;

function adler32(text: Bytes): number {
  spendOnItems(text.length);
  let [low, high] = [1, 0];
  for (const byte of bufferOf(text)) {
    low = (low + byte) % ADLER_MODULUS;
    high = (high + low) % ADLER_MODULUS;
  }
  return high * 2 ** 16 + low;
}

function decodeBase32(text: Bytes): Bytes {
  spend(text.length);
  const digits = text.replace(/[\r\n]/g, '');
  if (digits.length % 8 !== 0 || !/^[A-Z2-7]*(?:=|={3,4}|={6})?$/.test(digits) || /^=/.test(digits))
    throw new Unsupported('decoding what is not base32, for which Sprig gives its complaint as the result');
  return bytesOf(base32.parse(digits, { loose: true }));
}

/** The form without `must`, which gives this value where the other fails. */
const lenient = (strict: Func, fallback: Value): Func => ({
  ...strict,
  call(args, run) {
    try {
      return strict.call(args, run);
    } catch (error) {
      if (error instanceof JsonFault) return fallback;
      throw error;
    }
  },
});

const mustFromJson = fn([STRING], (text) => readJson(text));
const mustToJson = fn([ANY], (value) => writeJson(value));
const mustToPrettyJson = fn([ANY], (value) => writeJson(value, { indents: true }));
const mustToRawJson = fn([ANY], (value) => writeJson(value, { keepsHtml: true }));

export const ENCODINGS: Library = {
  mustFromJson,
  mustToJson,
  mustToPrettyJson,
  mustToRawJson,
  fromJson: lenient(mustFromJson, null),
  toJson: lenient(mustToJson, ''),
  toPrettyJson: lenient(mustToPrettyJson, ''),
  toRawJson: mustToRawJson,

  b64enc: fn([STRING], encodeBase64),
  b64dec: fn([STRING], (text) => {
    spend(10);
    const { bytes, faultAt } = decodeBase64(text);
    return faultAt === undefined ? bytes : `illegal base64 data at input byte ${faultAt}`;
  }),
  b32enc: fn([STRING], (text) => {
    spend(text.length);
    return base32.stringify(bufferOf(text));
  }),
  b32dec: fn([STRING], decodeBase32),

  sha1sum: digest('sha1'),
  sha256sum: digest('sha256'),
  sha512sum: digest('sha512'),
  adler32sum: fn([STRING], (text) => String(adler32(text))),
};
