const MARK = /\[leafward: ([^\s\]]+)\]/g;

/** For services whose only place for a mark is free text. It goes last, so the text cannot outrank it. */
export const withMark = (text: string, owner: string): string => `${text} [leafward: ${owner}]`.trim();

export const markIn = (text: string): string | undefined => [...text.matchAll(MARK)].at(-1)?.[1];

export const withoutMark = (text: string): string => text.replace(MARK, '').trim();
