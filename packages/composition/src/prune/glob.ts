const WILDCARDS: Readonly<Record<string, string>> = { '*': '.*', '?': '.' };

/** `*` stands for any text, and `?` for one character. A resource name is no path, so `/` is not special. */
export function matchesGlob(pattern: string, name: string): boolean {
  const source = pattern
    .replace(/\*+/g, '*')
    .replace(/[\\^$.*+?()[\]{}|]/g, (character) => WILDCARDS[character] ?? `\\${character}`);
  return new RegExp(`^${source}$`, 'su').test(name);
}
