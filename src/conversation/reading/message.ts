import { type Json, own } from '../../json.ts';
import { cuesOf, onTopic, topicOf } from '../../values/cues.ts';
import type { Field, Reading } from '../../values/field.ts';
import { findMentions } from '../../values/mentions.ts';
import { tryType } from '../../values/project-types.ts';
import { combine, readBare, readValue } from '../../values/read.ts';
import { indexesOf, isIn, MAX_READ_LENGTH, scanOf, tagAt, wordAt } from '../../values/scan.ts';
import { readStance } from '../../values/stance.ts';
import { readText, textKindOf } from '../../values/text.ts';
import { stem } from '../../values/tokens.ts';
import type { Command, LocalReading, Situation } from '../commands.ts';
import { assign } from './assign.ts';
import { type Clause, clausesOf, clauseText } from './clauses.ts';
import { asksForPerson, readControl } from './control.ts';
import { type Analysis, trustOf, wordsAround } from './trust.ts';

const only = (command: Command, rest = ''): LocalReading => ({ commands: [command], rest });
const answer = ({ name }: Field, value: Json): Command => ({ type: 'answer', name, value });

function commandFor({ name }: Field, reading: Reading, type: 'answer' | 'correct'): Command | undefined {
  if (reading.status === 'unread') return undefined;
  return reading.status === 'read'
    ? { type, name, value: reading.value }
    : { type: 'doubt', name, doubt: reading.doubt };
}

const restOf = ({ scan }: Analysis, clauses: readonly Clause[]) =>
  clauses.map((clause) => clauseText(scan, clause)).join(' ');

/** The answers and corrections of a message, if the words around them can be trusted. */
function readValues(analysis: Analysis, clauses: readonly Clause[]): LocalReading | undefined {
  const taken = analysis.placed.filter((value) => 'candidate' in value);
  const trust = clauses.map((clause) => trustOf(analysis, clause));
  if (taken.length === 0 || trust.includes('unsafe')) return undefined;
  const commands: Command[] = [];
  for (const field of new Set(taken.map(({ candidate }) => candidate.field))) {
    const own = taken.filter(({ candidate }) => candidate.field === field);
    const role = own[0]?.role;
    const command = commandFor(
      field,
      combine(
        field,
        own.map(({ candidate }) => candidate.reading),
      ),
      role === 'correct' ? 'correct' : 'answer',
    );
    if (!command && role !== 'later') return undefined;
    if (command && (role !== 'later' || command.type === 'answer')) commands.push(command);
  }
  return commands.length > 0
    ? {
        commands,
        rest: restOf(
          analysis,
          clauses.filter((_, at) => trust[at] === 'separate'),
        ),
      }
    : undefined;
}

/** "The date is wrong", "change the amount" and "not 50": a field is disputed, and no new value is given. */
function readReopening(analysis: Analysis, words: readonly number[], denied: readonly Field[]): Command | undefined {
  const { scan, situation, topic } = analysis;
  const named = situation.given.map((field) => {
    const { labels, cues } = cuesOf(field, scan.words);
    const hits = words.filter((at) => !isIn(scan, at, 'preposition')).map((at) => stem(wordAt(scan, at)));
    return {
      field,
      score: hits.reduce(
        (sum, root) => sum + (labels.has(root) ? 2 : cues.has(root) && scan.words.tags.get(root) === undefined ? 1 : 0),
        denied.includes(field) ? 2 : 0,
      ),
    };
  });
  const [best, second] = named.sort((a, b) => b.score - a.score);
  if (!best || best.score === 0 || best.score === second?.score) return undefined;
  const tags = words.map((at) => tagAt(scan, at));
  const changes = words.some((at) => tagAt(scan, at) === 'change' && !onTopic(scan, at, topic));
  const notRight = tags.includes('negation') && tags.includes('praise');
  const disputes =
    denied.length > 0 ||
    notRight ||
    (!tags.includes('negation') && (changes || tags.includes('wrong') || tags.includes('other')));
  const { cues } = cuesOf(best.field, scan.words);
  const known = words.every((at) =>
    tagAt(scan, at) === undefined
      ? onTopic(scan, at, topic) || cues.has(stem(wordAt(scan, at)))
      : !/^(?:hedge|request|cancel)$/.test(tagAt(scan, at) ?? ''),
  );
  return disputes && known ? { type: 'reopen', name: best.field.name } : undefined;
}

