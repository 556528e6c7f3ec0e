/** What a caller can do about an error. The server maps these to status codes, and the command line to exit codes. */
export type ErrorCode = 'invalid' | 'usage' | 'not-found' | 'conflict' | 'too-large' | 'unavailable';

const BRAND = Symbol.for('heddle.HeddleError');

/** An expected failure. Its message names the place, the cause and the remedy, and needs no stack. */
export class HeddleError extends Error {
  override readonly name: string = 'HeddleError';
  readonly code: ErrorCode;
  readonly [BRAND] = true;

  constructor(message: string, code: ErrorCode = 'invalid', options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** Like `instanceof HeddleError`, and also true for an error from a project's own copy of the package. */
export function isHeddleError(error: unknown): error is HeddleError {
  return error instanceof Error && BRAND in error;
}

/** The message of anything that was thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
