/** A request that will not be served. The message says what to change. */
export class RequestError extends Error {
  constructor(
    message: string,
    readonly status = 400,
    readonly reason = 'BadRequest',
  ) {
    super(message);
  }
}

/** untild could not read a source, such as the API server. That says nothing about whether a check holds. */
export class UnavailableError extends Error {
  constructor(
    message: string,
    readonly reason = 'Unreachable',
  ) {
    super(message);
  }

  /** The source answered, and turned our credentials down. */
  get refused(): boolean {
    return this.reason === 'Forbidden' || this.reason === 'Unauthorized';
  }
}

export function forbidden(message: string): RequestError {
  return new RequestError(message, 403, 'Forbidden');
}

export function asError(error: unknown): Error {
  return error instanceof Error ? error : new Error(String(error));
}

export function codeOf(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | undefined)?.code;
  return typeof code === 'string' ? code : undefined;
}

/** A connection that failed on several addresses has a code and no message. */
export function messageOf(error: unknown): string {
  return asError(error).message || (codeOf(error) ?? 'unknown error');
}

/** What `work` gives, or undefined if it throws. Use it only where the reason for the error does not matter. */
export function orUndefined<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** Runs a parser, and puts the parameter's name in front of its refusal. */
export function inKey<T>(key: string, parse: () => T): T {
  try {
    return parse();
  } catch (error) {
    if (error instanceof RequestError) throw new RequestError(`${key}: ${error.message}`, error.status, error.reason);
    throw error;
  }
}

/** All aborts share this error, since making a stack trace for each would be most of the cost of closing. */
export const CLOSED = new Error('it is no longer needed');

export const NOT_READ_YET = new UnavailableError('the first read is under way', 'NotReadYet');
