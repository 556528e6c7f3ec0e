import { expect, it } from 'vitest';
import { project, said, say } from '../../../test/project.ts';
import { schoolTools } from '../../../test/school.ts';
import { signaturesOf } from '../../tools/signatures.ts';
import { ADDRESS_PARTS, BUILT_IN_TYPES } from '../../values/field.ts';
import { checkWorkflows } from '../../workflow/check.ts';
import { FUNCTION_NAMES } from '../../workflow/expression/syntax.ts';
import { parseExpression } from '../../workflow/expression.ts';
import { readWorkflow } from '../../workflow/parse.ts';
import { BARE, FORMS } from '../../workflow/syntax/forms.ts';
import { stepsOf } from '../../workflow/walk.ts';
import { FORMAT, TASK_EXAMPLE, VERIFICATION_EXAMPLE } from './reference.ts';

it('names every function, and only in ways that parse', () => {
  const calls = FORMAT.split('Functions: ')[1].match(/[\w.]+\([^()]*\)/g);
  for (const call of calls) parseExpression(call, { line: 1, column: 1 });
  expect(calls.map((call) => /(\w+)\(/.exec(call)[1]).sort()).toEqual([...FUNCTION_NAMES].sort());
});

it('names every step form, type and part of an address', () => {
  const keywords = [...Object.values(FORMS).map((form) => /^[a-z ]+/i.exec(form)[0].trim()), ...Object.keys(BARE)];
  for (const word of [...keywords, ...BUILT_IN_TYPES, ...ADDRESS_PARTS])
    expect(FORMAT.toLowerCase()).toContain(word.toLowerCase());
});

it('has examples in which check finds nothing, and no step is open', () => {
  const read = Object.entries({ TASK_EXAMPLE, VERIFICATION_EXAMPLE }).map(([file, text]) =>
    readWorkflow(text, { file }),
  );
  const workflows = read.map(({ workflow }) => workflow);
  const found = checkWorkflows(workflows, { tools: signaturesOf(schoolTools), types: [], hasModel: false });
  expect([...read.flatMap(({ diagnostics }) => diagnostics), ...found]).toEqual([]);
  expect(workflows.flatMap(stepsOf).filter(({ kind }) => kind === 'open')).toEqual([]);
});

it('has examples that serve a customer', async () => {
  const workflows = { move: TASK_EXAMPLE, verify: VERIFICATION_EXAMPLE };
  const { heddle, argsOf } = await project({ workflows, tools: schoolTools });
  const chat = await heddle.start({ workflow: 'move' });
  expect(said(await chat.send('212 555 0199'))).toContain("I can't find anyone");
  const summary = said(await say(chat, '212 555 0142', 'Greek', '1 and 2', 'Evening', 'Morning'));
  expect(summary).toContain('Verbs (L0) to Evening (b); Numbers (L1) to Morning (a). $5.00 goes on your next invoice');
  await chat.send('yes');
  expect(argsOf('move_lessons')).toEqual([{ course_id: 'C1', lesson_ids: ['L0', 'L1'], slot_ids: ['b', 'a'] }]);
});
