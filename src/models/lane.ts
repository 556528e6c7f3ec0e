import { Gate } from '../gate.ts';
import type { Breaker } from './breaker.ts';
import type { Dialect } from './providers/dialect.ts';

/** The way to one model: holds the cap on requests under way, and what its server has shown of itself. */
export class Lane extends Gate {
  /** No request is sent before this time. */
  pausedUntil = 0;
  dialect: Dialect = {};
  readonly breaker: Breaker;

  constructor(width: number, breaker: Breaker) {
    super(width);
    this.breaker = breaker;
  }
}
