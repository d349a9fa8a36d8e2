const WORD = /[a-z0-9]/i;

/** The text with each name, where it stands as a word, replaced by its position among the names. */
export function withoutNames(text: string, names: readonly string[]): string {
  const present = names.filter((name) => name && text.includes(name));
  return present
    .sort((a, b) => b.length - a.length)
    .reduce(
      (rest, name) =>
        rest.replaceAll(name, (found: string, at: number) =>
          WORD.test(rest.charAt(at - 1) + rest.charAt(at + name.length))
            ? found
            : String.fromCodePoint(0xe000 + names.indexOf(name)),
        ),
      text,
    );
}

/** Equal for two values that differ only in these names. */
export const signatureOf = (value: unknown, names: readonly string[]): string =>
  JSON.stringify(value, (_, item) => (typeof item === 'string' ? withoutNames(item, names) : item));
