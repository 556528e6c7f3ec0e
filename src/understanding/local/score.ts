import { isList, sameJson } from '../../json.ts';
import type { Role } from '../../language/language.ts';
import { blank, covers, fold, isBlank, type Span, tokenize } from '../../language/text.ts';
import { possibleValues } from '../../values/parsers/found.ts';
import type { Candidate, Survey, Target } from './candidates.ts';
import { NAME } from './names.ts';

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
/** How many words before a value, and after it, may label it. */
const REACH = { before: 4, number: 2, other: 1 };

type Surroundings = { readonly before: string; readonly after: string };

/** The words before and after a span, as far as its clause and the values beside it. */
function surroundings(span: Span, { text, clauses, candidates }: Survey): Surroundings {
  const clause = clauses.findLast(({ start }) => start <= span.start) ?? span;
  const others = candidates.filter(({ rule, target }) => rule !== NAME.unknown && !target.field.choices);
  const from = Math.max(clause.start, ...others.map(({ end }) => end).filter((end) => end <= span.start));
  const to = Math.min(
    Math.max(clause.end, span.end),
    ...others.map(({ start }) => start).filter((start) => start >= span.end),
  );
  return { before: text.folded.slice(from, span.start), after: text.folded.slice(span.end, to) };
}

/** Whether a value is the one that its field has already. */
export function isCurrent({ reading, target }: Candidate): boolean {
  const { value: current, type } = target.field;
  const same = (value: Parameters<typeof sameJson>[0]) =>
    current !== undefined &&
    (type === 'some of' && isList(current)
      ? current.some((each) => sameJson(each, value))
      : sameJson(current, value) || (type === 'text' && fold(String(current)) === fold(String(value))));
  const values = possibleValues(reading);
  return values.length > 0 && (target.field.choices ? values.every(same) : values.some(same));
}

/** Whether a value is denied: "not Friday", "except ham, egg", "instead of 50". */
export function isDenied({ start }: Span, { text, clauses }: Survey): boolean {
  const { folded, vocabulary } = text;
  const lead = folded.slice(clauses.findLast((clause) => clause.start <= start)?.start, start);
  if (vocabulary.words('except').occursIn(lead)) return true;
  const phrase = lead.slice(
    Math.max(
      lead.lastIndexOf(',') + 1,
      vocabulary
        .words('contrast', 'change')
        .spans(lead)
        .filter(
          ({ start: at }) =>
            !vocabulary.words('denial').opening(lead.slice(at)) &&
            !vocabulary.words('denial').closing(lead.slice(0, at)),
        )
        .at(-1)?.end ?? 0,
    ),
  );
  // The "no" that opens a reply denies nothing in it.
  const denial = vocabulary
    .words('denial')
    .spans(`${phrase}${folded.slice(start)}`)
    .findLast(({ end }) => end <= phrase.length);
  return denial !== undefined && tokenize(phrase.slice(denial.end)).length <= 5;
}

/** Whether a value is only a limit, or part of a remark about something else: "over $50", "I'm busy Friday". */
export function isPassing(candidate: Candidate, survey: Survey): boolean {
  const { folded, vocabulary } = survey.text;
  const { after } = surroundings(candidate, survey);
  const lead = vocabulary
    .words('determiner')
    .remove(folded.slice(0, candidate.start))
    .replace(/\p{Sc}/gu, '');
  if (
    vocabulary.words('bound').closing(lead) ||
    /[<>] ?$/.test(lead) ||
    /^\+/.test(after) ||
    vocabulary.words('share').opening(after)
  )
    return true;
  const phrase =
    (/[^,.;]*$/.exec(folded.slice(0, candidate.start))?.[0] ?? '') +
    (/^.[^,.;]*/.exec(folded.slice(candidate.start))?.[0] ?? '');
  return !candidate.target.field.choices && vocabulary.words('aside').occursIn(phrase);
}

function isBesideYesNo({ status, roles }: Target, { situation }: Survey): boolean {
  return (
    status === 'later' && roles.includes('amount') && (situation.confirming || situation.asking[0]?.type === 'yes/no')
  );
}

