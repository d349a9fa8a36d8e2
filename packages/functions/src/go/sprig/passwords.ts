import { createCipheriv, createDecipheriv, createHash, createHmac, scrypt } from 'node:crypto';
import { Fault } from '../../fault.ts';
import { decodeBase64 } from '../base64.ts';
import { type Bytes, bufferOf, bytesOf, decode, isValidUtf8 } from '../bytes.ts';
import { spend } from '../template/budget.ts';
import { show } from '../template/print.ts';
import type { Run } from '../template/run.ts';
import { fn, integerParameter, type Library, STRING } from '../template/signature.ts';
import type { Value } from '../template/values.ts';
import { Unsupported } from '../unsupported.ts';
import { randomBytes } from './random.ts';

/** For a salt or an IV, which stays the same only while what it protects does. */
const nonceFor = (secret: Bytes, run: Run) =>
  createHash('sha256').update(randomBytes(32, run)).update(secret, 'latin1').digest().subarray(0, 16);

const BCRYPT_COST = 10;
const BCRYPT_MAX_BYTES = 72;

function bcrypt(password: Bytes, run: Run): Value {
  if (password.length > BCRYPT_MAX_BYTES)
    return 'failed to encrypt string with bcrypt: bcrypt: password length exceeds 72 bytes';
  if (!isValidUtf8(password)) throw new Unsupported('hashing a password that is not UTF-8');
  const salt = nonceFor(password, run);
  return run.host.slow(['bcrypt', bytesOf(salt)], async () => {
    const { encodeBase64, hash } = await import('bcryptjs');
    return hash(decode(password), `$2a$${BCRYPT_COST}$${encodeBase64(salt, salt.length)}`);
  });
}

// The Master Password algorithm, version 3. Each letter of a shape stands for a class of characters.
const SCOPE = Buffer.from('com.lyndir.masterpassword');
const [VOWELS, CONSONANTS, DIGITS] = ['aeiou', 'bcdfghjklmnpqrstvwxyz', '0123456789'];
const LETTERS = VOWELS.toUpperCase() + VOWELS + CONSONANTS.toUpperCase() + CONSONANTS;
const CLASSES: Readonly<Record<string, string>> = {
  ...{ v: VOWELS, c: CONSONANTS, C: CONSONANTS.toUpperCase(), a: LETTERS, n: DIGITS },
  ...{ o: "@&%?,=[]_:-+*$#!'^~;()/.", x: `${LETTERS}${DIGITS}!@#$%^&*()` },
};
/** Three syllables, each ending in a vowel or a consonant, with a digit and a symbol behind one of them. */
const LONG_SHAPES = ['vvv', 'cvv', 'vcv', 'vvc', 'ccv', 'vcc', 'cvc'].flatMap((endings) =>
  [0, 1, 2].map((marked) =>
    [...endings].map((end, index) => `Cvc${end}${index === marked ? 'no' : ''}`).join(''),
  ),
);
const SHAPES = new Map([
  ['maximum', [`ano${'x'.repeat(17)}`, `a${'x'.repeat(17)}no`]],
  ['long', LONG_SHAPES],
  ['medium', ['CvcnoCvc', 'CvcCvcno']],
  ['short', ['Cvcn']],
  ['basic', ['aaanaaan', 'aannaaan', 'aaannaaa']],
  ['pin', ['nnnn']],
]);

function uint32(value: number): Buffer {
  const buffer = Buffer.alloc(4);
  buffer.writeUInt32BE(value);
  return buffer;
}

const scoped = (name: Bytes) => Buffer.concat([SCOPE, uint32(name.length), bufferOf(name)]);

function derivePassword(
  counter: bigint,
  type: Bytes,
  password: Bytes,
  user: Bytes,
  site: Bytes,
  run: Run,
): Bytes {
  if (counter < 0n) throw new Fault('the counter is negative');
  const shapes = SHAPES.get(type);
  if (!shapes) return `cannot find password template ${type}`;
  const key = run.host.slow(
    ['scrypt', password, user],
    () =>
      new Promise((resolve, reject) =>
        scrypt(
          bufferOf(password),
          scoped(user),
          64,
          { N: 2 ** 15, r: 8, p: 2, maxmem: 2 ** 26 },
          (error, derived) => (error ? reject(error) : resolve(bytesOf(derived))),
        ),
      ),
  );
  const message = Buffer.concat([scoped(site), uint32(Number(BigInt.asUintN(32, counter)))]);
  const seed = createHmac('sha256', bufferOf(show(key)))
    .update(message)
    .digest();
  const choose = (choices: ArrayLike<string>, index: number) =>
    choices[seed.readUInt8(index) % choices.length] ?? '';
  return choose(shapes, 0).replace(/./g, (letter, index) => choose(CLASSES[letter] ?? '', index + 1));
}

const AES_BLOCK = 16;
const aesKey = (password: Bytes) => bufferOf(password.slice(0, 32).padEnd(32, '\0'));

function encrypt(password: Bytes, text: Bytes, run: Run): Bytes {
  if (!text) return '';
  const iv = nonceFor(text, run);
  const cipher = createCipheriv('aes-256-cbc', aesKey(password), iv);
  return Buffer.concat([iv, cipher.update(bufferOf(text)), cipher.final()]).toString('base64');
}

function decrypt(password: Bytes, encoded: Bytes): Bytes {
  if (!encoded) return '';
  spend(100);
  const { bytes, faultAt } = decodeBase64(encoded);
  if (faultAt !== undefined || bytes.length <= AES_BLOCK || bytes.length % AES_BLOCK !== 0)
    throw new Fault('the text was not made by encryptAES');
  const data = bufferOf(bytes);
  // Sprig reads only the last byte of the padding.
  const cipher = createDecipheriv(
    'aes-256-cbc',
    aesKey(password),
    data.subarray(0, AES_BLOCK),
  ).setAutoPadding(false);
  const padded = cipher.update(data.subarray(AES_BLOCK));
  const length = padded.length - padded.readUInt8(padded.length - 1);
  if (length < 0) throw new Fault('the password is wrong');
  return bytesOf(padded.subarray(0, length));
}

export const PASSWORDS: Library = {
  bcrypt: fn([STRING], bcrypt),
  htpasswd: fn([STRING, STRING], (user, password, run) =>
    user.includes(':') ? `invalid username: ${user}` : `${user}:${bcrypt(password, run)}`,
  ),
  derivePassword: fn([integerParameter('uint32'), STRING, STRING, STRING, STRING], derivePassword),
  encryptAES: fn([STRING, STRING], encrypt),
  decryptAES: fn([STRING, STRING], decrypt),
};
