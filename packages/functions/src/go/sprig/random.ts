import { Fault } from '../../fault.ts';
import { type Bytes, toText, toUtf8 } from '../bytes.ts';
import { spend } from '../template/budget.ts';
import type { Run } from '../template/run.ts';
import { BIG_INT, fn, INT, type Library, STRING } from '../template/signature.ts';
import { int } from '../template/values.ts';

export function randomBytes(length: number, run: Run): Buffer {
  spend(300 + length);
  return run.host.random(length, run);
}

/** So many that no choice is noticeably likelier than another. */
const BYTES_PER_CHOICE = 6;

/** Numbers from 0 up to 1. */
export function randomFractions(count: number, run: Run): number[] {
  const bytes = randomBytes(count * BYTES_PER_CHOICE, run);
  return Array.from(
    { length: count },
    (_, index) => bytes.readUIntBE(index * BYTES_PER_CHOICE, BYTES_PER_CHOICE) / 256 ** BYTES_PER_CHOICE,
  );
}

const PRINTABLE = Array.from({ length: 95 }, (_, index) => String.fromCharCode(32 + index));

function randomText(allowed: RegExp) {
  const alphabet = PRINTABLE.filter((char) => allowed.test(char));
  return fn([INT], (length, run) =>
    randomFractions(Math.max(length, 0), run)
      .map((fraction) => alphabet[Math.floor(fraction * alphabet.length)])
      .join(''),
  );
}

function shuffle(text: Bytes, run: Run): Bytes {
  const chars = [...toText(text)];
  const ranked = randomFractions(chars.length, run).map((rank, index) => ({ rank, char: chars[index] }));
  return toUtf8(
    ranked
      .sort((a, b) => a.rank - b.rank)
      .map(({ char }) => char)
      .join(''),
  );
}

function uuid(run: Run): Bytes {
  const hex = randomBytes(16, run).toString('hex');
  const variant = '89ab'[Number.parseInt(hex.charAt(16), 16) % 4];
  return hex.replace(/(.{8})(.{4}).(.{3}).(.{3})/, `$1-$2-4$3-${variant}$4-`);
}

export const RANDOM: Library = {
  randAlphaNum: randomText(/[a-z\d]/i),
  randAlpha: randomText(/[a-z]/i),
  randNumeric: randomText(/\d/),
  randAscii: randomText(/./),
  randBytes: fn([INT], (length, run) => {
    if (length < 0) throw new Fault('the count is negative');
    return randomBytes(length, run).toString('base64');
  }),
  randInt: fn([BIG_INT, BIG_INT], (min, max, run) => {
    if (max <= min) throw new Fault('the maximum must be above the minimum');
    return int(min + (BigInt(`0x${randomBytes(16, run).toString('hex')}`) % (max - min)));
  }),
  shuffle: fn([STRING], shuffle),
  uuidv4: fn([], uuid),
};
