import { types } from 'node:util';
import { hasTextStream } from './texts.ts';

/** Follows what one call gives back. Only `edit` may throw. */
export interface Follower extends StreamFollower<unknown> {
  value(value: unknown): void;
  /** Present when results may be changed. Streams are then held until they are whole. */
  readonly edit?: {
    value(value: unknown): Promise<unknown>;
    valueNow(value: unknown): unknown;
    chunks(chunks: readonly unknown[]): Promise<readonly unknown[]>;
    chunksNow(chunks: readonly unknown[]): readonly unknown[];
  };
}

/** The part of a follower that a stream needs. */
export interface StreamFollower<T> {
  /** Runs the agent's own code in the run that made the call. */
  within<R>(work: () => R): R;
  /** The stream has ended, been abandoned or failed, after these chunks. */
  chunks(chunks: readonly T[]): void;
  failure(error: unknown): void;
}

type Edit = NonNullable<Follower['edit']>;
type EditChunks<T> = (chunks: readonly T[]) => Promise<readonly T[]>;
type AnyIterator = Iterator<unknown> | AsyncIterator<unknown>;

const has = (value: unknown, key: PropertyKey) =>
  typeof value === 'object' && value !== null && typeof Reflect.get(value, key) === 'function';
const isThenable = (value: unknown): value is PromiseLike<unknown> => has(value, 'then');
const isAsyncIterable = (value: unknown): value is AsyncIterable<unknown> => has(value, Symbol.asyncIterator);
const isIterator = (value: unknown): value is AnyIterator => has(value, 'next');
const isGenerator = (value: unknown): value is Generator<unknown> => isIterator(value) && has(value, Symbol.iterator);

/** Gives one object a method of its own. A frozen object is left as it is. */
function override(object: object, key: PropertyKey, value: unknown): void {
  Reflect.defineProperty(object, key, { value, writable: true, configurable: true, enumerable: false });
}

function rethrow(follower: Pick<Follower, 'failure'>): (error: unknown) => never {
  return (error) => {
    follower.failure(error);
    throw error;
  };
}

/** Gathers a stream's chunks, and reports them once however it ends. */
function gather<T>(follower: StreamFollower<T>) {
  let chunks: T[] | undefined = [];
  const end = () => {
    if (chunks) follower.chunks(chunks);
    chunks = undefined;
  };
  const step = <R extends { done: true } | { done?: false; value: T }>(result: R) => {
    if (result.done) end();
    else chunks?.push(result.value);
    return result;
  };
  const fail = (error: unknown) => {
    if (chunks?.length) end();
    chunks = undefined;
    return rethrow(follower)(error);
  };
  return { end, step, fail };
}

/** Listens in on an iterator, which stays the same object with the same values. */
function tap<T extends AnyIterator>(iterator: T, follower: Follower): T {
  const { step, fail } = gather(follower);
  for (const key of ['next', 'return', 'throw'] as const) {
    const method = iterator[key];
    if (!method) continue;
    override(iterator, key, (...args: unknown[]) => {
      try {
        const result = follower.within(() => Reflect.apply(method, iterator, args));
        return isThenable(result) ? result.then((each) => step(Object(each)), fail) : step(result);
      } catch (error) {
        return fail(error);
      }
    });
  }
  return iterator;
}

/** A web stream can be read in ways that cannot be overridden, so it is relayed, one chunk for each read. */
export function followWebStream<T>(
  source: ReadableStream<T>,
  follower: StreamFollower<T>,
  edit?: EditChunks<T>,
): ReadableStream<T> {
  if (edit) return ReadableStream.from(held(source, follower, edit));
  if (source.locked) return source;
  const { end, step, fail } = gather(follower);
  const reader = source.getReader();
  const pull = async (controller: ReadableStreamDefaultController<T>) => {
    const { done, value } = await follower.within(() => reader.read()).then(step, fail);
    if (done) controller.close();
    else controller.enqueue(value);
  };
  const cancel = (reason: unknown) => {
    end();
    return reader.cancel(reason);
  };
  return new ReadableStream({ pull, cancel }, { highWaterMark: 0 });
}

async function* held<T>(source: AsyncIterable<T>, follower: StreamFollower<T>, edit: EditChunks<T>): AsyncGenerator<T> {
  const iterator = source[Symbol.asyncIterator]();
  const chunks: T[] = [];
  const next = async () => follower.within(() => iterator.next());
  let step = await next().catch(rethrow(follower));
  for (; !step.done; step = await next().catch(rethrow(follower))) chunks.push(step.value);
  const edited = await edit(chunks);
  follower.chunks(edited);
  yield* edited;
  return step.value;
}

