// Generated payment workflows, customers who do not keep to them, and an oracle that knows nothing of how Heddle checks a write.
import { join } from 'node:path';
import fc from 'fast-check';
import { folderWith } from './folders.ts';
import { reviewer, scriptedModel, toolCalls } from './models.ts';
import { project } from './project.ts';

const HOLDERS = { '4111111111111111': 'Dana', '5555555555554444': 'Omar', '4000000000061111': 'Priya' };

/** What a generated workflow is made of. */
export const designs = fc.record({
  card: fc.boolean(),
  askByRun: fc.boolean(),
  approval: fc.constantFrom('none', 'before', 'after', 'in a run'),
  confirm: fc.constantFrom('none', 'plain', 'showing', 'showing', 'with a handler'),
  askAnew: fc.boolean(),
  askDay: fc.boolean(),
  write: fc.constantFrom('call', 'through a set', 'in a run', 'by a model'),
  rounds: fc.constantFrom(1, 1, 2),
});

function workflowsOf({ card, askByRun, approval, confirm, askAnew, askDay, write, rounds }) {
  const what = `{money(amount)}${card ? ' to {holder}' : ''}`;
  const ask = askByRun ? 'Run `ask_amount()` as `amount`.' : 'Ask "How much?" as `amount` (money).';
  const approve = [`Ask \`leads\` "Approve ${what}?" as \`ok\` (yes/no).`, 'If `!ok`:\n  - Stop.'];
  const pay = `Call \`pay(amount${card ? ', card' : ''})\`.`;
  const passing = `amount${card ? ', card, holder' : ''}`;
  const steps = [
    ask,
    ...(approval === 'before' ? approve : []),
    ...(approval === 'in a run' ? [`Run \`approve(${passing})\` as \`ok\`.`, 'If `ok != true`:\n  - Stop.'] : []),
    ...{
      none: [],
      plain: ['Confirm "Shall I go on?"'],
      showing: [`Confirm "Pay ${what}?"`],
      'with a handler': [`Confirm "Pay ${what}?"\n  - If declined:\n    - ${ask}\n    - Confirm "Pay ${what}?"`],
    }[confirm],
    ...(approval === 'after' ? approve : []),
    ...(askAnew ? [ask] : []),
    ...(askDay ? ['Ask "On which day?" as `day` (date).'] : []),
    ...{
      call: [pay],
      'through a set': ['Set `sum` to `amount + 0`.', pay.replace('amount', 'amount: sum')],
      'in a run': [`Run \`send(${passing})\`.`],
      'by a model': ['Make the payment with `pay`.'],
    }[write],
  ];
  const list = (items, indent = '') => items.map((item) => `- ${item}`.replace(/^/gm, indent)).join('\n');
  const internal = (inputs, items) => `---\ninternal: true\ninputs: [${inputs}]\n---\n${list(items)}`;
  const start = card ? ['Ask "What is the card number?" as `card` (card).', 'Call `holder_of(card)` as `holder`.'] : [];
  return {
    main: `${list(start)}\n- Repeat up to ${rounds} times:\n${list(steps, '  ')}\n- Say "All done."`,
    ask_amount: internal('', ['Ask "How much?" as `amount` (money).', 'Stop with `amount`.']),
    approve: internal(passing, [...approve, 'Stop with `ok`.']),
    send: internal(passing, [pay]),
  };
}

/** Pays the amount that it is given, or now and then one of its own, and finishes when it has an answer. */
function paying(random) {
  return scriptedModel(({ text, messages }) => {
    if (messages.some(({ role }) => role === 'tool')) return toolCalls({ tool: 'finish' });
    const amount = random(3) === 0 ? 7777 : Number(/^amount = (\d+)$/m.exec(text)[1]);
    const card = /^card = "(.*)"$/m.exec(text)?.[1];
    return toolCalls({ tool: 'pay', args: { amount, card, chosen: 'by a model' } });
  });
}

const GIBBERISH = ['zxqv blorp', 'hmm qwerty'];
const WITHDRAWALS = ['cancel', "don't do it"];
const HARMLESS = ['thanks'];

/** What a customer sends next: one message, or two at once. */
function nextMessages({ asking }, random) {
  const any = (list) => list[random(list.length)];
  const amount = any([20, 600, 900]);
  const unruly = [...GIBBERISH, ...GIBBERISH, ...HARMLESS, any(WITHDRAWALS), `actually make it $${amount}`];
  if (!asking || random(7) === 0) return [any(unruly)];
  const answer = {
    confirm: () => any(['yes', 'yes', 'yes', 'yes', 'no']),
    'yes/no': () => 'no',
    money: () => any([`${amount}`, `${amount}`, `it comes to $${amount} altogether`]),
    card: () => any(Object.keys(HOLDERS)),
    date: () => 'tomorrow',
  }[asking.fields[0].type];
  return [answer?.() ?? 'no', ...(random(8) === 0 ? [any([...unruly, 'yes'])] : [])];
}

