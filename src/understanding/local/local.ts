import type { Command, Situation } from '../../conversation/understanding.ts';
import { blank, overlaps, tokenize } from '../../language/text.ts';
import { topicRoots } from '../../values/about.ts';
import { MAX_READ_LENGTH, says, type Text } from '../../values/parsers/found.ts';
import { exactAct, wantsDescription } from '../acts.ts';
import { isMistypedCommand } from '../bare-text.ts';
import type { Clause } from '../clauses.ts';
import { allowsConsent, holdsReservation } from '../consent.ts';
import { awaitsConsent, isChoice, type Reader, type Sources } from '../reader.ts';
import { dropsTask, readDispute, readNearest, readParting, readPhrases, takesBack } from './acts.ts';
import { NAME } from './names.ts';
import { type Parsed, parse } from './parse.ts';
import { place } from './place.ts';
import {
  isTitle,
  opensAsText,
  readAgreement,
  readInOrder,
  readInsisted,
  readStance,
  readStranger,
  readText,
} from './replies.ts';
import { type Aside, asideCommands, findAsides, readOpening } from './requests.ts';

/** The first of some readings that holds a command. */
function firstOf(...readings: readonly (readonly Command[] | Command | false | undefined)[]): Command[] {
  return readings.map((each) => (each ? [each].flat() : [])).find((each) => each.length > 0) ?? [];
}

const isSettled = (each: Command) => each.type === 'start' || (each.type === 'question' && each.answer !== null);
const isStatement = ({ mood }: Clause) => mood === 'statement';

/** The answers and corrections in some clauses. */
function readValues(parsed: Parsed, clauses: readonly Clause[]): Command[] {
  const { text, situation, words, folded } = parsed;
  const [, last = ''] = /[,.!…] ([^,.!]+)[.!]*$/.exec(folded) ?? [];
  const isRetracted = situation.asking.length === 1 && words('no').fills(words('opener').remove(last));
  const isConditional = clauses.some((clause) => words('condition').occursIn(clause.folded));
  if (isRetracted || isConditional || isMistypedCommand(text)) return [];
  const describes = wantsDescription(situation, text);
  const isWhole = (describes && !words('change').opening(words('no').remove(folded))) || opensAsText(parsed);
  const whole = firstOf(readInOrder(parsed), isWhole && situation.asking.length === 1 && readText(parsed, clauses));
  if (whole.length > 0) return whole;
  const { commands, used } = place(parsed, clauses);
  // In a language with no folder, the words beside a value may change it in any way.
  if (!text.vocabulary.hasFolder && tokenize(text.vocabulary.known.remove(blank(folded, used))).length > 0) return [];
  const isAnswered = commands.some((each) => 'name' in each && situation.asking.some(({ name }) => name === each.name));
  const placed = commands.filter(({ type }) => !describes || type === 'correct');
  return [...readAgreement(parsed, clauses, isAnswered), ...placed];
}

/** A no with its reason, or a yes that only a separate request follows. The verifier holds the other key to a yes. */
function readConsent(parsed: Parsed, rest: readonly Clause[], asides: readonly Aside[]): Command | undefined {
  const { text, situation, candidates, typed, words, folded } = parsed;
  const granted = awaitsConsent(situation) ? readStance(parsed, rest) : undefined;
  if (granted === undefined) return undefined;
  const isApart = (each: Aside) => 'workflow' in each && words('again').occursIn(folded.slice(each.start, each.end));
  const agrees =
    asides.length > 0 ? rest.length === 1 && asides.every(isApart) : allowsConsent(text, situation, 'plain');
  // A no beside a wish or a value that was not placed is a correction that was not understood, and ends nothing.
  const wishes =
    !rest.every(isStatement) || words('change', 'wish').occursIn(words('reason', 'courtesy').remove(folded));
  const corrects = wishes || typed.length > 0 || candidates.some(({ rule }) => rule !== NAME.unknown);
  return (granted ? agrees : !corrects) ? { type: 'consent', granted } : undefined;
}

/** Whether an answer has further words, which may be for a question whose options are not known yet. */
function holdsRemark({ text, situation, topic, folded }: Parsed): boolean {
  const unknown = topicRoots(text.vocabulary.known.remove(folded), text.vocabulary).filter((root) => !topic.has(root));
  const waits = situation.later.some((field) => isChoice(field) && !field.choices);
  return waits && unknown.length > 1 && !wantsDescription(situation, text);
}

/** Whether a clause is a reply whatever its form: "Friday?", "change it from 50 to 80", a wish for an option on offer. */
function isReply(clause: Clause, { text, candidates, topic, words, folded }: Parsed): boolean {
  if (clause.mood === 'question') return !words('question').occursIn(clause.folded) && !clause.folded.includes('¿');
  if (words('again').occursIn(clause.folded)) return false;
  const values = candidates.filter((each) => overlaps(each, clause) && each.rule !== NAME.unknown);
  const rest = words('change', 'opener', 'no', 'yes').remove(blank(folded, values).slice(clause.start, clause.end));
  const picks = values.some(({ target, rule }) => target.status === 'asked' && rule === 'a label');
  return picks || topicRoots(rest, text.vocabulary).every((root) => topic.has(root));
}

