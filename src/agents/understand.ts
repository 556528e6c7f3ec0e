import type { Command, LocalReading, Situation } from '../conversation/commands.ts';
import { type Analysis, analyse } from '../conversation/reading/analysis.ts';
import { readParting } from '../conversation/reading/control.ts';
import { readEarly } from '../conversation/reading/early.ts';
import { readMessage } from '../conversation/reading/message.ts';
import type { ModelUsage } from '../conversation/usage.ts';
import { type ChatModel, ModelError } from '../models/model.ts';
import type { Field } from '../values/field.ts';
import { everyIndex, MAX_READ_LENGTH, says, scanOf } from '../values/scan.ts';
import { fold } from '../values/tokens.ts';
import { bearsOut, looksLikeValue, quotedValues, steering } from './evidence.ts';
import { isGrounded } from './grounding.ts';
import { type Enquiry, type Intent, type Interpretation, interpret } from './interpreter.ts';
import { earlyFields, type Sources, type Survey, survey } from './survey.ts';

/** A message that local readers could not account for, and all that may be used to understand it. */
export interface Puzzle extends Sources {
  readonly text: string;
  readonly local: LocalReading;
  readonly model?: ChatModel;
  readonly onUsage: (usage: ModelUsage) => void;
}

/** How many workflows are offered for an unclear request, and how many have their fields shown to a model. */
const NEAREST = 3;

/** Words that make the rest of a message a term of its yes or its value. */
const ORDERING = /\b(?:first|before|after|once|only|primero|antes|solo)\b/;

/** How many workflows are offered to a customer who asks what is on offer. */
const MENU_LENGTH = 9;

const ASKS_FOR_MENU =
  /^\W*(?:\w+[,.!]+ *)?(?:what (?:else )?(?:can|do) you (?:do|help(?: me)? with)(?: for me)?|how can you help(?: me)?|what can i (?:do|ask)(?: you| here)?|(?:que (?:mas )?puedes? hacer|en que (?:me )?puedes? ayudar(?:me)?))\W*$/;

/** What is read once the requests and questions are set aside: the yes of "yes, and I also need a new card". */
function readBeside({ text, local, situation }: Puzzle, { starts, questions, left }: Survey): readonly Command[] {
  if (local.commands.length > 0 || left === '' || starts.length + questions.length === 0) return local.commands;
  const scan = scanOf(text, situation.setting);
  const unsettled = says(scan, 'contrast', 'hedge', 'wait', 'fix', 'aside', 'negation', 'quit');
  if (unsettled || ORDERING.test(scan.folded)) return [];
  const { commands, rest } = readMessage(left, situation);
  const apart = /\b(?:also|too|then|as well|by the way|tambien|luego)\b/.test(scan.folded) && questions.length === 0;
  return rest === '' ? commands.filter(({ type }) => type === 'answer' || (type === 'consent' && apart)) : [];
}

/** The commands of a message, as far as they are known with no model. */
function withoutModel(puzzle: Puzzle, found: Survey): readonly Command[] {
  const { current, handedOff, local, workflows } = puzzle;
  const beside = readBeside(puzzle, found);
  // Beside an answer, only words in the form of a request are one: "50, my card was stolen" gives a reason.
  const starts = beside.length === 0 || found.wishes ? found.starts : [];
  const asked = found.questions.filter((passages) => passages.length > 0 || !found.wishes || beside.length === 0);
  const questions = asked.map(([best]): Command => ({ type: 'question', answer: best?.text ?? null }));
  const commands = [...beside, ...questions, ...starts];
  const settled = starts.length > 0 || found.questions.some((passages) => passages.length > 0);
  const { ranking, verdict } = found.routing;
  if (!settled && current === undefined && !handedOff && ASKS_FOR_MENU.test(fold(puzzle.text)))
    return [{ type: 'choose', workflows: [...workflows.keys()].slice(0, MENU_LENGTH), text: '' }];
  const parting =
    settled || verdict !== 'none' ? undefined : readParting(scanOf(puzzle.text, puzzle.situation.setting));
  if (parting && beside.length === 0) return [parting];
  if (settled || current !== undefined || handedOff || (questions.length > 0 && verdict === 'none')) return commands;
  const nearest = ranking.length > 0 ? ranking.map(({ workflow }) => workflow) : [...workflows.keys()];
  return [...commands, { type: 'choose', workflows: nearest.slice(0, NEAREST), text: local.rest }];
}

/** The fields of these workflows that a request may give, if it has a value that the readers will not take by themselves. */
function fieldsInRequest(text: string, names: readonly string[], { workflows, situation }: Puzzle): Field[] {
  const all = names.flatMap((name) => earlyFields(workflows.get(name)));
  // An answer under the name of a field of the open task would go to that task.
  const taken = new Set([...situation.asking, ...situation.later].map(({ name }) => name));
  const fields = all.filter(({ name }) => taken.size < taken.add(name).size);
  const hasValue = (words: string) => {
    const scan = scanOf(words, situation.setting);
    return everyIndex(scan).some((at) => looksLikeValue(scan, at));
  };
  if (!hasValue(text)) return [];
  let rest = text;
  const open = fields.filter((field) => {
    const early = readEarly(rest, field, fields, situation.setting, situation.types);
    rest = early?.rest ?? rest;
    return !early;
  });
  return hasValue(rest) ? open : [];
}

