import fc from 'fast-check';
import { literal, parseExpression } from '../../src/workflow/expression.ts';
import { anchorSequence } from '../../src/workflow/syntax/headings.ts';
import { proseOf } from '../../src/workflow/syntax/prose.ts';

// Syntactically valid workflows of every form. They are not meant to pass `check`, or to run.

const at = { line: 1, column: 1 };
const MARKS = [
  '`',
  '``',
  '"',
  "'",
  '“',
  '”',
  '«',
  '{',
  '}',
  '{{',
  '\\',
  '\\n',
  '*',
  '**',
  '_',
  '<b>',
  '<!--',
  '-->',
  '&amp;',
  '- ',
  '1. ',
  '• ',
  '# ',
  '> ',
  '[',
  ']',
  '(',
  ')',
  ',',
  ':',
  '|',
  '---',
  '```',
  'é',
  '日本',
  '🙂',
  ' ',
  'word',
  'Say ',
  'If ',
  'Otherwise',
  'Stop.',
  ' or ',
];
const BREAKS = ['\n', '\r\n', '\t', '  ', '\u00a0', '\u2028', '\u0000', '\ufeff'];

const textOf = (pieces) =>
  fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 6 }).map((all) => all.join(''));

/** Text made of whatever Markdown, YAML or the step syntax could misread. */
export const awkwardText = textOf([...MARKS, ...BREAKS]);

const line = textOf(MARKS).map((text) => text.trim() || 'word');
const name = fc.constantFrom('a', 'order', 'total_2', '_x', 'constructor', 'Items');
const callee = fc.constantFrom('get_order', 'crm.find-user', 'Refund order', 'toString');
const optional = (fields, ...requiredKeys) => fc.record(fields, { requiredKeys, noNullPrototype: true });
const several = (item, minLength, maxLength) => fc.array(item, { minLength, maxLength });

const json = fc.oneof(
  awkwardText,
  fc.integer(),
  fc.constant(null),
  awkwardText.map((text) => ({ [text]: [text, 1.5] })),
);
const SOURCES = [
  'a - (b - c)',
  'a * b * c',
  'order.items.map(i, i.total)',
  '{"k": a}.k',
  'a == "`"',
  "a == '}\"'",
  'a == "“x”"',
  'a ? "),(" : r"\\d"',
  '!a && size(b) < 2',
  '"\\n"',
  '"""a"b"""',
];
const expression = fc.oneof(
  fc.oneof(name, fc.constantFrom(...SOURCES)).map((source) => parseExpression(source, at)),
  json.map((value) => literal(value, at)),
);

const template = several(fc.tuple(fc.option(awkwardText, { nil: '' }), expression), 0, 2).chain((pairs) =>
  fc.option(awkwardText, { nil: '' }).map((last) => [...pairs.flat(), last].filter((part) => part !== '')),
);

const type = fc.oneof(
  fc.constantFrom('text', 'yes/no', 'money', 'code', 'airportCode').map((each) => ({ kind: 'named', name: each })),
  fc.record({ kind: fc.constant('options'), many: fc.boolean(), options: several(awkwardText, 1, 3) }),
  optional(
    { kind: fc.constant('list'), many: fc.boolean(), list: expression, shownAs: template },
    'kind',
    'many',
    'list',
  ),
);
const where = optional({ condition: expression, reason: template }, 'condition');
const asked = optional({ name, type, where }, 'name', 'type');
const byName = (item, minLength) => fc.uniqueArray(item, { selector: (each) => each.name, minLength, maxLength: 3 });
const args = byName(fc.record({ name: fc.oneof(name, awkwardText), value: expression }), 0);
const guidance = several(fc.oneof(line, fc.constantFrom('If so:', 'one\n- two\n> three', '```\n- Say "x"\n```')), 1, 2);

const kind = (each, fields = {}, extras = {}) =>
  optional({ kind: fc.constant(each), ...fields, ...extras }, 'kind', ...Object.keys(fields));

