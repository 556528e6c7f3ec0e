import { describe, expect, it } from 'vitest';
import {
  field,
  given,
  heard,
  hears,
  idle,
  leaves,
  oneOf,
  setting,
  task,
  transfer,
} from '../../../test/understanding.ts';

describe('at a question for an amount', () => {
  const situation = {
    ...transfer,
    question: 'How much would you like to send?',
    asking: [field('amount', 'money')],
    given: given.slice(0, 1),
    later: [field('date', 'date')],
  };
  hears(situation, {
    50: 'amount=50',
    "I'd like to send fifty dollars, please": 'amount=50',
    '$50 to account 12345': 'amount=50',
    'how about 50?': 'amount=50',
    '50, I mean 80': 'amount=80',
    '80, not 50': 'amount=80',
    '$50 on Friday': 'amount=50, date=2027-02-12',
    'I owe my landlord $50 for the repair': 'amount=50',
    '$50 for groceries': 'amount=50',
    '50 or 80': 'doubt amount',
    '€50': 'doubt amount',
    '50. Is there a fee?': 'amount=50, question',
    '50, and how long does it take': 'amount=50, question',
    '$50. Also I need to book a flight.': 'amount=50, start book_flight',
    '$50 and I want to update my address': 'amount=50, start update_address',
    'Actually send it to Sam': 'recipient:=Sam',
    'one moment': 'wait',
    'give me 2 minutes': 'wait',
    agent: 'person',
    'I want to speak with a real human': 'person',
    hello: 'greeting',
  });
  leaves(situation, [
    'Is there a fee over $500?',
    'Can I send more than $500?',
    'what if I send 500',
    "I don't have 500",
    'my rent is $900',
    'I paid 50 last time',
    'I sent $50 yesterday',
    'at least 50',
    'half of 100',
    '-50',
    'not 50',

    '50. Actually no.',
    "50 if there's no fee",
    'I have $500 in my account',
    'I only have $20',
    'everything except $50',
    'raise my limit to $400',
    'Sam Lee',
    'are you a real person?',
    "I don't want to talk to an agent",
    'someone stole my card',
    'pay my $80 electricity bill instead',
    '$50 each to Dana and Sam',
    '2 x $50',

    'Dana owes me $50',
    'my number is 2025550143',
  ]);
});

describe('at a question for a date', () => {
  const situation = { ...idle, question: 'Which day would you like?', asking: [field('day', 'date')] };
  hears(situation, {
    'Friday for 2 nights': 'day=2027-02-12',
    "Friday doesn't work, Saturday does": 'day=2027-02-13',
    'Friday works': 'day=2027-02-12',
    'is Friday ok?': 'day=2027-02-12',
    'I want a massage on Friday': 'day=2027-02-12',
    'March 3 at 2pm': 'day=2027-03-03',
  });
  leaves(situation, [
    "I can't do Friday",
    "I'm busy Friday",
    'any day but Friday',
    'Friday is out',
    'Friday is no good',
    "Friday won't work",
    'I have a wedding on Friday',
    'I work on Friday',
    'I have a meeting on Friday',
    "I'm on holiday from Friday",
    'Friday is too late',
    'Friday week',
    '2 days from March 3',
    'Friday 20',
    'Friday after next',
    'next year on March 3',
    'the first Monday of March',
    'are you open on Friday?',
  ]);
});

describe('at a question for a time, an age or a thing', () => {
  hears({ ...idle, asking: [field('time', 'time')] }, { '3 pm EST': 'time=20:00' });
  hears({ ...idle, asking: [field('age', 'integer')] }, { '34 years old': 'age=34' });
  hears({ ...idle, asking: [field('item', 'text')] }, { 'I want a kettle': 'item=kettle' });
  leaves({ ...idle, asking: [field('item', 'text')] }, ['I need help with my bill']);
});

