import { ANNOTATION } from '@leafward/model';
import { Fault } from '../fault.ts';

export const USE_THE_PACKAGE = `run the real function: install its Function without ${ANNOTATION.builtIn}: "true", or give its address with --function NAME=HOST:PORT`;

/** Something that Go can do and Leafward cannot do in just the same way. It is refused, and never approximated. */
export class Unsupported extends Fault {
  constructor(what: string, field?: string) {
    super(`Leafward does not support ${what}. To use that, ${USE_THE_PACKAGE}`, field, undefined, true);
  }
}
