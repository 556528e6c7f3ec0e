import { type Json, own } from '../../json.ts';
import { cuesOf, onTopic } from '../../values/cues.ts';
import type { Field } from '../../values/field.ts';
import { tryType } from '../../values/project-types.ts';
import { combine, readValue } from '../../values/read.ts';
import { hasTag, isIn, says, wordAt } from '../../values/scan.ts';
import { deniesPraise } from '../../values/stance.ts';
import { readText, textKindOf } from '../../values/text.ts';
import { stem } from '../../values/tokens.ts';
import type { Command, LocalReading } from '../commands.ts';
import { type Analysis, wordsAround } from './analysis.ts';
import { isTaken } from './assign.ts';
import { clauseText } from './clauses.ts';
import { trustOf } from './trust.ts';

/** A message that answers one field. */
export function answering({ name }: Field, value: Json, rest = ''): LocalReading {
  return { commands: [{ type: 'answer', name, value }], rest };
}

/** Whether a message has a word that could take back an earlier answer. */
export function mayCorrect({ scan }: Analysis): boolean {
  return says(scan, 'fix', 'aside', 'change', 'no', 'negation');
}

/** The answers, corrections and doubts of a message, if the words around its values can be trusted. */
export function readValues(analysis: Analysis): LocalReading | undefined {
  const { scan, clauses } = analysis;
  const taken = analysis.placed.filter(isTaken);
  const trust = taken.length > 0 ? clauses.map((clause) => trustOf(analysis, clause)) : ['unsafe'];
  if (trust.includes('unsafe')) return undefined;
  const commands: Command[] = [];
  for (const field of new Set(taken.map(({ candidate }) => candidate.field))) {
    const values = taken.filter(({ candidate }) => candidate.field === field);
    const role = values[0]?.role;
    const reading = combine(
      field,
      values.map(({ candidate }) => candidate.reading),
    );
    if (reading.status === 'read')
      commands.push({ type: role === 'correct' ? 'correct' : 'answer', name: field.name, value: reading.value });
    else if (role === 'later') continue;
    else if (reading.status === 'doubt') commands.push({ type: 'doubt', name: field.name, doubt: reading.doubt });
    else return undefined;
  }
  const rest = clauseText(
    scan,
    clauses.filter((_, at) => trust[at] === 'separate'),
  );
  return commands.length > 0 ? { commands, rest } : undefined;
}

/** "The date is wrong", "change the amount" and "not 50": an earlier answer is disputed, and no new one is given. */
export function readReopening(analysis: Analysis): Command | undefined {
  const { scan, situation, topic, placed, clauses } = analysis;
  const words = wordsAround(analysis);
  const denied = placed.flatMap(({ role, candidates }) =>
    role === 'dropped' ? candidates.map(({ field }) => field) : [],
  );
  const disputed = (at: number) =>
    hasTag(scan, at, 'wrong', 'other') ||
    (hasTag(scan, at, 'change') && (!onTopic(scan, at, topic) || says(scan, 'no')));
  const disputes =
    denied.length > 0 ||
    words.some((at) => deniesPraise(scan, at)) ||
    (!says(scan, 'negation') && words.some(disputed));
  const wonders = clauses.some(({ mood, from }) => mood === 'question' && !isIn(scan, from, 'modal'));
  const describes = situation.asking.some(
    (field) => field.type === 'text' && textKindOf(field, scan.words) === 'description',
  );
  if (!disputes || wonders || describes || denied.some((field) => situation.asking.includes(field))) return undefined;
  if (!placed.every(({ role }) => role === 'dropped' || role === 'echo')) return undefined;
  const roots = words.filter((at) => !isIn(scan, at, 'preposition', 'pays')).map((at) => stem(wordAt(scan, at)));
  const scored = [...situation.given.filter(({ type }) => type !== 'yes/no'), ...situation.asking].map((field) => {
    const { labels, cues } = cuesOf(field, scan.words);
    // "Update my contact details" is a request: short of "wrong", only a field's own name disputes it.
    const named = roots.reduce(
      (sum, root) => sum + (labels.has(root) ? 2 : Number(cues.has(root) && says(scan, 'wrong'))),
      0,
    );
    return { field, cues, score: named + (denied.includes(field) ? 2 : 0) };
  });
  const [best, second] = scored.sort((a, b) => b.score - a.score);
  if (!best || best.score === 0 || best.score === second?.score || situation.asking.includes(best.field))
    return undefined;
  const known = (at: number) =>
    hasTag(scan, at, undefined)
      ? onTopic(scan, at, topic) || best.cues.has(stem(wordAt(scan, at)))
      : !hasTag(scan, at, 'hedge', 'request', 'cancel');
  return words.every(known) ? { type: 'reopen', name: best.field.name } : undefined;
}