describe('at a later question', () => {
  const situation = {
    ...transfer,
    question: 'What is your e-mail address?',
    asking: [field('email', 'email')],
    given: [...given, field('phone', 'phone', '2025550143')],
  };
  hears(situation, {
    'no, make it 80': 'amount:=80',
    'actually Monday': 'date:=2027-02-15',
    'the recipient is Sam': 'recipient:=Sam',
    'a@example.com, and make it $80': 'email=a@example.com, amount:=80',
  });
  leaves(situation, [
    'I need to update my contact details',
    'my old address is a@example.com',
    'Sam Lee',
    'No, Sam Lee',
    "It's Sam Lee",
    '80',
  ]);

  const counting = { ...situation, question: 'How many tickets?', asking: [field('tickets', 'integer')] };
  hears(counting, {
    'three of us': 'tickets=3',
    'sorry, I meant $80': 'amount:=80',
    '80, not 50': 'amount:=80',
    '2 premium tickets': 'tickets=2',
    'just me': 'tickets=1',
  });
  leaves(counting, ['3 nights', 'me and 2 friends', 'me plus 2']);
});

describe('at a question for a text', () => {
  const name = {
    ...transfer,
    question: 'Who is it for?',
    asking: [field('recipient', 'text')],
    given: given.slice(1, 2),
    later: [field('date', 'date')],
  };
  hears(name, {
    dana: 'recipient=dana',
    'Send it to Dana Lee please': 'recipient=Dana Lee',
    'Dana, on Friday': 'recipient=Dana, date=2027-02-12',
    'no, make it 80': 'amount:=80',
    'Dana. Is it free?': 'recipient=Dana, question',
    'Hi, it is Dana': 'recipient=Dana',
    cancel: 'cancel',
    'hold on': 'wait',
    'Dana or Sam': 'doubt recipient',
  });
  leaves(name, [
    'what are your fees',
    'I want to check my balance',
    'not Dana',
    'yes',
    'Block my card',

    'Update address',
  ]);

  const reason = {
    ...idle,
    task: task('refund_order'),
    question: 'What went wrong?',
    asking: [field('reason', 'text')],
    given: given.slice(1, 2),
  };
  hears(reason, {
    "I paid $80 and it doesn't work.": "reason=I paid $80 and it doesn't work.",
    'The amount was wrong': 'reason=The amount was wrong',
    'I changed my mind': 'reason=I changed my mind',
    'It stopped': 'reason=It stopped',
    'When I plug it in, it smokes': 'reason=When I plug it in, it smokes',
    'It broke. Do you pay for postage?': 'reason=It broke., question',
    'Nobody would talk to someone like me': 'reason=Nobody would talk to someone like me',
    'sorry, make it $80': 'amount:=80',
    'get me a human': 'person',
    'never mind': 'cancel',
    "Doesn't fit": "reason=Doesn't fit",
  });
  leaves(reason, ['why do you need that?']);
});

describe('at a grouped question', () => {
  const airport = {
    read: (text) => (/^[A-Z]{3}$/.test(text) ? text : { boston: 'BOS', 'new york': 'JFK' }[text.toLowerCase()]),
  };
  const asking = [
    field('origin_airport', 'airport'),
    field('destination_airport', 'airport'),
    field('departure_date', 'date'),
  ];
  const trip = {
    ...idle,
    task: task('book_flight'),
    question: 'Where from, where to, and when?',
    asking,
    types: { airport },
  };
  hears(trip, {
    'BOS LHR 2027-03-04': 'origin_airport=BOS, destination_airport=LHR, departure_date=2027-03-04',
    'to new york from boston': 'destination_airport=JFK, origin_airport=BOS',
    'BOS-LHR': 'origin_airport=BOS, destination_airport=LHR',
    'Boston to New York tomorrow': 'origin_airport=BOS, destination_airport=JFK, departure_date=2027-02-10',
    'Destination: LHR\nOrigin: BOS': 'destination_airport=LHR, origin_airport=BOS',
    "I'm going to LHR": 'destination_airport=LHR',
    'LHR is my destination and BOS is my origin': 'destination_airport=LHR, origin_airport=BOS',
    'LHR from BOS': 'destination_airport=LHR, origin_airport=BOS',
    "I'm in Boston and need to get to LHR": 'origin_airport=BOS, destination_airport=LHR',
  });
  hears(trip, {
    'from Boston to Narnia': 'origin_airport=BOS',
    'BOS to LHR via CDG': 'origin_airport=BOS, destination_airport=LHR',
  });

  const stay = {
    ...idle,
    asking: [
      field('check_in', 'date'),
      field('check_out', 'date'),
      field('adults', 'integer'),
      field('children', 'integer'),
    ],
  };
  hears(stay, {
    '2 kids and 3 adults': 'children=2, adults=3',
    'March 30 to the 2nd': 'check_in=2027-03-30, check_out=2027-04-02',
    'check out March 9, check in March 5': 'check_out=2027-03-09, check_in=2027-03-05',
    '2 adults, no children': 'adults=2, children=0',
  });

  const parts = { ...idle, asking: ['street', 'city', 'state', 'zip_code'].map((name) => field(name, 'text')) };
  hears(parts, {
    '18 Elm St, Salem, OR 97301': 'street=18 Elm St, city=Salem, state=OR, zip_code=97301',
    'The city is Salem.': 'city=Salem',
  });
  hears(
    { ...idle, asking: [field('color', 'text'), field('gift', 'yes/no')] },
    { 'dark red, no': 'color=dark red, gift=false' },
  );
  hears(
    { ...idle, asking: [field('first_name', 'text'), field('last_name', 'text')] },
    {
      'My last name is Lee and my first name is Sam': 'last_name=Lee, first_name=Sam',
      'Sam Lee': 'first_name=Sam, last_name=Lee',
    },
  );
});

