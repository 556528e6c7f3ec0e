import { own } from '../../json.ts';
import { takesAll } from '../../values/choices.ts';
import { cuesOf, onTopic, topicOf } from '../../values/cues.ts';
import type { Field } from '../../values/field.ts';
import { hasTag, indexesOf, isIn, says, wordAt } from '../../values/scan.ts';
import { readStance } from '../../values/stance.ts';
import { stem } from '../../values/tokens.ts';
import type { Command, LocalReading } from '../commands.ts';
import { type Analysis, wordsAround } from './analysis.ts';
import { type Clause, clauseText } from './clauses.ts';
import { trustOf } from './trust.ts';

const questionOf = ({ situation }: Analysis) => situation.question ?? situation.asking[0]?.question;

function stanceOf(analysis: Analysis, clauses: readonly Clause[]): boolean | undefined {
  const { scan, topic, situation } = analysis;
  const words = clauses.flatMap((clause) => wordsAround(analysis, clause));
  return readStance(scan, words, { question: questionOf(analysis), topic, strict: situation.confirming });
}

/** Whether the message's values only repeat what is known or what the question said, such as its fee. */
function onlyRepeats(analysis: Analysis, mayAnswerAhead: boolean): boolean {
  const { scan, placed } = analysis;
  const shown = placed.length > 0 ? topicOf([questionOf(analysis)], [], scan.words) : new Set<string>();
  const quoted = (at: number) => onTopic(scan, at, shown) || shown.has(`${wordAt(scan, at)}.00`);
  return placed.every(
    (value) =>
      value.role === 'echo' ||
      (value.role === 'stray' && indexesOf(value).every(quoted)) ||
      (value.role === 'later' && mayAnswerAhead),
  );
}

/** The earlier answer that a no is about, as in "no, the email". Words of the question or the task are about the whole. */
function namedAnswer(analysis: Analysis): Field | undefined {
  const { scan, situation } = analysis;
  const whole = topicOf([situation.question, situation.task], [], scan.words);
  const roots = wordsAround(analysis).flatMap((at) => (onTopic(scan, at, whole) ? [] : stem(wordAt(scan, at))));
  return situation.given.find((field) => roots.some((root) => cuesOf(field, scan.words).labels.has(root)));
}

/** Consent or its refusal, when that is the whole message. */
export function readConsent(analysis: Analysis): Command | undefined {
  const { clauses, placed } = analysis;
  const plain = clauses.every(({ mood }) => mood === 'statement') && onlyRepeats(analysis, false);
  const granted = plain ? stanceOf(analysis, clauses) : undefined;
  // "No, not $50" disputes the amount, and does not end the task.
  if (granted === undefined || (!granted && placed.length > 0)) return undefined;
  const disputed = granted ? undefined : namedAnswer(analysis);
  return disputed ? { type: 'reopen', name: disputed.name } : { type: 'consent', granted };
}

function judgeChoices(analysis: Analysis, field: Field, said: readonly Clause[]): Command | undefined {
  const { scan, topic } = analysis;
  const { name, choices = [] } = field;
  const words = said.flatMap((clause) => wordsAround(analysis, clause));
  const stance = choices.length === 1 ? stanceOf(analysis, said) : undefined;
  const harmless = (at: number) =>
    hasTag(scan, at, 'filler', 'everyday', 'thanks', 'praise', 'yes') ||
    (hasTag(scan, at, undefined) && onTopic(scan, at, topic));
  const rejects = says(scan, 'none') && words.every((at) => harmless(at) || hasTag(scan, at, 'none', 'no', 'negation'));
  if (rejects || stance === false) return { type: 'none', name };
  if (!stance && !(takesAll(scan, field) && words.every((at) => harmless(at) || hasTag(scan, at, 'all'))))
    return undefined;
  const values = choices.map(({ value }) => value);
  return { type: 'answer', name, value: field.type === 'some of' ? values : (values[0] ?? null) };
}

/**
 * A yes or a no to a yes/no question, or a verdict on the choices on offer: the only one, all, or none. `ahead` holds the
 * message's answers to later questions.
 */
export function readVerdict(analysis: Analysis, ahead: LocalReading | undefined): LocalReading | undefined {
  const { scan, situation, clauses } = analysis;
  const [field, another] = situation.asking;
  const judged = field?.choices !== undefined || (field?.type === 'yes/no' && !own(situation.types, field.type));
  if (!field || another || !judged || !onlyRepeats(analysis, ahead !== undefined)) return undefined;
  const adds = (clause: Clause) =>
    clause.from > 0 &&
    indexesOf(clause).some((at) => isIn(scan, at, 'also')) &&
    trustOf(analysis, clause) === 'separate';
  const apart = clauses.filter((clause) => clause.mood === 'question' || adds(clause));
  if (apart.flatMap(indexesOf).some((at) => hasTag(scan, at, 'contrast', 'hedge', 'wait', 'fix', 'aside')))
    return undefined;
  const said = clauses.filter((clause) => !apart.includes(clause));
  const value = field.choices ? undefined : stanceOf(analysis, said);
  const command: Command | undefined =
    value === undefined
      ? field.choices && judgeChoices(analysis, field, said)
      : { type: 'answer', name: field.name, value };
  return command && { commands: [command, ...(ahead?.commands ?? [])], rest: clauseText(scan, apart) };
}