async function readInTask(parsed: Parsed, sources: Sources): Promise<Command[]> {
  const { text, situation, clauses } = parsed;
  const phrase = readPhrases(parsed);
  // A request for a person is looked for first, or it could pass for a name or a reason.
  // But statements that answer the question only mention one.
  const answers = () =>
    wantsDescription(situation, text) ||
    (situation.asking.every(({ type }) => type !== 'text') &&
      readValues(parsed, clauses).some(({ type }) => type === 'answer'));
  const mayCall = says(text, 'staff') && !(clauses.every(isStatement) && answers());
  const call = phrase ?? (mayCall ? await readNearest(parsed, sources) : undefined);
  if (call?.type === 'person') return [call];
  if (takesBack(parsed)) return [{ type: 'cancel' }];
  const [field] = situation.asking;
  if (field && !phrase && isTitle(parsed)) return [{ type: 'answer', name: field.name, value: text.raw }];

  const apart = clauses.filter((clause) => !isStatement(clause) && !isReply(clause, parsed));
  const asides = await findAsides(text, apart, situation, sources);
  const beside = asideCommands(asides, text, situation);
  const rest = clauses.filter((clause) => !asides.some((aside) => overlaps(aside, clause)));
  const stops = phrase !== undefined && ['cancel', 'keep', 'back'].includes(phrase.type);
  const values = stops && !says(text, 'change') ? [] : readValues(parsed, rest);
  const remarks = values.some(({ type }) => type === 'answer') && holdsRemark(parsed);
  if (values.length > 0) return [...values, ...firstOf(remarks && { type: 'remark', text: text.raw }), ...beside];

  const isRequest = asides.some((aside) => 'workflow' in aside);
  const [own] = firstOf(
    phrase?.type !== 'small-talk' && (asides.length === 0 || stops) && phrase,
    !isRequest && readDispute(parsed),
    readConsent(parsed, rest, asides),
    !isRequest && dropsTask(parsed) && { type: 'cancel' },
  );
  if (own) return own.type === 'reopen' ? [own] : [own, ...beside];
  if (beside.some(isSettled)) return beside;
  const nearest = await readNearest(parsed, sources);
  if (nearest && nearest.type !== 'small-talk') return [nearest];
  // What is nothing else may be a request after all: "my card was stolen".
  const stated = asideCommands(await findAsides(text, rest.filter(isStatement), situation, sources), text, situation);
  return firstOf(
    [...beside, ...stated],
    readText(parsed, rest),
    phrase ?? nearest,
    readStranger(parsed),
    readInsisted(parsed),
  );
}

async function readIdle(parsed: Parsed, sources: Sources): Promise<Command[]> {
  const { text, situation, clauses } = parsed;
  const phrase = readPhrases(parsed);
  if (phrase?.type === 'person') return [phrase];
  const opening = await readOpening(text, clauses, situation, sources);
  if (opening.some(isSettled)) return opening;
  // The answers of a task that has just ended can still be corrected, and a menu can be answered.
  const values = (situation.asking.length > 0 || says(text, 'change')) && readValues(parsed, clauses);
  const [act, states] = [await readNearest(parsed, sources), clauses.every(isStatement)];
  const steers = act?.type === 'person' || (act?.type === 'small-talk' && states);
  return firstOf(values, steers && act, opening, phrase, act, states && readParting(parsed));
}

/** Whether harmless commands may hide a second thought: some clause is more than a known phrase, a question or a request. */
function mayRetract({ text, clauses, words }: Parsed, commands: readonly Command[]): boolean {
  const isUnknown = (phrase: string) =>
    !exactAct(phrase, text) && tokenize(words('yes', 'courtesy').remove(phrase)).length > 0;
  const unknown = clauses.filter(({ folded }) => folded.split(',').some(isUnknown));
  const asides = commands.filter(({ type }) => type === 'start' || type === 'question');
  const isHarmless =
    commands.length > 0 && commands.every((each) => each.type === 'small-talk' || asides.includes(each));
  const hesitates = unknown.some(({ folded }) => holdsReservation(folded, text.vocabulary));
  return isHarmless && (hesitates || unknown.length > asides.length);
}

async function readMessage(text: Text, situation: Situation, sources: Sources): Promise<readonly Command[]> {
  if (situation.scope === 'postponed') return [];
  if (text.raw.length > MAX_READ_LENGTH) return situation.task ? [] : readOpening(text, [], situation, sources);
  const parsed = parse(text, situation);
  if (situation.scope === 'earlier') return place(parsed, parsed.clauses).commands;
  if (situation.scope === 'open-step') return firstOf(readPhrases(parsed) ?? (await readNearest(parsed, sources)));
  const commands = await (situation.task ? readInTask : readIdle)(parsed, sources);
  return situation.agreed !== undefined && mayRetract(parsed, commands) ? [...commands, { type: 'unclear' }] : commands;
}

/** Reads a message with the typed parsers, the router and a language's example sentences. It always has a proposal. */
export const readLocally: Reader = async (...all) => ({ commands: await readMessage(...all) });
