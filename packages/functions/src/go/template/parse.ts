import { TEMPLATE_LIMITS } from '../../limits.ts';
import { type Bytes, toText } from '../bytes.ts';
import { type Delimiters, lex, type Token } from './lex.ts';
import { characterLiteral, numberLiteral, stringLiteral } from './literals.ts';
import {
  type Command,
  type Control,
  isStackOverflow,
  type Node,
  type Operand,
  type Pipeline,
  TemplateError,
} from './syntax.ts';
import { Variables } from './variables.ts';

/** The templates that a source defines, by name. What is outside any `define` has the name `main`. */
export function parse(
  source: string,
  delimiters: Delimiters,
  main: Bytes,
): ReadonlyMap<Bytes, readonly Node[]> {
  return new Parser(lex(source, delimiters)).all(main);
}

const KEYWORDS = new Set('block break continue define else end if range template with'.split(' '));

const isLiteral = ({ kind }: Operand) =>
  kind === 'number' || kind === 'constant' || kind === 'nil' || kind === 'dot';
const isBlank = (nodes: readonly Node[]) =>
  nodes.every((node) => node.kind === 'text' && !/\P{White_Space}/u.test(node.text));

class Parser {
  readonly #templates = new Map<Bytes, readonly Node[]>();
  #next = 0;
  #depth = 0;
  #variables = new Variables();
  #isInLoop = false;

  constructor(private readonly tokens: readonly Token[]) {}

  all(main: Bytes): ReadonlyMap<Bytes, readonly Node[]> {
    try {
      const nodes = this.#nodes();
      if (this.#peek().kind !== 'end') throw this.#unexpected('outside any block');
      this.#define(main, nodes, 0);
      return this.#templates;
    } catch (error) {
      throw isStackOverflow(error) ? new TemplateError('nested too deeply', this.#peek().at) : error;
    }
  }

  #peek(ahead = 0): Token {
    return this.tokens[Math.min(this.#next + ahead, this.tokens.length - 1)] as Token;
  }

  #is(kind: Token['kind'], text?: string, ahead = 0): boolean {
    const token = this.#peek(ahead);
    return token.kind === kind && (text === undefined || token.text === text);
  }

  #accept(kind: Token['kind'], text?: string): Token | undefined {
    return this.#is(kind, text) ? this.tokens[this.#next++] : undefined;
  }

  #expect(kind: Token['kind'], where: string): Token {
    const token = this.#accept(kind);
    if (!token) throw this.#unexpected(where);
    return token;
  }

