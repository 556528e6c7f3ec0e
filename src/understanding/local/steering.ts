import type { Command } from '../../conversation/understanding.ts';
import type { Act } from '../../language/language.ts';
import { fold, tokenize } from '../../language/text.ts';
import { topicRoots } from '../../values/about.ts';
import { prepare } from '../../values/parsers/found.ts';
import { readYesNo } from '../../values/parsers/yes-no.ts';
import { commandFor, exactAct } from '../acts.ts';
import { isMistypedCommand } from '../bare-text.ts';
import type { Sources } from '../reader.ts';
import type { Survey } from './candidates.ts';
import { isCurrent, isDenied } from './score.ts';

/** Where a message does several things, the first of these is what it does. */
const PRECEDENCE: readonly Act[] = [
  ...(['person', 'keep', 'cancel', 'back', 'none', 'lacks', 'more', 'repeat', 'wait', 'patience'] as const),
  ...(['goodbye', 'thanks', 'acknowledgement', 'greeting'] as const),
];
/** How near to its examples a phrase must be, and how far ahead of any other act. */
const NEAR = { words: 0.5, meaning: 0.55, lead: 0.15 };
const MAX_PHRASES = 6;
const MAX_PHRASE_WORDS = 14;

function phrasesOf({ clauses }: Survey): string[] {
  return clauses.flatMap(({ folded }) => folded.split(/[,…]|\.\.+/)).filter((phrase) => /\S/.test(phrase));
}

const first = (acts: readonly (Act | undefined)[], { text, situation }: Survey): Command | undefined =>
  PRECEDENCE.filter((act) => acts.includes(act))
    .map((act) => commandFor(act, text, situation))
    .find(Boolean);

/** What a message does by a phrase that is word for word among the examples: "oh never mind, I paid him already". */
export function readPhrases(survey: Survey): Command | undefined {
  const { text } = survey;
  return first(
    phrasesOf(survey).map(
      (phrase) =>
        exactAct(text.vocabulary.words('contrast').remove(phrase), text) ??
        exactAct(text.vocabulary.words('contrast', 'opener').remove(phrase), text),
    ),
    survey,
  );
}

/** What a message does by the nearness of its phrases to the examples. */
export async function readNearest(survey: Survey, { matcherFor }: Sources): Promise<Command | undefined> {
  const { text } = survey;
  const acts: Act[] = [];
  const phrases = phrasesOf(survey);
  // A word or two of a longer message say too little, and "cancel the fee" names something else than the task.
  const isTelling = (phrase: string) =>
    !phrase.includes('⟦') &&
    !text.vocabulary.words('frame').fills(phrase) &&
    tokenize(phrase).length <= MAX_PHRASE_WORDS &&
    (phrases.length === 1 || tokenize(phrase).length > 2) &&
    !text.vocabulary.words('cancel').occursIn(phrase);
  for (const phrase of phrases.filter(isTelling).slice(0, MAX_PHRASES)) {
    const { by, ranking } = await matcherFor(text.setting.locale).match(phrase);
    const [best, next] = ranking;
    const denies = (words: string) => text.vocabulary.words('denial').occursIn(fold(words));
    // "Resend my invoice" is near to "resend the code", and about something else.
    const examples = topicRoots(fold(text.vocabulary.examples.lacks.join(' ')), text.vocabulary);
    if (
      best?.group === 'lacks' &&
      !topicRoots(text.vocabulary.words('reservation').remove(phrase), text.vocabulary).every(
        (root) => examples.includes(root) || survey.topic.has(root),
      )
    )
      continue;
    // Nearness cannot tell a sentence from its denial.
    if (
      best &&
      best.score >= NEAR[by] &&
      best.score - (next?.score ?? 0) >= NEAR.lead &&
      denies(phrase) === denies(best.example) &&
      (best.group === 'wait' || best.group === 'keep' || !/\d/.test(phrase))
    )
      acts.push(best.group);
  }
  const command = first(acts, survey);
  const named = text.vocabulary.words('staff').occursIn(text.folded);
  return (command?.type === 'person' && !named) || isMistypedCommand(text) ? undefined : command;
}

