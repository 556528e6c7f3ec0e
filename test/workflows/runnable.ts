import { createHash } from 'node:crypto';
import { canonical } from '../../src/json.ts';
import { ToolFailure } from '../../src/tools/tool.ts';

/** Dice that give the same throws for the same seed, which is any JSON. */
export function diceFor(...seed) {
  let state = createHash('md5').update(canonical(seed)).digest().readUInt32LE();
  const below = (count) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * count);
  };
  return { below, chance: (percent) => below(100) < percent, pick: (...items) => items[below(items.length)] };
}

const [NUMBERS, FLAGS, WORDS] = [
  ['n', 'm'],
  ['p', 'q'],
  ['s', 't'],
];
const STARTS = { n: '1', m: '2', p: 'true', q: 'false', s: '"gold"', t: '"basic"' };
const CHANGES = { n: 'n + 1', m: '0', p: '!p', q: 'true', s: '"silver"', t: 's' };
const TIERS = ['gold', 'silver', 'basic'];
const nest = (lines) => lines.map((line) => `  ${line}`);

/** Expressions that mostly suit their place. Some read null or divide by zero, so that steps fail too. */
function expressionsFor({ pick, chance, below }) {
  const record = () => pick('a', 'a', 'a', 'b');
  const simple = (depth) => depth > 1 || chance(60);
  const form = (...forms) => pick(...forms)();
  const list = () => pick(`${record()}.items`, `${record()}.items`, '[1, 2]', '[n]', 'a.items.filter(n, n > m)');
  const number = (depth = 0) =>
    simple(depth)
      ? pick(...NUMBERS, String(below(4)), `${record()}.count`, `${record()}.plan.fee`, chance(15) ? 'a.absent' : '2')
      : form(
          () => `(${number(depth + 1)} ${pick('+', '+', '-', '*', '/')} ${number(depth + 1)})`,
          () => `${pick('size', 'sum')}(${list()})`,
          () => `(${flag(depth + 1)} ? ${number(depth + 1)} : ${number(depth + 1)})`,
          () => `max(${number(depth + 1)}, ${number(depth + 1)})`,
        );
  const word = () => pick(...WORDS, `${record()}.tier`, `${record()}.tier`, `"${pick(...TIERS)}"`);
  const flag = (depth = 0) =>
    simple(depth)
      ? form(
          () => pick(...FLAGS, `${record()}.active`, `has(${record()}.bonus)`, `${record()} == null`),
          () => `${number(depth + 1)} ${pick('<', '>=', '==', '!=')} ${number(depth + 1)}`,
          () => `${word()} ${pick('==', '!=')} ${word()}`,
        )
      : form(
          () => `(${flag(depth + 1)} ${pick('&&', '||')} ${flag(depth + 1)})`,
          () => `(${flag(depth + 1)} ${pick('&&', '||')} ${flag(depth + 1)})`,
          () => `!(${flag(depth + 1)})`,
          () => `${list()}.exists(${pick('n', 'a')}, ${pick('n > 1', 'm > 1', 'p')})`,
          () => pick(`${word()} in ["gold", "basic"]`, 'today > a.since', 'days_between(a.since, "2026-06-01") > 30'),
        );
  const shown = () =>
    form(number, number, word, flag, () => pick('a.note', 'b.plan', 'r', 'r.tier', 'money(n)', 'today'));
  return { record, list, number, word, flag, shown };
}

