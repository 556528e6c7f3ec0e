import { ExpressionError } from '../../workflow/expression.ts';
import type { Failure } from '../task.ts';

/** Thrown to fail the current step. */
export class StepFailure extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

/** The failure of a step that an error stands for. Any other error is a fault of Heddle's, and is thrown on. */
export function asFailure(error: unknown): Failure {
  if (error instanceof ExpressionError) return { code: 'expression', message: error.message };
  if (error instanceof StepFailure) return { code: error.code, message: error.message };
  throw error;
}
