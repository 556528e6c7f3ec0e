import { describe, expect, it } from 'vitest';
import { customersBy, learned, relearned } from '../../test/learn/learning.ts';
import { customersOf, runsOf, transcriptsOf } from '../../test/learn/transcripts.ts';
import { groupRuns } from './group.ts';
import { learnWorkflows } from './learn.ts';
import { readChat } from './transcripts/chat.ts';

const FEW = { count: 70, fresh: 6 };
const ids = ({ id }) => ({ customer_id: id });

/** A procedure that looks an account up and then does `rest`. */
const withAccount = (writes, make, rest) => ({
  tools: { get_account: 'read', ...Object.fromEntries(writes.map((tool) => [tool, 'write'])) },
  customer: customersBy((whole, id) => {
    const { answers = {}, replies, request = 'I need help with my order', ...account } = make(whole, id);
    return { results: { get_account: account }, answers, replies, request };
  }),
  play: (customer, agent) => rest(agent.call('get_account', ids(customer)), agent, customer),
});

/** The text that is learned, where running it would show no more. */
const textOf = async (known, options) => (await learned(known, { ...FEW, ...options })).text;

describe("the customer's id", () => {
  const idIn = (args, ...before) => {
    const call = { role: 'assistant', tool_calls: [{ function: { name: 'get', arguments: args } }] };
    return readChat({ messages: [...before, call] }, 'chat').customerId;
  };

  it('is found under any name that a system message or the first call gives it', () => {
    expect(idIn({ who: 'K7' }, { role: 'system', content: "The customer's id is K7." })).toBe('K7');
    expect(idIn({ accountNumber: 17 })).toBe(17);
  });

  it('is not an order, or an account that the agent had to ask for', () => {
    const asking = [
      { role: 'assistant', content: 'Which account?' },
      { role: 'user', content: 'A17' },
    ];
    expect([idIn({ order_id: 'O1' }), idIn({ account_id: 'A17' }, ...asking)]).toEqual([undefined, undefined]);
  });

  it('is not asked for again where customers gave it unprompted', async () => {
    const customer = customersBy((_, id) => ({ request: `Renew my card, I am C${id}` }));
    const play = ({ id }, { call }) => call('renew', { member_id: id });
    await relearned({ tools: { renew: 'write' }, customer, play }, { count: 12, fresh: 1, noise: 0 });
  });
});

describe('a condition', () => {
  it.each([
    [
      'sets a sum against a limit',
      (whole) => ({ used: whole(0, 500), held: whole(0, 500), limit: whole(200, 800) }),
      ({ used, held, limit }) => used + held > limit,
      /account.used \+ account.held (?:>|<=) account.limit/,
    ],
    [
      'tests any element of a list, though one result is of another shape',
      (whole, id) => (id === 5 ? {} : { bills: [1, 2, 3].slice(whole(0, 3)).map(() => ({ late: whole(0, 9) * 10 })) }),
      ({ bills = [] }) => bills.some(({ late }) => late > 60),
      /max\(account.bills.map\(each, each.late\) \+ \[0\]\)/,
    ],
    [
      'goes by the age of a date in runs that have no time',
      (whole) => ({ since: `2031-0${whole(1, 6)}-01` }),
      ({ since }) => since < '2031-04',
      /days_between\(account.since, today\)/,
    ],
  ])('%s', async (_, make, test, expected) => {
    const known = withAccount(['review', 'approve'], make, (account, { call }, customer) =>
      call(test(account) ? 'review' : 'approve', ids(customer)),
    );
    expect(await textOf(known, { count: 120, noise: 0 })).toMatch(expected);
  });

  it('compares an answer with the text on record', async () => {
    const make = (whole, id) => ({ postcode: `AB${id}1`, answers: { postcode: `AB${id}${whole(0, 2) ? 1 : 2}` } });
    const known = withAccount(['flag', 'unlock'], make, ({ postcode }, { call, ask }, customer) =>
      call(ask('postcode', 'What is your postcode?') === postcode ? 'unlock' : 'flag', ids(customer)),
    );
    await relearned(known, FEW);
  });

  it('asks a question only of those whom an earlier answer leads to it', async () => {
    const make = (whole) => ({ answers: { amount: whole(1, 9) * 100, insurance: whole(0, 1) === 1 } });
    const known = withAccount(['refer', 'insure', 'ship'], make, (_, { call, ask }, customer) => {
      if (ask('amount', 'How much is it worth?') > 600) return call('refer', ids(customer));
      if (ask('insurance', 'Would you like insurance?')) call('insure', ids(customer));
      call('ship', ids(customer));
    });
    await relearned(known, FEW);
  });

  it('tests an answer that transcripts without dialogue show only as an argument', async () => {
    const make = (whole) => ({ last: whole(1, 9) * 100, answers: { reading: whole(50, 950) } });
    const known = withAccount(['flag', 'submit'], make, ({ last }, { call }, { answers: { reading } }) =>
      call(reading < last ? 'flag' : 'submit', { reading }),
    );
    await relearned(known, FEW);
  });
});

