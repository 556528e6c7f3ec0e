import { own } from '../../json.ts';
import { splitWords } from '../../language/text.ts';
import { secretKindOf } from '../../secrets/fields.ts';
import { type Expression, pathsOf } from '../../workflow/expression.ts';
import type { Signatures } from '../../workflow/signature.ts';
import type { Diagnostic, Step, StepOf, Steps, Template, Workflow } from '../../workflow/tree.ts';
import { askedOf, childrenOf, expressionsOf, stepsOf } from '../../workflow/walk.ts';

type Path = readonly string[];

const wordsIn = (text: Template = []) => text.filter((part) => typeof part === 'string').join(' ');
const overlap = (a: Path, b: Path) => a.every((part, at) => at >= b.length || part === b[at]);
const isReference = (name: string) => /^(?:ids?|token|key)$/.test(splitWords(name).at(-1) ?? '');
const ends = (steps: Steps) => ['stop', 'hand-off'].includes(steps.at(-1)?.kind ?? '');

/** The variables that hold secrets, which no text may show. */
function findSecrets(steps: readonly Step[]): string[] {
  return steps.flatMap((step) =>
    askedOf(step).flatMap(({ name, type, question }) => {
      const words = wordsIn(question ?? ('text' in step ? step.text : []));
      return type.kind === 'named' && secretKindOf({ name, type: type.name, question: words }) ? name : [];
    }),
  );
}

/**
 * An error for each write that no `Confirm` precedes, or whose values none shows. A secret need not be shown, nor a
 * reference that the customer did not give.
 */
export function checkConsent(workflow: Workflow, tools: Signatures): Diagnostic[] {
  const all = stepsOf(workflow);
  const unshowable = new Set(['customer_id', ...findSecrets(all)]);
  const asked = new Set(all.flatMap(askedOf).map(({ name }) => name));

  /** The paths that an expression reads, itself or through `Set`. */
  function trace(expression: Expression, seen: readonly string[] = []): Path[] {
    return pathsOf(expression).flatMap((path) => {
      const [name = ''] = path;
      const sets = all.flatMap((step) =>
        step.kind === 'set' && step.name === name && !seen.includes(name) ? step : [],
      );
      return [path, ...sets.flatMap(({ value }) => trace(value, [...seen, name]))];
    });
  }

  function findUnshown({ args }: StepOf<'call'>, confirms: readonly StepOf<'confirm'>[]): string[] {
    const shown = confirms.flatMap(expressionsOf).flatMap((expression) => trace(expression));
    const words = confirms.flatMap((step) => [wordsIn(step.text), ...expressionsOf(step).map(({ source }) => source)]);
    const isShown = (name: string, value: Expression) => {
      if (/^[\d.]+$/.test(value.source)) return words.some((text) => text.replaceAll(',', '').includes(value.source));
      return pathsOf(value).every((path) => {
        const [variable = ''] = path;
        if (unshowable.has(variable) || shown.some((other) => overlap(path, other))) return true;
        return isReference(name) && (!asked.has(variable) || shown.some(([other]) => other === variable));
      });
    };
    return args.filter(({ name, value }) => !isShown(name, value)).map(({ name }) => name);
  }

  const found: Diagnostic[] = [];
  const fault = ({ at }: Step, message: string) =>
    found.push({ ...at, file: workflow.file, severity: 'error', code: 'consent', message });

  /** Gives the `Confirm` steps that hold after these steps. */
  function visit(steps: Steps, before: readonly StepOf<'confirm'>[]): readonly StepOf<'confirm'>[] {
    let confirms = before;
    for (const step of steps) {
      const tool = step.kind === 'call' ? own(tools, step.tool) : undefined;
      if (step.kind === 'call' && tool?.effect === 'write' && tool.confirm !== false) {
        const unshown = findUnshown(step, confirms);
        if (confirms.length === 0) fault(step, `\`${step.tool}\` writes, so put a Confirm before it.`);
        else if (unshown.length > 0)
          fault(step, `No Confirm before \`${step.tool}\` shows its ${unshown.join(' or ')}. Show that in it.`);
      }
      const earlier = confirms;
      const arms = childrenOf(step).map((arm) => ({ arm, after: visit(arm, earlier) }));
      const going = arms.filter(({ arm }) => !ends(arm)).map(({ after }) => after);
      const last = step.kind === 'if' ? step.branches.at(-1) : undefined;
      const isAlwaysEntered = step.kind === 'repeat' || (last !== undefined && !last.condition && !last.prose);
      if (step.kind === 'confirm') confirms = [...confirms, step];
      else if (confirms.length > 0 || (isAlwaysEntered && going.every(({ length }) => length > 0)))
        confirms = [...new Set([...confirms, ...going.flat()])];
    }
    return confirms;
  }

  if (!workflow.role)
    visit(
      workflow.sections.flatMap(({ role, steps }) => (role === 'main' ? steps : [])),
      [],
    );
  return found;
}
