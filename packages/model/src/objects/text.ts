/** Text from the cluster, on one line, with nothing left in it that a terminal would obey. */
export const printable = (text: string): string =>
  text
    .replace(/\s*\n\s*/g, ' ')
    .replace(
      /[\p{Cc}\p{Bidi_Control}]/gu,
      (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;
