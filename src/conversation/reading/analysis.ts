import { askingSentence, type Topic, topicOf } from '../../values/cues.ts';
import { findMentions } from '../../values/mentions.ts';
import { isListMarker } from '../../values/numbers.ts';
import { indexesOf, type Scan, type Span, scanOf } from '../../values/scan.ts';
import { stem } from '../../values/tokens.ts';
import type { Situation } from '../commands.ts';
import { assign, type Placed } from './assign.ts';
import { type Clause, clausesOf } from './clauses.ts';

/** A message cut into clauses, with each of its values given a role. */
export interface Analysis {
  readonly scan: Scan;
  readonly situation: Situation;
  readonly topic: Topic;
  readonly clauses: readonly Clause[];
  readonly placed: readonly Placed[];
  /** Tokens that are values, or that deny one. */
  readonly used: ReadonlySet<number>;
}

/** Finds and places the values of a message. While the fields are not `offered`, a position or a bare word means nothing. */
export function analyse(text: string, situation: Situation, offered = true): Analysis {
  const { asking, given, later, confirming, question, types } = situation;
  const scan = scanOf(text, situation.setting);
  const open = confirming || asking.length > 0;
  const topic = topicOf([question, situation.task, ...given.map(({ name }) => name)], asking, scan.words);
  // "Free to cancel. Shall I book it?" does not make "yes, cancel it" a yes.
  const cancel = stem('cancel');
  if (topic.has(cancel) && !topicOf([askingSentence(question), situation.task], [], scan.words).has(cancel))
    topic.delete(cancel);
  const others = [...given, ...(open ? later : [])].filter((field) => !asking.some(({ name }) => name === field.name));
  const fields = offered ? { asking, others } : { asking: [], others: [...asking, ...others] };
  const found = open || given.length > 0 ? findMentions(scan, { ...fields, question, topic, types }) : [];
  const clauses = clausesOf(
    scan,
    found.filter(({ candidates }) => candidates.some(({ field, sure }) => sure || field.type !== 'text')),
  );
  const inQuestion = ({ from }: Span) =>
    clauses.some((clause) => clause.mood === 'question' && from >= clause.from && from < clause.to);
  const { placed, denials } = assign(
    scan,
    found.filter((mention) => !inQuestion(mention)),
    situation,
    topic,
  );
  return { scan, situation, topic, clauses, placed, used: new Set([...placed.flatMap(indexesOf), ...denials]) };
}

/** The tokens of a span, or of the whole message, that are not values. */
export function wordsAround({ scan, used }: Analysis, span: Span = { from: 0, to: scan.tokens.length }): number[] {
  return indexesOf(span).filter((at) => !used.has(at) && !isListMarker(scan, at));
}