describe('a question', () => {
  it('is one question in all its wordings, with replies that no reader knows', async () => {
    const make = (whole) => {
      const stolen = whole(0, 1) === 1;
      const replies = stolen ? ['Yes', 'Afraid so'] : ['No', 'I mislaid it'];
      return { answers: { stolen }, replies: { stolen: replies[whole(0, 1)] } };
    };
    const known = withAccount(['block', 'locate'], make, (_, { call, ask }, customer) => {
      const question = ['Was it stolen?', 'Do you suspect theft?'][Number(customer.id.slice(1)) % 2];
      call(ask('stolen', question) ? 'block' : 'locate', ids(customer));
    });
    const text = await textOf(known);
    expect(text.match(/Ask .*/g)).toEqual([expect.stringContaining('(yes/no)')]);
    expect(text).not.toContain('this case calls for');
  });

  it('has one option for each choice, and keeps the offer that it refers to', async () => {
    const make = (whole) => {
      const speed = ['express', 'standard'][whole(0, 1)];
      const replies = { speed: [speed, `Make it ${speed}`, `${speed} shipping`][whole(0, 2)] };
      return { answers: { speed }, replies };
    };
    const known = withAccount(['fly', 'drive'], make, (_, { call, ask }, customer) =>
      call(ask('speed', 'Express costs $9. Which would you like?') === 'express' ? 'fly' : 'drive', ids(customer)),
    );
    expect(await textOf(known)).toMatch(
      /"Express costs \$9. Which would you like\?" as .* \(one of express, standard\)/,
    );
  });
});

describe('an argument', () => {
  it('may be an object, a text with a value in it, a rate by case, or a flat part and a rate', async () => {
    const make = (whole) => ({ ref: `R${whole(100, 999)}`, gold: whole(0, 1) === 1, weight: whole(1, 90) });
    const known = withAccount(['ship'], make, ({ ref, gold, weight }, { call }) =>
      call('ship', {
        parcel: { ref, signed: true },
        note: `Parcel ${ref}`,
        fee: weight * (gold ? 2 : 3),
        price: 7 + weight * 4,
      }),
    );
    await relearned(known, FEW);
  });

  it('may be the best element of a list, or those that pass a test', async () => {
    const offer = (whole, at) => ({
      code: `K${whole(100, 999)}${at}`,
      saving: whole(1, 99) * 3 + at,
      open: at === 1 || whole(0, 1) === 1,
    });
    const make = (whole) => ({ offers: [0, 1, 2].map((at) => offer(whole, at)) });
    const known = withAccount(['apply'], make, ({ offers }, { call }) =>
      call('apply', {
        best: offers.toSorted((a, b) => b.saving - a.saving)[0].code,
        open: offers.filter(({ open }) => open).map(({ code }) => code),
      }),
    );
    await relearned(known, FEW);
  });

  it('is left out, or asked for, where nothing is on record', async () => {
    const make = (whole, id) => ({
      diet: whole(0, 2) ? null : `D${id}`,
      email: whole(0, 2) ? `old${id}@example.com` : null,
      answers: { email: `new${id}@example.com` },
    });
    const known = withAccount(['book'], make, ({ diet, email }, { call, ask }) =>
      call('book', { email: email ?? ask('email', 'What is your email?'), ...(diet && { diet }) }),
    );
    await relearned(known, { ...FEW, fresh: 10 });
  });

  it('falls back on the original where the few runs with a call had all converted it', async () => {
    const customer = customersBy((whole, id) => {
      const bank = id > 9000 || id <= 3;
      const account = { due: whole(100, 900), abroad: id <= 7, method: bank ? 'bank' : 'card' };
      return { results: { get_account: account, convert: whole(1000, 9000) } };
    });
    const play = (known, { call }) => {
      const { due, abroad, method } = call('get_account', ids(known));
      call(`pay_by_${method}`, { amount: abroad ? call('convert', { amount: due }) : due });
      call('send_receipt', ids(known));
    };
    const writes = { convert: 'write', pay_by_bank: 'write', pay_by_card: 'write', send_receipt: 'write' };
    await relearned({ tools: { get_account: 'read', ...writes }, customer, play }, { count: 40, fresh: 2, noise: 0 });
  });
});