/** A yes or a no: as consent, as the answer to a yes/no question, or as the verdict on the choices on offer. */
function readVerdict(
  analysis: Analysis,
  clauses: readonly Clause[],
  values: LocalReading | undefined,
): LocalReading | undefined {
  const { scan, situation, topic, placed } = analysis;
  const [field] = situation.asking;
  const question = situation.question ?? field?.question;
  const shown = topicOf([question], [], scan.words);
  // A value that only repeats the question, such as its fee, is framing.
  const quoted = placed.filter(
    (value) => value.role === 'stray' && indexesOf(value).every((at) => onTopic(scan, at, shown)),
  );
  const harmless = placed.every(
    (value) =>
      value.role === 'echo' || quoted.includes(value) || (value.role === 'later' && values && !situation.confirming),
  );
  if (!harmless) return undefined;
  const stanceOf = (some: readonly Clause[]) =>
    readStance(
      scan,
      some.flatMap((clause) => wordsAround(analysis, clause)),
      { question, topic, strict: situation.confirming },
    );
  if (situation.confirming) {
    const granted = clauses.every(({ mood }) => mood === 'statement') ? stanceOf(clauses) : undefined;
    return granted === undefined || (!granted && placed.length > 0) ? undefined : only({ type: 'consent', granted });
  }
  if (!field || situation.asking.length > 1) return undefined;
  const apart = clauses.filter(
    (clause, at) =>
      clause.mood === 'question' ||
      (at > 0 &&
        stanceOf([clause]) === undefined &&
        trustOf(analysis, clause) === 'separate' &&
        wordsAround(analysis, clause).some((each) => isIn(scan, each, 'also'))),
  );
  if (
    apart.some((clause) =>
      indexesOf(clause).some((at) => /^(?:contrast|hedge|wait|fix|aside)$/.test(tagAt(scan, at) ?? '')),
    )
  )
    return undefined;
  const said = clauses.filter((clause) => !apart.includes(clause));
  const stance = stanceOf(said);
  const result = (command: Command) => ({
    commands: [command, ...(values?.commands ?? [])],
    rest: restOf(analysis, apart),
  });
  if (field.type === 'yes/no' && !own(situation.types, field.type))
    return stance === undefined ? undefined : result(answer(field, stance));
  const choices = field.choices?.map((choice) => choice.value);
  if (!choices) return undefined;
  const words = said.flatMap((clause) => wordsAround(analysis, clause));
  const plain = words.every(
    (at) =>
      /^(?:filler|everyday|none|no|all|thanks|praise|yes|negation|contrast)$/.test(tagAt(scan, at) ?? '') ||
      (tagAt(scan, at) === undefined && onTopic(scan, at, topic)),
  );
  const tags = new Set(words.map((at) => tagAt(scan, at)));
  const rejects = tags.has('none') || words.some((at) => wordAt(scan, at) === 'neither');
  if ((plain && rejects) || (choices.length === 1 && stance === false))
    return result({ type: 'none', name: field.name });
  const takesAll =
    field.type === 'some of' &&
    plain &&
    tags.has('all') &&
    !tags.has('negation') &&
    !tags.has('contrast') &&
    !tags.has('no');
  if (!takesAll && !(choices.length === 1 && stance)) return undefined;
  return result(answer(field, field.type === 'some of' ? choices : (choices[0] ?? null)));
}

/** The answer to a lone question for a text or a project's type, taken as a whole. */
function readWhole(
  analysis: Analysis,
  clauses: readonly Clause[],
  values: LocalReading | undefined,
): LocalReading | undefined {
  const { scan, situation, topic } = analysis;
  const [field, ...others] = situation.asking;
  if (!field || others.length > 0) return undefined;
  const project = own(situation.types, field.type);
  if (project) {
    const framed =
      scan.phrases.every((phrase) => !phrase || !/^(?:negation|hedge|fix|wrong)$/.test(phrase.tag)) &&
      clauses.every(({ mood }) => mood === 'statement');
    const spoken = scan.phrases.some((phrase) => phrase?.tag !== 'yes' && phrase?.tag !== 'no');
    const value =
      !values && framed && spoken && analysis.placed.every(({ role }) => role === 'stray')
        ? tryType(project, scan.text, situation.setting)
        : undefined;
    return value === undefined ? undefined : only(answer(field, value));
  }
  if (field.type !== 'text') return undefined;
  const free = textKindOf(field, scan.words) === 'description';
  const elsewhere = values?.commands.some(
    (command) => 'name' in command && command.name !== field.name && (!free || command.type !== 'answer'),
  );
  const marked = scan.phrases.some((phrase) => /^(?:fix|aside|change|no|negation)$/.test(phrase?.tag ?? ''));
  if (elsewhere && (!free || marked)) return undefined;
  if (!free && marked && analysis.placed.some(({ role }) => role === 'unclear' || role === 'dropped')) return undefined;
  const asides = /question/.test(field.name) ? [] : clauses.filter(({ mood }) => mood === 'question');
  const said = clauses.filter((clause) => !asides.includes(clause));
  const span = { from: said[0]?.from ?? 0, to: said.at(-1)?.to ?? 0 };
  const value = said.length > 0 ? readText(scan, span, field, topic) : undefined;
  return value === undefined
    ? undefined
    : only(
        answer(field, value),
        restOf(
          analysis,
          asides.filter(({ from }) => from < span.from || from >= span.to),
        ),
      );
}