describe('with an address', () => {
  const home = { street: '18 Elm St', city: 'Salem', state: 'OR', zip_code: '97301', country: 'USA' };
  const situation = {
    ...idle,
    task: task('update_address'),
    confirming: true,
    question: 'Shall I change your address to 18 Elm St, Salem, OR 97301, USA?',
    given: [field('address', 'address', home)],
  };
  hears(situation, {
    'no, the zip is 97302': 'address:=18 Elm St|Salem|OR|97302|USA',
    'Yes, change my address': 'YES',
    "no, it's 81 Elm St": 'address:=81 Elm St|Salem|OR|97301|USA',
    'the city is wrong': 'reopen address',
  });
  const partial = {
    ...idle,
    question: 'Which city?',
    asking: [{ ...field('address', 'address'), partial: { street: '18 Elm St' } }],
  };
  hears(partial, { cancel: 'cancel', 'hold on': 'wait' });
  leaves(partial, ['ok', 'why do you ask?']);
});

describe('with nothing asked', () => {
  hears(idle, {
    'Hi there!': 'greeting',
    'thanks a lot': 'thanks',
    "no, that's all, thanks": 'goodbye',
    ok: 'acknowledgement',
    'Let me talk to a person': 'person',
    cancel: 'cancel',
    'No thanks': 'goodbye',
  });
  leaves(idle, [
    'Hi, I want to send $50 to Dana',
    'cancel my flight',
    'stop a payment',
    'I need help',
    'transfer money to another person',
    'Hello, I would like to apply',
    'cancel my plan',
    'Thanks, now the terms and conditions',
    'I need a customer service number',
  ]);
  hears({ ...idle, given }, { 'no, make it 80': 'amount:=80' });
  leaves({ ...idle, given }, ['Send $80 to Sam', 'Actually, send $80 to Sam too']);
});

describe('in Spanish', () => {
  const spanish = { ...transfer, setting: { ...setting, locale: 'es-ES', currency: 'EUR' } };
  const situation = { ...spanish, confirming: true, given, question: '¿Envío 50,00 € a Dana?' };
  hears(situation, {
    Sí: 'YES',
    'sí, está bien, gracias': 'YES',
    'de acuerdo': 'YES',
    yes: 'YES',
    'no, gracias': 'NO',
    'no está bien': 'NO',
    'no lo envíes': 'NO',
    'no, que sean 80': 'amount:=80',
    '80, no 50': 'amount:=80',
    'no 50 sino 80': 'amount:=80',
    'mejor el lunes': 'date:=2027-02-15',
    'la fecha está mal': 'reopen date',
    'sí... espera': 'wait',
    cancelar: 'cancel',
    'quiero hablar con una persona': 'person',
    'déjalo así': 'keep',
    '¿puede repetir?': 'repeat',
  });
  leaves(situation, [
    'sí, pero solo si es gratis',
    'si no hay comisión',
    'no sé',
    '¿cuánto tarda?',
    'si es seguro',
    'no quiero 80',
  ]);
  hears(
    { ...spanish, question: '¿Cuánto quiere enviar?', asking: [field('amount', 'money')] },
    {
      'un momento': 'wait',
      'quiero enviar cincuenta euros': 'amount=50',
      '50. ¿Hay comisión?': 'amount=50, question',
    },
  );
  leaves({ ...spanish, asking: [field('amount', 'money')] }, [
    'no tengo 500 euros',
    '¿Hay comisión por 500 euros?',
    '50 euros si llega hoy',
  ]);
});

