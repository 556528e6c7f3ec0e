import type { AskingField } from '../../conversation/reply.ts';
import { isList, isObject, type Json, own } from '../../json.ts';
import { labelOf, showValue } from '../../values/show.ts';
import { pathsOf } from '../../workflow/expression.ts';
import type { Workflow } from '../../workflow/tree.ts';
import { stepsOf } from '../../workflow/walk.ts';
import { phraseOf } from '../induce/wording.ts';
import type { RecordedCall, Run } from '../run.ts';
import { type Exchange, exchangesOf, holdsWords, likeness, type Reader, stemsOf } from '../said.ts';

/** Answers a workflow's question as the customer of a recorded run did. It gives nothing where the run has no answer. */
export type Customer = (field: AskingField, question: string, unmade: readonly RecordedCall[]) => string | undefined;

/** How alike a recorded question must be to count as the same. */
const SAME_QUESTION = 0.5;

/** For each variable, the arguments that it is passed as, whole or by field, directly or through a `Set`. */
function usesIn(workflows: readonly Workflow[]) {
  const steps = workflows.flatMap((workflow) => stepsOf(workflow));
  const sets = new Map(steps.flatMap((step) => (step.kind === 'set' ? [[step.name, step.value] as const] : [])));
  return steps.flatMap((step) =>
    (step.kind === 'call' ? step.args : []).flatMap(({ name, value }) => {
      const plain = [value, sets.get(value.source)].filter((each) => each && /^[\w.]+$/.test(each.source));
      const paths = plain.flatMap((each) => (each ? pathsOf(each) : []));
      return paths.map(([variable, part]) => ({ tool: step.kind === 'call' ? step.tool : '', name, variable, part }));
    }),
  );
}

/** The customers of recorded runs, for these workflows. */
export function customersOf(workflows: readonly Workflow[], reader: Reader): (run: Run) => Customer {
  const uses = usesIn(workflows);
  const typed = (value: Json): string => {
    if (typeof value === 'boolean') return value ? 'yes' : 'no';
    if (isList(value)) return value.map(typed).join(', ');
    return isObject(value) && !('street' in value) ? labelOf(value) : showValue(value, reader.setting);
  };

  return (run) => {
    const logged = [...(run.logged?.answers ?? [])];
    const used = new Set<Exchange>();

    function fromArguments({ name, type }: AskingField, unmade: readonly RecordedCall[]): Json | undefined {
      const mine = uses.filter(({ variable }) => variable === name);
      for (const { tool, args } of unmade) {
        const given = mine.filter((use) => use.tool === tool && own(args, use.name) !== undefined);
        const parts = given.map((use) => [use.part ?? '', own(args, use.name) ?? null] as const);
        if (parts[0]) return type === 'address' && parts[0][0] ? Object.fromEntries(parts) : parts[0][1];
      }
      return unmade.map(({ args }) => own(args, name)).find((value) => value !== undefined);
    }

    function read({ type, choices }: AskingField, { reply }: Exchange): Json | undefined {
      if (choices) return choices.find((choice) => holdsWords(reply, choice) || holdsWords(choice, reply));
      return reader.valuesIn(reply, type === 'confirm' ? 'yes/no' : type, run).at(-1);
    }

    /** The recorded exchange whose question is most like this one. */
    function closest(field: AskingField, question: string): Exchange | undefined {
      const asked = [stemsOf(question), ...(field.type === 'confirm' ? [] : [stemsOf(phraseOf(field.name))])];
      const scored = exchangesOf(run).map((exchange) => {
        const stems = stemsOf(exchange.question);
        const score = Math.max(...asked.map((words) => likeness(words, stems)));
        return { exchange, score: used.has(exchange) ? 0 : score - (read(field, exchange) === undefined ? 0.2 : 0) };
      });
      const [best] = scored.sort((a, b) => b.score - a.score);
      return best && best.score >= SAME_QUESTION ? best.exchange : undefined;
    }

    return (field, question, unmade) => {
      const at = logged.findIndex(({ name }) => name === field.name);
      if (at >= 0) return typed(logged.splice(at, 1)[0]?.value ?? null);
      const exchange = closest(field, question);
      if (exchange) used.add(exchange);
      const replied = exchange && read(field, exchange);
      if (field.type === 'confirm') return typed(replied !== false);
      const passed = fromArguments(field, unmade);
      const isTold = passed !== undefined && exchangesOf(run).some(({ reply }) => reader.gives(reply, passed, run));
      const value = (isTold ? passed : undefined) ?? replied ?? passed;
      if (value !== undefined) return typed(value);
      if (field.type === 'yes/no') return undefined;
      const elsewhere = exchangesOf(run)
        .map((each) => read(field, each))
        .find((each) => each !== undefined);
      return exchange?.reply ?? (elsewhere === undefined ? undefined : typed(elsewhere));
    };
  };
}
