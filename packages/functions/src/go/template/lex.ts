import { TemplateError } from './syntax.ts';

export type Delimiters = Readonly<{ left: string; right: string }>;

export type Token = Readonly<{
  /** `open` and `close` are the delimiters. A `mark` is punctuation, such as `|` or `:=`. */
  kind: 'text' | 'open' | 'close' | 'end' | (typeof PATTERNS)[number][0];
  text: string;
  at: number;
  followsSpace: boolean;
}>;

const NAME = String.raw`[\p{L}\p{Nd}_]*`;
const NUMBER = String.raw`[+-]?(?:0[xX][\da-fA-F_]*(?:\.[\da-fA-F_]*)?(?:[pP][+-]?[\d_]*)?|[\d_]*(?:\.[\d_]*)?(?:[eE][+-]?[\d_]*)?)`;

const PATTERNS = [
  ['field', new RegExp(String.raw`\.(?!\d)${NAME}`, 'uy')],
  ['variable', new RegExp(String.raw`\$${NAME}`, 'uy')],
  ['number', new RegExp(String.raw`(?=[\d.+-])${NUMBER}${NAME}`, 'uy')],
  ['word', new RegExp(String.raw`[\p{L}\p{Nd}_]${NAME}`, 'uy')],
  ['string', /"[^"\\\n]*(?:\\[^\n][^"\\\n]*)*"|`[^`]*`/y],
  ['character', /'[^'\\\n]*(?:\\[^\n][^'\\\n]*)*'/y],
  ['mark', /:=|[=|(),]/y],
] as const;

const isSpace = (char: string | undefined) => char === ' ' || char === '\n' || char === '\t' || char === '\r';

/** Splits a template into text and the tokens of its actions. Comments and trimmed space are dropped. */
export const lex = (source: string, delimiters: Delimiters): Token[] => new Lexer(source, delimiters).all();

class Lexer {
  readonly #tokens: Token[] = [];
  #position = 0;

  constructor(
    private readonly source: string,
    private readonly delimiters: Delimiters,
  ) {}

  all(): Token[] {
    const { source } = this;
    const { left } = this.delimiters;
    for (let open = source.indexOf(left); open >= 0; open = source.indexOf(left, this.#position)) {
      const inside = open + left.length;
      const trims = source[inside] === '-' && isSpace(source[inside + 1]);
      let end = open;
      while (trims && end > this.#position && isSpace(source[end - 1])) end--;
      this.#text(end);
      this.#position = trims ? inside + 2 : inside;
      if (source.startsWith('/*', this.#position)) this.#comment(open);
      else this.#action(open);
    }
    this.#text(source.length);
    this.#add('end', '', source.length);
    return this.#tokens;
  }

  #add(kind: Token['kind'], text: string, at: number, followsSpace = false): void {
    this.#tokens.push({ kind, text, at, followsSpace });
  }

  #text(end: number): void {
    if (end > this.#position) this.#add('text', this.source.slice(this.#position, end), this.#position);
  }

  #comment(open: number): void {
    const end = this.source.indexOf('*/', this.#position + 2);
    if (end < 0) throw new TemplateError('unclosed comment', open);
    this.#position = end + 2;
    if (!this.#closes())
      throw new TemplateError('a comment must end right before the closing delimiter', end);
  }

  #action(open: number): void {
    const { left, right } = this.delimiters;
    this.#add('open', left, open);
    for (let followsSpace = false; ; ) {
      const at = this.#position;
      if (this.#closes()) {
        this.#add('close', right, at, followsSpace);
        return;
      }
      if (at >= this.source.length) throw new TemplateError('unclosed action', open);
      const isBlank = isSpace(this.source[at]);
      if (isBlank) this.#position++;
      else this.#token(followsSpace);
      followsSpace = isBlank;
    }
  }

  /** Moves past the closing delimiter, if it comes next. */
  #closes(): boolean {
    const { source } = this;
    const { right } = this.delimiters;
    const trims = isSpace(source[this.#position]) && source.startsWith(`-${right}`, this.#position + 1);
    if (!trims && !source.startsWith(right, this.#position)) return false;
    this.#position += right.length + (trims ? 2 : 0);
    while (trims && isSpace(source[this.#position])) this.#position++;
    return true;
  }

  #token(followsSpace: boolean): void {
    const { source } = this;
    const at = this.#position;
    for (const [kind, pattern] of PATTERNS) {
      pattern.lastIndex = at;
      if (!pattern.test(source)) continue;
      this.#position = pattern.lastIndex;
      if (kind === 'field' || kind === 'variable' || kind === 'word') this.#checkEndOfName();
      this.#add(kind, source.slice(at, this.#position), at, followsSpace);
      return;
    }
    if (/["'`]/.test(source.charAt(at))) throw new TemplateError('unterminated quoted string', at);
    throw new TemplateError(`unexpected ${JSON.stringify(source[at])} in an action`, at);
  }

  #checkEndOfName(): void {
    const next = this.source.charAt(this.#position);
    if (
      isSpace(next) ||
      '.,|:()'.includes(next) ||
      this.source.startsWith(this.delimiters.right, this.#position)
    )
      return;
    const advice = next === '-' ? ': read a key that has a dash with index, as in (index . "my-key")' : '';
    throw new TemplateError(`bad character ${JSON.stringify(next)} in a name${advice}`, this.#position);
  }
}
