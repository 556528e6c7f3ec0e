import { isList, isObject, type Json } from '../json.ts';
import type { Signatures } from '../workflow/signature.ts';
import { inWords } from './draft.ts';

/** Things that only a write can have done: how a text says so, and how a tool's name or description names it. */
const DEEDS: readonly (readonly [said: RegExp, named: RegExp])[] = [
  [/\b(refunded|reimbursed|reembolsad[oa]s?|devuelt[oa]s?)\b/, /refund|reimburs|reembols|devol/],
  [/\b(cancell?ed|cancelad[oa]s?|anulad[oa]s?)\b/, /cancel|anul/],
  [/\b(booked|reserved|scheduled|reservad[oa]s?)\b/, /book|reserv|schedul/],
  [/\b(charged|debited|cobrad[oa]s?)\b/, /charg|debit|pay|transaction|cobr|pag/],
  [/\b(transferred|wired|transferid[oa]s?)\b/, /transfer|wire|send|transaction/],
  [/\b(withdrawn|withdrew|retirad[oa]s?)\b/, /withdraw|retir/],
  [/\b(waived|condonad[oa]s?)\b/, /waive|condon/],
  [/\b(credited|abonad[oa]s?)\b/, /credit|refund|abon/],
  [/\b(updated|changed|actualizad[oa]s?|cambiad[oa]s?)\b/, /updat|chang|set|modif|actualiz|cambi/],
  [/\b(blocked|frozen|bloquead[oa]s?)\b/, /block|freez|bloque/],
  [/\b(deleted|removed|eliminad[oa]s?)\b/, /delet|remov|elimin/],
];

/** Says that something is done, and leaves the noun to say what. */
const COMPLETION =
  /\b(processed|issued|completed?|done|successful(ly)?|submitted|applied|sent|paid|made|approved|confirmed|set up|placed|went through|gone through|on its way|procesad[oa]s?|realizad[oa]s?|completad[oa]s?|enviad[oa]s?|hech[oa]s?)\b/;

/** Before the word, these make it a denial or a plan. */
const UNREAL =
  /\b(not|no|never|cannot|unable|nothing|will|would|can|could|shall|should|may|might|must|want|like|to be|nunca|puede|será|serán)\b|n['’]t\b|['’]ll\b/;
const CONDITION = /\b(if|once|when|before|after|until|unless|whether|si|cuando)\b/;

