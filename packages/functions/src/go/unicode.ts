// Go maps one character to one character, so `ß` stays as it is where JavaScript would give `SS`.

const single = (mapped: string, original: string) => (mapped.length === original.length ? mapped : original);

/** Greek letters with a iota beneath, whose capitals JavaScript writes as two letters. */
const IOTA_BENEATH = /[\u1f80-\u1f87\u1f90-\u1f97\u1fa0-\u1fa7]|([\u1fb3\u1fc3\u1ff3])/;
const DIGRAPH_TITLES = ['ǅ', 'ǈ', 'ǋ', 'ǲ'];

export function upperOf(char: string): string {
  const greek = IOTA_BENEATH.exec(char);
  if (greek) return String.fromCharCode(char.charCodeAt(0) + (greek[1] ? 9 : 8));
  return single(char.toUpperCase(), char);
}

export const lowerOf = (char: string): string => (char === 'İ' ? 'i' : single(char.toLowerCase(), char));

export function titleOf(char: string): string {
  if (/\p{Script=Georgian}/u.test(char) && char < '\u1100') return char;
  return DIGRAPH_TITLES.find((title) => lowerOf(title) === lowerOf(char)) ?? upperOf(char);
}

export const isSpace = (char: string): boolean => /\p{White_Space}/u.test(char);
export const isPrintable = (char: string): boolean => /^[\p{L}\p{M}\p{N}\p{P}\p{S} ]$/u.test(char);

/** Takes characters off both ends for as long as they pass the test. */
export function trimWhile(text: string, test: (char: string) => boolean): string {
  let [start, end] = [0, text.length];
  const isPairAt = (index: number) => (text.codePointAt(index) ?? 0) > 0xffff;
  while (start < end) {
    const size = isPairAt(start) ? 2 : 1;
    if (!test(text.slice(start, start + size))) break;
    start += size;
  }
  while (end > start) {
    const size = isPairAt(end - 2) ? 2 : 1;
    if (!test(text.slice(end - size, end))) break;
    end -= size;
  }
  return text.slice(start, end);
}
