import { seeded, shuffled } from '../../src/monitor/random.ts';

const NOUNS = 'plan meter permit parcel locker ticket licence pass voucher rental claim loan berth badge tariff'.split(
  ' ',
);
const VERBS = 'renew waive freeze upgrade issue reserve charge notify'.split(' ');
const TIERS = ['basic', 'plus', 'gold', 'staff'];
const NAMES = ['Ines', 'Marek', 'Tomoko', 'Yusuf', 'Greta', 'Bilal', 'Odile', 'Kwame'];

/**
 * A random procedure over made-up tools. `play(customer, agent)` carries it out with plain code, through
 * `agent.call(tool, args)` and `agent.ask(name, question)`. `customer(id)` holds what every tool and question would give.
 */
export function procedure(seed, topic = 'subscription') {
  const random = seeded(seed * 7919 + 13);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const nouns = shuffled(NOUNS, random);
  const writes = shuffled(
    VERBS.flatMap((verb) => nouns.slice(8).map((noun) => `${verb}_${topic}_${noun}`)),
    random,
  );
  const tools = {};
  const questions = {};
  let reads = 0;

  function read(scope) {
    const tool = `get_${topic}_${nouns[reads++]}`;
    tools[tool] = 'read';
    const step = (state, agent) => {
      state[tool] = agent.call(tool, { customer_id: state.id });
    };
    return { step, scope: [...scope, tool] };
  }

  function ask(name, question) {
    questions[name] = question;
    return (state, agent) => {
      state[name] ??= agent.ask(name, question);
      return state[name];
    };
  }

  function test(scope) {
    const tool = pick(scope.slice(-2));
    const [tier, other] = shuffled(TIERS, random);
    const cut = pick([300, 400, 500, 600]);
    const tests = {
      flag: (state) => state[tool].active,
      tier: (state) => state[tool].tier === tier,
      tiers: (state) => [tier, other].includes(state[tool].tier),
      cut: (state) => state[tool].balance > cut,
      missing: (state) => state[tool].note === null,
    };
    const [first, second] = shuffled(['flag', pick(['tier', 'tiers']), 'cut', 'missing'], random).map(
      (kind) => tests[kind],
    );
    const kind = pick(['one', 'one', 'one', 'one', 'and', 'or', 'yes', 'amount']);
    if (kind === 'and') return (state) => first(state) && second(state);
    if (kind === 'or') return (state) => first(state) || second(state);
    if (kind === 'amount' && !questions.amount) {
      const amount = ask('amount', 'How much is it for?');
      return (state, agent) => amount(state, agent) > cut;
    }
    const extra = ['insurance', 'reminder', 'brochure'].find((name) => !questions[name]);
    return kind === 'yes' && extra ? ask(extra, `Would you like the ${extra} as well?`) : first;
  }

  function write(scope) {
    const tool = writes.pop();
    tools[tool] = 'write';
    const from = pick(scope);
    const [date, units] = [ask('start_date', 'When should it start?'), ask('quantity', 'How many do you need?')];
    const sources = [
      ['reference', (state) => state[from].reference],
      ['channel', () => 'post'],
      ['total', (state) => state[from].balance + state[from].fee],
      ['charge', (state) => state[from].fee * 2],
      ['start_date', date],
      ['quantity', units],
    ];
    const chosen = shuffled(sources, random).slice(0, pick([0, 1, 1, 2]));
    return (state, agent) => {
      const args = Object.fromEntries(chosen.map(([name, source]) => [name, source(state, agent)]));
      agent.call(tool, { customer_id: state.id, ...args });
    };
  }

  const inTurn = (steps) => (state, agent) => steps.some((step) => step(state, agent) === 'stop') && 'stop';

  function block(start, depth) {
    let scope = start;
    const steps = [];
    const add = (made) => {
      steps.push(made.step);
      scope = made.scope;
    };
    if (depth === 0 || random() < 0.3) add(read(scope));
    let stops = depth === 0 ? 1 : 0;
    for (let forks = [pick([2, 3]), pick([0, 0, 0, 1]), 0][depth]; forks > 0; forks--) {
      const holds = test(scope);
      const kind = pick(['then', 'both', stops > 0 ? 'stop' : 'then']);
      const taken =
        kind === 'stop' ? inTurn([...(random() < 0.5 ? [write(scope)] : []), () => 'stop']) : block(scope, depth + 1);
      const otherwise = kind === 'both' ? block(scope, 2) : () => {};
      if (kind === 'stop') stops--;
      steps.push((state, agent) => (holds(state, agent) ? taken : otherwise)(state, agent));
      if (depth === 0 && random() < 0.6) add(read(scope));
    }
    return inTurn([...steps, write(scope)]);
  }

  const body = block([], 0);
  const closes = random() < 0.5;
  if (closes) tools.close_case = 'write';
  const requests = [
    `I need to change my ${topic}`,
    `Can you help with my ${topic}?`,
    `Something is wrong with the ${topic}`,
  ];

  function customer(id) {
    const own = seeded(seed * 100_003 + id);
    const whole = (least, most) => least + Math.floor(own() * (most - least + 1));
    const result = () => ({
      reference: `R${whole(10_000, 99_999)}`,
      active: own() < 0.55,
      tier: TIERS[whole(0, 3)],
      balance: whole(1, 90) * 10,
      fee: whole(5, 60),
      note: own() < 0.4 ? null : `N${whole(100, 999)}`,
    });
    return {
      id: `C${id}`,
      request: `${own() < 0.4 ? `Hello, my name is ${NAMES[whole(0, 7)]}. ` : ''}${requests[whole(0, 2)]}`,
      results: Object.fromEntries(
        Object.entries(tools).map(([tool, effect]) => [tool, effect === 'read' ? result() : { ok: true }]),
      ),
      answers: {
        ...Object.fromEntries(['insurance', 'reminder', 'brochure'].map((name) => [name, own() < 0.5])),
        amount: whole(1, 90) * 10,
        quantity: whole(1, 9),
        start_date: `2031-0${whole(1, 9)}-${whole(10, 28)}`,
      },
    };
  }

  function play({ id }, agent) {
    body({ id }, agent);
    if (closes) agent.call('close_case', { customer_id: id });
  }
  return { tools, questions, customer, play };
}
