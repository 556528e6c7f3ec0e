import { expect, it } from 'vitest';
import { z } from 'zod';
import { wireSchema } from './strict.ts';
import { structured } from './structured.ts';

function expectStrict(node) {
  if (typeof node !== 'object' || node === null) return;
  for (const keyword of ['oneOf', 'allOf', 'default', 'pattern']) expect(node).not.toHaveProperty(keyword);
  if (node.type === 'object')
    expect(node).toMatchObject({ required: Object.keys(node.properties), additionalProperties: false });
  Object.values(node).forEach(expectStrict);
}

const tree = z.lazy(() => z.array(z.object({ label: z.string().optional(), below: tree })));
const command = z.discriminatedUnion('do', [
  z.object({ do: z.literal('set'), to: z.string().nullable() }),
  z.object({ do: z.literal('stop'), to: z.email().optional() }),
]);

it.each([
  ['optional fields', z.object({ a: z.int().optional(), b: z.string().default('x') }), { a: null, b: 'y' }, { b: 'y' }],
  [
    'a list of unions',
    z.array(command),
    {
      value: [
        { do: 'set', to: null },
        { do: 'stop', to: null },
      ],
    },
    [{ do: 'set', to: null }, { do: 'stop' }],
  ],
  ['a choice', z.enum(['yes', 'no']), { value: 'no' }, 'no'],
  [
    'a tree',
    tree,
    { value: [{ label: 'a', below: [{ label: null, below: [] }] }] },
    [{ label: 'a', below: [{ below: [] }] }],
  ],
])('fits %s to strict mode, and reads the reply back', (_, original, reply, value) => {
  const { schema, strict, restore } = wireSchema(structured(original).json);
  expect([strict, schema.type]).toEqual([true, 'object']);
  expectStrict(schema);
  expect(z.fromJSONSchema(schema).parse(reply)).toEqual(reply);
  expect(original.parse(restore(reply))).toEqual(value);
});

it('sends as it is a schema that strict mode would narrow', () => {
  const { json } = structured(z.object({ anything: z.unknown() }));
  expect(wireSchema(json)).toMatchObject({ schema: json, strict: false });
});
