import { canonical, isList, type Json } from '../../json.ts';
import type { Role } from '../../language/language.ts';
import { blank, covers, fold, isBlank, type Span, tokenize } from '../../language/text.ts';
import { possibleValues, says } from '../../values/parsers/found.ts';
import { NAME } from './names.ts';
import type { Candidate, Parsed, Target } from './parse.ts';

/** What speaks for and against a value being meant for a field. It is taken from `ENOUGH` on. */
const WEIGHT = {
  /** The field is asked for, or it is answered and the customer is correcting something. */
  open: 2,
  settled: -1,
  /** The value's form tells its type, or its capitals that it is a name. */
  marked: 2,
  name: 1,
  /** Words that are merely unknown, or a bare number before a noun that is not the field's. */
  vague: -2,
  /** It belongs to something else of the customer's: "my rent is $900", "block my card". */
  owned: -3,
  /** A word of the field's name or question stands by it. Fields that share the word share the weight. */
  named: 3,
  asked: 2,
  /** A word such as "from" or "returning" fits the field's role, or fits any place, another field's role, or the opposite role. */
  role: 2,
  place: 1.5,
  rival: -1,
  opposite: -3,
  /** It is the field's value already, or takes the place of that: "80, not 50". */
  same: 1.5,
  replaces: 4,
  /** It comes after a word such as "actually". */
  afterthought: 0.25,
};
export const ENOUGH = 2;

const OPPOSITE: Partial<Record<Role, Role>> = {
  origin: 'destination',
  destination: 'origin',
  start: 'end',
  end: 'start',
};
/** How many words before a value, and after it, may label it, and how many a denial reaches. */
const REACH = { before: 4, number: 2, other: 1, denial: 5 };

/** A value with the words before and after it, as far as its clause and the values beside it. */
type InContext = Candidate & { readonly before: string; readonly after: string };

function inContext(candidate: Candidate, { folded, clauses, candidates }: Parsed): InContext {
  const { start, end } = candidate;
  const clause = clauses.findLast((each) => each.start <= start) ?? candidate;
  const others = candidates.filter(({ rule, target }) => rule !== NAME.unknown && !target.field.choices);
  const from = Math.max(clause.start, ...others.map((each) => each.end).filter((at) => at <= start));
  const to = Math.min(Math.max(clause.end, end), ...others.map((each) => each.start).filter((at) => at >= end));
  return { ...candidate, before: folded.slice(from, start), after: folded.slice(end, to) };
}

/** Whether a value is the one that its field has already. */
export function isCurrent({ reading, target }: Candidate): boolean {
  const { value, type, choices } = target.field;
  if (value === undefined) return false;
  const key = (each: Json) => (type === 'text' ? fold(String(each)) : canonical(each));
  const current = (type === 'some of' && isList(value) ? value : [value]).map(key);
  const same = possibleValues(reading).map((each) => current.includes(key(each)));
  return same.includes(true) && !(choices && same.includes(false));
}

/** Whether a value is denied: "not Friday", "except ham, egg", "instead of 50". */
export function isDenied({ start }: Span, { folded, clauses, words }: Parsed): boolean {
  const from = clauses.findLast((clause) => clause.start <= start)?.start ?? 0;
  if (words('except').occursIn(folded.slice(from, start))) return true;
  const denials = words('denial').spans(folded);
  const denial = denials.findLast((each) => each.start >= from && each.end <= start);
  const between = folded.slice(denial?.end, start);
  // A denial ends at a comma, at "but", and at a "make it" that is not its own: "not 50 make it 80".
  const turns = words('contrast', 'change').spans(between);
  const isOver = between.includes(',') || turns.some((turn) => turn.start > 1);
  return denial !== undefined && !isOver && tokenize(between).length <= REACH.denial;
}

/** Whether a value is only a limit, or part of a remark about something else: "over $50", "I'm busy Friday". */
export function isPassing({ start, end, target }: Candidate, { folded, words }: Parsed): boolean {
  const [before, after] = [folded.slice(0, start), folded.slice(end)];
  const lead = words('determiner').remove(before.replace(/\p{Sc}/gu, ''));
  const isShare = after.startsWith('+') || (after.startsWith(' ') && words('share').opening(after));
  // Of an option, "the torch doesn't work" is the complaint that picks it.
  const isRuledOut = after.startsWith(' ') && words(target.field.choices ? 'no' : 'ruledOut').opening(after);
  if (isShare || isRuledOut || words('bound').closing(lead) || /[<>] ?$/.test(lead)) return true;
  const phrase = before.replace(/.*[,.;]/s, '') + folded.slice(start, end) + after.replace(/[,.;].*/s, '');
  return !target.field.choices && words('aside').occursIn(phrase);
}

