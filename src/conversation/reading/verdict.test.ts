import { describe } from 'vitest';
import { field, given, hears, idle, leaves, oneOf, transfer } from '../../../test/messages.ts';

describe('at a confirmation', () => {
  const situation = {
    ...transfer,
    confirming: true,
    given,
    question: 'Shall I send $50.00 to Dana on 2027-02-12, for a fee of $2.00?',
  };
  hears(situation, {
    yes: 'YES',
    'Yes please!': 'YES',
    'yep, go ahead': 'YES',
    'Sounds good, thanks': 'YES',
    'send it': 'YES',
    'Yes, send $50 to Dana on Friday.': 'YES',
    'no problem': 'YES',
    '👍': 'YES',
    'Yes, I accept the $2 fee': 'YES',
    "yes that's all": 'YES',
    Yesss: 'YES',
    'Yes, no changes': 'YES',
    'Yes. Thank you.': 'YES',
    no: 'NO',
    'No thanks': 'NO',
    "don't send it": 'NO',
    "that's not right": 'NO',
    "No, I've changed my mind": 'NO',
    'not now': 'NO',

    'No, make it 80': 'amount:=80',
    '80, not 50': 'amount:=80',
    'not 50 but 80': 'amount:=80',
    'yes but make it $80': 'amount:=80',
    'yes, 80': 'amount:=80',
    'Yes, $2': 'amount:=2',
    'change it from 50 to 80': 'amount:=80',
    'could you make it eighty instead?': 'amount:=80',
    '80 instead of 50': 'amount:=80',
    "no, that's not right, it should be 80": 'amount:=80',
    'actually Monday': 'date:=2027-02-15',
    'no, $80 on Monday': 'amount:=80, date:=2027-02-15',
    'No, to Sam': 'recipient:=Sam',
    'Sam, not Dana': 'recipient:=Sam',
    'I meant Sam Lee': 'recipient:=Sam Lee',
    'yes, send it to Sam': 'recipient:=Sam',
    'wait, make it 80': 'amount:=80',
    'make it 80 euros': 'doubt amount',
    'make it 80, no wait, 90': 'amount:=90',
    'the date is wrong': 'reopen date',
    'No, change the amount': 'reopen amount',
    'not 50': 'reopen amount',
    'Can I change the date?': 'reopen date',
    'wrong recipient': 'reopen recipient',
    'yes... wait': 'wait',
    'not yet': 'wait',
    'hold on a second': 'wait',
    'ok let me think about it': 'wait',
    'never mind, keep it': 'keep',
    'keep it at 50': 'keep',
    cancel: 'cancel',
    'wait, stop': 'cancel',
    'yes, cancel it': 'cancel',
    'cancel the transfer': 'cancel',
    'never mind': 'cancel',
    'Can you repeat that?': 'repeat',
    'what?': 'repeat',
    thanks: 'thanks',
    'yes, but let me talk to a person first': 'person',
  });
  leaves(situation, [
    "Yes, but only if there's no fee",
    'yes if it arrives today',
    "I don't know",
    'maybe',
    'I guess so',
    'yes?',
    'yeah no',
    'No, go ahead',
    'Yes. How long will it take?',
    'yes and close my account',
    'yes, twice',
    'yes, half',
    'yes, next week',
    'yes, monthly',
    'yes, in euros',
    'yes, from savings',
    'Yes, 50 more',
    'yes, later',
    'Yes, without the fee',
    'yes, no fee',
    'is that right',
    'ok so what happens next',
    'I would have said yes',
    'my wife said yes',
    'cancel my flight',
    'make it 20 less',
    'increase it by 20',
    "don't make it 80",
    'yes 👎',
    'please',
    'Yes, from Dana',
    'I need to confirm the details',
    'ok I will do it myself',
    'good question',
    'Are you sure',
    'sure about that',
    'yes, to me',
    'I am not sure',
    'Yes, send it again',
    'ok bye',
    "I don't see why not",
    'yes, send all of it',
    'Yes, I want more information',
    'right, about that',
    'I want to be sure',
    'I will confirm',
    'yes❓',
  ]);
});

