import type { Command, Situation } from '../../conversation/understanding.ts';
import { fold, type Span } from '../../language/text.ts';
import { contenders } from '../../routing/router.ts';
import { excerpt, prepare, says, type Text } from '../../values/parsers/found.ts';
import type { Clause } from '../clauses.ts';
import { atRequest, isChoice, type Sources, type Startable } from '../reader.ts';
import { parse } from './parse.ts';
import { place } from './place.ts';

type Start = Extract<Command, { type: 'start' }>;

/** The most clauses of one message that are routed or looked up. */
const MAX_PARTS = 8;
/** A workflow with this share of the best score is a rival. */
const RIVAL_SHARE = 0.5;

/** A request for a workflow, with the values that its words plainly give. */
export function startWith(workflow: Startable, text: Text, situation: Situation): Start {
  const parsed = parse(text, atRequest(workflow, situation));
  const { commands } = place(parsed, parsed.clauses);
  return {
    type: 'start',
    workflow: workflow.name,
    text: text.raw,
    values: Object.fromEntries(commands.flatMap((each) => (each.type === 'answer' ? [[each.name, each.value]] : []))),
    ...(workflow.fields.some((field) => isChoice(field) && !field.choices) && { remark: text.raw }),
    ...(situation.task?.workflow === workflow.name && { another: true }),
  };
}

/** "Send 50 to Dana and 20 to Omar" is two requests: each half gives the same two or more fields. */
function startEach(workflow: Startable, text: Text, situation: Situation): Start[] {
  const whole = [startWith(workflow, text, situation)];
  const joints = text.vocabulary.words('and').spans(text.folded);
  const [joint] = joints;
  if (!joint || joints.length > MAX_PARTS) return whole;
  const verb = text.raw.slice(0, text.vocabulary.words('order').spans(text.folded.slice(0, joint.start))[0]?.end ?? 0);
  const first = startWith(workflow, excerpt(text, { start: 0, end: joint.start }), situation);
  const rest = startEach(workflow, prepare(verb + text.raw.slice(joint.end), text.setting), situation);
  const shared = Object.keys(first.values ?? {}).filter((name) => name in (rest[0]?.values ?? {}));
  return shared.length > 1 ? [first, ...rest.map((start) => ({ ...start, another: true }))] : whole;
}

/** What one clause is, apart from the open task: a request for a workflow, or a question with its answer. */
export type Aside = Span & ({ readonly workflow: Startable } | { readonly answer: string | null });

async function clearWorkflow(
  words: string,
  { vocabulary }: Text,
  { router, workflows }: Sources,
): Promise<Startable | undefined> {
  const { verdict, ranking } = await router.route(words);
  return verdict === 'clear' && !vocabulary.words('unwanted').occursIn(fold(words))
    ? workflows.get(ranking[0]?.workflow ?? '')
    : undefined;
}

/** Finds the requests and questions among some clauses. */
export async function findAsides(
  text: Text,
  clauses: readonly Clause[],
  situation: Situation,
  sources: Sources,
): Promise<Aside[]> {
  const { vocabulary } = text;
  const asides: Aside[] = [];
  for (const clause of clauses.slice(0, MAX_PARTS)) {
    const { start, end, folded, mood } = clause;
    const asksTerms = vocabulary.words('terms').occursIn(folded);
    const [passage] =
      mood === 'question' ? await sources.knowledge.find(text.raw.slice(start, end), situation.task?.subject) : [];
    // "How long does a refund take?" asks about a workflow, and "where is my order?" for one.
    const isAbout =
      mood === 'question' && (asksTerms || (passage !== undefined && !vocabulary.words('own').occursIn(folded)));
    const workflow = isAbout ? undefined : await clearWorkflow(text.raw.slice(start, end), text, sources);
    const isOpen = workflow !== undefined && workflow.name === situation.task?.workflow;
    if (workflow && (!isOpen || (mood === 'wish' && vocabulary.words('again').occursIn(folded))))
      asides.push({ start, end, workflow });
    else if (mood === 'question') asides.push({ start, end, answer: passage?.text ?? null });
  }
  return asides;
}

/** Requests and questions as commands. */
export function asideCommands(asides: readonly Aside[], text: Text, situation: Situation): Command[] {
  return asides.flatMap((aside): Command[] =>
    'workflow' in aside
      ? startEach(aside.workflow, excerpt(text, aside), situation)
      : [{ type: 'question', answer: aside.answer }],
  );
}

/** What a message asks for when no task is open. Every word of it belongs to some request. */
export async function readOpening(
  text: Text,
  clauses: readonly Clause[],
  situation: Situation,
  sources: Sources,
): Promise<Command[]> {
  const asking = clauses.filter(({ mood }) => mood !== 'statement');
  const asides = await findAsides(text, asking, situation, sources);
  const requests = asides.filter((aside) => 'workflow' in aside);
  const answered = asides.filter((aside) => 'answer' in aside && aside.answer !== null);
  const distinct = requests.filter(({ workflow }, at) => workflow !== requests[at - 1]?.workflow);
  // Sentences often say one thing in steps, so a second request must be joined to the first as one more.
  const { words } = text.vocabulary;
  const isAdded = (rest: string) => words('link').opening(rest) || words('again').occursIn(rest);
  const isSeveral = distinct.length > 1 && distinct.slice(1).every(({ start }) => isAdded(text.folded.slice(start)));
  if (isSeveral) {
    const widened = distinct.map((each, at) => ({
      ...each,
      start: at === 0 ? 0 : each.start,
      end: distinct[at + 1]?.start ?? text.raw.length,
    }));
    return asideCommands([...answered, ...widened], text, situation);
  }
  const asksOnly = asides.length > 0 && requests.length === 0 && !clauses.some(({ mood }) => mood === 'wish');
  if (asksOnly && answered.length > 0) return asideCommands(answered, text, situation);
  const routing = await sources.router.route(text.raw);
  const asksTerms = asksOnly && says(text, 'terms');
  const whole = asksTerms ? undefined : await clearWorkflow(text.raw, text, sources);
  const workflow = distinct.length === 1 ? distinct[0]?.workflow : whole;
  const starts = workflow ? startEach(workflow, text, situation) : [];
  const fills = (each: Startable | undefined) =>
    each && Object.keys(startWith(each, text, situation).values ?? {}).length > 0;
  // Words that answer nothing of one workflow, and something of its rival, may well be for the rival.
  const rivals = routing.ranking.filter(({ score }) => score >= RIVAL_SHARE * (routing.ranking[0]?.score ?? 0));
  const isContested = !fills(workflow) && rivals.some((rival) => fills(sources.workflows.get(rival.workflow)));
  if (workflow && !isContested) return [...asideCommands(answered, text, situation), ...starts];
  const near: Command[] =
    routing.verdict === 'none' ? [] : [{ type: 'choose', workflows: contenders(routing), text: text.raw }];
  const questions = asksTerms || near.length === 0 ? asides.filter((aside) => 'answer' in aside) : answered;
  return [...asideCommands(questions, text, situation), ...near];
}
