import type { Command, Situation } from '../conversation/commands.ts';
import { clausesOf } from '../conversation/reading/clauses.ts';
import { readEarly } from '../conversation/reading/early.ts';
import { canComeEarly, fieldsOf } from '../conversation/situation.ts';
import { sameJson } from '../json.ts';
import type { Answer, Knowledge } from '../routing/knowledge.ts';
import type { Router, Routing } from '../routing/router.ts';
import type { Field } from '../values/field.ts';
import { hasTag, isIn, MAX_READ_LENGTH, says, scanOf } from '../values/scan.ts';
import { fold } from '../values/tokens.ts';
import type { Workflow } from '../workflow/tree.ts';

/** A message with more parts than this is routed only as a whole. */
const MAX_PARTS = 8;

/** A routing score at which the words are all but one of the workflow's examples. */
const NEAR_EXAMPLE = 0.8;

/** By how much a passage must outscore a workflow to answer a "can I" or a "how do I". */
const PASSAGE_LEAD = 0.25;

/** A question of fewer words that nothing answers is a tag, such as "okay?", when it follows a request. */
const QUESTION_WORDS = 4;

const LINKS =
  /(?<=[.!?;\n])(?<!\b(?:mrs?|ms|dr|st|no|[ap]\.m)\.)\s+|,?\s+(?:(?:and|y)\s+(?:(?:then|also|luego|también)\s+)?|(?:then|but|pero)\s+)|,\s+(?=(?:i|also|please|how|what|when|where|why|can|could|quiero|necesito)\b|¿)/giu;
