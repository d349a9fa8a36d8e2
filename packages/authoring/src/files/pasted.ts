// What comes along when YAML is copied from a web page, a chat or a word processor. The parser's own message for
// it names no cause, and sometimes the text even parses, as something else than it looks like.
import { parseYaml, type YamlDocument, YamlError } from '@leafward/model/yaml';

const BLANK = String.raw`[\u00a0\u1680\u180e\u2000-\u200f\u202f\u205f\u2060\u3000]`;
const KEY = String.raw`["']?[\w./-]+["']?`;
const LEAD = String.raw`^[ \t-]*(?:${KEY} *: *)?`;

const codeOf = (character: string) =>
  `U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`;
const blank = (character: string) =>
  `${character === '\u00a0' ? 'a no-break space' : 'an invisible character'} (${codeOf(character)}) is no white space in YAML: type a plain space, or put the text in quotes`;

type Sign = Readonly<{ pattern: RegExp; cause(found: string): string; parses?: true }>;

const SIGNS: readonly Sign[] = [
  {
    pattern: /^ {0,3}(```|~~~)/,
    cause: () => 'a Markdown code fence is no YAML: keep only the lines between the fences',
  },
  {
    pattern: new RegExp(`${LEAD}(?:${KEY})?(${BLANK})(?: *:| *$|(?<![\\w'"].))`),
    cause: blank,
    parses: true,
  },
  { pattern: new RegExp(`^[^#"']*?(${BLANK})\\s*(?:#|$)`), cause: blank, parses: true },
  { pattern: new RegExp(`^[^#"']*?[{[,](?:[^#"']*[:,])? *(${BLANK})`), cause: blank, parses: true },
  {
    pattern: /^ *([\u2010-\u2015\u2212\u2022]) /,
    cause: (found) => `a list item begins with "-", not with ${codeOf(found)}`,
    parses: true,
  },
  { pattern: /^(<{7}|>{7}) /, cause: () => 'a merge conflict is not resolved' },
  { pattern: /^ *(\t)/, cause: () => 'a tab cannot indent YAML: use spaces' },
];

function findSigns(text: string, signs: readonly Sign[]) {
  return text.split(/\r?\n/).flatMap((line, index) =>
    signs.flatMap(({ pattern, cause }) => {
      const found = pattern.exec(line.slice(0, 1000))?.[1];
      return found ? { line, number: index + 1, cause: cause(found) } : [];
    }),
  );
}

/** `parseYaml`, for a file that a person wrote. */
export function parseTypedYaml(text: string, file: string): YamlDocument[] {
  let documents: YamlDocument[];
  try {
    documents = parseYaml(text, file);
  } catch (error) {
    if (!(error instanceof YamlError)) throw error;
    // The parser may stumble only a few lines later, or on prose before a fence.
    const sign = findSigns(text, SIGNS).find(
      ({ number, line }) => /^(```|~~~|<{7})/.test(line) || (number <= error.line && number > error.line - 4),
    );
    throw sign ? new YamlError(file, sign.number, sign.cause) : error;
  }
  if (!/[\u00a0-\u3000]/.test(text)) return documents;
  // Inside quotes or a block of text, any character may be meant.
  const sign = findSigns(
    text,
    SIGNS.filter(({ parses }) => parses),
  ).find(({ number }) => !documents[0]?.isInText(number));
  if (sign) throw new YamlError(file, sign.number, sign.cause);
  return documents;
}
