import type { Command } from '../../conversation/understanding.ts';
import { overlaps, type Span, tokenize } from '../../language/text.ts';
import { secretKindOf } from '../../secrets/fields.ts';
import { readIsoDate } from '../../values/calendar.ts';
import type { Reading } from '../../values/field.ts';
import { findValues } from '../../values/find.ts';
import { oneOf, possibleValues, read } from '../../values/parsers/found.ts';
import { showAnswer } from '../../values/show.ts';
import { commandsFor } from '../answers.ts';
import { NAME } from './names.ts';
import type { Candidate, Parsed, Target } from './parse.ts';
import { readPicks } from './picks.ts';
import { ENOUGH, isCorrecting, isCurrent, isDenied, isPassing, score } from './score.ts';

/** A message with more possible values than this is no sentence, and scoring them all would take long. */
const MAX_CANDIDATES = 150;

type Scored = Candidate & { readonly score: number };

/** The commands that a message's values come to, and the stretches of it that they use. */
export interface Placement {
  readonly commands: readonly Command[];
  readonly used: readonly Span[];
}

/** Gives each stretch to the field that it fits best, and each field its best stretch. Equals go in order. */
function assign(scored: readonly Scored[]): Scored[] {
  const chosen: Scored[] = [];
  for (const candidate of scored) {
    const isTaken = chosen.some((other) => other.target === candidate.target && !isCurrent(other));
    // "Tonight at 8" gives both a date and a time.
    const isMoment = (other: Scored) =>
      [other, candidate]
        .map(({ target }) => target.field.type)
        .sort()
        .join() === 'date,time';
    const isFree = !chosen.some(
      (other) => overlaps(other, candidate) && !(isMoment(other) && other.marked && candidate.marked),
    );
    if (isFree && (!isTaken || candidate.target.field.choices || isCurrent(candidate))) chosen.push(candidate);
  }
  return chosen;
}

/** The end of a period lies after its start: "March 30 to the 2nd". */
function inPeriod(candidate: Candidate, chosen: readonly Candidate[], { text, situation, targets }: Parsed): Reading {
  const start = targets.find(({ field, roles }) => field.type === 'date' && roles.includes('start'));
  const [said] = chosen.filter(({ target }) => target === start).flatMap(({ reading }) => possibleValues(reading));
  const after = readIsoDate(String(said ?? start?.field.value));
  if (after === undefined || candidate.target.field.type !== 'date' || !candidate.target.roles.includes('end'))
    return candidate.reading;
  return (
    findValues(text, candidate.target.field, situation.types, after).find((found) => overlaps(found, candidate))
      ?.reading ?? candidate.reading
  );
}

function commandsOf(target: Target, chosen: readonly Scored[], scored: readonly Scored[], parsed: Parsed): Command[] {
  const { text, situation } = parsed;
  const { field } = target;
  const own = chosen.filter((candidate) => candidate.target === target).sort((a, b) => a.start - b.start);
  const isUnused = (candidate: Candidate) => !chosen.some((other) => overlaps(other, candidate));
  const best = own.find((candidate) => !isCurrent(candidate));
  const alike = (other: Scored) =>
    best !== undefined &&
    other.score === best.score &&
    other.target.status === 'given' &&
    other.start === best.start &&
    other.end === best.end;
  const rivals = scored.filter(
    (other) => alike(other) && !chosen.some((each) => each.target === other.target && each !== best),
  );
  if (target.status === 'given' && rivals.length > 1) {
    const options = rivals.flatMap(({ target: { field: each }, reading }) =>
      reading.status === 'read' ? { name: each.name, value: reading.value } : [],
    );
    return options.length > 1 ? [{ type: 'which-field', options }] : [];
  }
  if (field.choices) {
    const denied = parsed.candidates.filter(
      (each) => each.target === target && isUnused(each) && isDenied(each, parsed),
    );
    const isWanted = own.length > 0 || target.status === 'asked' || (target.status === 'given' && isCorrecting(parsed));
    return isWanted ? readPicks(target, [...own, ...denied], parsed) : [];
  }
  if (!best) return [];
  const isOr = (other: Span) =>
    text.vocabulary
      .words('or')
      .fills(text.folded.slice(Math.min(best.end, other.end), Math.max(best.start, other.start)));
  const others = scored.filter(
    (other) => other.target === target && isUnused(other) && (other.score >= best.score || isOr(other)),
  );
  if (
    others.every(({ reading }) => JSON.stringify(reading) === JSON.stringify(best.reading)) &&
    (others.length === 0 || secretKindOf(field))
  )
    return commandsFor(field, inPeriod(best, chosen, parsed), situation);
  // Several runs of unknown words are a sentence that was not understood.
  if (best.rule === NAME.unknown || secretKindOf(field)) return [];
  const values = [best, ...others].flatMap(({ reading }) => possibleValues(reading));
  return commandsFor(
    field,
    oneOf(values.map((value) => ({ label: showAnswer(field, value, situation.setting), value }))),
    situation,
  );
}

/** An answered `yes/no` field is turned by naming it: "no, I want a shared ride". */
function readSwitches(parsed: Parsed): Command[] {
  const { text, targets, situation } = parsed;
  return targets.flatMap((target) => {
    if (target.field.type !== 'yes/no' || target.status !== 'given' || !isCorrecting(parsed)) return [];
    const isOwn = (root: string) =>
      target.labels.named.has(root) &&
      !targets.some((other) => other !== target && (other.labels.named.has(root) || other.labels.asked.has(root)));
    const naming = tokenize(text.folded).find(
      ({ word }) => isOwn(text.vocabulary.root(word)) && !situation.task?.subject.toLowerCase().includes(word),
    );
    return naming ? commandsFor(target.field, read(!isDenied(naming, parsed)), situation) : [];
  });
}

/** Places the values that stand in some clauses of a message. */
export function place(parsed: Parsed, within: readonly Span[]): Placement {
  const inside = parsed.candidates.filter((each) =>
    within.some(({ start, end }) => each.start >= start && each.start < end),
  );
  if (within.length === 0 || inside.length > MAX_CANDIDATES) return { commands: [], used: [] };
  const scored = inside
    .filter((candidate) => !isDenied(candidate, parsed) && !isPassing(candidate, parsed))
    .map((candidate) => ({ ...candidate, score: score(candidate, parsed) }))
    .filter((candidate) => candidate.score >= ENOUGH)
    .sort((a, b) => b.score - a.score || a.start - b.start || b.end - a.end);
  const chosen = assign(scored);
  const commands = parsed.targets.flatMap((target) =>
    commandsOf(target, chosen, scored, { ...parsed, candidates: inside }),
  );
  return { commands: [...commands, ...readSwitches(parsed)], used: chosen };
}
