import { Fault } from '../../fault.ts';
import type { Bytes } from '../bytes.ts';
import type { Integer } from './values.ts';

// The parsed form of a template. Each `at` is an offset in its source.

/** `integer` is also set for a float that is whole, since that fits an integer parameter. */
export type NumberLiteral = Readonly<{ kind: 'number'; value: Integer | number; integer?: bigint }>;

export type Operand = Readonly<{ at: number }> &
  Readonly<
    | NumberLiteral
    | { kind: 'constant'; value: Bytes | boolean }
    | { kind: 'dot' | 'nil' }
    | { kind: 'variable' | 'function'; name: string }
    | { kind: 'parentheses'; pipeline: Pipeline }
    | { kind: 'field'; of: Operand; name: string }
  >;

/** An operand, and the arguments that it is given. */
export type Command = readonly [Operand, ...Operand[]];

export type Pipeline = Readonly<{
  at: number;
  variables: readonly string[];
  /** `=` and not `:=` */
  assigns: boolean;
  commands: readonly Command[];
}>;

export type Control = Readonly<{
  kind: 'if' | 'with' | 'range';
  pipeline: Pipeline;
  body: readonly Node[];
  otherwise: readonly Node[];
}>;

export type Node =
  | Control
  | Readonly<
      | { kind: 'text'; at: number; text: string }
      | { kind: 'action'; pipeline: Pipeline }
      | { kind: 'template'; at: number; name: Bytes; pipeline?: Pipeline }
      | { kind: 'break' | 'continue' }
    >;

/** What went wrong, and where in the source. */
export class TemplateError extends Error {
  readonly fault: Fault;

  constructor(
    fault: Fault | string,
    readonly at: number,
  ) {
    super(typeof fault === 'string' ? fault : fault.reason);
    this.fault = typeof fault === 'string' ? new Fault(fault) : fault;
  }
}

export const isStackOverflow = (error: unknown): boolean =>
  error instanceof RangeError && error.message.includes('call stack');
