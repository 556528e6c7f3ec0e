import { blank, covers, fold, isBlank, tokenize } from '../../language/text.ts';
import type { Vocabulary } from '../../language/vocabulary.ts';
import { askingSentence, topicRoots } from '../about.ts';
import { MAX_READ_LENGTH, type Text } from './found.ts';

/** What a yes or a no may repeat and still be plain. */
export interface Asked {
  readonly question?: string | undefined;
  /** The task, in words. */
  readonly subject?: string | undefined;
}

/** A word that carries meaning, with the "from" or "to" that leads it. */
type Content = { readonly root: string; readonly word: string; readonly lead: 'from' | 'to' | '' };

function contentOf(folded: string, vocabulary: Vocabulary): { words: Content[]; rest: string } {
  const sets = ['yes', 'no', 'approval', 'denial', 'courtesy', 'formality', 'frame', 'copula'] as const;
  const rest = blank(
    folded,
    sets.flatMap((set) => vocabulary.words(set).spans(folded)),
  );
  const words: Content[] = [];
  let lead: Content['lead'] = '';
  let previous = 0;
  for (const { word, start, end } of tokenize(rest)) {
    // The "to" of "ready to proceed with the update" leads no noun.
    if (vocabulary.words('yes').occursIn(folded.slice(previous, start))) lead = '';
    previous = end;
    const leads = (['from', 'to'] as const).find((set) => vocabulary.words(set).fills(word));
    if (!leads)
      words.push({ word, lead, root: /^\d/.test(word) ? word.replace(/[.,]00$/, '') : vocabulary.root(word) });
    lead = leads ?? '';
  }
  return { words, rest: blank(rest, tokenize(rest)).replace(/\p{Sc}/gu, ' ') };
}

/** The root of the verb that a question offers: the "send" of "Shall I send it?". */
function offeredVerb(question: string | undefined, vocabulary: Vocabulary): string | undefined {
  const sentence = askingSentence(question);
  const offer = vocabulary.words('offer').spans(sentence)[0];
  return topicRoots(sentence.slice(offer?.end), vocabulary)[0];
}

/** Whether some words only say again what was asked. "From savings" does not, if the question said "to savings". */
function repeats(said: readonly Content[], { question = '', subject = '' }: Asked, vocabulary: Vocabulary): boolean {
  const asked = contentOf(fold(question), vocabulary).words;
  const task = new Set(contentOf(fold(subject.replaceAll('_', ' ')), vocabulary).words.map(({ root }) => root));
  const undoes = (content: Content | undefined) => content && vocabulary.words('cancel', 'remove').fills(content.word);
  return said.every((content, at) => {
    const { root, lead } = content;
    if (undoes(content)) return task.has(root) || root === offeredVerb(question, vocabulary);
    if (task.has(root) && lead === '') return true;
    // A figure, and the object of "cancel", must stand beside the same word as in the question.
    const tied = /^[\d.,:]+$/.test(root) || (undoes(said[at - 1]) && !vocabulary.words('order').fills(content.word));
    return asked.some((other, index) => {
      const beside = [said[at - 1], said[at + 1]].some(
        (near) => near && [asked[index - 1]?.root, asked[index + 1]?.root].includes(near.root),
      );
      return other.root === root && (lead === other.lead || (lead === '' && other.lead === 'to')) && (!tied || beside);
    });
  });
}

/** Whether a text is only a plain yes or a plain no. Courtesy and the question's own words may stand beside it. */
export function readYesNo({ folded, vocabulary }: Text, asked: Asked): boolean | undefined {
  if (folded.length > MAX_READ_LENGTH) return undefined;
  if (vocabulary.yesOrNo.includes(folded)) return folded === vocabulary.yesOrNo[0];
  // The longer phrase decides: "no problem" is a yes, and "of course not" a no.
  const [yeses, noes] = [vocabulary.words('yes').spans(folded), vocabulary.words('no').spans(folded)];
  const agreeing = yeses.filter((yes) => !noes.some((no) => covers(no, yes)));
  const [refuses, denies] = [noes, vocabulary.words('denial').spans(folded)].map((spans) =>
    spans.some((span) => !agreeing.some((yes) => covers(yes, span))),
  );
  const { words, rest } = contentOf(folded, vocabulary);
  const asks = vocabulary.words('question').opening(blank(folded, agreeing));
  if (!isBlank(rest) || asks || (words.length > 0 && !repeats(words, asked, vocabulary))) return undefined;
  const approves = vocabulary.words('approval').occursIn(folded);
  if (refuses || denies) {
    // "Not Dana" and "no, the date" dispute a part.
    const whole =
      words.length === 0 || words[0]?.root === offeredVerb(asked.question, vocabulary) || (refuses && denies);
    return agreeing.length === 0 && whole ? false : undefined;
  }
  const hesitates = /(?:\.\.\.|…)\s*$/.test(folded) || vocabulary.words('reservation', 'noConsent').occursIn(folded);
  const orders =
    words[0] !== undefined && words[0].root === offeredVerb(asked.question, vocabulary) && tokenize(folded).length > 1;
  const bareCancel = agreeing.length === 0 && words.length === 1 && vocabulary.words('cancel').occursIn(folded);
  return !hesitates && !bareCancel && (agreeing.length > 0 || approves || orders) ? true : undefined;
}
