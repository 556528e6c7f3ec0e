import { HeddleError } from '../errors.ts';

/** The error for input to a stream that does not exist. */
export function noSuchStream(id: string): HeddleError {
  return new HeddleError(`There is no conversation ${id}. Check the id; it may have been erased.`, 'not-found');
}

/** The error for any use of a store after `close`. */
export function storeClosed(place: string): HeddleError {
  return new HeddleError(`${place}: the store is closed. Open it again.`, 'unavailable');
}
