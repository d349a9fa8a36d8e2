import type { Bytes } from '../bytes.ts';
import { checkLength, spendOnBytes } from './budget.ts';

type Origin = Readonly<{ at: number; isText: boolean }>;

/** What a template has written, and which part of its source wrote each piece. */
export class Output {
  text: Bytes = '';
  readonly #starts: number[] = [];
  readonly #origins: Origin[] = [];

  write(piece: Bytes, origin: Origin): void {
    if (piece === '') return;
    checkLength(this.text.length + piece.length);
    spendOnBytes(piece.length);
    this.#starts.push(this.text.length);
    this.#origins.push(origin);
    this.text += piece;
  }

  /** For a line of the output: an offset in the source, and how many lines below that its text stands. */
  originOf(line: number): Readonly<{ at: number; linesBelow: number }> {
    const lines = this.text.split('\n', line);
    const last = lines.pop() ?? '';
    const offset = lines.reduce((length, it) => length + it.length + 1, Math.max(last.search(/\S/), 0));
    const index = this.#starts.findLastIndex((start) => start <= offset);
    const { at = 0, isText = false } = this.#origins[index] ?? {};
    return {
      at,
      linesBelow: isText ? this.text.slice(this.#starts[index], offset).split('\n').length - 1 : 0,
    };
  }
}
