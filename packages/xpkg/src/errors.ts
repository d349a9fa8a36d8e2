import { UserError } from '@leafward/model';

export type PackageErrorReason =
  | 'BadReference'
  | 'BadLogin'
  | 'Unauthorized'
  | 'NotFound'
  | 'Unreachable'
  | 'Refused'
  | 'Insecure'
  | 'DigestMismatch'
  | 'TooLarge'
  | 'NotAPackage'
  | 'UnsafePath';

/** Why a package could not be fetched or read. The message never holds a credential. */
export class PackageError extends UserError {
  constructor(
    readonly reason: PackageErrorReason,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }

  /** Whether the same request may succeed later, though nobody has mended anything. */
  get isTransient(): boolean {
    return this.reason === 'Unreachable';
  }
}

export const MIB = 2 ** 20;

export const tooLarge = (what: string, limit: number): PackageError =>
  new PackageError('TooLarge', `${what} is larger than ${limit / MIB} MiB`);

export const notAPackage = (message: string, cause?: unknown): PackageError =>
  new PackageError('NotAPackage', message, { cause });
