import { isList, isObject, type Json } from '../json.ts';
import type { Signatures } from '../workflow/signature.ts';
import { inWords } from './draft.ts';

/** Things that only a write can have done: how a text says so, and how a tool's name or description names it. */
const DEEDS: readonly (readonly [said: RegExp, named: RegExp])[] = [
  [/\b(refunded|reimbursed|reembolsad[oa]s?|devuelt[oa]s?)\b/, /refund|reimburs|reembols|devol/],
  [
    /\b(money|funds)( is| are| has been| have been| was| were) (on (its|their|the) way|sent|returned)\b/,
    /refund|reimburs|transfer|send|pay|withdraw|wire|transaction/,
  ],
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
  /\b(processed|issued|completed?|done|successful(ly)?|succeeded|submitted|applied|sent|paid|made|approved|confirmed|set up|placed|went through|gone through|on its way|procesad[oa]s?|realizad[oa]s?|completad[oa]s?|enviad[oa]s?|hech[oa]s?)\b/;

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

/** How a text would say that a tool has run, by the verb that its name starts with: "I have closed" for `close_account`. */
function doneBy(tool: string): { readonly verb: string; readonly said: RegExp } | undefined {
  const verb = /^[a-z]{3,}/.exec(inWords(tool))?.[0];
  if (verb === undefined || FILLER.has(verb)) return undefined;
  const past = `${verb.replace(/[ey]$/, '')}(?:${verb.at(-1)}|i)?ed`;
  const agent = `^\\W*|\\b(?:(?:i|we)(?:['’]ve| have)?|been) (?:(?:just|now|already|\\w+ly) )*`;
  return { verb: verb.replace(/[ey]$/, ''), said: new RegExp(`(?<=${agent})${past}\\b`) };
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
  const verbs = undone.flatMap((tool) => doneBy(tool) ?? []).filter(({ verb }) => !named.includes(verb));
  for (const clause of clausesOf(text)) {
    for (const { verb, said } of verbs) {
      const claim = isStated(clause, said);
      const known = DEEDS.some(([deed]) => deed.test(claim ?? ''));
      if (claim && !known && !approved.some((each) => isStated(each, new RegExp(`\\b${verb}\\w?ed\\b`)))) return claim;
    }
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
