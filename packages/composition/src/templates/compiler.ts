import { at } from '../fault.ts';
import { parseFieldPath, type Segment } from '../field-path.ts';
import type { CompileRegexp } from '../regexp.ts';
import type { Dialect } from './dialect.ts';

export type Compiler = Readonly<{
  dialect: Dialect;
  regexp: CompileRegexp;
  /** Crossplane finds a bad field path only when it uses it, so a working platform may hold some. */
  badPaths: 'refuse' | 'failOnUse';
}>;

export type Path = () => readonly Segment[];

export function compilePath(text: string, field: string, { badPaths }: Compiler): Path {
  try {
    const segments = at(field, () => parseFieldPath(text));
    return () => segments;
  } catch (error) {
    if (badPaths === 'refuse') throw error;
    return () => {
      throw error;
    };
  }
}