function* heldNow(source: Generator<unknown>, follower: Follower, edit: Edit): Generator<unknown> {
  const chunks: unknown[] = [];
  let step: IteratorResult<unknown>;
  try {
    for (step = follower.within(() => source.next()); !step.done; step = follower.within(() => source.next())) {
      chunks.push(step.value);
    }
  } catch (error) {
    return rethrow(follower)(error);
  }
  const edited = edit.chunksNow(chunks);
  follower.chunks(edited);
  yield* edited;
  return step.value;
}

/** The result to hand on if it is a stream, and else nothing. */
function followStream(result: unknown, follower: Follower): object | undefined {
  const { edit } = follower;
  if (isGenerator(result)) return edit ? heldNow(result, follower, edit) : tap(result, follower);
  if (!isAsyncIterable(result)) return undefined;
  if (result instanceof ReadableStream) return followWebStream(result, follower, edit?.chunks);
  if (edit) return held(result, follower, edit.chunks);
  if (isIterator(result)) return tap(result, follower);
  const iterate = result[Symbol.asyncIterator];
  override(result, Symbol.asyncIterator, () => tap(iterate.call(result), follower));
  return result;
}

/** Follows a result's `textStream` and `text` if they are read. Each gives the whole reply, so the first to end counts. */
function followWhenRead(result: object, follower: Follower): object {
  let reported = false;
  const once =
    <T>(report: (value: T) => void) =>
    (value: T) => {
      if (!reported) report(value);
      reported = true;
    };
  const { within, value, chunks, failure } = follower;
  const first = { within, value: once(value), chunks: once(chunks), failure: once(failure) };
  for (const key of ['textStream', 'text']) {
    const own = Object.getOwnPropertyDescriptor(result, key);
    if (!(key in result) || own?.configurable === false) continue;
    const holder = Object.create(Object.getPrototypeOf(result), own ? { [key]: own } : {});
    const followed = new WeakMap<object, unknown>();
    const get = () => {
      const part: unknown = Reflect.get(holder, key, result);
      if (!isThenable(part) && !isAsyncIterable(part)) return part;
      if (!followed.has(part))
        followed.set(
          part,
          follow(() => part, first),
        );
      return followed.get(part);
    };
    const set = (part: unknown) => Reflect.set(holder, key, part);
    Reflect.defineProperty(result, key, { get, set, configurable: true, enumerable: own?.enumerable ?? false });
  }
  return result;
}

function settled(value: unknown, follower: Follower): unknown {
  if (hasTextStream(value) && !isAsyncIterable(value)) return followWhenRead(value, follower);
  const stream = followStream(value, follower);
  if (!stream) follower.value(value);
  return stream ?? value;
}

function followPromise(promise: PromiseLike<unknown>, follower: Follower): PromiseLike<unknown> {
  const { edit } = follower;
  if (edit) {
    const deliver = async (value: unknown) =>
      followStream(value, follower) ?? settled(await edit.value(value), follower);
    return Promise.resolve(promise).then(deliver, rethrow(follower));
  }
  const { then } = promise;
  const derive = () =>
    new Promise((resolve, reject) => then.call(promise, resolve, reject)).then(
      (value) => settled(value, follower),
      rethrow(follower),
    );
  if (!types.isPromise(promise) || promise.constructor !== Promise) {
    // It may have methods of its own, and may start its work only when awaited: so it is kept, and not awaited here.
    let derived: PromiseLike<unknown> | undefined;
    override(promise, 'then', (...handlers: Parameters<typeof then>) => {
      derived ??= derive();
      return derived.then(...handlers);
    });
    return promise;
  }
  // A new promise, since listening to the old one would hide a rejection that nobody handles.
  return Object.assign(derive(), Object.fromEntries(Object.entries(promise)));
}

/** Calls a method and follows its result, be that a value, a promise, a stream, or a promise of a stream. */
export function follow(call: () => unknown, follower: Follower): unknown {
  let result: unknown;
  try {
    result = call();
  } catch (error) {
    return rethrow(follower)(error);
  }
  if (isThenable(result)) return followPromise(result, follower);
  const stream = followStream(result, follower);
  return stream ?? settled(follower.edit ? follower.edit.valueNow(result) : result, follower);
}
