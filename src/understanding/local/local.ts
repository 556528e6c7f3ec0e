import type { Command, Situation } from '../../conversation/understanding.ts';
import { blank, overlaps, tokenize } from '../../language/text.ts';
import { topicRoots } from '../../values/about.ts';
import { MAX_READ_LENGTH, type Text } from '../../values/parsers/found.ts';
import { exactAct, wantsDescription } from '../acts.ts';
import { isMistypedCommand } from '../bare-text.ts';
import { type Clause, splitClauses } from '../clauses.ts';
import { allowsConsent, holdsReservation } from '../consent.ts';
import { awaitsConsent, isChoice, type Reader, type Sources } from '../reader.ts';
import { type Survey, survey as surveyOf } from './candidates.ts';
import { NAME } from './names.ts';
import { place } from './place.ts';
import { opensAsText, readAgreement, readInOrder, readStance, readStranger, readText } from './replies.ts';
import { type Aside, asideCommands, findAsides, readOpening } from './requests.ts';
import { dropsTask, readDispute, readNearest, readParting, readPhrases, takesBack } from './steering.ts';

const listed = (command: Command | undefined): Command[] => (command ? [command] : []);

/** The answers and corrections in some clauses. */
function readValues(survey: Survey, clauses: readonly Clause[]): Command[] {
  const { text, situation } = survey;
  const { vocabulary, folded } = text;
  if (vocabulary.words('condition').occursIn(clauses.map((clause) => clause.folded).join(' '))) return [];
  if (isMistypedCommand(text)) return [];
  const [, last = ''] = /[,.!…] ([^,.!]+)[.!]*$/.exec(folded) ?? [];
  if (situation.asking.length === 1 && vocabulary.words('no').fills(vocabulary.words('opener').remove(last))) return [];
  const inOrder = readInOrder(survey);
  if (inOrder.length > 0) return inOrder;
  const corrects = vocabulary.words('change').opening(vocabulary.words('no').remove(folded)) !== undefined;
  const whole =
    (wantsDescription(situation, text) && !corrects) || opensAsText(survey) ? readText(survey, clauses) : [];
  if (whole.length > 0 && situation.asking.length === 1) return whole;
  const { commands, used } = place(survey, clauses);
  const isAnswered = commands.some((each) => 'name' in each && situation.asking.some(({ name }) => name === each.name));
  // In a language with no folder, the words beside a value may change it in any way.
  const isForeign = !vocabulary.hasFolder && tokenize(vocabulary.known.remove(blank(folded, used))).length > 0;
  const placed = wantsDescription(situation, text) ? commands.filter(({ type }) => type === 'correct') : commands;
  return isForeign ? [] : [...readAgreement(survey, clauses, isAnswered), ...placed];
}

/** A no with its reason, or a yes that only a separate request follows. The verifier holds the other key to a yes. */
function readConsent(survey: Survey, rest: readonly Clause[], asides: readonly Aside[]): Command | undefined {
  const { text, candidates, typed } = survey;
  const granted = readStance(survey, rest);
  if (granted === undefined) return undefined;
  const isApart =
    asides.length > 0 &&
    asides.every(
      (aside) =>
        'workflow' in aside && text.vocabulary.words('again').occursIn(text.folded.slice(aside.start, aside.end)),
    );
  if (granted)
    return (isApart && rest.length === 1) || allowsConsent(text, survey.situation, 'plain')
      ? { type: 'consent', granted }
      : undefined;
  // A no beside a wish or a value that was not placed is a correction that was not understood, and ends nothing.
  const corrects =
    rest.some(({ mood }) => mood !== 'statement') ||
    text.vocabulary.words('change', 'wish').occursIn(text.vocabulary.words('reason', 'courtesy').remove(text.folded));
  return corrects || typed.length > 0 || candidates.some(({ rule }) => rule !== NAME.unknown)
    ? undefined
    : { type: 'consent', granted };
}

/** Whether the words may be for a question whose options are not known yet. */
function remarkFor({ text, situation, topic }: Survey, commands: readonly Command[]): Command[] {
  const { vocabulary, folded } = text;
  const waits = situation.later.some((field) => isChoice(field) && !field.choices);
  const unknown = tokenize(vocabulary.known.remove(folded)).filter(
    ({ word }) => !/\d|⟦/.test(word) && !topic.has(vocabulary.root(word)),
  );
  return waits &&
    unknown.length > 1 &&
    commands.some(({ type }) => type === 'answer') &&
    !wantsDescription(situation, text)
    ? [{ type: 'remark', text: text.raw }]
    : [];
}

/** Whether a wish names an option on offer, or nothing but the task's own fields and values: "change it from 50 to 80". */
function isAboutTask(clause: Clause, { text, candidates, topic }: Survey): boolean {
  const { vocabulary, folded } = text;
  if (clause.mood !== 'wish' || vocabulary.words('again').occursIn(clause.folded)) return false;
  const values = candidates.filter((each) => overlaps(each, clause) && each.rule !== NAME.unknown);
  const rest = vocabulary
    .words('change', 'opener', 'no', 'yes')
    .remove(blank(folded, values).slice(clause.start, clause.end));
  return (
    values.some(({ target, rule }) => target.status === 'asked' && rule === 'a label') ||
    topicRoots(rest, vocabulary).every((root) => topic.has(root))
  );
}