function labelWeight({ target, marked, rule }: Candidate, { before, after }: Surroundings, survey: Survey): number {
  const {
    text: { vocabulary },
    targets,
  } = survey;
  const isNumber = !marked && !Object.values(NAME).includes(rule);
  const isNamedAfter = vocabulary.words('copula').opening(after) !== undefined;
  const following = /^[ -]/.test(after)
    ? tokenize(after.replace(/[,;.].*/, '')).slice(
        0,
        isNamedAfter ? REACH.before : isNumber || target.roles.includes('amount') ? REACH.number : REACH.other,
      )
    : [];
  const preceding = tokenize(before.replace(/.*[,;]/s, '')).slice(-REACH.before);
  // "2 rooms" is labelled by what follows, whatever came before. So is "Boston is my origin".
  const counted =
    (isNumber || isNamedAfter) &&
    following.some(({ word }) => targets.some(({ labels }) => labels.named.has(vocabulary.root(word))));
  const roots = new Set([...(counted ? [] : preceding), ...following].map(({ word }) => vocabulary.root(word)));
  const rivals = targets.filter(({ field }) => field.type === target.field.type);
  const weights = [...roots].map((root) => {
    const naming = rivals.filter(({ labels }) => labels.named.has(root));
    const asking =
      naming.length > 0 || isBesideYesNo(target, survey) ? [] : rivals.filter(({ labels }) => labels.asked.has(root));
    return naming.includes(target)
      ? WEIGHT.named / naming.length
      : asking.includes(target)
        ? WEIGHT.asked / asking.length
        : 0;
  });
  return Math.min(
    WEIGHT.named + 1,
    weights.reduce((sum, weight) => sum + weight, 0),
  );
}

/** The words before a value, and the same without each small word at their end: "check in on the", "check in on", "check in". */
function leadsTo(before: string, { text, topic }: Survey): string[] {
  const { vocabulary } = text;
  // The "to" of "change it to Friday" leads to the new value, not to an end.
  const changes = vocabulary.words('change').occursIn(before) && !vocabulary.words('from').occursIn(text.folded);
  const leads = [(changes ? vocabulary.words('to').remove(before) : before).replace(/\p{Sc}/gu, '')];
  for (const { word, start } of tokenize(leads[0] ?? '')
    .toReversed()
    .slice(0, REACH.before)) {
    if (!vocabulary.words('frame', 'determiner').fills(word) && !topic.has(vocabulary.root(word))) break;
    leads.push(leads[0]?.slice(0, start) ?? '');
  }
  return leads;
}

function roleWeight({ target }: Candidate, { before, after }: Surroundings, survey: Survey): number {
  const { vocabulary } = survey.text;
  const rivals = survey.targets.filter(({ field }) => field.type === target.field.type).flatMap(({ roles }) => roles);
  const possible = [...rivals, ...target.roles.flatMap((role) => OPPOSITE[role] ?? [])];
  // The cue that is nearest to the value speaks.
  const cued =
    leadsTo(before, survey)
      .map((lead) => possible.filter((role) => vocabulary.role(role, 'before').closing(lead)))
      .find((roles) => roles.length > 0) ?? [];
  const fitting = target.roles.filter((role) => cued.includes(role));
  if (fitting.length > 0) return fitting.some((role) => role !== 'place') ? WEIGHT.role : WEIGHT.place;
  const isOpposed = (role: Role) =>
    cued.some(
      (other) => other === OPPOSITE[role] && (rivals.includes(other) || role === 'start' || role === 'destination'),
    );
  if (target.roles.some(isOpposed)) return WEIGHT.opposite;
  if (target.roles.some((role) => vocabulary.role(role, 'after').opening(after))) return WEIGHT.role;
  return cued.some((role) => rivals.includes(role)) ? WEIGHT.rival : 0;
}

/** Whether the customer is correcting something, so that answered fields are open again. */
export function isCorrecting({ text, situation }: Survey): boolean {
  const { folded, vocabulary } = text;
  return situation.confirming || vocabulary.words('change', 'wrong').occursIn(folded);
}

function statusWeight({ status }: Target, isWhole: boolean, survey: Survey): number {
  if (status === 'later') return 0;
  return status === 'asked' || isCorrecting(survey) ? WEIGHT.open : isWhole ? 0 : WEIGHT.settled;
}