  #unexpected(where: string): TemplateError {
    const { kind, text, at } = this.#peek();
    return new TemplateError(
      `unexpected ${kind === 'string' ? 'string' : JSON.stringify(text)} ${where}`,
      at,
    );
  }

  #nested<T>(work: () => T): T {
    if (++this.#depth > TEMPLATE_LIMITS.depth) throw new TemplateError('nested too deeply', this.#peek().at);
    const result = work();
    this.#depth--;
    return result;
  }

  /** Reads up to the word `else` or `end`, or to the end of the source. */
  #nodes(): Node[] {
    const nodes: Node[] = [];
    for (;;) {
      const text = this.#accept('text');
      if (text) nodes.push({ kind: 'text', text: text.text, at: text.at });
      else if (!this.#accept('open') || this.#is('word', 'else') || this.#is('word', 'end')) return nodes;
      else if (this.#depth === 0 && this.#is('word', 'define')) this.#definition();
      else nodes.push(this.#action());
    }
  }

  #end(opening: Token): void {
    if (this.#is('end')) throw new TemplateError(`this "${opening.text}" has no "end"`, opening.at);
    if (!this.#accept('word', 'end')) throw this.#unexpected(`in "${opening.text}"`);
    this.#expect('close', 'after "end"');
  }

  #action(): Node {
    const word = this.#peek();
    const kind = word.kind === 'word' && KEYWORDS.has(word.text) ? word.text : undefined;
    if (!kind) return { kind: 'action', pipeline: this.#closedPipeline('an action') };
    if (kind === 'define') throw this.#unexpected('inside another block');
    this.#next++;
    if (kind === 'if' || kind === 'with' || kind === 'range')
      return this.#nested(() => this.#variables.block(() => this.#control(kind, word)));
    if (kind === 'break' || kind === 'continue') {
      this.#expect('close', `after "${kind}"`);
      if (!this.#isInLoop) throw new TemplateError(`"${kind}" is outside any "range"`, word.at);
      return { kind };
    }
    const name = stringLiteral(this.#expect('string', `where "${kind}" needs a name`));
    const pipeline =
      kind === 'template' && this.#accept('close') ? undefined : this.#closedPipeline(`"${kind}"`);
    if (kind === 'block') this.#templateBody(name, word);
    return { kind: 'template', at: word.at, name, pipeline };
  }

  #control(kind: Control['kind'], opening: Token): Control {
    const wasInLoop = this.#isInLoop;
    const pipeline = this.#closedPipeline(`"${kind}"`);
    this.#isInLoop ||= kind === 'range';
    const body = this.#nodes();
    this.#isInLoop = wasInLoop;
    let otherwise: Node[] = [];
    const hasElse = this.#accept('word', 'else');
    // `else if` and `else with` share the `end` of the block that they continue.
    if (hasElse && kind !== 'range' && this.#is('word', kind)) {
      otherwise = [this.#action()];
    } else {
      if (hasElse && this.#expect('close', 'after "else"')) otherwise = this.#nodes();
      this.#end(opening);
    }
    return { kind, pipeline, body, otherwise };
  }

  #definition(): void {
    const word = this.#expect('word', '');
    const name = stringLiteral(this.#expect('string', 'where "define" needs a name'));
    this.#expect('close', 'after the name of a template');
    this.#templateBody(name, word);
  }

  #templateBody(name: Bytes, opening: Token): void {
    const outer = [this.#variables, this.#isInLoop] as const;
    [this.#variables, this.#isInLoop] = [new Variables(), false];
    const nodes = this.#nested(() => this.#nodes());
    this.#end(opening);
    this.#define(name, nodes, opening.at);
    [this.#variables, this.#isInLoop] = outer;
  }

  #define(name: Bytes, nodes: readonly Node[], at: number): void {
    if (isBlank(this.#templates.get(name) ?? [])) this.#templates.set(name, nodes);
    else if (!isBlank(nodes)) throw new TemplateError(`template "${toText(name)}" is defined twice`, at);
  }

  #closedPipeline(context: string): Pipeline {
    const pipeline = this.#pipeline(context);
    this.#expect('close', `in ${context}`);
    return pipeline;
  }

  #pipeline(context: string): Pipeline {
    const { at } = this.#peek();
    const declared = this.#declaration(context === '"range"');
    const commands: Command[] = [];
    while (!this.#is('close') && !this.#is('mark', ')')) {
      const command = this.#command(context);
      if (commands.push(command) > 1 && isLiteral(command[0]))
        throw new TemplateError('only a function can follow "|"', command[0].at);
      if (!this.#accept('mark', '|')) break;
    }
    if (commands.length === 0) throw new TemplateError(`missing value in ${context}`, at);
    return { at, ...declared, commands };
  }

  #declaration(mayHaveTwo: boolean): Pick<Pipeline, 'variables' | 'assigns'> {
    const variables: string[] = [];
    if (
      mayHaveTwo &&
      this.#is('variable') &&
      this.#is('mark', ',', 1) &&
      this.#is('variable', undefined, 2)
    ) {
      variables.push(this.#peek().text);
      this.#next += 2;
    }
    const assigns = this.#is('mark', '=', 1);
    if (this.#is('variable') && (assigns || this.#is('mark', ':=', 1))) {
      variables.push(this.#peek().text);
      this.#next += 2;
    }
    for (const name of variables) this.#variables.declare(name);
    return { variables, assigns };
  }

  #command(context: string): Command {
    const command: [Operand, ...Operand[]] = [this.#operand(context)];
    while (!this.#is('close') && !this.#is('mark', ')') && !this.#is('mark', '|')) {
      if (!this.#peek().followsSpace) throw this.#unexpected(`in ${context}`);
      command.push(this.#operand(context));
    }
    return command;
  }

  #operand(context: string): Operand {
    const term = this.#term(context);
    let operand = term;
    for (let count = 0; this.#is('field') && !this.#is('field', '.') && !this.#peek().followsSpace; count++) {
      if (isLiteral(term)) throw this.#unexpected('after a literal');
      const { text, at } = this.#expect('field', '');
      if (count > TEMPLATE_LIMITS.depth) throw new TemplateError('nested too deeply', at);
      operand = { kind: 'field', of: operand, name: text.slice(1), at };
    }
    return operand;
  }

  #term(context: string): Operand {
    const token = this.#peek();
    const { text, at } = token;
    if (this.#accept('mark', '(')) {
      const pipeline = this.#nested(() => this.#pipeline('parentheses'));
      if (!this.#accept('mark', ')')) throw new TemplateError('unclosed left parenthesis', at);
      return { kind: 'parentheses', pipeline, at };
    }
    if (this.#accept('string')) return { kind: 'constant', value: stringLiteral(token), at };
    if (this.#accept('number')) return { ...numberLiteral(token), at };
    if (this.#accept('character')) return { ...characterLiteral(token), at };
    if (this.#accept('field', '.')) return { kind: 'dot', at };
    if (this.#accept('field')) return { kind: 'field', of: { kind: 'dot', at }, name: text.slice(1), at };
    if (this.#accept('variable')) {
      if (this.#variables.slotOf(text) === undefined)
        throw new TemplateError(`undefined variable "${text}"`, at);
      return { kind: 'variable', name: text, at };
    }
    if (KEYWORDS.has(text) || !this.#accept('word')) throw this.#unexpected(`in ${context}`);
    if (text === 'true' || text === 'false') return { kind: 'constant', value: text === 'true', at };
    return text === 'nil' ? { kind: 'nil', at } : { kind: 'function', name: text, at };
  }
}
