import type { Path } from '@leafward/model/yaml';
import { describeAt, type Located } from '../files/manifests.ts';

export type Finding = Readonly<{ severity: 'error' | 'warning'; text: string }>;

const finding =
  (severity: Finding['severity']) =>
  (at: Located, path: Path, cause: string): Finding => ({ severity, text: describeAt(at, path, cause) });

export const error = finding('error');
export const warning = finding('warning');

export const isError = ({ severity }: Finding): boolean => severity === 'error';
