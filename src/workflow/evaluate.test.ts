import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { FUNCTION_CASES, SETTING } from '../../test/function-cases.ts';
import { handleFor } from '../secrets/handles.ts';
import { evaluate, holds, render } from './evaluate.ts';
import { ExpressionError, parseExpression } from './expression.ts';

const setting = { locale: 'en-US', timeZone: 'UTC', currency: 'USD', now: Date.parse('2026-03-31T23:30:00Z') };
const variables = {
  order: { id: 'A1', total: 19.99, note: null, delivered: '2026-03-01' },
  orders: [{ total: 0.1 }, { total: 0.2 }, { total: 300 }],
  fees: { gold: 0, basic: 2.5, 7: 1 },
  code: handleFor('code', '481516', 'a'),
  note: `Your code is ${handleFor('code', '481516', 'a')}.`,
  many: Array.from({ length: 2000 }, (_, n) => n),
};
const parse = (source) => parseExpression(source, { line: 1, column: 1 });
const run = (source, change = {}) => evaluate(parse(source), { variables, setting: { ...setting, ...change } });

describe('evaluating', () => {
  it.each([
    ['0.1 + 0.2 == 0.3', true],
    ['order.total * 3', 59.97],
    ['1.1 - 1', 0.1],
    ['7 / 2', 3.5],
    ['0.3 / 0.1', 3],
    ['1e-30 / 4', 2.5e-31],
    ['0.3 % 0.1', 0],
    ['-7 % 2', -1],
    ['0 * -1', 0],
    ['10 - (4 - 1)', 7],
    ['1 == 1.0 && 2u == 2', true],
    ['round(1.005, 2)', 1.01],
    ['round(-2.5)', -3],
    ['round(1250, -2)', 1300],
    ['sum(orders.map(o, o.total))', 300.3],
    ['sum([])', 0],
    ['[min(3, 1, 2), [3, 4].max(), max("2026-01-02", "2025-12-31")]', [1, 4, '2026-01-02']],
    ['[size("a😀"), orders.size(), size(fees)]', [2, 3, 3]],
    ['join(["a", 1]) + ["b", "c"].join("/")', 'a, 1b/c'],
    ['values({"a": order.id, "b": 2})', ['A1', 2]],
    ['filter(orders, o, o.total > 1) + [1]', [{ total: 300 }, 1]],
    ['orders.map(o, o.total > 1, o.total * 2)', [600]],
    ['[orders.exists(o, o.total > 1), orders.all(o, o.total > 1), [].all(o, o)]', [true, false, true]],
    ['[1, 2].map(order, [10].map(order, order)[0] + order) + [order.id]', [11, 12, 'A1']],
    ['fees.filter(k, fees[k] > 2)', ['basic']],
    ['order.id.startsWith("A") && contains(order.id, "1") && [1, 2].contains(2)', true],
    ['[2 in [1, 2], "gold" in fees, "x" in fees, {"total": 300} in orders]', [true, true, false, true]],
    ['[fees["ba" + "sic"], fees[7], orders[2].total]', [2.5, 1, 300]],
    ['{"a": 1, "b": [2]} == {"b": [2], "a": 1} && 1 != "1"', true],
    ['[has(order.note), has(order.x), has(missing.x)]', [true, false, false]],
    ['order.total > 5 ? "big" : 1 / 0', 'big'],
    ['[false && missing, true || missing]', [false, true]],
    ['order.delivered < today && today == today()', true],
    ['days_between(order.delivered, today)', 30],
    ['days_between("2024-03-01", "2024-02-28T23:59:00")', -2],
    ['[date("2027-03-05"), date("2027-03-05T23:30")]', ['Friday, March 5, 2027', 'Friday, March 5, 2027']],
    ['[money(1234.5), money(5, "EUR")]', ['$1,234.50', '€5.00']],
    ['[missing, order.x, order.note.x, orders[9].total, missing[0]]', [null, null, null, null, null]],
    ['missing == null && order.note != 0', true],
  ])('%s', (source, value) => {
    expect(run(source)).toEqual(value);
  });

  it.each([
    ['order.note > 1', '`order.note` is null. Test `order.note != null` first.'],
    ['1 <= missing', '`missing` is null'],
    ['missing + 1', '`missing` is null'],
    ['"a" + missing', '`missing` is null'],
    ['-missing', '`missing` is null'],
    ['!missing', '`missing` is null'],
    ['missing ? 1 : 2', '`missing` is null'],
    ['missing && false', '`missing` is null'],
    ['true && missing', '`missing` is null'],
    ['1 in missing', '`missing` is null'],
    ['size(missing)', '`missing` is null'],
    ['orders.exists(o, o.paid)', 'true or false'],
    ['order.id > 1', '`order.id` is text'],
    ['orders.total', '`orders` is a list'],
    ['orders[0.5]', 'no fraction'],
    ['1 / 0', 'divides by zero'],
    ['1e308 * 10', 'too large'],
    ['min([])', 'empty list'],
    ['sort([1, "a"])', 'needs a number'],
    ['orders.sortBy(o, o.paid)', 'a number or text'],
    ['[1].sortBy(n, [n, null])', 'null'],
    ['range(-1)', 'whole number'],
    ['range(1.5)', 'whole number'],
    ['range(1e9)', 'too large'],
    ['range(1000).map(n, size(range(5000)))', 'operations'],
    ['many.map(n, size(sort(many)))', 'operations'],
    ['join(many).replace("", join(many))', 'too large'],
    ['hours_between("14:30", now())', 'an ISO timestamp'],
    ['time("2026-03-31")', 'a time such as'],
    ['min([null])', 'null'],
    ['round(1, 0.5)', 'whole digits'],
    ['days_between("2026-02-30", today)', 'a date such as'],
  ])('fails on %s', (source, words) => {
    expect(() => run(source)).toThrow(ExpressionError);
    expect(() => run(source)).toThrow(words);
  });

  it.each(FUNCTION_CASES)('%s', (source, value) => {
    expect(run(source, SETTING)).toEqual(value);
  });

  it('gives the moment in any time zone, and leaves the name `now` free', () => {
    expect(run('[now(), now]')).toEqual(['2026-03-31T23:30:00+00:00', null]);
    expect(run('[now(), time(now())]', { timeZone: 'Asia/Kolkata', locale: 'de' })).toEqual([
      '2026-04-01T05:00:00+05:30',
      '05:00',
    ]);
  });

  it("counts days in the conversation's time zone", () => {
    expect(run('today', { timeZone: 'Asia/Tokyo' })).toBe('2026-04-01');
    expect(run('days_between("2026-03-31T02:00:00Z", today)', { timeZone: 'America/New_York' })).toBe(1);
    expect(run('days_between("2026-03-31T01:00:00.5+0530", today)')).toBe(1);
  });

  it('lets a secret be measured, passed on and tested for null, and nothing else', () => {
    expect(run('[size(code), code != null, {"c": code}]')).toEqual([6, true, { c: variables.code }]);
    const uses = [
      'code == "1"',
      '1 != code',
      'code < "5"',
      'code + ""',
      'code in ["1"]',
      '[code] == ["1"]',
      'join([code])',
      'sort([code])',
      'orders.sortBy(o, [1, code])',
      'distinct([{"c": code}])',
      'code.endsWith("1")',
      'upper(code)',
      '"a".replace("a", code)',
      'note.split(":")',
    ];
    for (const source of [...uses, 'code.startsWith("1")', 'code * 2', 'fees[code]']) {
      expect(() => run(source), source).toThrow('A secret cannot be compared');
    }
  });

  it('treats the names of the host as ordinary names', () => {
    const source = '[constructor, process, order.constructor, order.__proto__, order["to" + "String"]]';
    expect(run(source)).toEqual([null, null, null, null, null]);
    expect(run('"constructor" in order || has(order.valueOf)')).toBe(false);
    expect(JSON.stringify(run('{"__proto__": {"a": order.id}}'))).toBe('{"__proto__":{"a":"A1"}}');
  });

  it('refuses runaway work and results', () => {
    expect(() => run('many.all(a, many.all(b, true))')).toThrow('operations');
    expect(() => run('many.map(a, many)')).toThrow('too large');
    for (const [source, start] of [
      ['[x, x]', 1],
      ['[x]', 1],
      ['x + x', 'a'],
    ]) {
      const grow = () => {
        for (let x = start, round = 0; round < 1000; round++)
          x = evaluate(parse(source), { variables: { x }, setting });
      };
      expect(grow, source).toThrow('too large');
    }
  });

  it('agrees with whole cents on sums and products of money', () => {
    const cents = fc.integer({ min: -1e8, max: 1e8 });
    fc.assert(
      fc.property(cents, cents, fc.nat(999), (a, b, count) => {
        expect(run(`(${a / 100} + ${b / 100}) * ${count} * 100`)).toBe((a + b) * count + 0);
      }),
      { seed: 3, numRuns: 300 },
    );
  });
});

