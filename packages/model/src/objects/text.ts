const escaped = (char: string) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Text with nothing left in it that a terminal would obey, but for line feeds and tabs. JSON stays the same JSON. */
export const printableLines = (text: string): string =>
  text.replace(/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu, escaped);

/** Text from the cluster, on one line, with nothing left in it that a terminal would obey. */
export const printable = (text: string): string =>
  printableLines(text.replace(/\s*\n\s*/g, ' ')).replaceAll('\t', escaped);

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;
