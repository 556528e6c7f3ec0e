import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { MAX_EXPRESSION_LENGTH } from './expression/limits.ts';
import { ExpressionError, literal, parseExpression, pathsOf, RESERVED, variablesOf } from './expression.ts';

const at = { line: 1, column: 1 };
const parse = (source) => parseExpression(source, at);

function refusal(source) {
  try {
    parse(source);
  } catch (error) {
    expect(error).toBeInstanceOf(ExpressionError);
    return error;
  }
  throw new Error(`${source} was accepted`);
}

describe('parsing an expression', () => {
  it('gives plain data that survives being stored', () => {
    const expression = parse('a.b[0] > -1 && xs.exists(x, x in [1, {"k": y}]) ? today : has(a.c)');
    expect(JSON.parse(JSON.stringify(expression))).toStrictEqual(expression);
  });

  it('records where a field is named', () => {
    expect(parse('order.total').node).toMatchObject({ kind: 'field', name: 'total', offset: 6 });
  });

  it.each([
    ['1 + sise(a)', 4, 'Did you mean `size`?'],
    ['a.length()', 2, 'Did you mean `size`?'],
    ['a.constructor("x")', 2, 'There is no function `constructor`'],
    ['round()', 0, 'round(amount, 2)'],
    ['a.contains(1, 2)', 2, 'note.contains("urgent")'],
    ['has(a)', 0, 'has(order.discount)'],
    ['map(a, 1, 2)', 0, 'orders.map(o, o.total)'],
    ['a.map(1, 2)', 6, 'A name must come first'],
    ['tier = "gold"', 5, '`==`'],
    ['a and b', 2, '`&&`'],
    ['not a', 4, '`!`'],
    ['a > $5', 4, 'bare number'],
    ['a == "gold', 5, 'closing quote'],
    ['(a + ', 5, 'ends too soon'],
    ['package.id', 0, '`package` is a reserved word'],
    ['b"x"', 0, 'Bytes'],
    ['9'.repeat(400), 0, 'too large'],
    [' ', 0, 'empty'],
  ])('refuses %.30s with its place and a remedy', (source, offset, words) => {
    expect(refusal(source)).toMatchObject({ offset, message: expect.stringContaining(words) });
  });

  it('refuses what is too long or too deep, without overflowing the stack', () => {
    expect(refusal('a'.repeat(MAX_EXPRESSION_LENGTH + 1)).message).toContain('characters long');
    for (const source of [
      '('.repeat(50_000),
      `${'!'.repeat(100_000)}a`,
      `a${'+a'.repeat(20_000)}`,
      `a${'.a'.repeat(500)}`,
    ]) {
      expect(refusal(source).message).toContain('levels deep');
    }
  });

  it('reserves exactly the words that do not read as a variable', () => {
    const readsAsVariable = (name) => {
      try {
        return parse(name).node.kind === 'variable';
      } catch {
        return false;
      }
    };
    expect([...RESERVED].filter(readsAsVariable)).toEqual([]);
    expect(['size', 'money', 'constructor', 'it', 'error'].every(readsAsVariable)).toBe(true);
  });
});

describe('what an expression reads', () => {
  it('follows fields as far as they are named', () => {
    expect(pathsOf(parse('a.b.c + size(d) + e["f g"].h + i.j[k].l + (has(m.n) ? 1 : 2)'))).toEqual([
      ['a', 'b', 'c'],
      ['d'],
      ['e', 'f g', 'h'],
      ['i', 'j'],
      ['k'],
      ['m', 'n'],
    ]);
  });

  it('leaves out today, and a name only where a function binds it', () => {
    expect(variablesOf(parse('xs.map(x, x.a + y) == [today, y]'))).toEqual(['xs', 'y']);
    expect(pathsOf(parse('x.items.map(x, x.a) + x.more'))).toEqual([
      ['x', 'items'],
      ['x', 'more'],
    ]);
  });
});

describe('a literal', () => {
  const awkward = fc.string({ unit: fc.constantFrom(...'`"\'\\\n\r\t “”‘’«»„ʼ{}\u00a0\u2028\u200b\0é😀', '\ud800') });

  it('parses back to any JSON value, and holds nothing that could end its step', () => {
    const values = fc.oneof(fc.jsonValue({ stringUnit: 'binary' }), awkward, fc.dictionary(awkward, awkward));
    fc.assert(
      fc.property(values, (value) => {
        const { source } = literal(value, at);
        expect(source).not.toMatch(/[`\n\r\u2028\u2029\p{Pi}\p{Pf}„ʼ]/u);
        expect(JSON.stringify(parse(source).node.value)).toBe(JSON.stringify(value));
      }),
      { seed: 7, numRuns: 1000 },
    );
  });

  it('keeps a key named __proto__, and a long list', () => {
    for (const text of ['{"__proto__":{"a":1}}', JSON.stringify(Array.from({ length: 5000 }, (_, n) => -n - 0.5))]) {
      expect(JSON.stringify(parse(literal(JSON.parse(text), at).source).node.value)).toBe(text);
    }
  });

  it('leaves ordinary words readable', () => {
    expect(literal({ name: 'Zoë 李', fee: '€5' }, at).source).toBe('{"name": "Zoë 李", "fee": "€5"}');
  });
});
