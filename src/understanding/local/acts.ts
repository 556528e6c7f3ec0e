import type { Command } from '../../conversation/understanding.ts';
import type { Act } from '../../language/language.ts';
import { fold, tokenize } from '../../language/text.ts';
import { topicRoots } from '../../values/about.ts';
import { prepare, says } from '../../values/parsers/found.ts';
import { readYesNo } from '../../values/parsers/yes-no.ts';
import { commandFor, exactAct } from '../acts.ts';
import { isMistypedCommand } from '../bare-text.ts';
import type { Sources } from '../reader.ts';
import type { Parsed, Target } from './parse.ts';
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

function splitPhrases({ clauses }: Parsed): string[] {
  return clauses.flatMap(({ folded }) => folded.split(/[,…]|\.\.+/)).filter((phrase) => /\S/.test(phrase));
}

const isAboutCancelling = ({ subject, words }: Parsed) => words('cancel').occursIn(subject.join(' '));

function foremost(acts: readonly (Act | undefined)[], parsed: Parsed): Command | undefined {
  const { text, situation } = parsed;
  const command = PRECEDENCE.map((act) => acts.includes(act) && commandFor(act, text, situation)).find(Boolean);
  // "Keep it" turns down an offer to cancel.
  const declines = command && command.type === 'keep' && situation.confirming && isAboutCancelling(parsed);
  return declines ? { type: 'consent', granted: false } : command || undefined;
}

/** What a message does by a phrase that is word for word among the examples: "oh never mind, I paid him already". */
export function readPhrases(parsed: Parsed): Command | undefined {
  const openers = [parsed.words('contrast'), parsed.words('contrast', 'opener')];
  const acts = splitPhrases(parsed).flatMap((phrase) =>
    openers.map((set) => exactAct(set.remove(phrase), parsed.text)),
  );
  return foremost(acts, parsed);
}

/** Whether a phrase that is near to an act's example can be that act. Nearness is blind to denials and to objects. */
function canBe(act: Act, example: string, phrase: string, { text, topic, words }: Parsed): boolean {
  const { vocabulary } = text;
  if (words('denial').occursIn(phrase) !== words('denial').occursIn(fold(example))) return false;
  if (act === 'person') return says(text, 'staff');
  if (act !== 'lacks') return act === 'wait' || act === 'keep' || !/\d/.test(phrase);
  // "Resend my invoice" is near to "resend the code".
  const usual = topicRoots(fold(vocabulary.examples.lacks.join(' ')), vocabulary);
  return topicRoots(words('reservation').remove(phrase), vocabulary).every(
    (root) => usual.includes(root) || topic.has(root),
  );
}

/** What a message does by the nearness of its phrases to the examples. */
export async function readNearest(parsed: Parsed, { matcherFor }: Sources): Promise<Command | undefined> {
  const { text, words } = parsed;
  const phrases = isMistypedCommand(text) ? [] : splitPhrases(parsed);
  const acts: Act[] = [];
  for (const phrase of phrases.slice(0, MAX_PHRASES)) {
    const size = tokenize(phrase).length;
    // A word or two of a longer message say too little, and "cancel the fee" names something else than the task.
    if (size > MAX_PHRASE_WORDS || (size <= 2 && phrases.length > 1) || words('cancel').occursIn(phrase)) continue;
    if (phrase.includes('⟦') || words('frame').fills(phrase)) continue;
    const { by, ranking } = await matcherFor(text.setting.locale).match(phrase);
    const [best, next] = ranking;
    const isNear = best && best.score >= Math.max(NEAR[by], (next?.score ?? 0) + NEAR.lead);
    if (isNear && canBe(best.group, best.example, phrase, parsed)) acts.push(best.group);
  }
  return foremost(acts, parsed);
}

/** Thanks or a goodbye that opens a clause of a longer message: "What a relief. Thanks for sorting me out". */
export function readParting(parsed: Parsed): Command | undefined {
  const openings = splitPhrases(parsed).flatMap((phrase) => tokenize(phrase).map(({ end }) => phrase.slice(0, end)));
  const acts = openings.map(parsed.text.vocabulary.actOf).filter((act) => act === 'thanks' || act === 'goodbye');
  return foremost(acts, parsed);
}

/** Whether a clause turns down the task by naming it and nothing else: "cancel the transfer", "I don't want a refund". */
export function dropsTask(parsed: Parsed): boolean {
  const { text, clauses, subject, words } = parsed;
  const steering = words('cancel', 'unwanted', 'reason', 'yes', 'no', 'opener', 'formality');
  return clauses.some(({ folded, mood }) => {
    const rest = topicRoots(steering.remove(folded), text.vocabulary);
    if (mood === 'question' || /\d/.test(folded) || !rest.every((root) => subject.includes(root))) return false;
    const unwanted = words('unwanted', 'reason').occursIn(folded);
    return words('cancel').occursIn(folded) && !isAboutCancelling(parsed)
      ? !unwanted
      : unwanted && rest[0] === subject[0];
  });
}

/** Whether a message takes back what was agreed: "don't send it", "I want to keep the tent". */
export function takesBack({ text, clauses, situation, subject, words }: Parsed): boolean {
  const { agreed, confirming, correcting, asking, task } = situation;
  if (agreed === undefined || confirming || correcting || asking.some(({ type }) => type !== 'text')) return false;
  return clauses.some(({ folded, mood }) => {
    if (mood === 'question') return false;
    if (words('retain').occursIn(folded)) return !words('denial').occursIn(folded);
    const roots = topicRoots(words('opener', 'no').remove(folded), text.vocabulary);
    const refuses = readYesNo(prepare(folded, text.setting), { question: agreed, subject: task?.subject }) === false;
    return words('unwanted').occursIn(folded) && roots.length > 0 && (refuses || roots.join() === subject[0]);
  });
}

/** An earlier answer that is called wrong, with no new value: "the date is wrong", "I didn't mean Omar". */
export function readDispute(parsed: Parsed): Command | undefined {
  const { text, targets, candidates, situation, words, folded } = parsed;
  const reopen = (target: Target | undefined) => target && ({ type: 'reopen', name: target.field.name } as const);
  const [isWrong, tokens] = [says(text, 'wrong'), tokenize(folded)];
  const denied = candidates.find((each) => isCurrent(each) && (isWrong || isDenied(each, parsed)));
  if (denied) return reopen(denied.target);
  const isCurt = situation.confirming && words('no').opening(folded) && tokens.length <= 4;
  if (!isWrong && !isCurt && !words('change').occursIn(words('courtesy').remove(folded))) return undefined;
  const roots = topicRoots(folded, text.vocabulary);
  const namesPart = tokens.some(({ word }) => text.vocabulary.table('addressPart').has(word));
  // A word of a field's name counts for more than any of its question.
  const naming = ({ field, labels }: Target) =>
    roots.reduce((sum, root) => sum + (labels.named.has(root) ? 10 : Number(labels.asked.has(root))), 0) +
    (field.type === 'address' && namesPart ? 5 : 0);
  const given = targets.filter(({ status }) => status === 'given');
  const most = Math.max(1, ...given.map(naming));
  const named = given.filter((target) => naming(target) === most);
  if (named.length > 0) return named.length === 1 ? reopen(named[0]) : undefined;
  return isWrong && !situation.confirming && tokens.length <= 6 ? reopen(given.at(-1)) : undefined;
}