function intentsIn({ asking, confirming }: Situation): Intent[] {
  const verdict = confirming || (asking.length === 1 && asking[0]?.type === 'yes/no');
  return [...(verdict ? (['yes', 'no'] as const) : []), 'answer', 'cancel', 'person', 'wait', 'repeat', 'other'];
}

/** What only a model can tell about a message, or nothing when it is not worth a call. */
function enquiryFor(puzzle: Puzzle, found: Survey, plain: readonly Command[]): Enquiry | undefined {
  const { text, local, situation, current, handedOff, workflows } = puzzle;
  const starts = plain.filter((command) => command.type === 'start');
  const read = plain.filter((command) => command.type === 'consent' || 'name' in command);
  const passages = found.questions.length === 1 ? (found.questions[0] ?? []).map((passage) => passage.text) : [];
  const idle = current === undefined;
  const reranks =
    found.routing.verdict === 'close' &&
    !handedOff &&
    !found.denies &&
    starts.length + passages.length === 0 &&
    (idle ? found.questions.length === 0 : found.wishes && found.routing.ranking[0]?.workflow !== current);
  const candidates = reranks ? found.routing.ranking.flatMap(({ workflow }) => workflows.get(workflow) ?? []) : [];
  const unread = !idle && !handedOff && starts.length + read.length === 0;
  const aboutTask = unread && (found.questions.length === 0 || found.left !== '' || passages.length === 0);

  let fields: readonly Field[] = [];
  if (aboutTask) fields = [...situation.asking, ...situation.given, ...situation.later];
  else if (starts.length === 1 && read.length === 0)
    fields = starts.flatMap((start) => fieldsInRequest(start.text, [start.workflow], puzzle));
  else if (idle)
    fields = fieldsInRequest(
      local.rest,
      candidates.slice(0, NEAREST).map(({ name }) => name),
      puzzle,
    );
  fields = fields.filter(({ type }) => type !== 'yes/no');
  const intents = aboutTask ? intentsIn(situation) : [];
  if (intents.length + candidates.length + fields.length + passages.length === 0) return undefined;
  return { text, question: aboutTask ? situation.question : undefined, intents, candidates, fields, passages };
}

/** What a model's reading does for the open task, as far as the message bears it out. */
function forTask(analysis: Analysis, { intent, values }: Interpretation): readonly Command[] {
  const { asking, confirming } = analysis.situation;
  const command = intent && steering(analysis, intent);
  if (command) return [command];
  if ((intent === 'yes' || intent === 'no') && bearsOut(analysis, intent === 'yes')) {
    const granted = intent === 'yes';
    return confirming
      ? [{ type: 'consent', granted }]
      : asking.map(({ name }) => ({ type: 'answer', name, value: granted }));
  }
  return quotedValues(analysis, values);
}

function withModel(puzzle: Puzzle, plain: readonly Command[], enquiry: Enquiry, reply: Interpretation): Command[] {
  const { text, local, situation, current, workflows } = puzzle;
  const { answer = '', workflow } = reply;
  const passages = enquiry.passages.map((passage) => ({ text: passage }));
  const commands = plain.map((command) =>
    command.type === 'question' && isGrounded(answer, passages) ? { ...command, answer: answer.trim() } : command,
  );
  const decided = commands.filter(
    (each) => each.type !== 'choose' && !(each.type === 'question' && each.answer === null),
  );
  const values = reply.values.filter(({ name }) => enquiry.fields.some((field) => field.name === name));
  if (enquiry.intents.length > 0) {
    const more = forTask(analyse(text, situation), { ...reply, values });
    if (more.length > 0) return [...more, ...(more.some((each) => 'name' in each) ? commands : decided)];
  }
  const chosen: Command[] =
    workflow === undefined || workflow === current ? [] : [{ type: 'start', workflow, text: local.rest }];
  const all = chosen.length > 0 ? [...decided, ...chosen] : commands;
  const start = all.find((command) => command.type === 'start');
  if (!start || enquiry.intents.length > 0) return all;
  const asking = earlyFields(workflows.get(start.workflow));
  const request = { ...situation, question: undefined, asking, confirming: false, given: [], later: [] };
  return [...all, ...quotedValues(analyse(start.text, request, false), values, true)];
}

/**
 * What a message means: the local commands, and whatever the rest turns out to be. It calls a model at most once, takes
 * from its reply only what the message bears out, and does without it when it fails.
 */
export async function understand(puzzle: Puzzle): Promise<readonly Command[]> {
  const { text, local, model, onUsage } = puzzle;
  const found = await survey(local.rest, puzzle);
  const plain = withoutModel(puzzle, found);
  const enquiry = model && text.length <= MAX_READ_LENGTH ? enquiryFor(puzzle, found, plain) : undefined;
  if (!model || !enquiry) return plain;
  try {
    return withModel(puzzle, plain, enquiry, await interpret(model, enquiry, onUsage));
  } catch (error) {
    if (error instanceof ModelError) return plain;
    throw error;
  }
}
