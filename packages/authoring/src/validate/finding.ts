import { parseFieldPath } from '@leafward/functions';
import type { Path } from '@leafward/model/yaml';
import { describeAt, type Located } from '../files/manifests.ts';
import type { Violation } from '../schemas/violation.ts';

export type Finding = Readonly<{
  severity: 'error' | 'warning';
  text: string;
  /** Found in a template, without rendering it. */
  isOfTemplate?: true;
}>;

const finding =
  (severity: Finding['severity']) =>
  (at: Located, path: Path, cause: string): Finding => ({ severity, text: describeAt(at, path, cause) });

export const error = finding('error');
export const warning = finding('warning');

export const isError = ({ severity }: Finding): boolean => severity === 'error';

export const findingOf = (at: Located, { type, path, cause }: Violation): Finding =>
  (type === 'unchecked' ? warning : error)(at, path, cause);

/** From a problem that reads `field: cause`. */
export function errorFrom(at: Located, problem: string, parent: Path = []): Finding {
  const [, field = '', cause = problem] =
    /^((?:\.?\w+|\[[^[\]]+\])(?:\.\w+|\[[^[\]]+\])*): (.*)$/s.exec(problem) ?? [];
  return error(
    at,
    [...parent, ...(field && !field.includes('__proto__') ? parseFieldPath(field) : [])],
    cause,
  );
}
