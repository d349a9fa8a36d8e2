import { type Bytes, bufferOf, bytesOf } from './bytes.ts';

export const encodeBase64 = (bytes: Bytes): string => bufferOf(bytes).toString('base64');

/** Where the text is wrong, `bytes` has what came before the fault, and `faultAt` the offset that Go reports. */
export type Decoded = Readonly<{ bytes: Bytes; faultAt?: number }>;

/** Strict about its alphabet and its padding, unlike Node's decoder. Line breaks are skipped. */
export function decodeBase64(text: string): Decoded {
  const end = text.search(/[^A-Za-z\d+/\r\n]|$/);
  const digits = text.slice(0, end).replace(/[\r\n]/g, '');
  const spare = digits.length % 4;
  const upTo = (length: number) => bytesOf(Buffer.from(digits.slice(0, length), 'base64'));
  const broken = (faultAt: number) => ({ bytes: upTo(digits.length - spare), faultAt });
  if (end === text.length) return spare ? broken(end - spare) : { bytes: upTo(digits.length) };
  if (text[end] !== '=' || spare < 2) return broken(end);

  const afterPad = (at: number) => at + 1 + text.slice(at + 1).search(/[^\r\n]|$/);
  let next = afterPad(end);
  if (spare === 2 && text[next] !== '=') return broken(next === text.length ? next : next - 1);
  if (spare === 2) next = afterPad(next);
  return { bytes: upTo(digits.length), faultAt: next < text.length ? next : undefined };
}