it('keeps the call that follows a loop out of it, though some runs swap it in', async () => {
  const make = (whole, id) => ({ loans: [1, 2, 3, 4].slice(whole(0, 2)).map((at) => `L${id}-${at}`) });
  const known = withAccount(['renew', 'remind'], make, ({ loans }, { call }, customer) => {
    const isSwapped = /^C\d?5$/.test(customer.id);
    for (const loan of loans) {
      if (isSwapped && loan === loans.at(-1)) call('remind', ids(customer));
      call('renew', { loan });
    }
    if (!isSwapped) call('remind', ids(customer));
  });
  await relearned(known, { count: 40, fresh: 3, noise: 0 });
});

it('does not let a way out swallow a rare branch', async () => {
  const make = (_, id) => ({ tied: id % 2 === 0, years: id % 7, answers: { stay: id % 5 > 2 } });
  const known = withAccount(['discount', 'charge', 'cancel'], make, ({ tied, years }, { call, ask }, customer) => {
    if (years > 4 && ask('stay', 'Will you stay for less?')) return call('discount', ids(customer));
    if (tied) call('charge', ids(customer));
    call('cancel', ids(customer));
  });
  await relearned(known, { count: 56, fresh: 35, noise: 0 });
});

it('takes a stray call with a useless result for a slip, and not for a reason to call again', async () => {
  const customer = customersBy((_, id) => ({ results: { get_account: { zip: `Z${id}` } } }));
  const play = (known, { call }) => call('check_area', { zip: call('get_account', ids(known)).zip });
  const runs = runsOf(transcriptsOf(play, customersOf(customer, 70), { noise: 0 })).map((run, at) =>
    at < 3 ? { ...run, calls: [{ ...run.calls[0], at: 0.5, result: { ok: true } }, ...run.calls] } : run,
  );
  const { workflows } = await learnWorkflows(runs, { holdOut: 0 });
  expect(workflows[0].text).not.toContain('If ');
});

describe('tasks', () => {
  const groupsOf = (make, rest) => {
    const { play, customer } = withAccount([], make, rest);
    return groupRuns(runsOf(transcriptsOf(play, customersOf(customer, 80), { noise: 0 })));
  };

  it('are told apart by a constant that the request foretells', () => {
    const make = (_, id) => ({ request: ['Lock my card', 'I found my wallet'][id % 2] });
    const rest = (_, { call }, { request }) => call('set_status', { status: /Lock/.test(request) ? 'frozen' : 'live' });
    expect(groupsOf(make, rest).map(({ length }) => length)).toEqual([40, 40]);
  });

  it('do not include a branch whose request is made more often for the rest', () => {
    const make = (_, id) => ({ request: ['Lock my card', 'Stolen wallet', 'Fraud alert'][id % 3], rare: id % 9 === 0 });
    expect(groupsOf(make, ({ rare }, { call }) => call(rare ? 'refer' : 'lock', {}))).toHaveLength(1);
  });
});

it('makes a look-up that agents often skip, since a later fork goes by it', async () => {
  const customer = customersBy((_, id) => ({ results: { get_waiver: { due: id % 2 === 0 } } }));
  const records = [0, 1, 2, 3, 4].flatMap((visit) =>
    transcriptsOf(
      (known, { call }) => {
        if (visit < 2) call('get_waiver', ids(known));
        if (known.results.get_waiver.due) call('waive', ids(known));
        call('pay', { ...ids(known), channel: 'chat' });
      },
      customersOf(customer, 12),
      { noise: 0 },
    ),
  );
  // Results that change from run to run cannot be borrowed from a customer's other runs.
  const runs = runsOf(records).map((run, at) => ({
    ...run,
    calls: run.calls.map((call) => ({ ...call, result: { ...call.result, at } })),
  }));
  const { workflows } = await learnWorkflows(runs, { holdOut: 0 });
  expect(workflows[0].text).toMatch(/^1\. Call `get_waiver.*\n2\. Confirm .*Shall I pay\?"\n3\. If `!?waiver.due`/m);
});

it('gives as many tries at verification as the runs did, and then does what they did', async () => {
  const { workflows } = await learned(
    {
      customer: customersBy((whole, id) => ({
        results: { check_pin: { verified: id % 4 > 0 } },
        answers: { pin: String(whole(1000, 9999)) },
      })),
      play(customer, { call, ask }) {
        const { verified } = call('check_pin', { ...ids(customer), pin: ask('pin', 'What is your PIN?') });
        call(verified ? 'renew' : 'lock_account', ids(customer));
      },
    },
    { count: 30, noise: 0 },
  );
  const [task, verification] = workflows.map(({ text }) => text);
  expect(task).not.toContain('lock_account');
  expect(verification).not.toContain('Repeat');
  expect(verification).toMatch(/does not match.*\n.*lock_account.*\n.*Hand off/);
});
