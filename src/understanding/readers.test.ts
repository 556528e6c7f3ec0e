import { describe, expect, it } from 'vitest';
import { field, given, idle, oneOf, replying, setting, sources, transfer } from '../../test/understanding.ts';
import { ownWords } from './message.ts';
import { READERS } from './understand.ts';
import { verify } from './verify.ts';

const asking = (...fields) => ({ ...transfer, asking: fields });
const confirming = { ...transfer, confirming: true, question: 'Shall I send $50.00 to Dana?', given };
const account = oneOf('account', 'checking', 'savings');
const answer = (name, value) => ({ type: 'answer', name, value });

// Each case has its message, its situation, what a model that reads rightly replies, and its commands.
const CASES = [
  [
    '$1,250.50',
    asking(field('amount', 'money')),
    [{ do: 'set', name: 'amount', value: '1250.5', quote: '$1,250.50' }],
    [answer('amount', 1250.5)],
  ],
  [
    'Friday please',
    asking(field('day', 'date')),
    [{ do: 'set', name: 'day', value: '2027-02-12', quote: 'Friday' }],
    [answer('day', '2027-02-12')],
  ],
  [
    'Dana Lee',
    asking(field('payee', 'text')),
    [{ do: 'set', name: 'payee', value: 'Dana Lee' }],
    [answer('payee', 'Dana Lee')],
  ],
  ['the second one', asking(account), [{ do: 'set', name: 'account', options: [2] }], [answer('account', 'savings')]],
  [
    'savings and checking',
    asking({ ...account, type: 'some of' }),
    [{ do: 'set', name: 'account', options: [2, 1] }],
    [answer('account', ['checking', 'savings'])],
  ],
  ['no thanks', asking(field('receipt', 'yes/no')), [{ do: 'no' }], [answer('receipt', false)]],
  ['none of these', asking(account), [{ do: 'none', name: 'account' }], [{ type: 'none', name: 'account' }]],
  [
    '€50',
    asking(field('amount', 'money')),
    [{ do: 'set', name: 'amount', value: '50', quote: '50' }],
    [{ type: 'doubt', name: 'amount', doubt: { reason: 'other-currency', currency: 'EUR' } }],
  ],
  ["I can't remember", asking(field('email', 'email')), [{ do: 'lacks' }], [{ type: 'lacks', name: 'email' }]],
  ['no', confirming, [{ do: 'no' }], [{ type: 'consent', granted: false }]],
  ['yes, go ahead', confirming, [{ do: 'yes' }], [{ type: 'consent', granted: true }]],
  ['go back', confirming, [{ do: 'back' }], [{ type: 'back' }]],
  ['never mind', confirming, [{ do: 'cancel' }], [{ type: 'cancel' }]],
  ['I need a person', confirming, [{ do: 'person' }], [{ type: 'person' }]],
  ['thanks a lot', idle, [{ do: 'thanks' }], [{ type: 'small-talk', kind: 'thanks' }]],
  [
    'Book a flight',
    idle,
    [{ do: 'start', name: 'book_flight' }],
    [{ type: 'start', workflow: 'book_flight', text: 'Book a flight', values: {} }],
  ],
];

describe.each(Object.entries(READERS))('the %s reader', (_, reader) => {
  it.each(CASES)('reads %j', async (message, situation, reply, expected) => {
    const text = ownWords(message, setting);
    const proposal = await reader(text, situation, { ...sources, model: replying(reply) });
    expect(verify(proposal, text, situation, sources)).toEqual({ commands: expected, setAside: [] });
  });
});
