import { type Bytes, isAscii, toText, toUtf8 } from '../bytes.ts';
import { spend } from '../template/budget.ts';
import { fn, type Library, STRING } from '../template/signature.ts';
import { lowerOf, titleOf, upperOf } from '../unicode.ts';
import { Unsupported } from '../unsupported.ts';

function changed(bytes: Bytes, change: (text: string) => string): Bytes {
  spend(bytes.length * 2);
  return toUtf8(change(toText(bytes)));
}

const onText = (change: (text: string) => string) => fn([STRING], (bytes) => changed(bytes, change));
const lowered = (text: string) => text.replace(/./gsu, lowerOf);

const CONNECTOR = String.raw`\p{White_Space}_\-`;
/** Chinese characters have no case, and form words of their own. */
const HAN = String.raw`[\u3400-\u4d85\u4e00-\u9fcc\u{20000}-\u{2b81d}]`;
const SMALL = String.raw`(?:(?!\p{Lu}|${HAN})\p{L})`;

const WORD = new RegExp(
  [
    `(?<connector>[${CONNECTOR}]+)`,
    String.raw`(?<punctuation>\p{P}+)`,
    // The last of several capitals begins the next word: HTTP|Server.
    String.raw`(?<capital>\p{Lu}+(?=\p{Lu}${SMALL})|\p{Lu}{2,}|\p{Lu}${SMALL}*)`,
    `(?<small>${SMALL}+)`,
    String.raw`(?<number>\p{N}+)`,
    String.raw`(?:${HAN}|[^${CONNECTOR}\p{L}\p{N}\p{P}])+`,
  ].join('|'),
  'gu',
);

/** A number stays with the word before it (`http2-xx`), unless small letters follow it (`http-2xx`). */
function joinWords(text: string, connector: string): string {
  if (text.includes('\ufffd'))
    throw new Unsupported('changing the case of a text that has U+FFFD or is not UTF-8');
  spend(text.length * 4);
  const words = [...text.matchAll(WORD)];
  const kindAt = (index: number) => words[index]?.groups ?? {};
  const separates = (index: number) => !words[index] || kindAt(index).connector || kindAt(index).punctuation;
  let followsNumber = false;
  return words
    .map(([word], index) => {
      const kind = kindAt(index);
      const continues =
        (followsNumber && (kind.small || kind.number)) || (kind.number && !kindAt(index + 1).small);
      followsNumber = Boolean(kind.number || (followsNumber && kind.small));
      if (kind.connector) return connector.repeat(word.length);
      const joint = continues || separates(index) || separates(index - 1) ? '' : connector;
      return joint + (kind.capital ? lowered(word) : word);
    })
    .join('');
}

const LEADING_CONNECTORS = new RegExp(`^[${CONNECTOR}]*`, 'u');
const START_OF_WORD = new RegExp(
  String.raw`(?:^|[${CONNECTOR}])(?:(\p{Lu})(\p{Lu}*)|([^${CONNECTOR}]))`,
  'gu',
);

function pascalCase(text: string): string {
  const [lead = ''] = LEADING_CONNECTORS.exec(text) ?? [];
  // Sprig repeats the last character of a text that has only connectors.
  if (lead === text) return text + text.slice(-1);
  const word = (_: string, capital?: string, more = '', other = '') =>
    capital ? capital + lowered(more) : upperOf(other);
  return lead + text.slice(lead.length).replace(START_OF_WORD, word);
}

function swapCase(text: string): string {
  return text.replace(/(?<=^|\p{White_Space})(\p{Ll})|(\p{Ll})|[\p{Lu}\p{Lt}]/gu, (char, first, small) => {
    if (first) return titleOf(char);
    return small ? upperOf(char) : lowerOf(char);
  });
}

export const CASES: Library = {
  upper: fn([STRING], (it) =>
    isAscii(it) ? it.toUpperCase() : changed(it, (text) => text.replace(/./gsu, upperOf)),
  ),
  lower: fn([STRING], (it) => (isAscii(it) ? it.toLowerCase() : changed(it, lowered))),
  title: onText((text) => text.replace(/(?<=^|\p{White_Space}|(?=\p{ASCII})\W)./gsu, titleOf)),
  untitle: onText((text) => text.replace(/(?<=^|\p{White_Space})./gsu, lowerOf)),
  swapcase: onText(swapCase),
  camelcase: onText(pascalCase),
  snakecase: onText((text) => joinWords(text, '_')),
  kebabcase: onText((text) => joinWords(text, '-')),
};
