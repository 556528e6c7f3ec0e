// Nearness finds the subject of a request, and is almost blind to what should be done about it: to an embedding model,
// "deposit $500 into my IRA" is a withdrawal. So the verb and the object are checked against the workflow's own words.
// People have endless loose ways to ask ("nix my flight"), so a word that the workflow lacks is not enough: it must be
// known to mean something else, or stand where it says which thing is meant.
import { stem } from '../language/stem.ts';
import { type Clause, type Request, readClauses } from './clauses.ts';
import { isAmong, isPast, namesKind, stemList, type Word, wordList } from './words.ts';

/** What is written of a workflow. `titles` are its title and description. */
interface Phrases {
  readonly name: string;
  readonly titles: readonly string[];
  readonly examples: readonly string[];
}

/** What those show that it does. */
export interface Scope {
  readonly words: readonly Word[];
  /** The verbs of their requests. */
  readonly verbs: readonly Word[];
  /** It is named for an act, as "cancel a flight" is and "baggage" is not. */
  readonly hasAct: boolean;
  /** It acts on one kind of thing, as "cancel a flight" does and "return an item" does not. */
  readonly hasObject: boolean;
}

/** With fewer examples than this, a name such as `cancel_flight` is taken for an act though none of them has its verb. */
const FEW_EXAMPLES = 5;
const lightVerbs = stemList('lightVerbs');
const acts = stemList('acts');
const things = stemList('things');
const anything = stemList('anything');
const others = wordList('others');

const requestsIn = (clauses: readonly Clause[]) => clauses.flatMap(({ request }) => request ?? []);

const isLight = (verb: Word) => verb.kind === 'function' || lightVerbs.has(verb.stem);

/** Reads what a workflow does. */
export function readScope({ name, titles, examples }: Phrases): Scope {
  const described = titles.flatMap((title) => readClauses(title));
  const titled = [...readClauses(name), ...described];
  const shown = examples.flatMap((example) => readClauses(example));
  const requests = requestsIn([...titled, ...shown]);
  const shownVerbs = requestsIn(shown).flatMap(({ verb, bare }) => (verb && !bare ? [verb] : []));
  const hasAct =
    requestsIn(examples.length < FEW_EXAMPLES ? titled : described).length > 0 ||
    titled.some(({ words }) => words.some((word) => isAmong(word, shownVerbs)));
  const takesAnything = requests.some(({ object }) => anything.has(stem(object.at(-1)?.text ?? '')));
  return {
    words: [...titled, ...shown].flatMap(({ words }) => words),
    verbs: requests.flatMap(({ verb }) => verb ?? []),
    hasAct,
    hasObject: !takesAnything && requestsIn(titled).some(({ object }) => object.some(namesKind)),
  };
}

/** Whether the workflow's words have this act. "My plans changed" does not show that it changes things. */
function does(scope: Scope, act: Word): boolean {
  const present = scope.words.filter((word) => !isPast(word) || word.text === act.text);
  return isAmong(act, present);
}

/** Whether a request is for what the workflow does or for something else; `undefined` when its words do not tell. */
function judge(scope: Scope, { verb, object }: Request, names: ReadonlySet<string>): 'same' | 'other' | undefined {
  const nouns = object.filter((word) => namesKind(word) && !names.has(word.text));
  const known = (word: Word) => isAmong(word, scope.words);
  // In "make a deposit", the object is the act.
  const act = verb && !isLight(verb) ? verb : nouns.findLast((word) => acts.has(word.stem));
  const isOwnAct = act !== undefined && does(scope, act);
  if (act && !isOwnAct && acts.has(act.stem)) return 'other';
  if (scope.hasObject) {
    if (nouns.some((word) => things.has(word.stem) && !known(word))) return 'other';
    // The first noun says which thing is meant: "cancel my massage", "cancel my spa booking".
    if (isOwnAct && act === verb && nouns[0] && !known(nouns[0])) return 'other';
  }
  return isOwnAct ? 'same' : undefined;
}

/** Whether a clause tells that the workflow's act was done already, or is being done by someone else. */
function reports(scope: Scope, { words }: Clause): boolean {
  const isNew = ({ text }: Word) => !scope.words.some((word) => word.text === text);
  const isOther = (word: Word) => others.has(word.text) && isNew(word);
  return words.some((word, at) => {
    // "Somebody cancel my flight" has the verb as a request has it.
    if (!isAmong(word, scope.verbs) || scope.verbs.some(({ text }) => text === word.text)) return false;
    return (isPast(word) && isNew(word)) || words.slice(Math.max(0, at - 2), at).some(isOther);
  });
}

function turnsDown(scope: Scope, { refuses, request }: Clause): boolean {
  return refuses === true && request?.verb !== undefined && isAmong(request.verb, scope.verbs);
}

/** Whether a message that is near a workflow asks for another act or object, turns the act down, or only reports it. */
export function isNearMiss(clauses: readonly Clause[], scope: Scope, names: ReadonlySet<string>): boolean {
  if (!scope.hasAct) return false;
  const wanted = requestsIn(clauses.filter(({ refuses }) => !refuses));
  const judged = wanted.map((request) => judge(scope, request, names));
  if (judged.includes('same')) return false;
  if (judged.includes('other')) return true;
  // "I want my flight cancelled" has a past form, and is no report.
  const asksForIt = ({ request }: Clause) => request?.object.some((word) => isAmong(word, scope.words));
  return clauses.some((clause) => turnsDown(scope, clause) || (!asksForIt(clause) && reports(scope, clause)));
}