const WANT =
  /\b(?:(?:i|we)(?: \w+)?(?: (?:want|need|wanna|wish|would like|have to|must)|'d (?:\w+ )?like)|help me|please|let's|quiero|quisiera|necesito|me gustaria|por favor)\b/;
const WAY =
  /\b(?:(?:how|where) (?:do|can|could|would|should) (?:i|we)|how to|what(?:'s| is| are) the (?:process|procedure|steps|way)|(?:can|could|may) (?:i|we|you)|(?:would|will) you|is it possible|como (?:puedo|hago)|puede[sn]?|puedo|podria)\b/;
const CURIOUS =
  /\b(?:know|wonder\w*|tell me|explain|ask|saber|decirme)\b.{0,20}\b(?:how|what|when|where|why|if|whether|about|si|cuanto|cuando|que)\b/;
const TERMS =
  /\b(?:how (?:long|soon|often|much (?:does|do|is|will) (?!my|i\b))|what (?:happens|if)|why do you|is there|are there|polic(?:y|ies)|cuanto (?:tiempo|tarda|cuesta)|que pasa)/;
const OWN = /\b(?:my|our|mis?)\b/;
const DENIAL =
  /\b(?:(?:don't|dont|do not|not|no longer) (?:want|need|wish|trying|asking|looking) to|no (?:quiero|necesito) \w+[aei]r)\b|^\W*(?:please )?(?:don't|dont|do not)\b/;
const ANOTHER = /\b(?:another|again|a second|otr[oa])\b/;
const STAND_IN = /(?<=\b(?:another|new|different) )one\b/i;
const FIGURE = /\p{Sc}?\d[\d.,]*/u;

/** What is needed to look for requests and side questions. */
export interface Sources {
  readonly situation: Situation;
  /** The workflow of the open task, if there is one. */
  readonly current?: string;
  /** A person has the conversation, so only side questions count. */
  readonly handedOff: boolean;
  readonly router: Router;
  readonly knowledge: Knowledge;
  /** The workflows that can be routed to, by name. */
  readonly workflows: ReadonlyMap<string, Workflow>;
}

type Start = Extract<Command, { type: 'start' }>;

/** What the router and the knowledge make of some words. */
export interface Survey {
  readonly starts: readonly Start[];
  /** Each side question, with the passages that answer it. */
  readonly questions: readonly (readonly Answer[])[];
  readonly routing: Routing;
  /** Whether the words have the form of a request, and do not turn one down. */
  readonly wishes: boolean;
  readonly denies: boolean;
  /** The parts that are neither a request nor a question. */
  readonly left: string;
}

interface Part {
  readonly text: string;
  readonly routing: Routing;
  readonly asks: boolean;
  readonly wishes: boolean;
  readonly denies: boolean;
  readonly workflow?: string;
  readonly passages?: readonly Answer[];
}

/** The fields of a workflow that can be given with the request for it, each once. */
export function earlyFields(workflow: Workflow | undefined): Field[] {
  const fields = workflow ? fieldsOf(workflow).map(({ field }) => field) : [];
  return fields.filter(
    (field, at) => canComeEarly(field) && fields.findIndex(({ name }) => name === field.name) === at,
  );
}

function formOf(text: string, { setting }: Situation): Pick<Part, 'asks' | 'wishes' | 'denies'> {
  const scan = scanOf(text.slice(0, MAX_READ_LENGTH), setting);
  const { folded, tokens } = scan;
  const curious = CURIOUS.test(folded);
  const asks = curious || clausesOf(scan, []).some(({ mood }) => mood === 'question');
  const first = tokens.findIndex((_, at) => !isIn(scan, at, 'opener') && !hasTag(scan, at, 'greeting', 'yes', 'aside'));
  const orders =
    first >= 0 &&
    !asks &&
    !says(scan, 'past') &&
    !isIn(scan, first, 'subject', 'determiner', 'preposition') &&
    !hasTag(scan, first, 'hedge', 'negation', 'no', 'thanks') &&
    /^\p{L}/u.test(tokens[first]?.word ?? '');
  const denies = DENIAL.test(folded);
  const wanted = (WANT.test(folded) || WAY.test(folded)) && !curious && !(asks && TERMS.test(folded));
  return { asks, denies, wishes: !denies && (orders || wanted) };
}

/** Tells a request from a question about one: "how do I get a refund?" from "how long does a refund take?". */
async function classify(text: string, { situation, current, handedOff, router, knowledge }: Sources): Promise<Part> {
  const form = formOf(text, situation);
  const routing = await router.route(text);
  const part = { text, routing, ...form };
  const { workflow, score = 0 } = (routing.verdict === 'clear' ? routing.ranking[0] : undefined) ?? {};
  const open = !handedOff && workflow !== current && (!form.denies || score >= NEAR_EXAMPLE);
  const request = workflow !== undefined && open ? { ...part, workflow } : undefined;
  if (!form.asks) return request ?? part;

  const folded = fold(text);
  const passages = await knowledge.find(text);
  const answered = passages[0]?.score ?? 0;
  const personal = OWN.test(folded) && !TERMS.test(folded);
  if (request) {
    const likely = personal || score >= NEAR_EXAMPLE || (current === undefined && !answered && !TERMS.test(folded));
    if (form.wishes ? score + PASSAGE_LEAD > answered : likely && score > answered) return request;
  }
  // "Can you help me with my card?" is a request that is not clear yet.
  const unclear = current === undefined && !handedOff && routing.verdict !== 'none' && !TERMS.test(folded);
  return unclear && !answered ? part : { ...part, passages };
}

/** Whether two requests for one workflow give different values for one of its fields. */
function differ(first: Start, text: string, { situation, workflows }: Sources): boolean {
  const fields = earlyFields(workflows.get(first.workflow));
  return fields.some((field) => {
    const [a, b] = [first.text, text].map((each) => readEarly(each, field, fields, situation.setting, situation.types));
    return a && b && !sameJson(a.value, b.value);
  });
}

/** "Send 50 to Dana and 20 to Omar": the second request in full, when it runs parallel to the first. */
function completed(first: Start, text: string): string | undefined {
  const [lead = '', tail] = first.text.split(FIGURE);
  const [opening, rest] = text.split(FIGURE);
  const linkOf = (words: string | undefined) => /\b(?:to|for|from|into|a|para)\b/.exec(fold(words ?? ''))?.[0];
  const parallel = opening === '' && linkOf(tail) !== undefined && linkOf(tail) === linkOf(rest);
  return parallel ? lead + text : undefined;
}

function startsOf(parts: readonly Part[], sources: Sources): Start[] {
  const starts: Start[] = [];
  for (const { text, workflow, wishes, passages, denies } of parts) {
    const last = starts.at(-1);
    const whole = last && completed(last, text);
    if (last && whole && differ(last, whole, sources)) starts.push({ ...last, text: whole });
    else if (workflow !== undefined && wishes) {
      const same = starts.findLast((start) => start.workflow === workflow);
      const corrects = says(scanOf(text, sources.situation.setting), 'fix', 'aside', 'no');
      if (!same || (!corrects && (ANOTHER.test(fold(text)) || differ(same, text, sources))))
        starts.push({ type: 'start', workflow, text });
      else starts[starts.indexOf(same)] = { ...same, text: `${same.text} ${text}` };
    } else if (last && !passages && !denies) starts[starts.length - 1] = { ...last, text: `${last.text}, ${text}` };
  }
  return starts;
}

function isTag({ text, passages, wishes }: Part): boolean {
  return passages?.length === 0 && (wishes || text.split(/\s+/).length < QUESTION_WORDS);
}

/** What is said beside the requests and questions. Words that run on from one, as after "between … and", belong to it. */
function leftOf(parts: readonly Part[]): string {
  let within = false;
  const left = parts.filter(({ text, passages, workflow, wishes }) => {
    const taken = within || passages !== undefined || (workflow !== undefined && wishes);
    within = taken && !/[.!?]$/.test(text);
    return !taken;
  });
  return left.map(({ text }) => text).join(', ');
}

/** Finds the requests and the side questions in some words, with no chat model. */
export async function survey(text: string, sources: Sources): Promise<Survey> {
  const whole = await classify(text, sources);
  const { routing, wishes, denies } = whole;
  const pieces = text.length > MAX_READ_LENGTH ? [] : text.split(LINKS).filter((piece) => /[\p{L}\d]/u.test(piece));
  const divisible = pieces.length > 1 && pieces.length <= MAX_PARTS && routing.ranking[0]?.score !== 1;
  // "Cancel my flight and book a new one" asks for a flight.
  const thing = /\b(?:my|the) (\p{L}+)/iu.exec(text)?.[1] ?? 'one';
  const named = (piece: string) => piece.replace(STAND_IN, thing);
  const parts = divisible ? await Promise.all(pieces.map((piece) => classify(named(piece), sources))) : [];
  const starts = startsOf(parts, sources);
  const asked = parts.flatMap((part) => (part.passages && !isTag(part) ? [part.passages] : []));
  const found = asked.filter((each, at) => each[0] && asked.findIndex(([best]) => best?.text === each[0]?.text) === at);
  const base = { routing, denies, wishes: wishes || parts.some((part) => part.wishes), left: leftOf(parts) };
  const questions = found.length > 0 ? found : asked.slice(0, 1).map(() => whole.passages ?? []);

  const [only, another] = starts;
  // A lone request keeps all the words, which may hold its values.
  if (only && !another && !denies && questions.length === 0) return { ...base, starts: [{ ...only, text }], questions };
  if (only) return { ...base, starts, questions };
  const told = parts.find((part) => part.workflow !== undefined);
  if (
    questions.length > 0 &&
    told?.workflow &&
    told.workflow === routing.ranking[0]?.workflow &&
    sources.current === undefined
  )
    return { ...base, starts: [{ type: 'start', workflow: told.workflow, text: told.text }], questions };
  if (whole.workflow !== undefined && found.length === 0)
    return { ...base, left: '', starts: [{ type: 'start', workflow: whole.workflow, text }], questions: [] };
  return { ...base, starts: [], questions: found.length > 0 ? found : whole.passages ? [whole.passages] : [] };
}