/** One piece for each field that is asked for, in their order: "Dana, 50, yes". */
function readInOrder(text: string, { asking, setting, types }: Situation): LocalReading | undefined {
  const lines = text.split(/\s*\n\s*/).map((line) => line.replace(/^(?:\d+[.)]|[-*•]) +/, ''));
  const pieces = lines.length > 1 ? lines : text.split(/[,;] +/);
  if (asking.length < 2 || pieces.length !== asking.length || text.includes('?')) return undefined;
  const commands = asking.flatMap((field, at) => {
    const reading = readValue(pieces[at] ?? '', field, setting, types);
    return reading.status === 'read' ? [answer(field, reading.value)] : [];
  });
  return commands.length === asking.length ? { commands, rest: '' } : undefined;
}

function readQuickly(text: string, situation: Situation): LocalReading | undefined {
  const { asking, setting, types } = situation;
  if (situation.confirming)
    return /^(?:yes|no)$/i.test(text) ? only({ type: 'consent', granted: text.length === 3 }) : undefined;
  const field = asking.length === 1 ? asking[0] : undefined;
  if (!field) return undefined;
  const long = text.length > MAX_READ_LENGTH ? readValue(text, field, setting, types) : undefined;
  const value = long?.status === 'read' ? long.value : readBare(text, field, setting, types);
  return value === undefined ? undefined : only(answer(field, value));
}

/** What a message means, as far as it can be told without a model. Whatever is not safe to act on is left in `rest`. */
export function readMessage(message: string, situation: Situation): LocalReading {
  const text = message.trim();
  const unread = { commands: [], rest: text };
  const quick = readQuickly(text, situation);
  if (quick || text.length > MAX_READ_LENGTH) return quick ?? unread;

  const { asking, given, later, confirming, question, types } = situation;
  const scan = scanOf(text, situation.setting);
  const open = confirming || asking.length > 0;
  const topic = topicOf(
    [question, situation.task],
    [...asking, ...given.map(({ name, type }) => ({ name, type }))],
    scan.words,
  );
  const others = [...given, ...(open ? later : [])].filter((field) => !asking.some(({ name }) => name === field.name));
  const found = open || given.length > 0 ? findMentions(scan, { asking, others, question, topic, types }) : [];
  const clauses = clausesOf(
    scan,
    found.filter(({ candidates }) => candidates.some(({ field, sure }) => sure || field.type !== 'text')),
  );
  if (asksForPerson(scan, clauses)) return only({ type: 'person' });

  const asides = clauses.filter(({ mood }) => mood === 'question');
  const mentions = found.filter(({ from }) => !asides.some((clause) => from >= clause.from && from < clause.to));
  const { placed, denials } = assign(scan, mentions, situation, topic);
  const analysis = { scan, situation, topic, placed, used: new Set([...placed.flatMap(indexesOf), ...denials]) };
  const words = wordsAround(analysis, { from: 0, to: scan.tokens.length });

  const control = placed.every(({ role }) => role === 'echo') ? readControl(scan, words, situation, topic) : undefined;
  const asksOnly =
    asides.length > 0 &&
    control?.type !== 'repeat' &&
    control?.type !== 'small-talk' &&
    !asides.every(
      (clause) => /^(?:cancel|wait)$/.test(control?.type ?? '') && /^(?:can|could)$/.test(wordAt(scan, clause.from)),
    );
  // "Keep it" turns down an offer to cancel or change something.
  if (control?.type === 'keep' && confirming && topic.has(stem('cancel')))
    return only({ type: 'consent', granted: false });
  const verdictFirst =
    control?.type === 'small-talk' || (control?.type === 'keep' && words.some((at) => tagAt(scan, at) === 'yes'));
  if (control && !asksOnly && !verdictFirst) return only(control);

  const values = readValues(analysis, clauses);
  if (!open) {
    const corrects =
      values?.rest === '' &&
      scan.phrases.some((phrase) => /^(?:fix|aside|negation|no|change)$/.test(phrase?.tag ?? ''));
    return corrects ? values : control && !asksOnly ? only(control) : unread;
  }
  const denied = mentions
    .filter((_, at) => placed[at]?.role === 'dropped')
    .flatMap(({ candidates }) => candidates.map(({ field }) => field));
  const reopening =
    asides.length === 0 &&
    placed.every(({ role }) => role === 'dropped' || role === 'echo') &&
    denied.every((field) => !asking.includes(field))
      ? readReopening(analysis, words, denied)
      : undefined;
  const describes = asking.some((field) => field.type === 'text' && textKindOf(field, scan.words) === 'description');
  if (reopening && !describes) return only(reopening);
  const complete = values !== undefined && values.commands.length >= asking.length;
  const reading =
    readVerdict(analysis, clauses, values) ??
    readWhole(analysis, clauses, values) ??
    (complete ? values : readInOrder(text, situation)) ??
    values;
  return reading ?? (control && !asksOnly ? only(control) : unread);
}