/** One workflow with every kind of step. `child` is the workflow that it may run. */
function workflowFor(dice, name, child) {
  const { pick, chance, below } = dice;
  const { record, list, number, word, flag, shown } = expressionsFor(dice);
  let serial = 0;
  const text = (place) => {
    const special = place.shows && chance(40) ? ` {${pick(...place.shows)}}` : '';
    return `"${child ? 'Main' : 'Child'} ${++serial}${chance(60) ? ` { ${shown()} }` : ''}${special}."`;
  };
  const under = (head, place, change) => [head, ...nest(block({ ...place, depth: place.depth + 1, ...change }))];
  const handler = (head, place, change) => (place.depth < 3 && chance(30) ? nest(under(head, place, change)) : []);
  const fails = (place) => handler('- If it fails:', place, { shows: ['error.message', 'error.code'] });
  const asked = () =>
    pick(
      `\`${pick(...NUMBERS)}\` (integer)`,
      `\`${pick(...FLAGS)}\` (yes/no)`,
      `\`${pick(...WORDS)}\` (one of ${TIERS.join(', ')})`,
      `\`m\` (one of \`${list()}\`, shown as "size {it}")`,
      `\`n\` (integer), where \`n <= ${number()}\` else "Too many."`,
    );
  const lookUp = () => pick('get_account(customer_id)', `get_plan(tier: ${word()})`, `get_plan(tier: ${number()})`);
  const set = () => pick([NUMBERS, number], [NUMBERS, number], [FLAGS, flag], [WORDS, word], [['b'], record]);

  // A value that is wrongly taken as known shows only in a condition, so conditions are put where values change.
  const variable = () => pick(...Object.keys(STARTS));
  const probe = (of) => [`- If \`${of} == ${STARTS[of]}\`:`, `  - Say "${of} is as it was."`];
  const change = (of) => `- Set \`${of}\` to \`${CHANGES[of]}\`.`;
  const loop = (head, place) => {
    const [of, [first, ...body]] = [variable(), under(head, place, { inLoop: true })];
    return chance(60) ? [first, ...nest([...probe(of), change(of)]), ...body, ...probe(of)] : [first, ...body];
  };

  const plain = [
    () => probe(variable()),
    () => [change(variable())],
    (place) => ['- Call `charge()`.', ...fails(place), '- Call `get_account(customer_id)` as `b`.'],
    (place) => [`- Say ${text(place)}`],
    (place) => [`- Say ${text(place)}`, `- Say ${chance(50) ? text(place) : '"Each is {6 / a.count}."'}`],
    ...Array(3).fill(() => {
      const [names, value] = set();
      return [`- Set \`${pick(...names)}\` to \`${value()}\`.`];
    }),
    (place) => [`- Call \`${lookUp()}\` as \`${pick('b', 'b', 'a')}\`.`, ...fails(place)],
    (place) => [
      `- Call \`${pick('read_live', 'read_live', 'charge')}(x: ${number()})\` as \`${pick('r', 'r', 'b')}\`.`,
      ...fails(place),
    ],
    () => ['- Do nothing.'],
  ];
  const asking = [
    (place) => [`- Ask ${text(place)} as ${asked()}.`, ...fails(place)],
    (place) => [`- Ask ${text(place)} as ${asked()}.`, ...fails(place)],
    (place) => [
      `- Ask ${text(place)} for${chance(50) ? `, until \`${pick('n != null', flag())}\`` : ''}:`,
      ...nest(['- `n` (integer) "How many?"', `- \`s\` (one of ${TIERS.join(', ')}) "Which tier?"`]),
      ...fails(place),
    ],
    (place) => [`- Confirm ${text(place)}`, ...handler('- If declined:', place)],
    (place) => [
      `- Ask \`experts\` ${text(place)} as \`${pick(...FLAGS)}\` (yes/no).`,
      ...handler('- If nobody answers in 1 hour:', place),
      ...fails(place),
    ],
    (place) =>
      child ? [`- Run \`${child}(k: ${number()})\` as \`${pick('r', 'm')}\`.`, ...fails(place)] : ['- Do nothing.'],
  ];
  const branching = (place) => [
    ...under(`- If \`${flag()}\`:`, place),
    ...(chance(30) ? under(`- Otherwise, if \`${flag()}\`:`, place) : []),
    ...(chance(50) ? under('- Otherwise:', place) : []),
  ];
  const nesting = [
    ...Array(5).fill(branching),
    (place) => loop(`- Repeat up to ${1 + below(3)} times:`, place),
    (place) => loop(`- For each \`${pick(...NUMBERS)}\` in \`${list()}\`:`, place),
  ];
  const open = (place) =>
    chance(50)
      ? ['- Look into it with `read_live`, as `p` (yes/no).']
      : [...under('- If the customer is upset:', place), '  - Do nothing.'];
  const exit = (place) =>
    pick(
      pick('- Stop.', `- Stop with \`${number()}\`.`, `- Hand off to \`experts\` ${text(place)}`),
      ...(place.inLoop ? Array(3).fill('- Stop repeating.') : []),
      ...place.ahead.map((title) => `- Go to [${title}](#${title.toLowerCase()}).`),
    );

  /** Steps during which alone a variable has another value, so that only a way out of them can show it. */
  const briefly = (steps, of) => [change(of), ...steps, `- Set \`${of}\` to \`${STARTS[of]}\`.`];

  function block(place, count = 1 + below(2)) {
    const forms = [...plain, ...(place.silent ? [] : asking), ...(place.depth < 3 ? nesting : [])];
    const step = () => (!place.silent && chance(1) ? open : pick(...forms))(place);
    const steps = Array.from({ length: count }, () => (chance(20) ? briefly(step(), variable()) : step()));
    return [...steps.flat(), ...(chance(place.depth > 0 ? 20 : 3) ? [exit(place)] : [])];
  }

  const titles = ['One', 'Two', 'Three'].slice(below(3));
  const section = (title, place, count) => [
    `## ${title}`,
    ...Object.keys(STARTS).flatMap((of) => (chance(place.shows ? 70 : 25) ? probe(of) : [])),
    ...block({ depth: 0, ahead: [], ...place }, count),
  ];
  const starts = Object.entries({ ...STARTS, r: 'null', ...(!child && { n: 'k' }) });
  return [
    ...['---', `name: ${name}`, ...(child ? [] : ['internal: true', 'inputs: [k]']), '---'],
    ...starts.map(([of, value]) => `- Set \`${of}\` to \`${value}\`.`),
    '- Call `get_account(customer_id)` as `a`.',
    '- Call `get_plan(tier: a.tier)` as `b`.',
    ...titles.flatMap((title, index) => section(title, { ahead: titles.slice(index + 1) }, child ? 3 : 1)),
    ...(chance(50) ? section('On failure', { shows: ['error.message'] }, 1) : []),
    ...(chance(80) ? section('Finally', { silent: true, shows: ['outcome'] }, 1) : []),
  ].join('\n');
}

