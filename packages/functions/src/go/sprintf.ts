import { Fault } from '../fault.ts';
import { LIMITS } from '../limits.ts';
import { Formattable, formatValue, withType } from './verbs.ts';

/** Go's `fmt.Sprintf`. Its output ends up in the names of live resources, complaints included. */
export const sprintf = (format: string, values: readonly unknown[]): string =>
  new Printer(format, values).print();

export function withinLimit(length: number): void {
  if (length > LIMITS.textLength)
    throw new Fault(`the result is longer than ${LIMITS.textLength} characters`);
}

const MAX_SIZE_IN_GO = 1e6;

class Printer {
  #output = '';
  #position = 0;
  #next = 0;
  #reordered = false;
  #badIndex = false;

  constructor(
    private readonly format: string,
    private readonly values: readonly unknown[],
  ) {}

  print(): string {
    this.#output = this.#take(/[^%]*/y);
    while (this.#take(/%/y)) {
      this.#printDirective();
      this.#output += this.#take(/[^%]*/y);
      withinLimit(this.#output.length);
    }
    const spare = this.#reordered ? [] : this.values.slice(this.#next);
    if (spare.length === 0) return this.#output;
    return `${this.#output}%!(EXTRA ${spare.map((value) => withType(value)).join(', ')})`;
  }

  #printDirective(): void {
    this.#badIndex = false;
    let flags = this.#take(/[#0+\- ]*/y);
    let indexed = this.#takeIndex();
    let width: number | undefined;
    if (this.#take(/\*/y)) {
      width = this.#sizeFromValue();
      if (width === undefined) this.#output += '%!(BADWIDTH)';
      else if (width < 0) [width, flags] = [-width, `${flags}-`];
      indexed = false;
    } else {
      width = this.#takeSize();
      if (indexed && width !== undefined) this.#badIndex = true;
    }
    let precision: number | undefined;
    if (this.#take(/\.(?=.)/sy)) {
      if (indexed) this.#badIndex = true;
      indexed = this.#takeIndex();
      if (this.#take(/\*/y)) {
        precision = this.#sizeFromValue();
        if (precision !== undefined && precision < 0) precision = undefined;
        if (precision === undefined) this.#output += '%!(BADPREC)';
        indexed = false;
      } else {
        precision = this.#takeSize() ?? 0;
      }
    }
    if (!indexed) this.#takeIndex();
    this.#output += this.#render(this.#take(/./suy), flags, width, precision);
  }

  #render(verb: string, flags: string, width?: number, precision?: number): string {
    if (verb === '') return '%!(NOVERB)';
    if (verb === '%') return '%';
    if (this.#badIndex) return `%!${verb}(BADINDEX)`;
    if (this.#next >= this.values.length) return `%!${verb}(MISSING)`;
    const value = this.values[this.#next++];
    if (verb !== 'v' && verb !== 'w') return formatValue(value, { verb, flags, width, precision });
    const style = { goSyntax: flags.includes('#'), fieldNames: flags.includes('+') };
    return formatValue(value, { verb, flags: flags.replace(/[#+]/g, ''), width, precision, ...style });
  }

  /** Reads `[n]`, and says whether one was there. */
  #takeIndex(): boolean {
    const text = this.#take(/\[(?=..)[^\]]{0,64}\]|\[/sy);
    if (!text) return false;
    this.#reordered = true;
    const wellFormed = /^\[\d+\]$/.test(text);
    const index = Number(text.slice(1, -1));
    if (wellFormed && index >= 1 && index <= this.values.length) this.#next = index - 1;
    else this.#badIndex = true;
    return wellFormed;
  }

  #takeSize(): number | undefined {
    const digits = this.#take(/\d*/y);
    return digits ? checkedSize(Number(digits)) : undefined;
  }

  #sizeFromValue(): number | undefined {
    if (this.#next >= this.values.length) return undefined;
    const value = this.values[this.#next++];
    const size = value instanceof Formattable ? value.integer : value;
    return typeof size === 'bigint' && Math.abs(Number(size)) <= MAX_SIZE_IN_GO
      ? checkedSize(Number(size))
      : undefined;
  }

  #take(pattern: RegExp): string {
    pattern.lastIndex = this.#position;
    const text = pattern.exec(this.format)?.[0] ?? '';
    this.#position += text.length;
    return text;
  }
}

function checkedSize(size: number): number {
  if (Math.abs(size) <= LIMITS.formatWidth) return size;
  throw new Fault(`a width or precision in a format may be at most ${LIMITS.formatWidth}`);
}