/** An amount beside a yes is most likely the one that is agreed to: "Yes, I'll pay the $340". */
function isBesideYes({ status, roles }: Target, { situation }: Parsed): boolean {
  const isClosed = situation.confirming || situation.asking[0]?.type === 'yes/no';
  return isClosed && status === 'later' && roles.includes('amount');
}

function labelWeight({ target, marked, rule, before, after }: InContext, parsed: Parsed): number {
  const { targets, words, text } = parsed;
  const roots = (folded: string) => tokenize(folded).map(({ word }) => text.vocabulary.root(word));
  const isNumber = !marked && !Object.values(NAME).includes(rule);
  const isSubject = words('copula').opening(after) !== undefined;
  const reach = isSubject ? REACH.before : isNumber || target.roles.includes('amount') ? REACH.number : REACH.other;
  const following = /^[ -]/.test(after) ? roots(after.replace(/[,;.].*/, '')).slice(0, reach) : [];
  // "2 rooms" is labelled by what follows, whatever came before. So is "Boston is my origin".
  const isNamedAfter = following.some((root) => targets.some(({ labels }) => labels.named.has(root)));
  const preceding = isNamedAfter && (isNumber || isSubject) ? [] : roots(before.replace(/.*[,;]/s, ''));
  const rivals = targets.filter(({ field }) => field.type === target.field.type);
  let weight = 0;
  for (const root of new Set([...preceding.slice(-REACH.before), ...following])) {
    const kind = isBesideYes(target, parsed) || rivals.some(({ labels }) => labels.named.has(root)) ? 'named' : 'asked';
    const sharing = rivals.filter(({ labels }) => labels[kind].has(root));
    if (sharing.includes(target)) weight += WEIGHT[kind] / sharing.length;
  }
  return Math.min(weight, WEIGHT.named + 1);
}

/** Which of some roles the nearest cue before a value fits. Small words may stand between: "check in on the". */
function cuedRoles(before: string, roles: readonly Role[], { text, topic, words }: Parsed): Role[] {
  // The "to" of "change it to Friday" leads to the new value, not to an end.
  const changes = words('change').occursIn(before) && !says(text, 'from');
  const lead = changes ? words('to').remove(before) : before;
  for (const { word, end } of tokenize(lead)
    .toReversed()
    .slice(0, REACH.before + 1)) {
    const cued = roles.filter((role) => text.vocabulary.role(role, 'before').closing(lead.slice(0, end)));
    if (/[,.;]/.test(lead.slice(end))) break;
    if (cued.length > 0) return cued;
    if (!words('frame', 'determiner').fills(word) && !topic.has(text.vocabulary.root(word))) break;
  }
  return [];
}

function isFollowedByRole({ target, after }: InContext, { text }: Parsed): boolean {
  return target.roles.some((role) => text.vocabulary.role(role, 'after').opening(after));
}

function roleWeight(candidate: InContext, parsed: Parsed): number {
  const { roles, field } = candidate.target;
  const rivals = parsed.targets.flatMap((each) => (each.field.type === field.type ? each.roles : []));
  // An origin or an end that no field wants still speaks against a destination or a start.
  const opposites = roles.flatMap((role) => OPPOSITE[role] ?? []);
  const against = opposites.filter((role) => rivals.includes(role) || role === 'origin' || role === 'end');
  const cued = cuedRoles(candidate.before, [...rivals, ...opposites], parsed);
  const fitting = roles.filter((role) => cued.includes(role));
  if (fitting.length > 0) return fitting.some((role) => role !== 'place') ? WEIGHT.role : WEIGHT.place;
  if (cued.some((role) => against.includes(role))) return WEIGHT.opposite;
  if (isFollowedByRole(candidate, parsed)) return WEIGHT.role;
  return cued.some((role) => rivals.includes(role)) ? WEIGHT.rival : 0;
}

/** Whether the customer is correcting something, so that answered fields are open again. */
export function isCorrecting({ text, situation }: Parsed): boolean {
  return situation.confirming || says(text, 'change', 'wrong');
}

function statusWeight(candidate: Candidate, parsed: Parsed): number {
  const { status } = candidate.target;
  if (status === 'later') return 0;
  if (status === 'asked' || isCorrecting(parsed)) return WEIGHT.open;
  const rest = parsed.words('courtesy', 'frame', 'no', 'reservation').remove(blank(parsed.folded, [candidate]));
  return candidate.marked && isBlank(rest) ? 0 : WEIGHT.settled;
}

