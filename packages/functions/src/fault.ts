import { UserError } from '@leafward/model';
import type * as z from 'zod';

/** Something wrong in a Composition or in what it reads. It never quotes a value, which could be a secret. */
export class Fault extends UserError {
  constructor(
    readonly reason: string,
    readonly field = '',
    /** Where the field holds a template: the line in it, which `reason` also states. */
    readonly line?: number,
    /** Only the built-in has it, and not the function's package. */
    readonly isUnsupported = false,
  ) {
    super(field ? `${field}: ${reason}` : reason);
  }
}

/** Every fault in the shape of one input. */
export class Faults extends UserError {
  constructor(readonly faults: readonly Fault[]) {
    super(faults.map((fault) => fault.message).join('; '));
  }
}

export const subfield = (parent: string, child: string): string =>
  parent && child && !child.startsWith('[') ? `${parent}.${child}` : parent + child;

export const under = (field: string, fault: Fault): Fault =>
  new Fault(fault.reason, subfield(field, fault.field), fault.line, fault.isUnsupported);

/** Runs `work`, and places any fault of it beneath `field`. */
export function at<T>(field: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (error instanceof Faults) throw new Faults(error.faults.map((fault) => under(field, fault)));
    throw error instanceof Fault ? under(field, error) : error;
  }
}

/** Maps the items of the list at `field`, and reports the faults of all of them together. */
export function each<Item, T>(
  field: string,
  items: readonly Item[] | null | undefined,
  work: (item: Item, index: number) => T,
): T[] {
  const faults: Fault[] = [];
  const results = (items ?? []).flatMap((item, index) => {
    try {
      return [at(`${field}[${index}]`, () => work(item, index))];
    } catch (error) {
      faults.push(...faultsOf(error));
      return [];
    }
  });
  if (faults.length > 0) throw new Faults(faults);
  return results;
}

/** Throws again what is not the user's fault. */
export function faultsOf(error: unknown): readonly Fault[] {
  if (error instanceof Faults) return error.faults;
  if (error instanceof Fault) return [error];
  throw error;
}

export function need<T, Field extends keyof T & string>(parent: T, field: Field): NonNullable<T[Field]> {
  const value = parent[field];
  if (value === undefined || value === null) throw new Fault('is required', field);
  return value;
}

export function parseShape<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const { data, error } = schema.safeParse(input, {
    error: (issue) => (issue.input === undefined ? 'is required' : undefined),
    // An input is parsed once, so compiling its parser would cost more than it saves.
    jitless: true,
  });
  if (!error) return data;
  throw new Faults(
    error.issues.flatMap((issue) =>
      issue.code === 'unrecognized_keys'
        ? issue.keys.map((key) => new Fault('unknown field', fieldName([...issue.path, key])))
        : new Fault(issue.message.replace(/^Invalid (input|option): /, ''), fieldName(issue.path)),
    ),
  );
}

/** The text of a path, in the syntax of field paths. */
export const fieldName = (path: readonly PropertyKey[]): string =>
  path
    .map((part) => (typeof part === 'string' && !part.includes('.') ? part : `[${String(part)}]`))
    .reduce(subfield, '');
