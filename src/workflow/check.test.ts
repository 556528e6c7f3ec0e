import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { checkWorkflows } from './check.ts';
import { formatDiagnostic } from './diagnostic.ts';
import { parseWorkflow } from './parse.ts';

const order = z.object({
  id: z.string(),
  total: z.number(),
  card: z.object({ last4: z.string() }).nullable(),
  fees: z.record(z.string(), z.object({ amount: z.number() })),
  extra: z.looseObject({ note: z.string() }),
  payment: z.union([z.object({ iban: z.string() }), z.object({ wallet: z.string() })]),
  get parent() {
    return order.optional();
  },
});
const read = (output, input) => ({ description: '', effect: 'read', customer: false, output, input });
const tools = {
  get_order: read(z.toJSONSchema(order)),
  get_orders: read(z.toJSONSchema(z.array(order))),
  loose: read({ type: 'object', properties: { total: { type: 'number' } } }),
  merged: read({
    allOf: [{ $ref: '#/$defs/a' }, { properties: { b: {} }, additionalProperties: false }],
    $defs: { a: { properties: { a: {} } } },
  }),
  remote: read({ $ref: 'other.json' }),
  anything: read(undefined, { type: 'object' }),
  refund: {
    description: '',
    effect: 'write',
    input: z.toJSONSchema(z.object({ amount: z.number(), reason: z.string().default('') }), { io: 'input' }),
  },
};
const VERIFY = '---\nrole: verify\n---\n- Ask "Who?" as `customer_id` (text).\n- Mark as verified.';

function check(files, options) {
  const texts = Object.entries({ verify: VERIFY, ...(typeof files === 'string' ? { a: files } : files) });
  const workflows = texts.filter(([, text]) => text !== undefined).map(([file, text]) => parseWorkflow(text, { file }));
  const diagnostics = checkWorkflows(workflows, { tools, types: ['airport'], hasModel: true, ...options });
  return diagnostics.map((each) => `${each.code} ${formatDiagnostic(each)}`);
}

const ORDER = '- Call `get_order()` as `order`.\n';
const ORDERS = '- Call `get_orders()` as `orders`.\n';
const CODE = '- Ask "Code?" as `pin` (code).\n';
const REFUND = '- Call `refund(amount: 1)`.';
const INTERNAL = '---\ninternal: true\n---\n';
const TAKES_X = '---\ninternal: true\ninputs: [x]\n---\n';