/** Thanks or a goodbye that opens a clause of a longer message: "What a relief. Thanks for sorting me out". */
export function readParting(survey: Survey): Command | undefined {
  const openings = phrasesOf(survey).flatMap((phrase) =>
    tokenize(phrase)
      .slice(0, 3)
      .map(({ end }) => survey.text.vocabulary.actOf(phrase.slice(0, end))),
  );
  return first(
    openings.filter((act) => act === 'thanks' || act === 'goodbye'),
    survey,
  );
}

/** Whether a clause turns down the task by naming it and nothing else: "cancel the transfer", "I don't want a refund". */
export function dropsTask({ text, clauses, situation }: Survey): boolean {
  const { vocabulary } = text;
  const subject = new Set(
    topicRoots(fold(situation.task?.subject.replace(/\..*/s, '') ?? '').replaceAll('_', ' '), vocabulary),
  );
  const isAboutCancelling = vocabulary.words('cancel').occursIn([...subject].join(' '));
  return clauses.some(({ folded, mood }) => {
    const cancels = vocabulary.words('cancel').occursIn(folded) && !isAboutCancelling;
    const unwanted = vocabulary.words('unwanted', 'reason').occursIn(folded);
    const rest = topicRoots(
      vocabulary.words('cancel', 'unwanted', 'reason', 'yes', 'no', 'opener', 'formality').remove(folded),
      vocabulary,
    );
    return (
      mood !== 'question' &&
      cancels !== unwanted &&
      !/\d/.test(folded) &&
      (cancels || rest[0] === [...subject][0]) &&
      rest.every((root) => subject.has(root)) &&
      situation.task !== undefined
    );
  });
}

/** Whether a message takes back what was agreed: "don't send it", "I want to keep the tent". */
export function takesBack({ text, clauses, situation }: Survey): boolean {
  const { vocabulary, setting } = text;
  const asked = { question: situation.agreed, subject: situation.task?.subject };
  const [verb] = topicRoots(fold(situation.task?.subject ?? ''), vocabulary);
  const forbids = (folded: string) => {
    const roots = topicRoots(vocabulary.words('opener', 'no').remove(folded), vocabulary);
    return (
      vocabulary.words('unwanted').occursIn(folded) &&
      roots.length > 0 &&
      (readYesNo(prepare(folded, setting), asked) === false || (roots.length === 1 && roots[0] === verb))
    );
  };
  const keeps = (folded: string) =>
    vocabulary.words('retain').occursIn(folded) && !vocabulary.words('denial').occursIn(folded);
  const isOpen =
    situation.agreed === undefined ||
    situation.confirming ||
    situation.correcting ||
    situation.asking.some(({ type }) => type !== 'text');
  return !isOpen && clauses.some(({ folded, mood }) => mood !== 'question' && (forbids(folded) || keeps(folded)));
}

/** An earlier answer that is called wrong, with no new value: "the date is wrong", "I didn't mean Omar". */
export function readDispute(survey: Survey): Command | undefined {
  const { text, targets, candidates, situation } = survey;
  const { folded, vocabulary } = text;
  const given = targets.filter(({ status }) => status === 'given');
  const denied = candidates.find(
    (each) =>
      each.target.status === 'given' &&
      isCurrent(each) &&
      (isDenied(each, survey) || vocabulary.words('wrong').occursIn(folded)),
  );
  if (denied) return { type: 'reopen', name: denied.target.field.name };
  const isWrong = vocabulary.words('wrong').occursIn(folded);
  const disputes =
    vocabulary.words('change').occursIn(vocabulary.words('courtesy').remove(folded)) ||
    (situation.confirming && vocabulary.words('no').opening(folded) && tokenize(folded).length <= 4);
  if (!isWrong && !disputes) return undefined;
  const roots = topicRoots(folded, vocabulary);
  const naming = (set: 'named' | 'asked') => (target: (typeof given)[number]) =>
    roots.filter((root) => target.labels[set].has(root)).length;
  const partNamed = ({ field }: (typeof given)[number]) =>
    field.type === 'address' && tokenize(folded).some(({ word }) => vocabulary.table('addressPart').has(word)) ? 1 : 0;
  for (const count of [naming('named'), partNamed, naming('asked')]) {
    const most = Math.max(1, ...given.map(count));
    const [only, another] = given.filter((target) => count(target) === most);
    if (only) return another ? undefined : { type: 'reopen', name: only.field.name };
  }
  const last = situation.given.at(-1);
  return isWrong && last && !situation.confirming && tokenize(folded).length <= 6
    ? { type: 'reopen', name: last.name }
    : undefined;
}
