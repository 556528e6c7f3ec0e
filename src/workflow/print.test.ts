import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { arbitraryWorkflow, awkwardText, withoutPlaces } from '../../test/workflows/arbitrary.ts';
import { checkWorkflows } from './check.ts';
import { graphOf, mermaidOf, outlineOf } from './diagram.ts';
import { parseWorkflow, readWorkflow } from './parse.ts';
import { printStep, printWorkflow } from './print.ts';
import { stepsOf } from './walk.ts';

const runs = { seed: Number(process.env.FUZZ_SEED ?? 7), numRuns: Number(process.env.FUZZ_RUNS ?? 150) };
const bodyOf = (workflow) => printWorkflow(workflow).split('---\n\n')[1];
const withSteps = (steps) => ({ ...parseWorkflow(''), sections: [{ role: 'main', steps }] });

describe('printing', () => {
  it('gives text that parses to the same workflow', () => {
    const property = fc.property(arbitraryWorkflow, (workflow) => {
      expect(withoutPlaces(parseWorkflow(printWorkflow(workflow)))).toEqual(withoutPlaces(workflow));
    });
    fc.assert(property, runs);
  }, 120_000);

  it('tidies keywords and markers, and numbers steps through the sections', () => {
    const untidy =
      '* say “Hi”\n* IF `a`\n\t+ stop\n* else\n\t+ do nothing\n# Next\n7) call `t(a:a,b: 1)`\n# finally\n1. stop';
    expect(bodyOf(parseWorkflow(untidy))).toBe(
      '1. Say "Hi"\n2. If `a`:\n   - Stop.\n3. Otherwise:\n   - Do nothing.\n\n# Next\n\n4. Call `t(a, b: 1)`.\n\n# finally\n\n- Stop.\n',
    );
  });

  it('indents children to fit under 10. and 100.', () => {
    const printed = printWorkflow(parseWorkflow('- If `a`:\n  - Stop.\n'.repeat(100)));
    expect(printed).toContain('\n10. If `a`:\n    - Stop.\n');
    expect(printed).toContain('\n100. If `a`:\n     - Stop.\n');
  });

  it('fills an empty block, and prints an empty workflow that is valid', () => {
    expect(bodyOf(withSteps([{ kind: 'repeat', times: 1, steps: [] }]))).toBe(
      '1. Repeat up to 1 time:\n   - Do nothing.\n',
    );
    expect(parseWorkflow(printWorkflow(withSteps([])))).toMatchObject({ name: 'workflow', sections: [] });
  });

  it('keeps an open condition one when only prose is left under it', () => {
    const [step] = stepsOf(parseWorkflow('- If they are upset:\n  - Apologise.\n  - Stop.'));
    const pruned = { ...step, branches: [{ ...step.branches[0], steps: step.branches[0].steps.slice(0, 1) }] };
    expect(stepsOf(parseWorkflow(printWorkflow(withSteps([pruned])))).map(({ kind }) => kind)).toEqual([
      'if',
      'open',
      'nothing',
    ]);
  });

  it('mends a jump when an earlier heading of the same title is gone', () => {
    const workflow = parseWorkflow('- Go to [Pay](#pay-1).\n## Pay\n- Stop.\n## Pay\n- Stop.');
    expect(bodyOf({ ...workflow, sections: workflow.sections.toSpliced(1, 1) })).toContain('(#pay).');
  });

  it('prints the first line of one step', () => {
    const [step] = stepsOf(parseWorkflow('1. Confirm "Sure?".\n   - If declined:\n     - Stop.'));
    expect(printStep(step)).toBe('Confirm "Sure?"');
  });
});

describe('damaged input', () => {
  const cut = fc.record({ at: fc.nat(), length: fc.nat(12), text: fc.oneof(fc.constant(''), awkwardText) });

  it('gives diagnostics inside the file and never a crash, and what still parses prints and parses again', () => {
    const property = fc.property(arbitraryWorkflow, fc.array(cut, { minLength: 1, maxLength: 4 }), (original, cuts) => {
      const damaged = cuts.reduce((all, { at, length, text }) => {
        const start = at % (all.length + 1);
        return all.slice(0, start) + text + all.slice(start + length);
      }, printWorkflow(original));
      const { workflow, diagnostics } = readWorkflow(damaged);
      const lines = damaged.split(/\r\n?|\n/);
      for (const { line, column, message } of [
        ...diagnostics,
        ...checkWorkflows([workflow], { tools: {}, types: [], hasModel: false }),
      ]) {
        expect(column, message).toBeGreaterThan(0);
        expect(column, message).toBeLessThanOrEqual(lines[line - 1].length + 1);
      }
      if (diagnostics.some(({ severity }) => severity === 'error')) return;
      const kinds = (each) => stepsOf(each).map(({ kind }) => kind);
      expect(kinds(parseWorkflow(printWorkflow(workflow)))).toEqual(kinds(workflow));
      const ids = graphOf(workflow).nodes.map(({ id }) => id);
      expect(new Set(ids).size).toBe(ids.length);
      expect(mermaidOf(workflow)).toMatch(/^flowchart/);
      expect(outlineOf(workflow)).toContain(workflow.name);
    });
    fc.assert(property, runs);
  }, 120_000);
});
