import { UnavailableError } from '../../util/errors.js';

const REASONS: Record<number, string> = { 401: 'Unauthorized', 403: 'Forbidden' };

/** The API server answered, but not with what was asked for. */
export class ApiError extends UnavailableError {
  constructor(
    message: string,
    readonly status: number,
    readonly retryAfterMs = 0,
  ) {
    super(message, REASONS[status]);
  }
}

/** The answer is longer than the call allows. */
export class TooLargeError extends UnavailableError {}

export function isHttpStatus(error: unknown, ...statuses: number[]): boolean {
  return error instanceof ApiError && statuses.includes(error.status);
}
