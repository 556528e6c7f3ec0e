import type { AskingField } from '../../conversation/reply.ts';
import { isList, isObject, type Json, own } from '../../json.ts';
import { labelOf, showValue } from '../../values/show.ts';
import { pathsOf } from '../../workflow/expression.ts';
import type { Workflow } from '../../workflow/tree.ts';
import { askedOf, stepsOf } from '../../workflow/walk.ts';
import { phraseOf } from '../induce/dialogue/wording.ts';
import type { Annotation, RecordedCall, Run, TypedAnswer } from '../run.ts';
import { type Exchange, exchangesOf, holdsWords, likeness, type Reader, stemsOf } from '../said.ts';

/** Answers a workflow's question as the customer of a recorded run did. It gives nothing where the run has no answer. */
export type Customer = (field: AskingField, question: string, unmade: readonly RecordedCall[]) => string | undefined;

/** How alike a recorded question must be to count as the same. */
const SAME_QUESTION = 0.5;

/** What a customer says who was never heard to give a value. */
export const CANNOT_SAY = "I don't know";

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
  const isArgument = new Set(uses.map(({ name }) => name));
  const typed = (value: Json): string => {
    if (typeof value === 'boolean') return value ? 'yes' : 'no';
    if (isList(value)) return value.map(typed).join(', ');
    return isObject(value) && !('street' in value) ? labelOf(value) : showValue(value, reader.setting);
  };

  const lists = new Set(
    workflows
      .flatMap((workflow) => stepsOf(workflow).flatMap(askedOf))
      .flatMap(({ name, type }) => (type.kind === 'list' ? name : [])),
  );

  function fromArguments({ name, type }: AskingField, unmade: readonly RecordedCall[]): Json | undefined {
    const mine = uses.filter(({ variable }) => variable === name);
    for (const { tool, args } of unmade) {
      const given = mine.filter((use) => use.tool === tool && own(args, use.name) !== undefined);
      const parts = given.map((use) => [use.part ?? '', own(args, use.name) ?? null] as const);
      if (parts[0]) return type === 'address' && parts[0][0] ? Object.fromEntries(parts) : parts[0][1];
    }
    return unmade.map(({ args }) => own(args, name)).find((value) => value !== undefined);
  }

  /** A customer who knows only what they said. Which record they meant is read from the call that followed. */
  function annotatedCustomer({ answers }: Annotation): Customer {
    const left = [...answers];
    const take = (fits: (answer: TypedAnswer) => boolean) => {
      const at = left.findIndex(fits);
      return at < 0 ? undefined : left.splice(at, 1)[0];
    };
    return (field, _, unmade) => {
      const next = unmade[0]?.at ?? Infinity;
      if (field.type === 'confirm')
        return take(({ name, value, at }) => name === 'consent' && value === 'no' && at < next) ? 'no' : 'yes';
      const picked = lists.has(field.name) ? fromArguments(field, unmade) : undefined;
      if (picked !== undefined) return typed(picked);
      const names = [field.name, ...uses.filter(({ variable }) => variable === field.name).map(({ name }) => name)];
      const isNamed = ({ name }: TypedAnswer) => names.some((each) => phraseOf(each) === phraseOf(name));
      const isAlike = ({ name }: TypedAnswer) =>
        !isArgument.has(name) && likeness(stemsOf(phraseOf(name)), stemsOf(phraseOf(field.name))) > SAME_QUESTION;
      const answer = take(answers.some(isNamed) ? isNamed : isAlike);
      return answer?.value ?? (field.type === 'yes/no' ? 'no' : CANNOT_SAY);
    };
  }

  return (run) => {
    if (run.annotation) return annotatedCustomer(run.annotation);
    const logged = [...(run.logged?.answers ?? [])];
    const used = new Set<Exchange>();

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
