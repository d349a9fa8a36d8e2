import type { Library } from '../template/signature.ts';
import { CASES } from './cases.ts';
import { CERTIFICATES } from './certificates.ts';
import { DATES } from './dates.ts';
import { DICTS } from './dicts.ts';
import { ENCODINGS } from './encodings.ts';
import { LISTS } from './lists.ts';
import { LOGIC } from './logic.ts';
import { NUMBERS } from './numbers.ts';
import { PASSWORDS } from './passwords.ts';
import { PATHS } from './paths.ts';
import { RANDOM } from './random.ts';
import { REGEXPS } from './regexps.ts';
import { STRINGS } from './strings.ts';
import { VERSIONS } from './versions.ts';

/** Sprig 3.3, but for `env`, `expandenv` and `getHostByName`, which reach outside the template. */
export const SPRIG: Library = {
  ...{ ...STRINGS, ...CASES, ...REGEXPS, ...PATHS, ...ENCODINGS },
  ...{ ...LOGIC, ...NUMBERS, ...LISTS, ...DICTS, ...DATES, ...VERSIONS },
  ...{ ...RANDOM, ...PASSWORDS, ...CERTIFICATES },
};