/** The answer to a lone question for a text or a project's type, taken as a whole. `values` is what its parts gave. */
export function readWhole(analysis: Analysis, values: LocalReading | undefined): LocalReading | undefined {
  const { scan, situation, topic, clauses, placed } = analysis;
  const [field, another] = situation.asking;
  if (!field || another) return undefined;
  const project = own(situation.types, field.type);
  if (project) {
    const plain = !says(scan, 'negation', 'hedge', 'fix', 'wrong') && clauses.every(({ mood }) => mood === 'statement');
    const value =
      plain && placed.every(({ role }) => role === 'stray')
        ? tryType(project, scan.text, situation.setting)
        : undefined;
    // A type that reads any three letters must not make an airport of "yes".
    const mereYes =
      typeof value === 'string' &&
      scan.tokens.length === 1 &&
      hasTag(scan, 0, 'yes', 'no', 'thanks', 'greeting', 'goodbye');
    return value === undefined || mereYes ? undefined : answering(field, value);
  }
  if (field.type !== 'text') return undefined;
  const describes = textKindOf(field, scan.words) === 'description';
  const elsewhere = values?.commands.filter((command) => 'name' in command && command.name !== field.name) ?? [];
  const disputes = mayCorrect(analysis) && placed.some(({ role }) => role === 'unclear' || role === 'dropped');
  if (
    describes
      ? mayCorrect(analysis) && elsewhere.some(({ type }) => type !== 'answer')
      : elsewhere.length > 0 || disputes
  )
    return undefined;
  const asides = cuesOf(field, scan.words).labels.has('question')
    ? []
    : clauses.filter(({ mood }) => mood === 'question');
  const said = clauses.filter((clause) => !asides.includes(clause));
  const span = { from: said[0]?.from ?? 0, to: said.at(-1)?.to ?? 0 };
  const value = said.length > 0 ? readText(scan, span, field, topic) : undefined;
  const rest = clauseText(
    scan,
    asides.filter(({ from }) => from < span.from || from >= span.to),
  );
  return value === undefined ? undefined : answering(field, value, rest);
}

/** One piece for each field that is asked for, in their order: "Dana, 50, yes", or a first and a last name. */
export function readInOrder({ scan, situation }: Analysis): LocalReading | undefined {
  const { asking, setting, types } = situation;
  const lines = scan.text.split(/\n+/).map((line) => line.trim().replace(/^(?:\d+[.)]|[-*•]) +/, ''));
  const fullName = /first|given/i.test(asking[0]?.name ?? '') && /^[^\s,]+ [^\s,]+$/.test(scan.text);
  const pieces = lines.length > 1 ? lines : scan.text.split(fullName ? ' ' : /[,;] /);
  if (asking.length < 2 || pieces.length !== asking.length || /[?:]\s/.test(`${scan.text} `)) return undefined;
  const commands = asking.flatMap((field, at) => {
    const reading = readValue(pieces[at] ?? '', field, setting, types);
    return reading.status === 'read' ? answering(field, reading.value).commands : [];
  });
  return commands.length === asking.length ? { commands, rest: '' } : undefined;
}
