import type { Command } from '../conversation/commands.ts';
import { type Analysis, wordsAround } from '../conversation/reading/analysis.ts';
import { mayCorrect } from '../conversation/reading/answers.ts';
import { isTaken } from '../conversation/reading/assign.ts';
import { isAboutCancelling } from '../conversation/reading/control.ts';
import { isQualified } from '../conversation/reading/qualifiers.ts';
import { sameJson } from '../json.ts';
import { asksAboutPast, cuesOf, mentionsAny, onTopic } from '../values/cues.ts';
import type { Field, Reading } from '../values/field.ts';
import { combine, readValue } from '../values/read.ts';
import {
  everyIndex,
  gapAt,
  hasTag,
  indexesOf,
  isCapitalised,
  isIn,
  joined,
  overlap,
  type Scan,
  type Span,
  says,
  startsSentence,
  textOf,
  UNREAD,
  wordAt,
} from '../values/scan.ts';
import { textKindOf } from '../values/text.ts';
import { stem, tokenize } from '../values/tokens.ts';

/** How many words that are neither the question's nor courtesy may stand beside a yes that a model vouches for. */
const MAX_FOREIGN_WORDS = 4;

/** Words that put a yes off or attach a term to it, and are too common to hold a value back. */
const RESERVATION =
  /\b(?:only|first|once|when|whenever|until|till|while|also|too|add|think|thinking|ask|check|consider|decide|let me|need to|have to|ill|i'll|i will|sarcas\w+|solo|primero|cuando|hasta|tambien|pensar\w*|dejame)\b/;
const PERSON =
  /\b(?:human|person|people|agent|someone|somebody|anyone|representative|rep|manager|supervisor|boss|staff|employee|operator|advis[eo]r|colleague|humano|persona|agente|alguien|gerente|asesor)s?\b/;
const CONTACT =
  /\b(?:talk|speak|call|chat|put me|pass me|get me|give me|connect|reach|escalate|real|actual|live|hablar|pas[ae]me)\b/;
const GIVES_UP = /\b(?:any ?more|no longer|changed my mind|after all|not bother|don't bother|ya no)\b/;
const DELAY = /\b(?:secs?|seconds?|minutes?|moment|looking|fetch|find|grab|momento|buscar)\b/;

/** The one place where a message holds these words, as whole words. */
function placeOf({ tokens }: Scan, quote: string): Span | undefined {
  const words = tokenize(quote).map(({ word }) => word);
  const from = tokens.findIndex((_, at) => words.every((word, step) => tokens[at + step]?.word === word));
  return words.length > 0 && from >= 0 ? { from, to: from + words.length } : undefined;
}

/** Whether the customer denies, doubts, takes back or only asks about the words of a span. */
function isDisowned(analysis: Analysis, span: Span): boolean {
  const { scan, clauses } = analysis;
  let start = span.from;
  while (start > 0 && !startsSentence(scan, start) && !gapAt(scan, start).includes(',')) start--;
  const against = (at: number) =>
    hasTag(scan, at, 'hedge', 'maybe', 'quit') ||
    (at >= start && hasTag(scan, at, 'negation', 'wrong')) ||
    (at >= span.to && hasTag(scan, at, 'no', 'wait', 'fix', 'aside', 'contrast', 'keep'));
  return (
    clauses.some((clause) => clause.mood !== 'statement' && overlap(clause, span)) ||
    [span.from - 1, span.to].some((at) => isIn(scan, at, 'or')) ||
    wordsAround(analysis).some(against)
  );
}

function isLabelled(scan: Scan, field: Field, { from, to }: Span): boolean {
  const { labels } = cuesOf(field, scan.words);
  return [from - 3, from - 2, from - 1, to].some((at) => labels.has(stem(wordAt(scan, at))));
}

/** A text has no form to check, so it must look like a name, a place or a reference, or stand by its label. */
function fitsText(analysis: Analysis, field: Field, span: Span, asked: boolean): boolean {
  const { scan, placed } = analysis;
  const words = indexesOf(span);
  const elsewhere = placed
    .filter(isTaken)
    .some((value) => overlap(value, span) && value.candidate.field.name !== field.name);
  const marked = (at: number) => isCapitalised(scan, at) || /\d/.test(wordAt(scan, at));
  const cut = (joined(scan, span.from) && marked(span.from - 1)) || (joined(scan, span.to) && marked(span.to));
  const unlisted = words.some((at) => hasTag(scan, at, undefined));
  const named = words.every((at) => marked(at) || isIn(scan, at, 'nameJoiner'));
  const led = asked && isIn(scan, span.from - 1, 'preposition', 'copula');
  return !elsewhere && !cut && (named || (unlisted && (led || isLabelled(scan, field, span))));
}

/** What the readers make of a span within the whole message, where "50" may be "50 euros", "over 50" or one of two. */
function readInPlace(analysis: Analysis, field: Field, span: Span, claimed: readonly Span[], asked: boolean): Reading {
  const { scan, placed } = analysis;
  const mentions = placed.flatMap((value) => {
    const candidate = value.candidates.find((each) => each.field.name === field.name);
    const elsewhere = isTaken(value) && value.candidate.field.name !== field.name;
    return candidate && !elsewhere && value.role !== 'dropped' ? [{ ...value, candidate }] : [];
  });
  const own = mentions.filter((value) => overlap(value, span));
  const sure = own.every(({ candidate }) => candidate.sure);
  const rivalled = mentions.some(
    (value) => ![span, ...claimed].some((each) => overlap(value, each)) && (value.candidate.sure || !sure),
  );
  // A bare number that nobody asked for must not run on into other words at all: "how 2 pay".
  const runsOn = (at: number) =>
    asked ? hasTag(scan, at, undefined) : !isIn(scan, at, 'preposition', 'please', 'and');
  const countsOther = ({ to }: Span) =>
    !sure && !field.choices && joined(scan, to) && runsOn(to) && !isLabelled(scan, field, span);
  // In "the 17 - 19 July" and "50 to 80", the first figure is only the start of a range.
  const ranges = ({ to }: Span) =>
    /^\d/.test(wordAt(scan, isIn(scan, to, 'toward') ? to + 1 : to)) &&
    !claimed.some(({ from }) => from === to || from === to + 1);
  const told = ({ from }: Span) => !asked && isIn(scan, from - 1, 'possessive');
  if (
    rivalled ||
    own.some(
      (value) =>
        countsOther(value) || ranges(value) || told(value) || isQualified(analysis, { ...value, role: 'answer' }),
    )
  )
    return UNREAD;
  return combine(
    field,
    own.map(({ candidate }) => candidate.reading),
  );
}

function readQuote(analysis: Analysis, field: Field, span: Span, claimed: readonly Span[], asked: boolean): Reading {
  const { scan, situation, clauses } = analysis;
  const reading = readValue(textOf(scan, span), field, situation.setting, situation.types);
  const isText = field.type === 'text' && !Object.hasOwn(situation.types, 'text');
  if (isText && textKindOf(field, scan.words) === 'description')
    return asked && clauses.some((clause) => clause.mood === 'statement' && overlap(clause, span)) ? reading : UNREAD;
  const around = clauses.flatMap((clause) => (overlap(clause, span) ? wordsAround(analysis, clause) : []));
  // "I paid $75" is no answer to "how much should I send?", but is one to "how much was it?".
  const wantsPlan =
    !asked || (mentionsAny(situation.question, 'intent', scan.words) && !asksAboutPast(situation.question, scan.words));
  const recalls = wantsPlan && around.some((at) => hasTag(scan, at, 'past') && !isIn(scan, at + 1, 'trying'));
  if (field.type === 'yes/no' || recalls || isDisowned(analysis, span)) return UNREAD;
  if (isText) return fitsText(analysis, field, span, asked) ? reading : UNREAD;
  const inPlace = readInPlace(analysis, field, span, claimed, asked);
  if (inPlace.status !== 'read') return reading.status === 'unread' ? UNREAD : inPlace;
  return reading.status === 'read' && sameJson(reading.value, inPlace.value) ? reading : UNREAD;
}

/**
 * The commands for the values that a model quotes. Each quote must stand in the message, not be denied there, and
 * give the same value by itself as in its place. With `early`, the fields have not been asked for.
 */
export function quotedValues(
  analysis: Analysis,
  quotes: readonly { readonly name: string; readonly quote: string }[],
  early = false,
): Command[] {
  const { scan, situation } = analysis;
  const found = quotes.flatMap(({ name, quote }) => {
    const span = placeOf(scan, quote);
    return span ? [{ name, span }] : [];
  });
  return found.flatMap((each): Command[] => {
    const { name, span } = each;
    const others = found.filter((other) => other !== each);
    if (others.some((other) => other.name === name || overlap(other.span, span))) return [];
    const named = (field: Field) => field.name === name;
    const [asked, given] = [situation.asking.find(named), situation.given.find(named)];
    const field = asked ?? given ?? situation.later.find(named);
    const claimed = others.map((other) => other.span);
    const reading = field ? readQuote(analysis, field, span, claimed, asked !== undefined && !early) : UNREAD;
    if (reading.status === 'doubt') return asked && !early ? [{ type: 'doubt', name, doubt: reading.doubt }] : [];
    if (reading.status !== 'read') return [];
    if (asked || !given) return [{ type: 'answer', name, value: reading.value }];
    const corrects = (situation.confirming || mayCorrect(analysis)) && !sameJson(given.value, reading.value);
    return corrects ? [{ type: 'correct', name, value: reading.value }] : [];
  });
}

/** Whether a word could be a value: a figure, a name, a day or a currency. */
export function looksLikeValue(scan: Scan, at: number): boolean {
  const word = wordAt(scan, at);
  const { numbers, dates, times, currencies } = scan.words.tables;
  const listed = hasTag(scan, at, undefined) && [numbers, dates, times, currencies].some((table) => table.has(word));
  return listed || /[\d@⟦]/.test(word) || (isCapitalised(scan, at) && hasTag(scan, at, undefined));
}

/** Whether a yes or a no is in the message, with nothing that hedges it, sets a condition, or corrects something. */
export function bearsOut(analysis: Analysis, granted: boolean): boolean {
  const { scan, topic, placed, clauses } = analysis;
  const words = wordsAround(analysis).filter((at) => !onTopic(scan, at, topic));
  const qualified =
    /[?❓]/.test(scan.folded) ||
    clauses.some(({ mood }) => mood !== 'statement') ||
    says(scan, 'hedge', 'maybe', 'contrast', 'wait', 'fix', 'aside', 'wrong', 'repeat', 'keep') ||
    words.some((at) => hasTag(scan, at, 'change', 'other', 'bound', 'request') || looksLikeValue(scan, at)) ||
    placed.some((value) => value.role !== 'echo' && !indexesOf(value).every((at) => onTopic(scan, at, topic)));
  const opening = everyIndex(scan).find((at) => !hasTag(scan, at, 'filler', 'greeting', 'thanks')) ?? 0;
  if (qualified) return false;
  const foreign = words.filter((at) => hasTag(scan, at, undefined, 'everyday', 'past'));
  // "Yes, from savings" and "no, the window seat" name something that the question did not.
  const names = (at: number) =>
    isIn(scan, at, 'preposition') ||
    isIn(scan, at - 1, 'preposition', 'determiner', 'intent') ||
    isIn(scan, at - 2, 'preposition');
  if (foreign.length > MAX_FOREIGN_WORDS || foreign.some(names)) return false;
  if (!granted) return hasTag(scan, opening, 'no', 'negation') && !says(scan, 'yes');
  return (
    hasTag(scan, opening, 'yes', 'praise') &&
    !says(scan, 'no', 'negation', 'quit', 'none', 'goodbye') &&
    !RESERVATION.test(scan.folded) &&
    !words.some((at) => hasTag(scan, at, 'cancel', 'all') || isIn(scan, at, 'unsettling'))
  );
}

/** The command for a model's reading of a message as steering, if the message has some word for it. */
export function steering({ scan, topic, clauses }: Analysis, intent: string): Command | undefined {
  const denied = says(scan, 'negation');
  switch (intent) {
    case 'person':
      return PERSON.test(scan.folded) && CONTACT.test(scan.folded) && !denied && !says(scan, 'past')
        ? { type: 'person' }
        : undefined;
    case 'cancel': {
      const stops = !denied && (says(scan, 'quit') || (says(scan, 'cancel') && !isAboutCancelling(topic)));
      const plain = !says(scan, 'hedge') && clauses.every(({ mood }) => mood === 'statement');
      return plain && (stops || GIVES_UP.test(scan.folded)) ? { type: 'cancel' } : undefined;
    }
    case 'wait':
      return says(scan, 'wait') || DELAY.test(scan.folded) ? { type: 'wait' } : undefined;
    case 'repeat':
      return says(scan, 'repeat') || /\b(?:again|otra vez)\b/.test(scan.folded) ? { type: 'repeat' } : undefined;
    default:
      return undefined;
  }
}
