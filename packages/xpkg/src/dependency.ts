// What a package may ask of another. `xpkg build` refuses what the package manager would.
import { satisfies } from '@leafward/functions/versions';
import { type LockDependency, PACKAGE_TYPES } from '@leafward/model/api';
import { isDigest, parseRepository } from './reference.ts';

export function isConstraint(constraint: string): boolean {
  try {
    satisfies(constraint, '0.0.0');
    return true;
  } catch {
    return isDigest(constraint);
  }
}

export const typeOf = ({ kind, type }: LockDependency) =>
  PACKAGE_TYPES.find(({ name }) => name === (kind ?? type));

export function malformed(dependency: LockDependency): string | undefined {
  const { package: name, constraints, kind } = dependency;
  if (!typeOf(dependency)) return `the dependency ${name} is of kind ${kind}, which is no kind of package`;
  if (!isConstraint(constraints))
    return `the dependency ${name} has the version "${constraints}", which is no constraint`;
  return parseRepository(name) ? undefined : `the dependency "${name}" is not of the form HOST/REPOSITORY`;
}