describe('at a question for a day, a time and a number of guests', () => {
  const asking = [field('day', 'date'), field('time', 'time'), field('guests', 'integer')];
  hears(
    { ...idle, task: task('Book a table'), asking },
    {
      'tonight at 8': 'day=2027-02-09, time=20:00',
      'a table for 3': 'guests=3',
      "we're 5": 'guests=5',
      'half seven in the evening': 'time=19:30',
    },
  );

  leaves({ ...idle, asking }, [
    'a week on Friday',
    '12',
    'a month from March 5',
    'the last Friday of the month',
    'every Friday',
  ]);
  leaves({ ...idle, asking: [oneOf('room', 'Terrace', 'Garden')] }, ['no terrace', 'the one next to the garden']);
  hears({ ...idle, task: task('Book a table'), asking: asking.slice(1) }, { 'for 7': 'guests=7' });
});

describe('at an offer of a thing, after an amount', () => {
  hears(
    { ...transfer, question: 'Would you like a receipt?', asking: [field('receipt', 'yes/no')], given },
    { "no, I've got one": 'receipt=false', 'yes I need one': 'receipt=true' },
  );
});

describe('in a refund', () => {
  const refund = { ...idle, task: task('refund order. Refund an order') };
  const situation = { ...refund, question: 'How much?', asking: [field('amount', 'money')] };
  hears(situation, {
    'cancel the refund': 'cancel',
    "Sorry, I've changed my mind.": 'cancel',
    "I don't want a refund any more": 'cancel',
    'I do not wish to continue': 'cancel',
    'I changed my mind, make it 20': 'amount=20',
    'this is useless, human please': 'person',
    'sorry, what?': 'repeat',
  });
  leaves(situation, [
    "I don't want the order any more",
    "I don't want a full refund",
    'hold on, I want to book a table',
    'it was my neighbour, a manager',
    '20 each',
    '20 out of 80',
  ]);
  hears(
    { ...refund, question: 'Why are you returning it?', asking: [field('reason', 'text')] },
    { 'I changed my mind': 'reason=I changed my mind' },
  );
  hears(
    { ...refund, question: 'Refund $40?', confirming: true, given: [field('email', 'email', 'jo@example.com')] },
    { 'no, the email': 'reopen email', 'no refund': 'NO', "I don't want to continue": 'cancel' },
  );
});

describe.each(['recipient', 'order_id', 'colour'])('at a question for the %s', (name) => {
  leaves({ ...idle, asking: [field(name, 'text')] }, ['The same', 'the usual', 'anywhere', 'lol', 'the one on file']);
});

describe('beside words that change what a value points to', () => {
  const asking = (asked) => ({ ...idle, asking: [asked] });
  const toppings = asking({ ...oneOf('toppings', 'ham', 'egg', 'cheese', 'onion'), type: 'some of' });
  hears(toppings, { 'ham and egg, not cheese': 'toppings=ham|egg' });
  hears(toppings, {
    'everything except 2 and 3': 'toppings=ham|onion',
    'all except ham, egg': 'toppings=cheese|onion',
  });

  const day = asking(field('day', 'date'));
  hears(day, { 'not Monday, Friday': 'day=2027-02-12' });
  leaves(day, [
    'not Monday or Friday',
    'any day except Monday, Friday',
    'a week tomorrow',
    'two weeks today',
    '1st Friday',
    'the second Friday',
  ]);
  const spanish = { ...day, setting: { ...setting, locale: 'es-ES' } };
  hears(spanish, { '1 de mayo del año pasado': 'day=2026-05-01', '1 de mayo del año que viene': 'day=2028-05-01' });
  leaves(spanish, ['la víspera del viernes']);

  leaves(asking(field('weight', 'number')), ['1½', '½', '2²', '1 1/2']);
  leaves(asking(field('amount', 'money')), ['$1½', '>50', '< $50', '50+', 'fifty fifty']);

  const size = asking(oneOf('size', 'small', 'large', 'extra large'));
  hears(size, { 'extra large please': 'size=extra large' });
  leaves(size, ['extra small']);

  const payee = asking(oneOf('payee', 'Dana Reyes', 'Omar Khan'));
  hears(payee, { "Dana's account": 'payee=Dana Reyes' });
  leaves(payee, ["Dana's brother", 'a friend of Omar']);

  const email = asking(field('email', 'email'));
  hears(email, { 'use ann@example.com. ok': 'email=ann@example.com' });
  leaves(email, ['ann lee@example.com', 'ann. lee@example.com']);
});

