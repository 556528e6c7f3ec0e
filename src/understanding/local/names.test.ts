import { describe, expect, it } from 'vitest';
import { answers, answerTo } from '../../../test/understanding.ts';

describe('text', () => {
  const text = (name) => ({ name, type: 'text' });
  answers(text('city'), [
    ['Sure, the city is Fairview.', 'Fairview'],
    ["it's new york", 'new york'],
    ['St. Louis', 'St. Louis'],
    ['I live in Salt Lake City', 'Salt Lake City'],
    ["I don't know", undefined],
  ]);
  answers(text('recipient'), [
    ["Conan O'Brien", "Conan O'Brien"],
    ['Bank of America, please', 'Bank of America'],
    ['Will', 'Will'],
    ['to Dana', 'Dana'],
    ['send it to María de la Cruz', 'María de la Cruz'],
    ['my mom', 'my mom'],
    ['José Núñez', 'José Núñez'],
    ['李明', '李明'],
    ['ok', undefined],
  ]);
  answers(text('song'), [
    ['Are You Ready', 'Are You Ready'],
    ['I Found You', 'I Found You'],
    ['I would rather hear Shine a Light.', 'Shine a Light'],
    ['the one called leave for home, please', 'leave for home'],
  ]);
  answers(text('order_id'), [
    ['#W-1234', 'W-1234'],
    ["It's order 00123.", '00123'],
    ['I have no idea', undefined],
  ]);
  answers(text('reason'), [
    ["It arrived late, and it doesn't work.", "It arrived late, and it doesn't work."],
    ['"Blue" was {green} :(', '"Blue" was {green} :('],
  ]);
  answers(text('nickname'), [
    ['Rainy day fund (2027)', 'Rainy day fund (2027)'],
    ['Fund `A`', 'Fund `A`'],
    ['"Piggy bank"', 'Piggy bank'],
  ]);
});

describe('project types', () => {
  const airport = { read: (text) => (/^[a-z]{3}$/i.test(text) ? text.toUpperCase() : undefined) };

  it('tries a type on the parts of an answer, but not on common words or half a name', async () => {
    const texts = ['bos', 'I fly out of the BOS airport', 'Logan Airport (BOS)', 'San Diego'];
    const read = await Promise.all(
      texts.map((text) => answerTo(text, { name: 'origin', type: 'airport' }, { airport })),
    );
    expect(read).toEqual(['BOS', 'BOS', 'BOS', undefined]);
  });

  it('lets a type replace a built-in one', async () => {
    expect(await answerTo('50', { name: 'amount', type: 'money' }, { money: { read: (text) => `${text}00` } })).toBe(
      '5000',
    );
  });

  it('leaves unread what a type throws at, and a type named like a property of every object', async () => {
    expect(
      await answerTo('my site', { name: 'site', type: 'link' }, { link: { read: (text) => new URL(text).href } }),
    ).toBeUndefined();
    expect(await answerTo('my site', { name: 'site', type: 'constructor' })).toBeUndefined();
  });
});

describe('a secret', () => {
  answers({ name: 'pin', type: 'integer' }, [
    ['my pin is ⟦code:4:a⟧', '⟦code:4:a⟧'],
    ['⟦code:4:a⟧ or ⟦code:4:b⟧', undefined],
  ]);
  answers({ name: 'card', type: 'card' }, [['⟦card:16:a:4242⟧ 12/27 ⟦code:3:b⟧', '⟦card:16:a:4242⟧']]);
  answers({ name: 'card_number', type: 'text' }, [['Visa', undefined]]);
});
