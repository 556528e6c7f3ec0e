import type { Situation } from '../conversation/understanding.ts';
import { PLAIN_ANSWERS } from '../language/plain-answers.ts';
import { tokenize } from '../language/text.ts';
import { LANGUAGES, type Vocabulary, vocabularyFor } from '../language/vocabulary.ts';
import { excerpt, type Text } from '../values/parsers/found.ts';
import { type Asked, readYesNo } from '../values/parsers/yes-no.ts';
import { type Clause, splitClauses } from './clauses.ts';
import type { ConsentRule } from './reader.ts';

/** What a yes or a no would be about. */
export function askedIn({ question, agreed, task }: Situation): Asked {
  return { question: question ?? agreed, subject: task?.subject };
}

/** Whether some folded words have a condition, a denial or a second thought in them. */
export function holdsReservation(folded: string, vocabulary: Vocabulary): boolean {
  return vocabulary.words('reservation', 'denial', 'no', 'cancel', 'wrong').occursIn(folded);
}

/** Whether a clause holds nothing that could take a yes back. Words of a language that is not known could. */
function isUnreserved({ folded, mood }: Clause, { vocabulary }: Text): boolean {
  // In "is it furnished or not?" a denial is only asked about.
  const isReserved =
    mood === 'question' ? vocabulary.words('reservation').occursIn(folded) : holdsReservation(folded, vocabulary);
  const isKnown =
    tokenize(vocabulary.known.remove(folded)).length <= (2 / 3) * tokenize(folded).length ||
    vocabulary.words('question').opening(folded);
  return vocabulary.hasFolder && Boolean(isKnown) && !isReserved;
}

/**
 * Code's key to consent, which no reader can turn: the message is a plain yes, or its first sentence is one and the
 * rest holds no word of reservation.
 */
export function allowsConsent(text: Text, situation: Situation, rule: ConsentRule): boolean {
  const isYes = (words: Text) => readYesNo(words, askedIn(situation)) === true;
  // A customer may answer in a language that is not the conversation's.
  const anyLanguage = () =>
    Object.keys({ ...LANGUAGES, ...PLAIN_ANSWERS }).some((code) => isYes({ ...text, vocabulary: vocabularyFor(code) }));
  if (isYes(text)) return true;
  const clauses = splitClauses(text);
  const [first, ...rest] = clauses;
  if (rule === 'plain' || !first || !isYes(excerpt(text, first)))
    return tokenize(text.folded).length <= 6 && anyLanguage();
  return rest.every((clause) => isYes(excerpt(text, clause)) || isUnreserved(clause, text));
}