describe('conditions and templates', () => {
  const scope = { variables, setting };

  it('never takes null or a value for false', () => {
    expect(holds(parse('order.total > 20'), scope)).toBe(false);
    for (const source of ['missing', '0', '""']) expect(() => holds(parse(source), scope)).toThrow('true or false');
  });

  it('puts values in as text, null as nothing, and evaluates none of them again', () => {
    const template = ['Order ', parse('order.id'), parse('missing'), ': ', parse('"{order.total}"')];
    expect(render(template, scope)).toBe('Order A1: {order.total}');
  });
});

describe('fuzzing', () => {
  const atoms =
    `null true 0 -1 2.5 1e308 1e-300 "" "a" "2026-01-31" "9999-12-31T23:59-23:00" order orders fees code today
    missing x order.total`.split(/\s+/);
  const functions =
    `size sum min max round join values contains startsWith money days_between has keys sort reverse flatten
    distinct range endsWith split lower upper hours_between time`.split(/\s+/);
  const form = (parts, write) => fc.tuple(...parts).map((values) => write(...values));
  const { source } = fc.letrec((tie) => {
    const [inner, pick] = [tie('source'), (words) => fc.constantFrom(...words.split(' '))];
    return {
      source: fc.oneof(
        { maxDepth: 4 },
        fc.constantFrom(...atoms),
        form([inner, pick('+ - * / % < >= == != in && ||'), inner], (a, op, b) => `(${a} ${op} ${b})`),
        form([fc.constantFrom(...functions), fc.array(inner, { minLength: 1, maxLength: 2 })], (f, a) => `${f}(${a})`),
        form([inner, pick('map filter exists all sortBy'), inner], (a, f, b) => `(${a}).${f}(x, ${b})`),
        form([inner, pick('.total .constructor .__proto__ [0] [x]')], (a, access) => `(${a})${access}`),
        form([inner, inner], (a, b) => `[${a}, {"k": ${b}}]`),
        form([pick('! -'), inner], (op, a) => op + a),
      ),
    };
  });
  const damaged = form([source, fc.nat(40), fc.string({ unit: 'binary-ascii', maxLength: 2 })], (text, cut, noise) =>
    [text.slice(0, cut), noise, text.slice(cut + 1)].join(''),
  );

  it('gives a JSON value or an ExpressionError for any source', () => {
    let values = 0;
    fc.assert(
      fc.property(fc.oneof(source, source, damaged), (text) => {
        let value;
        try {
          value = run(text);
        } catch (error) {
          if (!(error instanceof ExpressionError)) throw error;
          expect(error.offset).toBeGreaterThanOrEqual(0);
          expect(error.offset).toBeLessThanOrEqual(text.length);
          return;
        }
        values++;
        expect(JSON.parse(JSON.stringify(value))).toEqual(value);
      }),
      { seed: 11, numRuns: 4000 },
    );
    expect(values).toBeGreaterThan(400);
  });
});
