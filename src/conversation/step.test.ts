import { expect, it } from 'vitest';
import { bank } from '../../test/bank.ts';
import { runtimeOf } from '../runtime/heddle.ts';
import { initialState } from './state.ts';
import { step } from './step.ts';

function frozen(value) {
  if (typeof value === 'object' && value !== null) Object.values(Object.freeze(value)).forEach(frozen);
  return value;
}

it('changes none of its arguments, and gives the same from a state that was stored', async () => {
  const { context } = runtimeOf((await bank()).heddle);
  const message = (text) => ({ type: 'message', key: text, text, at: 0, seen: 1000 });
  const result = (value) => ({ type: 'called', outcome: { status: 'ok', result: value }, ms: 0 });
  const inputs = [
    { type: 'start', workflow: 'transfer' },
    { type: 'personalized' },
    result({ balance: 100, payees: ['Dana'] }),
    ...['Dana', '50', '2031-01-02'].map(message),
    result({ fee: 1 }),
    message('no, make it 80'),
    {
      type: 'understood',
      understanding: { reader: 'local', commands: [{ type: 'correct', name: 'amount', value: 80 }] },
    },
    result({ fee: 2 }),
    message('yes'),
    { type: 'proceed' },
    result({ id: 'R-9' }),
    { type: 'proceed' },
    result(null),
  ];
  let state = initialState(
    { id: 'c', customerId: '42', verified: true, locale: 'en-US', timeZone: 'UTC', currency: 'USD' },
    0,
  );
  for (const input of inputs) {
    const next = step(frozen(state), frozen(input), context, 0);
    const again = step(JSON.parse(JSON.stringify(state)), input, context, 0);
    expect([again.state, again.events]).toEqual([next.state, next.events]);
    state = next.state;
  }
  expect(state.latest).toMatchObject({ status: 'done', messages: [{ text: 'Sent. Your reference is R-9.' }] });
});