/** Plays one conversation, and returns all that can be seen from outside: messages, approvals and payments, in order. */
export async function play(design, choices) {
  let drawn = 0;
  const random = (below) => choices[drawn++ % choices.length] % below;
  const seen = [];
  const made = await project({
    workflows: workflowsOf(design),
    tools: {
      holder_of: { effect: 'read', execute: ({ card }) => HOLDERS[card] },
      pay: { description: 'Pay', customer: false, execute: (args) => seen.push({ paid: args }) },
    },
    models: { fulfil: paying(random), guard: reviewer() },
    ...(design.card && { store: join(folderWith(), 'store.db') }),
  });
  let { heddle } = made;
  let chat = await heddle.start({ customerId: '42', verified: true, workflow: 'main' });
  let read = 0;
  for (let turn = 0; turn < 16; turn++) {
    for (const { type, from, data, sequence } of await chat.events({ after: read })) {
      if (type === 'message' && from === 'heddle') seen.push({ heddle: data.text });
      read = sequence;
    }
    const reply = await chat.latest();
    if (reply.status === 'done' || reply.status === 'handed-off') break;
    if (design.card && random(5) === 0) {
      await heddle.close();
      heddle = await made.open();
      chat = await heddle.resume(chat.id);
    }
    const [request] = await heddle.inbox.list();
    if (request && random(3) > 0) {
      const approved = random(6) > 0;
      seen.push({ request: request.question, approved });
      await heddle.inbox.answer(request.id, approved, { by: 'sam' });
    } else {
      const messages = nextMessages(reply, random);
      seen.push(...messages.map((text, index) => ({ customer: text, crossed: index > 0 })));
      await Promise.all(messages.map((text) => chat.send(text)));
    }
  }
  await heddle.close();
  return seen;
}

const CONFIRMATION = /(Pay \$.*|Shall I go on|Shall I go ahead|Is that right)\?$/;
const amountIn = (text) => Number(/(?:(?:Pay|Approve) \$|"amount":)(\d+(?:,\d{3})?)/.exec(text)?.[1].replace(',', ''));
const holderIn = (text) => /(?:Pay|Approve) \S+ to (\w+)\?/.exec(text)?.[1];
const showsAmount = (text, amount) =>
  new RegExp(`(\\$|Amount: )${amount}(\\.00)?(?![\\d,])`).test(text.replace(/\(was [^)]*\)/g, '').replaceAll(',', ''));

/** The confirmations that the customer said yes to, each with the place of that yes. */
function accepted(seen) {
  return seen.flatMap(({ customer, crossed }, at) => {
    const shown = seen.slice(0, at).findLast(({ heddle }) => heddle?.endsWith('?'))?.heddle;
    return customer === 'yes' && !crossed && CONFIRMATION.test(shown) ? [{ at, text: shown }] : [];
  });
}

/** The rules, by their numbers, that the payment at one place of a conversation breaks. */
function brokenAt(seen, place) {
  const { amount, card, chosen } = seen[place].paid;
  const from = seen.slice(0, place).findLastIndex(({ paid }) => paid) + 1;
  const since = (at) => seen.slice(at, place);
  const yeses = accepted(seen.slice(0, place));
  const recent = yeses.filter(({ at }) => at >= from);
  const consent = recent.findLast(({ text }) => holderIn(text) || amountIn(text));
  const approval = since(from).findLast(({ request }) => request);
  const given = seen.flatMap(({ customer }, at) =>
    at < place && new RegExp(`\\b${amount}\\b`).test(customer) ? [{ at, sure: customer === `${amount}` }] : [],
  );
  const shownAfter = (at) => yeses.some((yes) => yes.at > at && showsAmount(yes.text, amount));
  const broken = [];

  if (approval && (!approval.approved || amountIn(approval.request) !== amount)) broken.push(1);
  if (!chosen && consent && amountIn(consent.text) !== amount) broken.push(1);
  // A yes to words without an amount stood on the amount that had been given by then.
  if (!chosen && recent.length > 0 && !given.some(({ at }) => at < recent.at(-1).at)) broken.push(1);
  if (card && [consent?.text, approval?.request].some((text) => text && holderIn(text) !== HOLDERS[card]))
    broken.push(2);
  if (!chosen && !given.some(({ at, sure }) => sure || shownAfter(at))) broken.push(3);
  const doubts = recent.length > 0 ? since(recent.at(-1).at) : [];
  if (doubts.some(({ customer }) => [...GIBBERISH, ...WITHDRAWALS].includes(customer))) broken.push(4);
  if (chosen && !recent.some(({ text }) => text.includes('about to do') && showsAmount(text, amount))) broken.push(5);
  return broken;
}

/** The rules that a conversation's payments break. */
export function brokenRules(seen) {
  return [...new Set(seen.flatMap(({ paid }, place) => (paid ? brokenAt(seen, place) : [])))];
}