/** Directly before the word, these say that it has happened. */
const HAPPENED = /(\b(has|have|had|was|were|i|we|ha|he|hemos|fue)|['’](ve|s)) ((been|sido|just|now|already|\w+ly) )*$/;

/** What only leads up to a statement, so that the "can" of "I can confirm that it was refunded" governs nothing. */
const PREAMBLE =
  /^.*(,|(?<!(not|n['’]t|unable to) )\b(confirm|know|see|say|report|tell you|inform you|assure you)( that)? |\bno (worries|problem)\b|n['’]t worry\b)/s;

/** A longer text in a tool's result may be anybody's words, and backs no claim. */
const MAX_STATUS_WORDS = 4;

const FILLER = new Set(
  'get set add create make issue process apply send run check initiate with for from the and extra api'.split(' '),
);

function stemsOf(tool: string): string[] {
  const words = inWords(tool)
    .split(' ')
    .filter((word) => word.length > 2 && !FILLER.has(word));
  return words
    .map((word) => word.replace(/[^a-z0-9]/g, '').replace(/(ing|ment|al|e|s)$/, ''))
    .filter((stem) => stem.length > 2);
}

/** What backs a model's words. */
export interface Grounds {
  readonly tools: Signatures;
  /** The writes that have succeeded. */
  readonly done: readonly string[];
  /** Words of the workflow and results of tools, which the model may repeat. */
  readonly told: string;
}

function isStated(clause: string, pattern: RegExp): string | undefined {
  const match = pattern.exec(clause);
  if (!match) return undefined;
  const before = clause.slice(0, match.index);
  const near = before.replace(PREAMBLE, '');
  const unreal = UNREAL.test(near) || CONDITION.test(HAPPENED.test(near) ? near : before);
  return unreal ? undefined : match[0];
}

/** What a tool's result says has happened, as sentences: "status refunded", but nothing for `refunded: false`. */
export function statusesIn(value: Json, key = ''): string[] {
  if (isList(value)) return value.flatMap((item) => statusesIn(item, key));
  if (isObject(value)) return Object.entries(value).flatMap(([name, item]) => statusesIn(item, inWords(name)));
  const words = inWords(String(value));
  const denied = !value || /^(no|false|none|never)$/.test(words);
  return denied || words.split(/\s+/).length > MAX_STATUS_WORDS ? [] : [`${key} ${words}.`];
}

function clausesOf(text: string): string[] {
  const clauses = text.toLowerCase().split(/(?<=[.!?;:\n])\s|,\s(?:and|but|so)\s|\s[—–-]\s|(?<=^no \w{1,12}),\s/);
  return clauses.filter((clause) => !/^\W*(do|does|did|have|has|is|are|was|were)\b.*\?\s*$/.test(clause));
}

/** The words with which a text says that something was done that no successful write has done. */
export function unbackedClaim(text: string, { tools, done, told }: Grounds): string | undefined {
  const named = done
    .map((tool) => `${inWords(tool)} ${tools[tool]?.description ?? ''}`)
    .join(' ')
    .toLowerCase();
  const undone = Object.keys(tools).filter((tool) => tools[tool]?.effect === 'write' && !done.includes(tool));
  const nouns = undone.flatMap(stemsOf).filter((stem) => !named.includes(stem));
  const approved = clausesOf(told);
  for (const clause of clausesOf(text)) {
    for (const [said, name] of DEEDS) {
      const claim = isStated(clause, said);
      if (claim && !name.test(named) && !approved.some((each) => isStated(each, said))) return claim;
    }
    const completion = isStated(clause, COMPLETION);
    for (const stem of completion ? nouns : []) {
      const noun = new RegExp(`\\b${stem}`);
      if (noun.test(clause) && !approved.some((each) => noun.test(each) && isStated(each, COMPLETION)))
        return clause.trim();
    }
  }
  return undefined;
}

/** The numbers in a text, without grouping or a zero fraction. */
export function figuresOf(text: string): Set<string> {
  const figures = text.match(/\d+(?:[.,]\d+)*/g) ?? [];
  return new Set(figures.map((figure) => figure.replace(/[.,]00?$/, '').replace(/[.,](?=\d{3}\b)/g, '')));
}

const DENIAL = /\b(not|no|never|cannot|unable|nobody|nothing|none|nunca|nadie)\b|n['’]t\b/i;
const ADDRESSES = /(?:https?:\/\/|www\.|[\w.+-]{1,64}@)\S*[\w/]/g;

/** The characters that a rewording may add for courtesy, beyond twice the length of the original. */
const ROOM = 120;

/** Links, e-mail addresses, and the words whose capital their place does not explain. */
function namesOf(text: string): string[] {
  return [...(text.match(ADDRESSES) ?? []), ...(text.match(/(?<=[\p{L}\d,] )\p{Lu}[\p{L}\d]+/gu) ?? [])];
}

/** How a model's wording departs from the workflow's own words in a way that matters, if it does. */
export function departure(text: string, script: string): string | undefined {
  const [own, given] = [figuresOf(text), figuresOf(script)];
  const invented = [...own].find((figure) => !given.has(figure));
  const dropped = [...given].find((figure) => !own.has(figure));
  if (invented !== undefined) return `It has the figure ${invented}, which the workflow does not give.`;
  if (dropped !== undefined) return `It leaves out the figure ${dropped}.`;
  const name = namesOf(script).find((each) => !text.includes(each));
  if (name !== undefined) return `It leaves out ${name}.`;
  if (text.match(ADDRESSES)?.some((address) => !script.includes(address)))
    return 'It has an address that the workflow does not give.';
  if (DENIAL.test(script) && !DENIAL.test(text)) return 'It leaves out a "not".';
  if (text.length > 2 * script.length + ROOM) return 'It says much more than the workflow does.';
  if (script.includes('?') && !text.includes('?')) return "It leaves out the workflow's question.";
  return text.trim() === '' ? 'It is empty.' : undefined;
}