/** The Markdown of a workflow `main_SEED` and of the `child_SEED` that it may run. Both pass `check` with `toolsFor`. */
export function runnableWorkflows(seed) {
  const dice = diceFor('workflows', seed);
  return { main: workflowFor(dice, `main_${seed}`, `child_${seed}`), child: workflowFor(dice, `child_${seed}`) };
}

function recordFor({ pick, chance, below }) {
  return {
    tier: pick(...TIERS),
    active: chance(50),
    count: below(4),
    items: Array.from({ length: below(4) }, (_, index) => index + 1),
    plan: { fee: pick(0, 0.1, 2.5), name: 'monthly' },
    since: pick('2020-01-31', '2026-05-20', '2026-05-01T23:30:00Z'),
    note: pick('plain', '`charge` “{n}” "\\', 'two\n- lines'),
    ...(chance(50) && { bonus: pick(null, 5) }),
  };
}

/**
 * Tools that add each call to `calls`. A look-up gives the same result, or fails alike, until a write is attempted;
 * the other tools give something new each time. One write in twenty has an unknown outcome.
 */
export function toolsFor(seed, calls = [], round = 0) {
  let [writes, others] = [0, 1000 * round];
  const define = (tool, effect) => ({
    effect,
    customer: false,
    // These workflows ask at random, so no question of theirs guards a write.
    confirm: false,
    execute(args) {
      calls.push({ tool, args, effect, writes });
      if (effect === 'write') writes++;
      const dice = diceFor(seed, tool, args, effect === 'lookup' ? writes : others++);
      if (dice.chance(effect === 'lookup' ? 3 : 12)) throw new ToolFailure(`${tool} refused`, { code: 'refused' });
      if (effect === 'write' && dice.chance(5)) throw new Error('The line went dead');
      return recordFor(dice);
    },
  });
  return {
    get_account: define('get_account', 'lookup'),
    get_plan: define('get_plan', 'lookup'),
    read_live: define('read_live', 'read'),
    charge: define('charge', 'write'),
  };
}

/** What the customer says at a turn: mostly an answer to the first open field, and now and then that they give up. */
export function answerFor(seed, turn, { type, choices }) {
  const { pick, chance, below } = diceFor('answer', seed, turn);
  if (chance(15)) return pick('cancel', 'I want to talk to a person', 'none of these');
  if (type === 'confirm' || type === 'yes/no') return pick('yes', 'yes', 'no');
  return choices ? pick(...choices) : String(below(4));
}