const children = fc.constantFrom('', '', '\n- look at `order`\n  - then ask', '\n\nA paragraph.');
const simple = fc.oneof(
  kind('say', { text: template }),
  kind('set', { name, value: expression }),
  kind('go-to', { label: line, anchor: fc.constantFrom('elsewhere', 'étape-2') }),
  kind('hand-off', { team: callee, reason: template }),
  kind('stop', {}, { value: expression }),
  ...['stop-repeating', 'nothing', 'mark-verified'].map((each) => kind(each)),
);
const open = kind(
  'open',
  { prose: fc.tuple(line, children).map((parts) => proseOf(parts.join(''))) },
  { result: asked },
);

function stepsAt(depth) {
  const plain = [simple, simple, open];
  const step = depth === 0 ? fc.oneof(...plain) : fc.oneof(...plain, ...blocksOf(stepsAt(depth - 1)));
  const guided = fc.tuple(step, fc.option(guidance, { freq: 2 }), fc.nat(3));
  return several(
    guided.map(([each, words, dice]) => ({ ...each, at, ...(words && dice === 0 && { guidance: words }) })),
    1,
    3,
  );
}

function blocksOf(steps) {
  const onFailure = steps;
  // Under an open condition one step is exact, or the whole would be an open step.
  const arm = fc.oneof(
    fc.record({ condition: expression, steps }),
    fc.record({ prose: line.map(proseOf), steps: steps.map((all) => [...all, { kind: 'stop' }]) }),
  );
  const branches = fc.tuple(several(arm, 1, 2), several(fc.record({ steps }), 0, 1)).map((arms) => arms.flat());
  const fields = byName(optional({ name, type, where, question: template }, 'name', 'type'), 1);
  const timeout = fc.record({ ms: fc.constantFrom(1500, 60_000, 7_200_000), steps });
  return [
    kind('ask', { text: template, grouped: fc.constant(false), fields: several(asked, 1, 1) }, { onFailure }),
    kind('ask', { text: template, grouped: fc.constant(true), fields }, { until: expression, onFailure }),
    kind('confirm', { text: template }, { onDeclined: steps }),
    kind('call', { tool: callee, args }, { as: name, onFailure }),
    kind('run', { workflow: callee, args }, { as: name, onFailure }),
    kind('ask-team', { team: callee, text: template, field: asked }, { timeout, onFailure }),
    kind('if', { branches }),
    kind('repeat', { times: fc.integer({ min: 1, max: 1000 }), steps }),
    kind('for-each', { name, list: expression, steps }),
  ];
}

const steps = stepsAt(2);
const section = (role, text) => optional({ role: fc.constant(role), text, steps, guidance }, 'role', 'text', 'steps');
const sections = fc
  .tuple(
    several(fc.record({ role: fc.constant('main'), steps }), 0, 1),
    several(section('on-failure', fc.constant('On failure')), 0, 1),
    several(section('main', line), 0, 3),
    several(section('finally', fc.constant('Finally')), 0, 1),
  )
  .map((groups) => {
    const nextAnchor = anchorSequence();
    return groups.flat().map(({ text, ...rest }) => ({
      ...rest,
      ...(text !== undefined && { heading: { text, depth: 2, anchor: nextAnchor(text) } }),
    }));
  });

/** A workflow with every kind of step, nested, and awkward text wherever text can stand. Its places mean nothing. */
export const arbitraryWorkflow = optional(
  {
    name: line,
    description: awkwardText,
    examples: several(awkwardText, 0, 2),
    inputs: fc.uniqueArray(name, { maxLength: 2 }),
    verify: fc.boolean(),
    internal: fc.boolean(),
    role: fc.constant('verify'),
    prose: fc.constant(false),
    sections,
  },
  ...['name', 'examples', 'inputs', 'verify', 'internal', 'prose', 'sections'],
);

/** A tree without its places, and with each expression as its source, so that two can be compared. */
export function withoutPlaces(tree) {
  return JSON.parse(
    JSON.stringify(tree, (key, value) => (key === 'at' ? undefined : value?.node ? `=${value.source}` : value)),
  );
}