describe('check', () => {
  it.each([
    ['- Call `get_ordr()`.', 'unknown-tool a:1:9 There is no tool `get_ordr`. Did you mean `get_order`?'],
    ['- Call `constructor()`.', 'unknown-tool a:1:9'],
    ['- Call `verify()`.', 'unknown-tool a:1:9 There is no tool `verify`. It is a workflow'],
    [
      '- Confirm "?"\n- Call `refund(amont: 1)`.',
      'unknown-argument a:2:16 refund has no argument `amont`. Did you mean `amount`?',
    ],
    ['- Confirm "?"\n- Call `refund()`.', 'missing-argument a:2:9 refund needs `amount`'],
    ['- Run `verfy()`.', 'unknown-workflow a:1:8 There is no workflow `verfy`. Did you mean `verify`?'],
    [{ a: '- Run `b(y: 1)`.', b: '---\ninputs: [x]\n---' }, 'unknown-argument a:1:10'],
    ['- Ask "?" as `b` (mony).', 'unknown-type a:1:19 There is no type `mony`. Did you mean `money`?'],
    [`${ORDER}- Say "{ordr.id}"`, 'unknown-name a:2:9 No step sets `ordr`. Did you mean `order`?'],
    ['- Say "{outcome}"', 'unknown-name a:1:9'],
    ['- Say "{error.message}"', 'unknown-name a:1:9'],
    ['- Ask "?" as `b` (number), where `it > 0`', 'unknown-name a:1:35'],
    [
      `${ORDER}- Say "{order.totl}"`,
      'unknown-field a:2:15 `order.totl` is not returned by get_order. Did you mean `order.total`?',
    ],
    [`${ORDER}- Stop with \`1 +\n    order.totl\``, 'unknown-field a:3:11'],
    [`${ORDER}- Set \`c\` to \`order.card\`\n- Say "{c.last}"`, 'unknown-field a:3:11'],
    [`${ORDER}- Say "{order.parent.parent.nope}"`, 'unknown-field a:2:29'],
    [`${ORDER}- Say "{order.payment.cash}"`, 'unknown-field a:2:23'],
    [`${ORDER}- Say "{order.fees.late.amont}"`, 'unknown-field a:2:25'],
    [
      `${ORDER}- Say "{order.id.length}"`,
      'unknown-field a:2:18 `order.id` is text, so it has no field `length`. Write `size(order.id)`.',
    ],
    [`${ORDERS}- Say "{orders.total}"`, 'unknown-field a:2:16 `orders` is a list'],
    [`${ORDERS}- Say "{orders.filter(o, true)[0].totl}"`, 'unknown-field a:2:35'],
    [`${ORDERS}- Say "{orders.map(o, o.totl)}"`, 'unknown-field a:2:25'],
    [`${ORDERS}- For each \`o\` in \`orders\`:\n  - Say "{o.totl}"`, 'unknown-field a:3:13'],
    [`${ORDERS}- Ask "?" as \`o\` (one of \`orders\`, shown as "{it.totl}")`, 'unknown-field a:2:50'],
    [`${ORDERS}- Ask "?" as \`o\` (one of \`orders\`)\n- Say "{o.totl}"`, 'unknown-field a:3:11'],
    ['- Ask "?" as `home` (address)\n- Say "{home.zip}"', 'unknown-field a:2:14 `home.zip` is not part of an address'],
    ['- Call `merged()` as `m`\n- Say "{m.a}{m.b}{m.other}"', 'unknown-field a:2:21'],
    ['- Call `loose()` as `l`\n- Say "{l.totl}"', 'unknown-field a:2:11 `l.totl`'],
    ['- Call `loose()` as `l`\n- Say "{l.status}"', 'unknown-field a:2:11 warning:'],
    [
      { a: `${ORDER}- Run \`b(x: order)\``, b: `${TAKES_X}- Say "{x.totl}"` },
      'unknown-field b:5:11 `x.totl` is not returned by get_order. Did you mean `x.total`?',
    ],
    [{ a: '- Run `b()` as `r`\n- Say "{r.totl}"', b: `${ORDER}- Stop with \`order\`` }, 'unknown-field a:2:11'],
    [
      { a: '- Run `b()` as `r`\n- Say "{r.fea}"', b: '- Stop with `{"fee": 2}`' },
      'unknown-field a:2:11 `r.fea` is not returned by b. Did you mean `r.fee`?',
    ],
    [
      { a: `${ORDER}- Run \`b(x: order)\` as \`r\`\n- Say "{r.totl}"`, b: `${TAKES_X}- Stop with \`x\`` },
      'unknown-field a:3:11',
    ],
    [{ a: '- Run `b()`', b: TAKES_X }, 'missing-input a:1:8 warning: b takes `x`, which will be null.'],
    [{ a: `${CODE}- Run \`b(x: pin)\``, b: `${TAKES_X}- Say "{x}"` }, 'secret-use b:5:9'],
    ['- Ask "Your password?" as `word` (text).\n- Say "{word}"', 'secret-use a:2:9'],
    ['- Ask "Which?" as `card` (card).\n- If `startsWith(card, "4")`:\n  - Stop.', 'secret-use a:2:18'],
    ['- Call `anything()` as `user`.\n- Say "{user.password}"', 'secret-use a:2:14'],
    [`${CODE}- Say "{pin}"`, 'secret-use a:2:9'],
    [`${CODE}- If \`pin == "1234"\`:\n  - Stop.`, 'secret-use a:2:7'],
    [`${CODE}- Call \`anything(a: pin + "1")\``, 'secret-use a:2:21'],
    ['- Go to [Pay](#pai).\n## Pay', 'unknown-heading a:1:9 No heading has the anchor `#pai`. Did you mean `#pay`?'],
    ['## Pay\n- Go to [Pay](#pay).', 'backward-jump a:2:9'],
    ['- Go to [Finally](#finally).\n## Finally', 'invalid-jump a:1:9'],
    ['## On failure\n- Go to [Pay](#pay).\n## Pay', 'invalid-jump a:2:9'],
    ['- If `true`:\n  - Stop repeating.', 'not-in-loop a:2:5'],
    ['## Finally\n- Confirm "?"', 'ask-in-finally a:2:3'],
    [{ a: '## Finally\n- Run `b()`', b: '- Run `c()`', c: '- Ask "?" as `x` (text)' }, 'ask-in-finally a:2:3'],
    ['- Run `a()`', 'recursion a:1:8'],
    [{ a: '- Run `b()`', b: '- Run `a()`' }, 'recursion b:1:8 This is recursion (a → b → a)'],
    [{ a: '---\nverify: false\n---\n- Run `b()`', b: '' }, 'unverified-run a:4:8'],
    [{ verify: `${VERIFY}\n- Run \`b()\``, b: '' }, 'unverified-run verify:6:8'],
    ['- Set `customer_id` to `1`', 'customer-id a:1:3'],
    ['- Ask "?" for:\n  - `customer_id` (text)', 'customer-id a:2:5'],
    ['---\ninputs: [customer_id]\n---', 'customer-id a:2:1'],
    ['- Mark as verified.', 'not-verification a:1:3'],
    [VERIFY, 'several-verifications a:2:1'],
    [{ a: '', b: '---\nname: a\n---' }, 'duplicate-workflow b:2:1 The name `a` is taken by a.'],
    [{ verify: undefined, a: '- Say "Hi"\n- Say "{customer_id}"' }, 'no-verification a:2:3 warning:'],
    [{ verify: '---\nrole: verify\n---' }, 'never-verifies verify:2:1 warning:'],
    ['- Stop.\n- If `true`:\n  - Say "a"\n- Say "b"', 'unreachable a:2:3 warning:'],
    ['- If `true`:\n  - Stop.\n- Otherwise:\n  - Hand off to `t` "x"\n- Say "b"', 'unreachable a:5:3 warning:'],
    ['- Go to [C](#c)\n## B\n- Say "b"\n## C\n- Say "c"', 'unreachable a:3:3 warning:'],
    [REFUND, 'unconfirmed-write a:1:3 warning:'],
    [`- If \`true\`:\n  - Confirm "?"\n${REFUND}`, 'unconfirmed-write a:3:3 warning:'],
    [`- Confirm "?"\n  - If declined:\n    ${REFUND}`, 'unconfirmed-write a:3:7 warning:'],
    [{ a: '- Run `b()`', b: INTERNAL + REFUND }, 'unconfirmed-write b:4:3 warning:'],
    [
      '- Use `get_ordr`.',
      'unknown-prose-name a:1:3 warning: `get_ordr` is no tool, workflow or variable. Did you mean',
    ],
  ])('finds the one mistake in %j', (files, expected) => {
    expect(check(files).map((each) => each.slice(0, expected.length))).toEqual([expected]);
  });

  it.each([
    `${ORDER}- Say "{order.card.last4} {order.extra.any.thing} {order.payment.iban} {order.fees.late.amount} {has(order.x)}"`,
    `${ORDER}- Set \`order\` to \`order.parent\`\n- Say "{order.id}"`,
    `${ORDER}- Call \`loose()\` as \`x\`\n- Set \`x\` to \`order\`\n- Say "{x.card}"`,
    '- Set `a` to `null`\n- Call `remote()` as `b`\n- Call `anything(x: 1)` as `c`\n- Say "{a.b} {b.c} {c.d} {today} {customer_id}"',
    '- Ask "?" as `code` (code), where `size(code) == 6`\n- If `code != null`:\n  - Call `anything(code, more: {"code": code})`',
    '- Ask "?" as `to` (airport)\n- Say "{to.city}"',
    '- Call `anything()`\n  - If it fails:\n    - Say "{error.code}"\n## Finally\n- Call `refund(amount: 0, reason: outcome)`',
    '- Repeat up to 2 times:\n  - Stop repeating.\n- For each `x` in `[]`:\n  - Stop.\n- Say "a"',
    `- Confirm "?"\n  - If declined:\n    - Stop.\n${REFUND}`,
    { a: '- Confirm "?"\n- Run `b()`', b: INTERNAL + REFUND },
    { verify: undefined, a: '- Say "Hi"', b: '---\nverify: false\n---\n- Say "{customer_id}"' },
    { a: `- Run \`b()\`\n${REFUND}`, b: '- Confirm "?"' },
    { a: '- Run `b(x: null)` as `r`\n- Say "{r.any}"', b: `${TAKES_X}- Say "{x.any}"` },
    { a: `${ORDER}- Run \`b(x: order)\``, b: '---\ninputs: [x]\n---\n- Say "{x.given_by_start}"' },
    {
      a: `${ORDER}- Call \`merged()\` as \`m\`\n- Run \`b(x: order)\`\n- Run \`b(x: m)\``,
      b: `${TAKES_X}- Say "{x.total}{x.a}"`,
    },
    '- Find out why with `get_order`, as `why` (text).\n- Explain `why`.\n- Say "{why}"',
  ])('finds nothing in %j', (files) => {
    expect(check(files)).toEqual([]);
  });

  it('warns of each open step and condition when no model is set', () => {
    expect(check('- Be kind.\n- If they are upset:\n  - Stop.', { hasModel: false })).toEqual([
      expect.stringMatching(/^no-model a:1:3 warning: This open step/),
      expect.stringMatching(/^no-model a:2:3 warning: This open condition/),
    ]);
  });

  it('follows a chain of 10,000 workflows', () => {
    const chain = Array.from({ length: 10_000 }, (_, n) => [
      `w${n}`,
      `- Run \`w${(n + 1) % 10_000}()\` as \`r\`\n- Stop with \`r\``,
    ]);
    expect(check(Object.fromEntries(chain))).toEqual([expect.stringMatching(/^recursion w9999:1:8/)]);
  }, 60_000);
});

it.each([
  '- Settle it with `refund`.',
  '- If it would be fair to use `refund`:\n  - Say "Yes."',
  '---\nprose: true\n---\nSettle it with `refund`.',
])('refuses to give a model a tool whose customer cannot be told: %j', (text) => {
  expect(check(text)).toEqual([expect.stringMatching(/^unknown-customer-argument .*`customer: false`/)]);
  expect(check(text, { tools: { refund: { ...tools.refund, customer: 'holder' } } })).toEqual([]);
});
