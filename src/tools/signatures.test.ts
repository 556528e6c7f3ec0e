import { expect, it } from 'vitest';
import { z } from 'zod';
import * as mini from 'zod/mini';
import { z as zod3 } from 'zod/v3';
import { signaturesOf } from './signatures.ts';

const execute = () => null;

it('takes a tool for a write unless it says otherwise', () => {
  expect(signaturesOf({ constructor: { execute } })).toEqual({ constructor: { description: '', effect: 'write' } });
});

it('describes what a caller gives and what comes back', () => {
  const inputSchema = z.object({ id: z.string().transform(Number), page: z.number().default(1) });
  const { get } = signaturesOf({ get: { execute, inputSchema, outputSchema: mini.object({ at: mini.date() }) } });
  expect(get.input).toMatchObject({ properties: { id: { type: 'string' } }, required: ['id'] });
  expect(get.output).toMatchObject({ properties: { at: { type: 'string' } } });
});

it.each([
  [{ 'get-order': { execute } }, 'cannot call this name'],
  [{ a: execute }, 'it is not an object'],
  [{ a: {} }, '`execute` is not a function'],
  [{ a: { execute, efect: 'read' } }, 'Did you mean `effect`?'],
  [{ a: { execute, parameters: {} } }, 'Did you mean `inputSchema`?'],
  [{ a: { execute, effect: 'look-up' } }, 'Did you mean `lookup`?'],
  [{ a: { execute, idempotent: 'false' } }, 'neither true nor false'],
  [{ a: { execute, timeout: 'soon' } }, '`timeout` is not a duration'],
  [{ a: { execute, limit: { calls: 3 } } }, '`limit` needs a count and a period'],
  [{ a: { execute, inputSchema: { id: z.string() } } }, 'not inside `z.object(…)`'],
  [{ a: { execute, inputSchema: zod3.object({}) } }, 'Zod 3'],
  [{ a: { execute, inputSchema: z.string() } }, 'must describe an object'],
  [{ a: { execute, outputSchema: { properties: { id: { type: 'text' } } } } }, 'the type "text" at `id`'],
])('explains a definition that cannot work (%#)', (tools, message) => {
  expect(() => signaturesOf(tools)).toThrow(message);
});
