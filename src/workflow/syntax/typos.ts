import { editDistance } from '../../suggest.ts';
import { Fault } from '../diagnostic.ts';
import type { Passage } from './blocks.ts';
import { BARE, FORMS, type Head, readHead } from './forms.ts';

// English words one edit from a keyword, with which an open step may well begin.
const WORDS = new Set(
  'get let see yet bet met net sent seat sell pay may way day lay stay says as mask task asks all calls fall runs sets in is it of i f shop step top stock go'.split(
    ' ',
  ),
);
const LEADS = [
  ...Object.entries(FORMS),
  ['else if', FORMS['otherwise if']],
  ['hand off', FORMS['hand off to']],
] as const;
const WHOLE = [...Object.keys(BARE), 'otherwise'];

const wordsOf = (text: string) => (text.toLowerCase().match(/[a-z]+/g) ?? []).join(' ');
const capital = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

function isNear(words: string, keyword: string): boolean {
  const allowed = keyword.length > 6 ? 2 : 1;
  return Math.abs(words.length - keyword.length) <= allowed && editDistance(words, keyword) <= allowed;
}

function tryHead(passage: Passage): Head | Fault {
  try {
    return readHead(passage);
  } catch (error) {
    if (error instanceof Fault) return error;
    throw error;
  }
}

function findTypo({ text, at }: Passage): Fault | undefined {
  const misspelt = (written: string, remedy: string) =>
    new Fault(at, 'misspelt-keyword', `“${written.trim()}” is not a keyword. ${remedy}`);
  const [, lead, rest = ''] = /^([^"“”„«`[]{1,24})(["“”„«`].*|\[[^\]]*\]\(#.*)$/.exec(text) ?? [];
  if (lead !== undefined) {
    const words = wordsOf(lead);
    for (const [keyword, form] of LEADS) {
      if (!isNear(words, keyword) || (rest.startsWith('[') && keyword !== 'go to')) continue;
      const isWord = WORDS.has(words) || /^(?:do|so|up) to$|^confirm(?:s|ed)$|^(?:step|shop) with$/.test(words);
      if (isWord && tryHead({ text: `${keyword} ${rest}`, at }) instanceof Fault) continue;
      return misspelt(lead, `Write it like this: ${form}`);
    }
  }
  const words = text.length > 24 ? '' : wordsOf(text);
  const meant = WORDS.has(words) ? undefined : WHOLE.find((keyword) => words !== keyword && isNear(words, keyword));
  return meant === undefined ? undefined : misspelt(text, `Did you mean \`${capital(meant)}\`?`);
}

/** What an item's first paragraph is, or why it is neither an exact step nor prose. A leading backslash makes it prose. */
export function classify(passage: Passage): Head | Fault {
  if (passage.text.startsWith('\\')) return { kind: 'prose' };
  const head = tryHead(passage);
  return head instanceof Fault || head.kind !== 'prose' ? head : (findTypo(passage) ?? head);
}