/** What a value's own form says. `cues` is the weight of the words around it. */
function formWeight(
  candidate: Candidate,
  cues: { label: number; role: number },
  { before, after }: Surroundings,
  survey: Survey,
): number {
  const { target, marked, rule, start, end } = candidate;
  const { vocabulary, raw } = survey.text;
  const { type, choices } = target.field;
  const isCued = cues.label > 0 || cues.role > 0;
  if (rule === NAME.capitals || rule === NAME.quoted) return vocabulary.words('own').closing(before) ? 0 : WEIGHT.name;
  const lastWords = before.trim().split(' ').slice(-3).join(' ');
  if (
    !choices &&
    cues.label === 0 &&
    vocabulary.words('own').occursIn(lastWords) &&
    (type === 'text' ? cues.role <= 0 : vocabulary.words('own', 'copula', 'to').closing(before))
  )
    return WEIGHT.owned;
  if (rule === NAME.reference)
    return /^\d{1,4}$/.test(raw.slice(start, end)) && !isCued
      ? WEIGHT.vague
      : target.roles.includes('reference')
        ? WEIGHT.name
        : 0;
  if (rule === NAME.unknown) {
    const isVerb =
      vocabulary.words('to').closing(before) &&
      (vocabulary.words('frame').closing(before) || /^ \d/.test(raw.slice(end)));
    const isLed = cues.role > 0 && target.roles.some((role) => vocabulary.role(role, 'before').closing(before));
    // Where nothing has a capital, unknown words after a cue are as good as a name.
    return !isVerb && (target.status === 'asked' || (isLed && !/.\p{Lu}\p{Ll}/u.test(raw))) ? 0 : WEIGHT.vague;
  }
  // In "ann lee@example.com" the address may have a space in it.
  if (type === 'email' && !isCued && /[a-z]\.? $/.test(vocabulary.known.remove(survey.text.folded.slice(0, start))))
    return WEIGHT.owned;
  const hasNoun = /^[ -]\p{L}/u.test(vocabulary.words('opener', 'again').remove(vocabulary.known.remove(after)));
  const isOwnNoun = cues.label >= 1 || target.roles.some((role) => vocabulary.role(role, 'after').opening(after));
  const isAmount = target.roles.includes('amount') && survey.typed.some((span) => covers(span, candidate));
  if (hasNoun && !isOwnNoun && (isAmount ? target.status !== 'asked' : !marked)) return WEIGHT.vague;
  return marked || isAmount ? WEIGHT.marked : 0;
}

/** Whether a value takes the place of the field's own: "80, not 50", "change it from 50 to 80". */
function isReplacement(candidate: Candidate, survey: Survey): boolean {
  const { folded, vocabulary } = survey.text;
  const leadsHere = ({ end }: Span) =>
    vocabulary.words('to').fills(folded.slice(end, Math.max(end, candidate.start))) &&
    vocabulary.words('change').occursIn(folded);
  const olds = survey.candidates.filter((other) => other.target === candidate.target && isCurrent(other));
  return olds.some(
    (old) =>
      (old.rule === NAME.unknown || candidate.rule !== NAME.unknown) && (isDenied(old, survey) || leadsHere(old)),
  );
}

/** How much speaks for a value being meant for its field. */
export function score(candidate: Candidate, survey: Survey): number {
  const { text } = survey;
  const around = surroundings(candidate, survey);
  const role = roleWeight(candidate, around, survey);
  // "A hotel in Paris" names no hotel.
  const cues = {
    role,
    label: role < 0 && candidate.target.field.type === 'text' ? 0 : labelWeight(candidate, around, survey),
  };
  const isWhole =
    candidate.marked &&
    isBlank(text.vocabulary.words('courtesy', 'frame', 'no', 'reservation').remove(blank(text.folded, [candidate])));
  // An amount beside a yes is most likely the one that is agreed to: "Yes, I'll pay the $340".
  if (isBesideYesNo(candidate.target, survey) && cues.label === 0) return 0;
  const lastChange = text.vocabulary
    .words('change')
    .spans(text.folded)
    .findLast(({ end }) => end <= candidate.start);
  return (
    statusWeight(candidate.target, isWhole, survey) +
    formWeight(candidate, cues, around, survey) +
    cues.label +
    cues.role +
    (isCurrent(candidate) ? WEIGHT.same : isReplacement(candidate, survey) ? WEIGHT.replaces : 0) +
    (WEIGHT.afterthought * (lastChange?.end ?? 0)) / text.folded.length
  );
}
