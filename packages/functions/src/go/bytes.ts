import { isUtf8 } from 'node:buffer';

/**
 * A Go string: one character for each of its bytes. Lengths, offsets, order and hashes are then Go's own, and a
 * string that is no UTF-8, such as a decoded key, loses nothing.
 */
export type Bytes = string;

const NOT_ASCII = /[\u0080-\uffff]/;
const SEQUENCE_OR_STRAY =
  /([\xc2-\xdf][\x80-\xbf]|(?:\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|[\xe1-\xec\xee\xef][\x80-\xbf])[\x80-\xbf]|(?:\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf]{2})|[\x80-\xff]/g;

/** In text, a byte that is no part of a character stands as this much above itself, which no character does. */
export const STRAY_BASE = 0xdc00;
export const STRAY_BYTE = /([\udc80-\udcff])/u;

export const isAscii = (text: string): boolean => !NOT_ASCII.test(text);
export const bufferOf = (bytes: Bytes): Buffer => Buffer.from(bytes, 'latin1');
export const bytesOf = (buffer: Uint8Array): Bytes => Buffer.from(buffer).toString('latin1');
export const isValidUtf8 = (bytes: Bytes): boolean => isAscii(bytes) || isUtf8(bufferOf(bytes));

export const toUtf8 = (text: string): Bytes => (isAscii(text) ? text : Buffer.from(text).toString('latin1'));

/** For working on characters. `encode` gives the same bytes back. */
export function decode(bytes: Bytes): string {
  if (isAscii(bytes)) return bytes;
  const buffer = bufferOf(bytes);
  if (isUtf8(buffer)) return buffer.toString();
  return bytes.replace(SEQUENCE_OR_STRAY, (found, sequence) =>
    sequence ? bufferOf(found).toString() : String.fromCharCode(STRAY_BASE + found.charCodeAt(0)),
  );
}

export function encode(text: string): Bytes {
  if (isAscii(text)) return text;
  return text
    .split(STRAY_BYTE)
    .map((part, index) => (index % 2 ? String.fromCharCode(part.charCodeAt(0) - STRAY_BASE) : toUtf8(part)))
    .join('');
}

/** As Go ranges over a string: each stray byte becomes U+FFFD. */
export const toText = (bytes: Bytes): string =>
  isAscii(bytes) ? bytes : decode(bytes).replace(/[\udc80-\udcff]/gu, '\ufffd');
