import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { findColumn, formatCsv, parseCsv, requireColumn } from './csv.ts';
import { isNumeric, numbersOf } from './csv-numbers.ts';

const column = (...cells) => parseCsv(`name;value\n${cells.map((cell) => `a;${cell}`).join('\n')}`, 'runs.csv');

describe('reading a table', () => {
  it.each([
    ['commas', 'team,cost,score\nred,1250.5,0.123\nblue,,1\n'],
    ['semicolons and decimal commas', 'team;cost;score\r\nred;1.250,5;0,123\r\nblue;;1\r\n'],
    ['tabs', 'team\tcost\tscore\nred\t1250.5\t0.123\nblue\t\t1'],
    ['a declared separator', '\uFEFFsep=|\nteam|cost|score\nred|1250.5|0.123\nblue||1'],
    ['titles and blank rows', 'Runs of May,,\n,,\nteam,cost,score\n\nred,1250.5,0.123\n,,\nblue,,1\n\n'],
    ['a Markdown fence', '```csv\nteam,cost,score\nred,1250.5,0.123\nblue,,1\n```\n'],
    ['a row of units', 'team,cost,score\n,(USD),-\nred,1250.5,0.123\nblue,,1'],
    ['empty columns', ',team,cost,score,,\n,red,1250.5,0.123,,\n,blue,,1,,'],
    ['formatted numbers', 'team, cost, score\nred, "$1,250.50", 12.3%\nblue, N/A, 100 %'],
    ['quoted decimal commas', 'team,cost,score\nred,"1 250,5","0,123"\nblue,,1'],
    [
      'a total and a repeated header',
      'team,cost,score\nred,1250.5,0.123\nteam,cost,score\nblue,,1\nTotal,1250.5,1.123',
    ],
  ])('gives the same values with %s', (_, text) => {
    const table = parseCsv(text, 'runs.csv');
    expect(table.header).toEqual(['team', 'cost', 'score']);
    expect(table.rows.map((row) => row.cells[0])).toEqual(['red', 'blue']);
    expect(numbersOf(table, 1)).toEqual([1250.5, Number.NaN]);
    expect(numbersOf(table, 2)).toEqual([0.123, 1]);
    expect(isNumeric(table, 0)).toBe(false);
  });

  it('tells the header from a title as wide as the table by an expected name', () => {
    const table = parseCsv('Exported,Monday\nText,Intent Name\nhello,greet', 'a.csv', { columns: ['intent_name'] });
    expect(findColumn(table, 'label', 'intent_name')).toBe(1);
    expect(table.rows).toEqual([{ line: 3, cells: ['hello', 'greet'] }]);
  });

  it('reads negative numbers as accountants write them', () => {
    expect(numbersOf(column('(1,5)', '−2', '3-', '1E-3', 'TRUE'), 1)).toEqual([-1.5, -2, -3, 0.001, 1]);
  });

  it('names the line and the remedy of a fault', () => {
    expect(() => numbersOf(column('1', 'soon'), 1)).toThrow('runs.csv:3 `soon` in `value` is not a number');
    expect(() => numbersOf(column('1.234'), 1)).toThrow('could be 1.234 or 1234');
    expect(() => requireColumn(column('1'), 'valeu')).toThrow('Did you mean `value`?');
    expect(() => parseCsv('a,b\n1,2\n1,2,3\n4,5', 'x.csv')).toThrow('x.csv:3 has 3 cells');
    expect(() => parseCsv('a,b\n"1,2', 'x.csv')).toThrow('every quote is closed');
    expect(() => parseCsv('\n\n', 'x.csv')).toThrow('is empty');
  });
});

describe('writing a table', () => {
  it('keeps text from becoming a formula, and numbers as numbers', () => {
    expect(
      formatCsv(
        ['=a', 'b', 'c'],
        [
          ['@SUM(A1)', -1.5, 'x;=1+1'],
          [' +1', Number.NaN, '-x'],
        ],
      ),
    ).toBe(`'=a,b,c\n'@SUM(A1),-1.5,"x;'=1+1"\n' +1,,'-x\n`);
  });

  it('reads back what it wrote', () => {
    const text = fc.stringMatching(/^[a=+@'"-][a,"'=| é-]{0,6}[a"]$/);
    fc.assert(
      fc.property(fc.array(fc.tuple(text, text), { minLength: 1 }), (rows) => {
        const table = parseCsv(formatCsv(['one', 'two'], rows), 'x.csv', { columns: ['one'] });
        expect(table.rows.map((row) => row.cells)).toEqual(rows);
      }),
      { seed: 1 },
    );
  });
});