async function readInTask(survey: Survey, sources: Sources): Promise<Command[]> {
  const { text, situation, clauses } = survey;
  const phrase = readPhrases(survey);
  // A request for a person is looked for first, or it could pass for a name or a reason.
  const mayCall =
    text.vocabulary.words('staff').occursIn(text.folded) &&
    (!wantsDescription(situation, text) || clauses.some(({ mood }) => mood !== 'statement'));
  const call = phrase ?? (mayCall ? await readNearest(survey, sources) : undefined);
  if (call?.type === 'person') return [call];
  if (takesBack(survey)) return [{ type: 'cancel' }];
  // "Can you make it 80 instead?" and "Friday?" only have the form of questions.
  const proposes = ({ folded, mood }: Clause) =>
    mood === 'question' && !text.vocabulary.words('question').occursIn(folded) && !folded.includes('¿');
  const asides = await findAsides(
    text,
    clauses.filter((clause) => !isAboutTask(clause, survey) && !proposes(clause)),
    situation,
    sources,
  );
  const rest = clauses.filter((clause) => !asides.some((aside) => overlaps(aside, clause)));
  const stops = phrase?.type === 'cancel' || phrase?.type === 'keep' || phrase?.type === 'back';
  const values = stops && !text.vocabulary.words('change').occursIn(text.folded) ? [] : readValues(survey, rest);
  const beside = asideCommands(asides, text, situation);
  if (values.length > 0) return [...values, ...remarkFor(survey, values), ...beside];

  const isRequest = asides.some((aside) => 'workflow' in aside);
  const steers = phrase && phrase.type !== 'small-talk' && (asides.length === 0 || stops) ? phrase : undefined;
  const isAbout = (command: Command | undefined) =>
    command?.type === 'keep' &&
    situation.confirming &&
    text.vocabulary.words('cancel').occursIn(situation.task?.subject.replaceAll('_', ' ') ?? '')
      ? ({ type: 'consent', granted: false } as const)
      : command;
  const own =
    isAbout(steers) ??
    (isRequest ? undefined : readDispute(survey)) ??
    (awaitsConsent(situation) ? readConsent(survey, rest, asides) : undefined) ??
    (!isRequest && dropsTask(survey) ? ({ type: 'cancel' } as const) : undefined);
  if (own) return [own, ...(own.type === 'reopen' ? [] : beside)];
  if (isRequest || beside.some((each) => each.type === 'question' && each.answer !== null)) return beside;
  const nearest = await readNearest(survey, sources);
  if (nearest && nearest.type !== 'small-talk') return listed(isAbout(nearest));
  const requests = asideCommands(
    await findAsides(
      text,
      rest.filter(({ mood }) => mood === 'statement'),
      situation,
      sources,
      true,
    ),
    text,
    situation,
  );
  return (
    [[...beside, ...requests], readText(survey, rest), listed(phrase ?? nearest), readStranger(survey)].find(
      (each) => each.length > 0,
    ) ?? []
  );
}

async function readIdle(survey: Survey, sources: Sources): Promise<Command[]> {
  const { text, situation, clauses } = survey;
  const phrase = readPhrases(survey);
  if (phrase?.type === 'person') return [phrase];
  const opening = await readOpening(text, clauses, situation, sources);
  const isSettled = opening.some((each) => each.type === 'start' || (each.type === 'question' && each.answer !== null));
  // The answers of a task that has just ended can still be corrected, and a menu can be answered.
  const mayAnswer = situation.asking.length > 0 || text.vocabulary.words('change').occursIn(text.folded);
  const values = mayAnswer && !isSettled ? readValues(survey, clauses) : [];
  const act = isSettled ? undefined : await readNearest(survey, sources);
  const steers =
    act?.type === 'person' || (act?.type === 'small-talk' && clauses.every(({ mood }) => mood === 'statement'));
  return (
    [
      values,
      steers ? listed(act) : [],
      opening,
      listed(phrase ?? act ?? (clauses.every(({ mood }) => mood === 'statement') ? readParting(survey) : undefined)),
    ].find((each) => each.length > 0) ?? []
  );
}

/** Whether a message may hold a second thought: some clause of it is more than a known phrase, a question or a request. */
function mayRetract(text: Text, clauses: readonly Clause[], commands: readonly Command[]): boolean {
  const { vocabulary } = text;
  const unknown = clauses.filter((clause) =>
    clause.folded
      .split(',')
      .some(
        (phrase) => !exactAct(phrase, text) && /[\p{L}\d]/u.test(vocabulary.words('yes', 'courtesy').remove(phrase)),
      ),
  );
  const asides = commands.filter(({ type }) => type === 'start' || type === 'question');
  const hesitates = unknown.some((clause) => holdsReservation(clause.folded, vocabulary));
  return hesitates || unknown.length > asides.length;
}

async function commandsOf(text: Text, situation: Situation, sources: Sources): Promise<Command[]> {
  if (text.raw.length > MAX_READ_LENGTH) return situation.task ? [] : readOpening(text, [], situation, sources);
  const clauses = splitClauses(text);
  const survey = surveyOf(text, clauses, situation);
  if (situation.scope === 'earlier') return [...place(survey, clauses).commands];
  if (situation.scope === 'open-step') return listed(readPhrases(survey) ?? (await readNearest(survey, sources)));
  const commands = await (situation.task ? readInTask(survey, sources) : readIdle(survey, sources));
  const isHarmless =
    commands.length > 0 &&
    commands.every(({ type }) => type === 'small-talk' || type === 'start' || type === 'question');
  return situation.agreed !== undefined && isHarmless && mayRetract(text, clauses, commands)
    ? [...commands, { type: 'unclear' }]
    : commands;
}

/** Reads a message with the typed parsers, the router and a language's example sentences. It always has a proposal. */
export const readLocally: Reader = async (text, situation, sources) => ({
  commands: await commandsOf(text, situation, sources),
});
