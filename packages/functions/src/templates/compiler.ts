import { at } from '../fault.ts';
import { parseFieldPath, type Segment } from '../field-path.ts';
import type { Dialect } from './dialect.ts';

export type Compiler = Readonly<{
  dialect: Dialect;
  /** Also refuses the faults that a working platform may hold, such as a bad field path that is never used. */
  strict: boolean;
}>;

export type Path = () => readonly Segment[];

export function compilePath(text: string, field: string, { strict }: Compiler): Path {
  try {
    const segments = at(field, () => parseFieldPath(text));
    return () => segments;
  } catch (error) {
    if (strict) throw error;
    return () => {
      throw error;
    };
  }
}
