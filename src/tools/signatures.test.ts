import { expect, it } from 'vitest';
import { z } from 'zod';
import * as mini from 'zod/mini';
import { z as zod3 } from 'zod/v3';
import { signaturesOf } from './signatures.ts';
import { toolsFrom } from './source.ts';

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
  [{ inputSchema: z.object({ customer_id: z.string(), id: z.string() }) }, 'customer_id'],
  [{ inputSchema: z.object({ holder: z.string() }), customer: 'holder' }, 'holder'],
  [{ inputSchema: z.object({ customer_id: z.string() }), customer: false }, false],
  [{ customer: 'holder' }, 'holder'],
  [{ inputSchema: z.object({}) }, false],
  [{ inputSchema: { type: 'object', additionalProperties: false } }, false],
  [{ inputSchema: z.object({ holder: z.string() }) }, undefined],
  [{ inputSchema: z.looseObject({}) }, undefined],
  [{ inputSchema: { type: 'object' } }, undefined],
  [{ inputSchema: { properties: {}, oneOf: [{ properties: { holder: {} } }] } }, undefined],
  [{}, undefined],
])('tells which argument is the customer only where that is certain (%#)', (settings, customer) => {
  expect(signaturesOf({ a: { execute, ...settings } }).a.customer).toBe(customer);
});

it("takes `customer` and `confirm` from a whole source, and a tool's own first", () => {
  const offer = (name, ...args) => ({
    name,
    readOnly: false,
    define: () => ({ execute, inputSchema: { properties: Object.fromEntries(args.map((arg) => [arg, {}])) } }),
  });
  const offers = [offer('charges', 'Account_Id'), offer('charge', 'id'), offer('note', 'customer_id', 'for_whom')];
  const taken = (options, key) =>
    Object.values(signaturesOf(toolsFrom(offers, options, 'The API'))).map((signature) => signature[key]);
  expect(taken({ customer: 'Account-Id' }, 'customer')).toEqual(['Account_Id', undefined, 'customer_id']);
  expect(taken({ customer: false }, 'customer')).toEqual([false, false, 'customer_id']);
  expect(taken({ customer: false, tools: { note: { customer: 'for-whom' } } }, 'customer')[2]).toBe('for_whom');
  expect(taken({ confirm: false, tools: { charge: { confirm: true } } }, 'confirm')).toEqual([false, undefined, false]);
  expect(() => taken({ customer: 'client' })).toThrow('none of its tools takes');
});

it.each([
  [{ a: { execute, customer: true } }, "`customer` is not an argument's name"],
  [{ a: { execute, customer: 'holdr', inputSchema: z.object({ holder: z.string() }) } }, 'Did you mean `holder`?'],
  [{ a: { execute, confirm: 'no' } }, '`confirm` is neither true nor false'],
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