describe('at a confirmation that names a fee', () => {
  const situation = {
    ...transfer,
    confirming: true,
    given,
    question: 'Confirm the transfer of $50, with a fee of $1?',
  };
  hears(situation, { 'confirm the transfer': 'YES', 'I confirm the fee': 'YES' });
  leaves(situation, ['confirm the fee', 'please confirm the amount']);
});

describe('at an offer to do something for the customer', () => {
  const offer = { ...idle, confirming: true, question: 'Shall I reset your router?' };
  leaves(offer, ['I will do it', 'ok I will', 'I did', 'ok let me', 'it works now', 'I am fine', 'I am ok thanks']);

  const spanish = { ...offer, question: '¿Contrato el seguro?', setting: { ...setting, locale: 'es-ES' } };
  leaves(spanish, ['ya tengo', 'ya lo tengo', 'ya está', 'estoy bien así', 'por qué no']);
});

describe('at a confirmation that is only followed along', () => {
  const situation = { ...transfer, question: 'Send $50?', confirming: true };
  leaves(situation, ['ok I see', 'right...', 'okay…']);
  hears(situation, { 'I see, yes please': 'YES', ok: 'YES' });
});

describe('at a confirmation', () => {
  const situation = {
    ...transfer,
    confirming: true,
    given,
    question: 'Shall I send $50.00 to Dana on Friday, February 12, for a fee of $2.00?',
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
    "No, I've changed my mind": 'cancel',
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
    task: task('cancel_flight: Cancel a flight'),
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
  });
  leaves(situation, [
    "I'd rather keep my flight",
    'yes, cancel my hotel',
    'Yes, cancel K8',
    'yes, cancel the fee',
    'yes, keep it',
  ]);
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

    'I have 2 questions',
  ]);

  const flight = {
    ...idle,
    task: task('book_flight'),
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
  leaves(flight, ['yes, HD13', 'ok, any later flight', 'yes, the 10:00', 'yes but tomorrow']);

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
    { ...idle, task: task('book_room'), confirming: true, question: 'It is free to cancel. Shall I book it?' },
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
    "Yes, I'll pay the $340": 'wants_plan=true',
    'yes, $40 a month': 'wants_plan=true, monthly_amount=40',
    "I'd like a payment plan": 'wants_plan=true',
    'Yes. When does it start?': 'wants_plan=true, question',
    "No, that's fine": 'wants_plan=false',
    'No, I will pay in full': 'wants_plan=false',
  });
  leaves(situation, ['only if it is free', "I don't mind", 'what is that']);
});

describe('while a write that was agreed to is still to come', () => {
  const waiting = { ...transfer, agreed: 'Shall I send $50.00 to Dana?' };
  hears(waiting, {
    "don't send it": 'NO',
    'actually I want to keep the money': 'cancel',
    'keep it': 'unclear',
    "ok, I'll wait": 'patience',
    'keep me posted': 'patience',
    'I also want to change my address': 'start update_address',
    'Change my address first': 'start update_address, unclear',
  });
  hears(
    { ...waiting, question: 'What note shall I put on it?', asking: [field('note', 'text')] },
    {
      'March rent': 'note=March rent',
      "don't send it": 'cancel',
      'not before Monday': 'note=not before Monday, unclear',
    },
  );
});

it('offers both workflows when the words ask for one and answer only the other', async () => {
  const ranking = [
    { workflow: 'show_transactions', score: 0.6 },
    { workflow: 'send_money', score: 0.4 },
  ];
  const router = { route: async () => ({ verdict: 'clear', ranking }) };
  expect(await heard('I need to sort out $50', idle, { router })).toBe('choose show_transactions send_money');
  expect(await heard('I need to sort things out', idle, { router })).toBe('start show_transactions');
});
