import { describe, expect, it, vi } from 'vitest';
import { z } from 'zod';
import { performCall } from './perform.ts';
import { MAX_RESULT_BYTES } from './result.ts';
import { ToolFailure } from './tool.ts';

const context = { idempotencyKey: 'key-1', conversationId: 'c1', customerId: '42' };
const call = (tool, args = {}) => performCall(tool, args, context);
const ACTS = {
  works: () => 'done',
  breaks: () => Promise.reject(new Error('socket closed')),
  refuses: () => Promise.reject(new ToolFailure('No funds', { code: 'funds' })),
  hangs: () => new Promise(() => {}),
};

describe('effects', () => {
  it.each([
    [{ effect: 'lookup' }, 'breaks works', 'ok'],
    [{ effect: 'read' }, 'hangs works', 'ok'],
    [{ effect: 'read' }, 'breaks breaks', 'failed'],
    [{ effect: 'read' }, 'hangs hangs', 'failed'],
    [{ effect: 'read' }, 'refuses', 'failed'],
    [{}, 'works', 'ok'],
    [{}, 'refuses', 'failed'],
    [{}, 'breaks', 'unknown'],
    [{}, 'hangs', 'unknown'],
    [{ idempotent: true }, 'refuses', 'failed'],
    [{ idempotent: true }, 'hangs works', 'ok'],
    [{ idempotent: true }, 'breaks breaks', 'unknown'],
    [{ idempotent: true }, 'breaks refuses', 'unknown'],
  ])('%j that %s is %s', async (settings, script, status) => {
    const acts = script.split(' ');
    const keys = [];
    const execute = (_, { idempotencyKey }) => ACTS[acts[keys.push(idempotencyKey) - 1]]();
    expect(await call({ ...settings, timeout: 5, execute })).toMatchObject({ status });
    expect(keys).toEqual(acts.map(() => 'key-1'));
  });

  it('passes on the message and code of a failure', async () => {
    expect(await call({ execute: ACTS.refuses })).toEqual({ status: 'failed', message: 'No funds', code: 'funds' });
  });

  it('aborts at the time-out, and a failure thrown in reply does not make the write sure', async () => {
    const aborted = vi.fn();
    const execute = (_, { signal }) =>
      new Promise((_, reject) => signal.addEventListener('abort', () => reject(new ToolFailure(aborted()))));
    const message = 'The call timed out after 5 milliseconds.';
    expect(await call({ timeout: 5, execute })).toEqual({ status: 'unknown', message });
    expect(aborted).toHaveBeenCalledOnce();
  });

  it('waits out a time-out too long for a timer', async () => {
    const execute = () => new Promise((resolve) => setTimeout(resolve, 10, 1));
    expect(await call({ timeout: '8 weeks', execute })).toEqual({ status: 'ok', result: 1 });
  });

  it.each([undefined, 'text', Object.create(null)])('survives a tool that throws %j', async (thrown) => {
    expect(await call({ execute: () => Promise.reject(thrown) })).toMatchObject({ status: 'unknown' });
  });

  it('suspends only through the context', async () => {
    const execute = async (_, { suspend }) => suspend({ timeout: '2 hours' });
    expect(await call({ execute })).toEqual({ status: 'suspended', timeoutMs: 7_200_000 });
    expect(await call({ execute: () => ({ suspended: true }) })).toEqual({ status: 'ok', result: { suspended: true } });
  });
});

describe('arguments', () => {
  const properties = { amount: { type: 'number', multipleOf: 0.01 } };
  it.each([
    ['Zod', z.object({ amount: z.number() })],
    ['asynchronous Zod', z.object({ amount: z.number().refine(async () => true) })],
    ['JSON Schema', { type: 'object', properties, required: ['amount'] }],
    [
      'draft 7',
      { $schema: 'http://json-schema.org/draft-07/schema#', properties: { ...properties, pair: { items: [{}] } } },
    ],
  ])('are checked by %s before any call', async (_, inputSchema) => {
    const execute = vi.fn(({ amount }) => amount);
    expect(await call({ inputSchema, execute }, { amount: 'ten' })).toMatchObject({
      status: 'failed',
      code: 'invalid_arguments',
      message: expect.stringContaining('`amount`'),
    });
    expect(execute).not.toHaveBeenCalled();
    expect(await call({ inputSchema, execute }, { amount: 19.99 })).toEqual({ status: 'ok', result: 19.99 });
  });

  it('arrive as Zod reads them', async () => {
    const inputSchema = z.object({ id: z.coerce.string(), page: z.number().default(1) });
    expect((await call({ inputSchema, execute: (input) => input }, { id: 7 })).result).toEqual({ id: '7', page: 1 });
  });

  it('fail the call when the schema cannot be compiled', async () => {
    const tool = { inputSchema: { properties: { a: { $ref: '#/nowhere' } } }, execute: ACTS.works };
    expect(await call(tool)).toMatchObject({ status: 'failed', code: 'invalid_schema' });
  });

  it('are fresh for each attempt, whatever the tool does to them', async () => {
    const args = { items: [1] };
    const execute = ({ items }) => Promise.reject(new Error(`${items.push(2)} items`));
    expect((await call({ effect: 'read', execute }, args)).message).toBe('2 items');
    expect(args).toEqual({ items: [1] });
  });
});

describe('results', () => {
  it('become JSON', async () => {
    const result = {
      at: new Date(0),
      none: undefined,
      id: 2n ** 63n,
      tags: new Set(['a']),
      by: new Map([['k', NaN]]),
      f() {},
    };
    expect((await call({ execute: () => result })).result).toEqual({
      at: '1970-01-01T00:00:00.000Z',
      none: null,
      id: '9223372036854775808',
      tags: ['a'],
      by: { k: null },
    });
    expect(await call({ execute() {} })).toEqual({ status: 'ok', result: null });
  });

  const circular = {};
  circular.self = circular;
  it.each([
    ['circular', circular],
    ['too large', 'x'.repeat(MAX_RESULT_BYTES)],
    ['not awaited', { order: Promise.resolve(1) }],
    ['an unread response', new Response('{}')],
  ])('that are %s fail a read, but a write has still happened', async (_, result) => {
    const execute = vi.fn(() => result);
    expect(await call({ effect: 'read', execute })).toMatchObject({ status: 'failed', code: 'unusable_result' });
    expect(await call({ idempotent: true, execute })).toMatchObject({ status: 'unknown' });
    expect(execute).toHaveBeenCalledTimes(2);
  });
});