describe('at the confirmation of a cancellation', () => {
  const situation = {
    ...idle,
    confirming: true,
    task: 'cancel_flight: Cancel a flight',
    question: 'Shall I cancel booking K7, for a fee of $30.00?',
  };
  hears(situation, {
    'yes, cancel it': 'YES',
    'Please cancel my booking': 'YES',
    cancel: 'cancel',
    stop: 'cancel',
    "no, don't cancel": 'NO',
    'no, keep it': 'NO',
    'No, keep my booking': 'NO',
    "I'd rather keep my flight": 'NO',
  });
  leaves(situation, ['yes, cancel my hotel', 'Yes, cancel K8', 'yes, cancel the fee', 'yes, keep it']);
});

describe('at a choice', () => {
  const account = { ...transfer, question: 'From which account?', asking: [oneOf('account', 'checking', 'savings')] };
  hears(account, {
    'savings, not checking': 'account=savings',
    'use my savings account': 'account=savings',
    'none of these': 'none account',
    neither: 'none account',
    'wait a second': 'wait',
  });
  leaves(account, [
    'yes',
    'not savings',
    "what's in my savings?",
    'anything but savings',
    'my savings is empty',
    'I have 2 questions',
  ]);

  const flight = {
    ...idle,
    task: 'book_flight',
    question: 'Which flight would you like?',
    asking: [oneOf('flight', 'HD12 at 09:00')],
  };
  hears(flight, {
    'Yes, book it': 'flight=HD12 at 09:00',
    'that one': 'flight=HD12 at 09:00',
    'no thanks': 'none flight',
  });
  const passport = { read: (text) => (/^[A-Z]+\d+$/.test(text) ? text : undefined) };
  hears(
    { ...flight, later: [field('passport_number', 'passport')], types: { passport } },
    { 'flight number HD12': 'flight=HD12 at 09:00' },
  );
  leaves(flight, ['yes, HD13', 'ok, any later flight', 'yes, the 10:00', 'HD12 is too early', 'yes but tomorrow']);

  const accounts = [
    { ...oneOf('from_account', 'checking', 'savings'), value: 'checking' },
    { ...oneOf('to_account', 'checking', 'savings'), value: 'savings' },
  ];
  hears(
    { ...transfer, confirming: true, question: 'Move it from checking to savings?', given: accounts },
    {
      'yes, from checking to savings': 'YES',
      'yes, from savings to checking': 'from_account:=savings, to_account:=checking',
    },
  );
});

describe('where the question holds the words of a different order', () => {
  leaves({ ...transfer, confirming: true, question: 'Shall I send it from checking?' }, ['ok, send it to my checking']);
  hears(
    { ...idle, task: 'book_room', confirming: true, question: 'It is free to cancel. Shall I book it?' },
    { 'yes, cancel it': 'cancel' },
  );
});

describe('at a yes/no question', () => {
  const situation = {
    ...idle,
    question: 'Would you like a payment plan?',
    asking: [field('wants_plan', 'yes/no')],
    later: [field('monthly_amount', 'money')],
  };
  hears(situation, {
    'no thanks': 'wants_plan=false',
    'I would': 'wants_plan=true',
    "I don't need one": 'wants_plan=false',
    "No, I'm good": 'wants_plan=false',
    'yes, $40 a month': 'wants_plan=true, monthly_amount=40',
    "I'd like a payment plan": 'wants_plan=true',
    'Yes. When does it start?': 'wants_plan=true, [When does it start?]',
    "No, that's fine": 'wants_plan=false',
    'No, I will pay in full': 'wants_plan=false',
  });
  leaves(situation, ['yes, but is there interest?', 'only if it is free', "I don't mind", 'what is that']);
});
