import type { Command } from '../../conversation/understanding.ts';
import { canonical, isList, type Json } from '../../json.ts';
import type { Words } from '../../language/language.ts';
import type { Choice, Reading } from '../../values/field.ts';
import { oneOf, possibleValues, read } from '../../values/parsers/found.ts';
import { NOT_OFFERED } from '../../values/parsers/options.ts';
import { asValue, readTie } from '../../values/parsers/positions.ts';
import { commandsFor } from '../answers.ts';
import type { Candidate, Parsed, Target } from './parse.ts';
import { isCurrent, isDenied } from './score.ts';

/** Whether a mention takes an option off a list: "remove the ham", "change the ham to onion". */
function isRemoved(mention: Candidate, parsed: Parsed): boolean {
  const { folded, vocabulary } = parsed.text;
  const lead = folded.slice(0, mention.start).replace(/.*[,.;]/s, '');
  const last = (set: 'remove' | 'add' | 'change') => vocabulary.words(set).spans(lead).at(-1)?.end ?? -1;
  const swapped =
    last('change') >= 0 && isCurrent(mention) && vocabulary.words('to', 'exchange').opening(folded.slice(mention.end));
  return isDenied(mention, parsed) || last('remove') > last('add') || Boolean(swapped);
}

/** What the mentions of a field's options come to: one pick, several, an edit of a list, or a doubt. */
export function readPicks({ field, status }: Target, mentions: readonly Candidate[], parsed: Parsed): Command[] {
  const { text, situation } = parsed;
  const { folded, vocabulary } = text;
  const { choices = [], name } = field;
  const keyed = new Map(choices.map((choice) => [canonical(choice.value), choice]));
  const choicesIn = (values: readonly Json[]) => values.flatMap((value) => keyed.get(canonical(value)) ?? []);
  const optionsOf = ({ reading }: Candidate) => choicesIn(possibleValues(reading));
  const removed = new Set(mentions.filter((each) => isRemoved(each, parsed)).flatMap(optionsOf));
  const wanted = mentions.filter((each) => !isRemoved(each, parsed));
  if (wanted.some(({ reading }) => reading.status === 'unread')) {
    return wanted.some(({ rule }) => rule === NOT_OFFERED) && status !== 'later' ? [{ type: 'not-offered', name }] : [];
  }
  const groups = wanted
    .map((each) => optionsOf(each).filter((choice) => !removed.has(choice)))
    .filter((group) => group.length > 0);
  const says = (...sets: (keyof Words)[]) => vocabulary.words(...sets).occursIn(folded);
  const answer = (reading: Reading) => commandsFor(field, reading, situation);
  const all = (picks: readonly Choice[]) =>
    field.type === 'some of'
      ? picks.length > 0
        ? answer(
            read(
              asValue(
                field,
                picks.map(({ value }) => value),
              ),
            ),
          )
        : []
      : picks.flatMap(({ value }) => answer(read(value)));

  const { among } = readTie(field.partial);
  const pool =
    groups.length > 0
      ? [...new Set(groups.flat())]
      : choices.filter((choice) => !removed.has(choice) && (among.length === 0 || among.includes(choice.label)));
  const isMany = field.type === 'some of';
  if (
    status !== 'given' &&
    ((says('both') && pool.length === 2) || (says('all') && isMany && (status === 'asked' || groups.length > 0)))
  )
    return all(pool);

  const between = wanted.slice(1).map((each, at) => folded.slice(wanted[at]?.end, each.start));
  const isEither = between.some((words) => vocabulary.words('or').occursIn(words));
  const shared = pool.filter((choice) => groups.every((group) => group.includes(choice)));
  const isSeveral =
    isMany ||
    (status !== 'given' &&
      between.length > 0 &&
      between.every((words) => vocabulary.words('and').occursIn(words) || words.includes(',')) &&
      says('and'));
  if (!isMany && groups.length === 0) return [];
  if (!isEither && !isMany && shared.length > 0) return answer(oneOf(shared));
  if (isEither || !isSeveral) return answer(oneOf(pool));

  const current = choicesIn(isList(field.value) && isMany ? field.value : []);
  const isEdit = removed.size > 0 || says('add');
  const picked = [
    ...(isEdit ? current.filter((choice) => !removed.has(choice)) : []),
    ...groups.filter((group) => group.length === 1).flat(),
  ];
  const tie = groups.find((group) => group.length > 1 && !group.some((choice) => picked.includes(choice)));
  if (!tie) return all([...new Set(picked)]);
  const partial = { among: tie.map(({ label }) => label), picked: isMany ? picked.map(({ label }) => label) : [] };
  return answer({ status: 'doubt', doubt: { reason: 'ambiguous', options: tie, partial } });
}
