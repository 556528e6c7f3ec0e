import type { Language } from '../language.ts';
import { examples } from './examples.ts';
import { grammar, tables } from './grammar.ts';
import { roles, synonyms, words } from './words.ts';

/** What the readers know of English. */
export const english: Language = { tables, grammar, words, roles, synonyms, examples, yesOrNo: ['yes', 'no'] };
