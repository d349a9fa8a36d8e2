import { Fault } from '../../fault.ts';
import { TEMPLATE_LIMITS } from '../../limits.ts';
import { type Bytes, toText } from '../bytes.ts';
import { spend } from './budget.ts';
import { Output } from './output.ts';
import type { Value } from './values.ts';

/** A call of a template, or a turn of a loop, that the evaluation is inside. */
export type Visit = { readonly at: number; key?: Value; item?: Value };

/** Where a function is called: the offset in the source, and the way there. */
export type Place = Readonly<{ at: number; trail: readonly Visit[] }>;

/** All that a template gets from outside, apart from its data. */
export type Host = Readonly<{
  /** Nanoseconds since 1970. */
  now(): bigint;
  random(length: number, place: Place): Buffer;
  /** The result of work that would block for too long. `inputs` are all that it depends on. */
  slow(inputs: readonly Bytes[], work: () => Promise<Value>): Value;
}>;

/** Ends an evaluation that needs something slow. It can begin again once that is `ready`. */
export class Suspended {
  constructor(readonly ready: Promise<unknown>) {}
}

export type MissingKey = 'invalid' | 'zero' | 'error';

/** The state of one call of a template. */
export type Scope = Readonly<{ run: Run; variables: Value[] }>;

/** Writes to the output, and says whether a `break` or a `continue` cut it short. */
export type Body = (dot: Value, scope: Scope) => 'break' | 'continue' | undefined;

/** One evaluation. */
export class Run implements Place {
  output = new Output();
  at = 0;
  /** The function that is being called, for a fault's message. */
  calling: string | undefined;
  readonly trail: Visit[] = [];
  #depth = 0;

  constructor(
    private readonly templates: ReadonlyMap<Bytes, Body>,
    readonly missingKey: MissingKey,
    readonly host: Host,
  ) {}

  template(name: Bytes, dot: Value): void {
    const body = this.templates.get(name);
    if (!body) throw new Fault(`template "${toText(name)}" is not defined`);
    if (this.#depth++ > TEMPLATE_LIMITS.depth)
      throw new Fault(`templates call each other more than ${TEMPLATE_LIMITS.depth} deep`);
    spend(2);
    this.calling = undefined;
    this.trail.push({ at: this.at });
    body(dot, { run: this, variables: [dot] });
    this.trail.pop();
    this.#depth--;
  }

  /** What a template writes, as a string. */
  capture(name: Bytes, dot: Value): Bytes {
    const outer = this.output;
    const inner = new Output();
    this.output = inner;
    this.template(name, dot);
    this.output = outer;
    return inner.text;
  }
}
