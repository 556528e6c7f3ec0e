import { createHeddle } from 'heddle';
import { own } from '../../src/json.ts';
import { readChat } from '../../src/learn/transcripts/chat.ts';
import { seeded } from '../../src/monitor/random.ts';

/** An answer as a customer types it. */
export const typed = (value) => (typeof value === 'boolean' ? (value ? 'Yes, please' : 'No, thanks') : String(value));

/** What happens when an agent carries out a procedure for a customer: calls and questions, in order. */
export function eventsOf(play, customer) {
  const events = [];
  play(customer, {
    call(tool, args) {
      const result = own(customer.results, tool) ?? { ok: true };
      events.push({ tool, args, result });
      return result;
    },
    ask(name, question) {
      events.push({ question, reply: customer.replies?.[name] ?? typed(customer.answers[name]) });
      return customer.answers[name];
    },
  });
  return events;
}

/** The events with one slip: a call dropped, repeated, swapped with the next, added, or given a wrong argument. */
function slipped(events, random) {
  const places = events.flatMap((event, at) => (event.tool ? [at] : []));
  const index = Math.floor(random() * places.length);
  const [at, next = at] = places.slice(index);
  const call = events[at];
  const name = Object.keys(call.args).at(-1);
  const slips = [
    () => events.toSpliced(at, 1),
    () => events.toSpliced(at, 0, call),
    () => events.with(at, events[next]).with(next, call),
    () =>
      events.toSpliced(
        at,
        0,
        random() < 0.5 ? { tool: 'search_help', args: { query: 'help' }, result: [] } : events[places.at(-1)],
      ),
    () => events.with(at, { ...call, args: { ...call.args, [name]: Math.floor(random() * 1000) } }),
  ];
  return slips[Math.floor(random() * slips.length)]();
}

/** One record of `{messages}` for each customer. A share of them has a slip. */
export function transcriptsOf(play, customers, { noise = 0.1, seed = 1 } = {}) {
  const random = seeded(seed);
  return customers.map((customer) => {
    const events = eventsOf(play, customer);
    const messages = (random() < noise ? slipped(events, random) : events).flatMap(
      ({ tool, args, result, question, reply }, at) =>
        tool
          ? [
              {
                role: 'assistant',
                content: null,
                tool_calls: [
                  { id: `c${at}`, type: 'function', function: { name: tool, arguments: JSON.stringify(args) } },
                ],
              },
              { role: 'tool', tool_call_id: `c${at}`, content: JSON.stringify(result) },
            ]
          : [
              { role: 'assistant', content: question },
              { role: 'user', content: reply },
            ],
    );
    return { messages: [{ role: 'user', content: customer.request }, ...messages] };
  });
}

/** Records as runs, and as the text of a file. */
export const runsOf = (records) => records.map((record, at) => readChat(record, `runs.jsonl:${at + 1}`));
export const linesOf = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

/** The customers whose ids count up from `first`. */
export const customersOf = (customer, count, first = 1) =>
  Array.from({ length: count }, (_, at) => customer(first + at));

/**
 * Runs the workflows in a folder for each customer, who answers by the field's name or else by a word of the question.
 * Returns the customers whose calls differ from the procedure's.
 */
export async function misfits(folder, { play, tools }, customers, workflow) {
  let playing;
  let made;
  const standIns = Object.entries(tools).map(([tool, effect]) => {
    const execute = (args) => {
      made.push({ tool, args });
      return own(playing.results, tool) ?? { ok: true };
    };
    return [tool, { effect, execute }];
  });
  const heddle = await createHeddle({
    folder,
    workflows: '.',
    store: ':memory:',
    embeddings: false,
    tools: Object.fromEntries(standIns),
    warn() {},
  });
  const wrong = [];
  for (playing of customers) {
    made = [];
    const chat = await heddle.start({ customerId: playing.id, verified: true, workflow });
    let reply = workflow ? await chat.latest() : await chat.send(playing.request);
    for (let turn = 0; turn < 30 && reply.asking; turn++) {
      const [{ name, type }] = reply.asking.fields;
      const question = reply.messages.at(-1).text;
      const key = [
        name,
        ...Object.keys(playing.answers).filter((each) => question.includes(each)),
        /much/.test(question) && 'amount',
      ];
      reply = await chat.send(
        type === 'confirm'
          ? typed(playing.answers.consent ?? true)
          : typed(playing.answers[key.find((each) => each in playing.answers)]),
      );
    }
    const expected = eventsOf(play, playing).flatMap(({ tool, args }) => (tool ? [{ tool, args }] : []));
    if (JSON.stringify(made) !== JSON.stringify(expected)) wrong.push({ id: playing.id, made, expected });
  }
  await heddle.close();
  return wrong;
}
