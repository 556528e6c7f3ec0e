import { runInNewContext } from 'node:vm';
import { describe, expect, it } from 'vitest';
import { FUNCTION_CASES, SETTING } from '../../../test/function-cases.ts';
import { parseExpression } from '../../workflow/expression.ts';
import { javascriptOf, programOf } from './javascript.ts';

class FixedDate extends Date {
  static now = () => SETTING.now;
}

describe('an exported function gives what the expression gives', () => {
  it.each(FUNCTION_CASES)('%s', (source, value) => {
    const { node } = parseExpression(source, { line: 1, column: 1 });
    const program = programOf([`return JSON.stringify(${javascriptOf(node)});`], SETTING);
    expect(JSON.parse(runInNewContext(`${program}main()`, { Date: FixedDate }))).toEqual(value);
  });
});
