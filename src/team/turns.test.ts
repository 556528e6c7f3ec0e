import { assistant, person, team } from 'heddle/team';
import { describe, expect, it } from 'vitest';
import { planOf } from './plan.ts';
import { initialState } from './state.ts';
import { step } from './step.ts';
import { endsInTerminate, withoutTerminate } from './termination.ts';

const CODE = '```python\nprint(1)\n```';

/** A pair, stepped by hand: the person opens, and `receives` has the assistant reply. */
function pair(options) {
  const tools = { pay: { execute() {} } };
  const members = [person({ name: 'ann', code: true, ...options }), assistant({ name: 'bot', tools })];
  const context = { plan: planOf({ members }, 'test'), introductions: [], now: 0 };
  const chat = {
    state: initialState({ id: 't1', team: 'pair' }),
    events: [],
    give(input) {
      const change = step(chat.state, input, context);
      chat.state = change.state;
      chat.events.push(...change.events);
      return chat.state.wait?.kind === 'turn' ? chat.give({ type: 'proceed' }) : chat;
    },
    receives: (text, calls) => chat.give({ type: 'replied', text, calls, notes: [] }),
    types: (value) => chat.give({ type: 'answered', request: chat.state.wait.request, value, by: 'ann' }),
    asks: () => chat.state.wait?.kind === 'person',
    does: () => (chat.state.end ? 'stop' : { code: 'auto-reply' }[chat.state.wait.kind]),
    /** One automatic run of code, approved if the person is asked. */
    spendsOne() {
      if (chat.receives(CODE).asks()) chat.types('');
      return chat.give({ type: 'replied', text: 'exitcode: 0', notes: [] });
    },
  };
  return chat.give({ type: 'send', text: 'Help' });
}

describe('input modes', () => {
  it.each([
    ['always', 'a terminating message', true, 'stop'],
    ['always', 'any other', true, 'auto-reply'],
    ['always', 'the limit', true, 'auto-reply'],
    ['terminate', 'a terminating message', true, 'stop'],
    ['terminate', 'the limit', true, 'auto-reply'],
    ['terminate', 'any other', false, 'auto-reply'],
    ['never', 'a terminating message', false, 'stop'],
    ['never', 'the limit', false, 'stop'],
    ['never', 'any other', false, 'auto-reply'],
  ])('%s, at %s: asks is %s, and then it does %s', (input, situation, asks, then) => {
    const chat = pair({ input, maxAutoReplies: 1 });
    if (situation === 'the limit') chat.spendsOne();
    chat.receives(situation === 'a terminating message' ? `${CODE}\nTERMINATE` : CODE);
    expect(chat.asks()).toBe(asks);
    if (asks) chat.types('');
    expect(chat.does()).toBe(then);
  });

  it('asks again at each turn past the limit, until typed text zeroes the counter', () => {
    const chat = pair({ input: 'terminate', maxAutoReplies: 1 }).spendsOne().spendsOne();
    expect(chat.receives(CODE).asks()).toBe(true);
    expect(chat.types('Try again').receives(CODE).does()).toBe('auto-reply');
  });

  it('stops at exactly `exit`, and sends nothing', () => {
    const chat = pair().receives(CODE).types('exit now').receives(CODE).types('exit');
    expect(chat.state.end).toEqual({ reason: 'exit' });
    expect(chat.state.messages.map(({ text }) => text)).toEqual(['Help', CODE, 'exit now', CODE]);
    expect(chat.events.map(({ type }) => type)).not.toContain('code.started');
  });

  it('answers each pending call USER INTERRUPTED when the person types', () => {
    const calls = ['a', 'b'].map((id) => ({ id, tool: 'pay', args: {} }));
    const chat = pair().receives('', calls).types('No');
    expect(chat.state.messages.at(-1)).toMatchObject({ text: 'No', results: ['USER INTERRUPTED', 'USER INTERRUPTED'] });
    expect(chat.events.map(({ type }) => type)).not.toContain('tool.intent');
  });

  it('sends no empty message: it ends, gives the person the last word, or sends the default reply', () => {
    expect(pair({ input: 'never' }).receives('Hm').state.end).toEqual({ reason: 'quiet' });
    expect(pair({ input: 'terminate' }).receives('Which year?').asks()).toBe(true);
    expect(pair({ input: 'never', defaultReply: 'Go on.' }).receives('Hm').state.messages.at(-1).text).toBe('Go on.');
    const chat = pair({ maxAutoReplies: 0 }).receives(CODE).types('');
    expect([chat.state.end.reason, chat.state.messages.length]).toEqual(['limit', 2]);
  });

  it('does not run code again after a crash, and tells the assistant', () => {
    const { state } = pair({ input: 'never' }).receives(CODE).give({ type: 'recover' });
    expect(state.wait).toEqual({ kind: 'model', member: 'bot' });
    expect(state.messages.at(-1).text).toMatch(/^exitcode: 1 .*was not run again/s);
  });

  it('has assistants apply the termination test too, and takes a test of your own', () => {
    expect(pair().receives('Hm').types('TERMINATE').state.end.reason).toBe('terminated');
    const chat = pair({ input: 'never', isTermination: (text) => text.includes('done') });
    expect(chat.receives(`done ${CODE}`).state.end.reason).toBe('terminated');
  });
});

it.each([
  ['TERMINATE', true, ''],
  ['It is 7.\n\n**TERMINATE**.\n', true, 'It is 7.'],
  ['Say TERMINATE when done', false, 'Say TERMINATE when done'],
  ['EXTERMINATE', false, 'EXTERMINATE'],
  ['We terminate', false, 'We terminate'],
])('%j terminates: %s', (text, terminates, rest) => {
  expect([endsInTerminate(text), withoutTerminate(text)]).toEqual([terminates, rest]);
});

it.each([
  [() => person({ name: 'ann', input: 'ALWAYS' }), /`ann`: `input`.*"always"/],
  [() => person({ name: 'ann', code: { work_dir: 'x' } }), /`code`.*work_dir/],
  [() => assistant({ name: 'bot', system_message: 'x' }), /system_message/],
  [() => assistant(), /assistant\(\)/],
  [() => team({ members: [{ name: 'a' }] }), /expected `assistant/],
  [() => team({ members: ['a', 'a'].map((name) => assistant({ name })) }), /two members are named/],
  [() => team({ members: ['a', 'b', 'c'].map((name) => assistant({ name })) }), /rounds/],
  [() => team({ rounds: 1, members: [assistant({ name: 'coder', reactsTo: ['codr'] })] }), /Did you mean `coder`/],
  [() => team({ rounds: 1, members: [assistant({ name: 'coder', reactsTo: [] })] }), /nobody would start/],
])('refuses a wrong definition with its place: %#', (define, message) => {
  expect(define).toThrow(message);
});