/** What the form of free text says. `label` and `role` are the weights of the words around it. */
function textWeight(
  { target, rule, start, end, before }: InContext,
  label: number,
  role: number,
  parsed: Parsed,
): number {
  const { words, text } = parsed;
  if (rule === NAME.capitals || rule === NAME.quoted) return words('own').closing(before) ? 0 : WEIGHT.name;
  if (label === 0 && role <= 0 && isOwned(before, parsed)) return WEIGHT.owned;
  if (rule === NAME.reference) {
    const isShort = /^\d{1,4}$/.test(text.raw.slice(start, end)) && label === 0 && role <= 0;
    return isShort ? WEIGHT.vague : target.roles.includes('reference') ? WEIGHT.name : 0;
  }
  const isVerb = words('to').closing(before) && (words('frame').closing(before) || /^ \d/.test(text.raw.slice(end)));
  const isLed = role > 0 && target.roles.some((each) => text.vocabulary.role(each, 'before').closing(before));
  // Where nothing has a capital, unknown words after a cue are as good as a name.
  return !isVerb && (target.status === 'asked' || (isLed && !/\p{Lu}\p{Ll}/u.test(text.raw))) ? 0 : WEIGHT.vague;
}

function isOwned(before: string, { words }: Parsed): boolean {
  return words('own').occursIn(before.trim().split(' ').slice(-3).join(' '));
}

/** What the form of a typed value or an option says. */
function formWeight(candidate: InContext, label: number, parsed: Parsed): number {
  const { target, marked, start, before, after } = candidate;
  const { words, folded, typed, text } = parsed;
  // In "the phone number on my account is …" the field is named further back than a label reaches.
  const isNamed = tokenize(folded.slice(0, start).replace(/.*[,.;]/s, '')).some(({ word }) =>
    target.labels.named.has(text.vocabulary.root(word)),
  );
  const isOthers =
    !target.field.choices && !isNamed && isOwned(before, parsed) && words('own', 'copula', 'to').closing(before);
  // In "ann lee@example.com" the address may have a space in it.
  const isCutShort =
    target.field.type === 'email' && /[a-z]\.? $/.test(text.vocabulary.known.remove(folded.slice(0, start)));
  if (label === 0 && (isOthers || isCutShort)) return WEIGHT.owned;
  const hasNoun = /^[ -]\p{L}/u.test(words('opener', 'again').remove(text.vocabulary.known.remove(after)));
  const countsOther = hasNoun && label < 1 && !isFollowedByRole(candidate, parsed);
  const isAmount = target.roles.includes('amount') && typed.some((span) => covers(span, candidate));
  if (countsOther && (isAmount ? target.status !== 'asked' : !marked)) return WEIGHT.vague;
  return marked || isAmount ? WEIGHT.marked : 0;
}

/** Whether a value takes the place of the field's own: "80, not 50", "change it from 50 to 80". */
function isReplacement({ target, rule, start }: Candidate, parsed: Parsed): boolean {
  const { folded, words, text, candidates } = parsed;
  const leadsHere = ({ end }: Span) =>
    says(text, 'change') && words('to').fills(folded.slice(end, Math.max(end, start)));
  const olds = candidates.filter((other) => other.target === target && isCurrent(other));
  return olds.some((old) => (rule !== NAME.unknown || old.rule === rule) && (isDenied(old, parsed) || leadsHere(old)));
}

/** How much speaks for a value being meant for its field. */
export function score(value: Candidate, parsed: Parsed): number {
  const candidate = inContext(value, parsed);
  const isText = Object.values(NAME).includes(value.rule);
  const role = roleWeight(candidate, parsed);
  // "A hotel in Paris" names no hotel.
  const label = isText && role < 0 ? 0 : labelWeight(candidate, parsed);
  if (isBesideYes(value.target, parsed) && label === 0) return 0;
  const form = isText ? textWeight(candidate, label, role, parsed) : formWeight(candidate, label, parsed);
  const history = isCurrent(value) ? WEIGHT.same : isReplacement(value, parsed) ? WEIGHT.replaces : 0;
  const change = parsed.words('change').spans(parsed.folded.slice(0, value.start)).at(-1);
  const afterthought = (WEIGHT.afterthought * (change?.end ?? 0)) / parsed.folded.length;
  return statusWeight(value, parsed) + form + label + role + history + afterthought;
}
