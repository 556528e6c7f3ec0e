import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { checkWorkflows } from '../check.ts';
import { parseWorkflow } from '../parse.ts';

const level = z.enum(['silver', 'gold', 'first_class']);
const output = z.object({
  level,
  former: z.array(level),
  maybe: level.nullable(),
  open: z.union([level, z.string()]),
  points: z.number(),
  cards: z.record(z.string(), z.object({ level })),
  name: z.string(),
});
const input = z
  .object({ line: z.string(), count: z.number(), level, ids: z.array(z.string()), to: z.object({ zip: z.string() }) })
  .partial();
const tool = { description: '', effect: 'read', customer: false };
const tools = {
  get_member: { ...tool, output: z.toJSONSchema(output) },
  ship: { ...tool, input: z.toJSONSchema(input) },
};
const BEFORE = [
  '- Call `get_member()` as `m`.',
  '- Ask "?" for:\n  - `home` (address)\n  - `sure` (yes/no)\n  - `note` (text)\n  - `size` (one of Small, Large)',
  '- Ask "?" as `tier` (one of Silver, gold).',
  '- Ask "?" as `plan` (one of silver, none).',
];

function messages(text, child = '- Stop.') {
  const texts = { main: text, child: `---\ninternal: true\ninputs: [x]\n---\n${child}` };
  const workflows = Object.entries(texts).map(([file, each]) => parseWorkflow(each, { file }));
  return checkWorkflows(workflows, { tools, types: [], hasModel: true })
    .filter(({ code }) => code !== 'no-verification')
    .map(({ severity, message }) => (severity === 'error' ? message : `warning: ${message}`));
}

const after = (line, child) => messages([...BEFORE, line].join('\n'), child);
const testing = (condition) => `- If \`${condition}\`:\n  - Say "Yes."`;

describe('a comparison that is never true', () => {
  it.each([
    ["m.level == 'Silver'", "`m.level` is never `'Silver'`. Did you mean `'silver'`?"],
    ["'First Class' != m.maybe", "`m.maybe` is never `'First Class'`. Did you mean `'first_class'`?"],
    ["m.level in ['gold', 'sliver']", "Did you mean `'silver'`?"],
    ["'Gold' in m.former", "An element of `m.former` is never `'Gold'`"],
    [
      "m.former.contains('bronze')",
      "warning: An element of `m.former` is never `'bronze'`. Use one of `'silver'`, `'gold'`, `'first_class'`.",
    ],
    ["m.former.exists(l, l == 'GOLD')", "Did you mean `'gold'`?"],
    ["reverse(m.former.sortBy(l, l))[0] == 'GOLD'", "Did you mean `'gold'`?"],
    ["'Gold' in distinct(sort(flatten([m.former, m.former])))", "Did you mean `'gold'`?"],
    ["values(m.cards).exists(c, c.level == 'Gold')", "Did you mean `'gold'`?"],
    ["'Gold' in m.former + [m.level]", "Did you mean `'gold'`?"],
    ["range(2)[0] == '1'", 'Write a number, with no quotes.'],
    ['lower(m.name).split(" ")[0] == 7', 'Put the value in quotes.'],
    ["size == 'small'", "Did you mean `'Small'`?"],
    ["sure == 'yes'", "`sure` is true or false, so it is never `'yes'`. Write `true` or `false`"],
    ["m.points == '100'", 'Write a number, with no quotes.'],
    ["m.name == 'New\u00a0York'", 'cannot be seen'],
    ['m.name == 7', 'Put the value in quotes.'],
  ])('is refused in %s', (condition, expected) => {
    expect(after(testing(condition))).toEqual([expect.stringContaining(expected)]);
  });

  it.each([
    "m.level == 'silver' || m.maybe == null || m.open == 'Silver' || m.points == 1.5",
    "m.name == 'New\\u00a0York'",
    "m.name.contains('Silver') || 'street' in home || m.level in ['gold', null] || size == 'Large'",
  ])('is not seen in %s', (condition) => {
    expect(after(testing(condition))).toEqual([]);
  });

  it('lets a workflow that is run be ready for values that no caller passes yet', () => {
    expect(after('- Run `child(x: size)`.', testing("x == 'Medium'"))).toEqual([]);
    expect(after('- Run `child(x: size)`.', testing("x == 'small'"))).toHaveLength(1);
  });
});

describe('an argument that the tool would refuse', () => {
  it.each([
    ['line: home', /^ship takes `line` as text, and this is an object\. Pass one of its fields, such as `\.street`/],
    ['line: m.former', /^ship takes `line` as text, and this is a list/],
    ['ids: note', /^ship takes `ids` as a list, and this is text\. Put it in square brackets\./],
    ['ids: [home]', /^ship takes `ids\[\]` as text/],
    ['to: home', /^ship takes `to` with a field `zip`, and this has none/],
    ['to: {"zip": home}', /^ship takes `to\.zip` as text/],
    ["level: 'Gold'", /^ship takes no `'Gold'` as `level`\. Did you mean `'gold'`\?/],
    ['level: tier', /^ship takes no `'Silver'`/],
    ['level: size', /^ship takes no `'Small'`/],
    ['count: note', /^warning: ship takes `count` as a number, and this is text/],
  ])('is found in %s', (args, expected) => {
    expect(after(`- Call \`ship(${args})\`.`)).toEqual([expect.stringMatching(expected)]);
  });

  it.each([
    'line: home.street, count: m.points, level: m.level, ids: [note], to: {"zip": home.zip_code}',
    'line: null, level: plan, ids: [], count: size(note)',
    'level: note, ids: m.former',
  ])('is not seen in %s', (args) => {
    expect(after(`- Call \`ship(${args})\`.`)).toEqual([]);
  });
});

describe('prose', () => {
  const prose = (text) => messages(`---\nprose: true\n---\n${text}`);

  it('is told when it gets no tools', () => {
    expect(prose('Look the member up, and ship it.')).toEqual([expect.stringMatching(/names no tool.*backticks/)]);
    expect(prose('Look the member up with `get_member`.')).toEqual([]);
  });

  it('is told of a tool whose name has no backticks', () => {
    expect(prose('Use get_member, then `ship`.')).toEqual([expect.stringContaining('does not get get_member')]);
    expect(messages('- Look them up with get_member.')).toEqual([expect.stringContaining('does not get get_member')]);
  });
});

describe('a list that a loop collects', () => {
  const collecting = (element, line) =>
    after(
      `- Set \`found\` to \`[]\`.\n- Repeat up to 2 times:\n  - Set \`found\` to \`found + [${element}]\`.\n${line}`,
    );

  it('has the fields and values of what is added to it', () => {
    expect(collecting('m', testing("found[0].level == 'Gold'"))).toEqual([expect.stringContaining("`'gold'`?")]);
    expect(collecting('m', '- Say "{found[0].nmae}"')).toEqual([expect.stringContaining('`name`?')]);
  });

  it('is not held to anything where that is unknown, or where it stays empty', () => {
    expect(collecting('{"a": m}', testing('found == [] || found[0].a.b == 1'))).toEqual([]);
    expect(after('- Set `none` to `[]`.\n- Call `ship(ids: none)`.\n- Say "{none[0].a}"')).toEqual([]);
  });
});
