import type { Path } from '@leafward/model/yaml';

export type Violation = Readonly<{
  path: Path;
  /** `unchecked` is no fault of the object: it names a rule that could not be evaluated. */
  type:
    | 'unknownField'
    | 'wrongType'
    | 'missing'
    | 'notAllowed'
    | 'tooLarge'
    | 'invalid'
    | 'rule'
    | 'unchecked';
  /** It never quotes the value, which may be a secret. */
  cause: string;
}>;
