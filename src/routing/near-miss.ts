// Nearness finds the subject of a request, and is almost blind to what should be done about it: to an embedding model,
// "deposit $500 into my IRA" is a withdrawal. So the verb and the object are checked against the workflow's own words.
import { stem } from '../language/stem.ts';
import { type Clause, type Request, readClauses } from './clauses.ts';
import { isAmong, isPast, namesIn, namesKind, stemList, type Word, wordList } from './words.ts';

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
const anything = stemList('anything');
const others = wordList('others');

const requestsIn = (clauses: readonly Clause[]) => clauses.flatMap(({ request }) => request ?? []);

const isLight = (verb: Word) => verb.kind === 'function' || lightVerbs.has(verb.stem);

/** Whether a request says what is wanted, as "can you do that?" does not. */
const isSpecific = ({ verb, object }: Request) => (verb !== undefined && !isLight(verb)) || object.some(namesKind);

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
    hasObject: hasAct && !takesAnything && requestsIn(titled).some(({ object }) => object.some(namesKind)),
  };
}

/** Whether the workflow does what a verb says. "My plans changed" does not show that it changes things. */
function coversVerb(scope: Scope, verb: Word | undefined): boolean {
  if (!scope.hasAct || !verb || isLight(verb)) return true;
  const present = scope.words.filter((word) => !isPast(word) || word.text === verb.text);
  return isAmong(verb, present);
}

/** Whether the workflow deals in an object. A message that has none of its words came near by the object's meaning. */
function coversObject(
  scope: Scope,
  object: readonly Word[],
  message: readonly Word[],
  names: ReadonlySet<string>,
): boolean {
  const known = (word: Word) => isAmong(word, scope.words);
  if (!scope.hasObject || !message.some((word) => word.kind === 'topic' && known(word))) return true;
  return object.every((word) => !namesKind(word) || names.has(word.text) || known(word));
}

/** Whether a clause tells that the workflow's act was done already, or is being done by someone else. */
function reports(scope: Scope, { words }: Clause): boolean {
  const other = words.findIndex(({ text }) => others.has(text));
  const byOther = other >= 0 && !scope.words.some(({ text }) => others.has(text));
  return words.some((word, at) => {
    if (!isAmong(word, scope.verbs)) return false;
    return (byOther && at > other) || (isPast(word) && !scope.words.some(({ text }) => text === word.text));
  });
}

function turnsDown(scope: Scope, { refuses, request }: Clause): boolean {
  return refuses === true && request?.verb !== undefined && isAmong(request.verb, scope.verbs);
}

/** Whether a message that is near a workflow asks for another act or object, turns the act down, or only reports it. */
export function isNearMiss(message: string, scope: Scope, spell: (word: Word) => Word): boolean {
  const clauses = readClauses(message, spell);
  const [words, names] = [clauses.flatMap((clause) => clause.words), namesIn(message)];
  const wanted = requestsIn(clauses.filter(({ refuses }) => !refuses)).filter(isSpecific);
  const isCovered = ({ verb, object }: Request) => coversVerb(scope, verb) && coversObject(scope, object, words, names);
  if (wanted.length > 0) return !wanted.some(isCovered);
  return scope.hasAct && clauses.some((clause) => turnsDown(scope, clause) || reports(scope, clause));
}
