import { digArray, digString, type Kind, messageOf, SECRET, sameKind, UserError } from '@leafward/model';

/** The API server's answer to a request that it did not carry out. */
export class ApiError extends UserError {
  readonly code: number;
  /** The fields that validation or admission objected to. */
  readonly fields: readonly string[];

  constructor(code: number, status: unknown) {
    super(digString(status, 'message') ?? digString(status, 'reason') ?? `the API server answered ${code}`);
    const causes = digArray(status, 'details', 'causes');
    this.fields = causes.flatMap((cause) => digString(cause, 'field') ?? []);
    // A failed JSON Patch `test` is a 422 without details. It means what a 409 means.
    const failedTest = code === 422 && causes.length === 0 && !digString(status, 'details', 'name');
    this.code = failedTest ? 409 : code;
  }
}

export class UnknownKindError extends UserError {
  constructor({ apiVersion, kind }: Kind) {
    super(`the cluster does not serve kind ${kind} in ${apiVersion}; install its CRD`);
  }
}

/** The kind's objects are still in storage, but nothing can read or delete them just now. */
export class UnservedKindError extends UserError {
  constructor(
    { kind }: Kind,
    readonly crdName: string,
  ) {
    super(
      `no version of kind ${kind} is served just now, so its objects cannot be read. Set served: true on a version of the CRD ${crdName}`,
    );
  }
}

export class UnreachableError extends UserError {}

export const hasCode = (error: unknown, ...codes: readonly number[]): error is ApiError =>
  error instanceof ApiError && codes.includes(error.code);

/** The cluster answers, but not for this kind: as when its conversion webhook or its aggregated API is down. */
export const isFaultOfKind = (error: unknown): error is ApiError | UnservedKindError =>
  error instanceof UnservedKindError || (error instanceof ApiError && error.code !== 401);

/** The object changed or went away after it was read. The next reconcile will see that. */
export class StaleError extends UserError {}

export const isStale = (error: unknown): boolean => error instanceof StaleError;

export async function unlessMissing<T>(request: Promise<T>): Promise<T | undefined> {
  try {
    return await request;
  } catch (error) {
    if (hasCode(error, 404)) return undefined;
    throw error;
  }
}

/** Of a patch that it cannot decode, the API server quotes the whole object before it gives the cause. */
const QUOTED_OBJECT = /^.*? is invalid: patch: Invalid value: "(?:[^"\\]|\\.)*": /;
const UNKNOWN_FIELDS = /^strict decoding error: (unknown field "[^"]*"(, )?)+$/;

/** Why a write failed. The API server quotes the values that it refuses, so of a Secret only the fields are told. */
export function describeRefusal(error: unknown, kind: Kind): string {
  if (!(error instanceof ApiError)) return messageOf(error);
  const cause = error.message.replace(QUOTED_OBJECT, '');
  if (!sameKind(kind, SECRET) || [403, 404].includes(error.code) || UNKNOWN_FIELDS.test(cause)) return cause;
  return `the API server refused it with code ${error.code}${error.fields.length > 0 ? `, for ${error.fields.join(', ')}` : ''}`;
}

export const unlessForbidden = <T>(request: Promise<T>): Promise<T | undefined> =>
  request.catch((error) => (hasCode(error, 403) ? undefined : Promise.reject(error)));
