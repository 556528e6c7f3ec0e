import { HeddleError } from '../../errors.ts';

/** An expression that cannot be parsed or evaluated. `offset` counts from 0 in its source. */
export class ExpressionError extends HeddleError {
  override readonly name: string = 'ExpressionError';
  readonly offset: number;

  constructor(message: string, offset: number) {
    super(message);
    this.offset = offset;
  }
}
