import { hasMark, kindOfHandle, type SecretKind } from './handles.ts';
import { anyOf, remembering, spaced } from './words.ts';

/** As much of a field as tells whether it is secret. */
export interface AskedField {
  readonly name: string;
  readonly type: string;
  readonly question?: string;
  readonly choices?: readonly unknown[];
}

/** The secrets that words can name. */
export type SecretName = 'pin' | 'password' | 'nationalId' | 'cardNumber';

/** The kind of handle that each gets. */
export const KINDS = { pin: 'code', password: 'secret', nationalId: 'secret', cardNumber: 'card' } as const;
const BY_TYPE = new Map<string, SecretName>([
  ['code', 'pin'],
  ['secret', 'password'],
  ['card', 'cardNumber'],
]);
const CLOSED_TYPES = new Set(['yes/no', 'one of', 'some of']);

const MODIFIERS = `(?:(?!(?:${anyOf('linking')}|${anyOf('determiner')}) )[\\w']+ |one time ){0,4}`;
const SAME_THING = `(?: ${anyOf('sameThing')})*`;

/** Patterns for a name, and for a clause, of which the thing is the head: "your new PIN", not "the reason for a new PIN". */
function headPatterns(thing: string) {
  const phrase = `(?:${anyOf('determiner')} )?${MODIFIERS}${thing}${SAME_THING}`;
  return {
    name: new RegExp(`^${phrase}$`),
    clause: new RegExp(`(?:^|\\b${anyOf('asks')} )${phrase}(?:$| ${anyOf('linking')}\\b)`),
  };
}

const NAMED = (['cardNumber', 'nationalId', 'pin', 'password'] as const).map((secret) => ({
  secret,
  ...headPatterns(anyOf(secret)),
}));
const CARD = headPatterns(anyOf('card'));
const CODE = new RegExp(`^${anyOf('code')}$`);
const THE_CODE = new RegExp(`\\b${anyOf('asks')} ${anyOf('determiner')} (?:\\w+ digit )?${anyOf('code')}\\b`);
const OF_SOMETHING = new RegExp(`\\b${anyOf('code')} ${anyOf('ofWhat')}\\b`);
const NOT_SECRET = new RegExp(`\\b${anyOf('notSecret')}\\b`);
const ASKS_OTHER = new RegExp(`\\b${anyOf('asksOther')}\\b`);
const WHICH = new RegExp(`\\b${anyOf('which')}\\b`);

/** The secret that a field's or a key's name stands for: `new_pin`, but not `pin_attempts` or `card_number_last4`. */
export function secretInName(name: string): SecretName | undefined {
  const words = spaced(name);
  return ASKS_OTHER.test(words) ? undefined : NAMED.find((each) => each.name.test(words))?.secret;
}

/** The secret that a question asks for: "What is your PIN?", but not "Where shall we send your PIN?". */
export function secretInQuestion(question: string): SecretName | undefined {
  const clauses = question.split(/[.?!:;,()\n]/).map(spaced);
  for (const { secret, clause } of NAMED) {
    const asks = (words: string) => {
      const found = clause.exec(words);
      // What follows the secret's name only describes it: "the PIN that you chose when you joined".
      return found !== null && !ASKS_OTHER.test(words.slice(0, found.index + found[0].length));
    };
    if (clauses.some(asks)) return secret;
  }
  return undefined;
}

function inWords(name: string, question: string): SecretName | undefined {
  const named = secretInName(name) ?? secretInQuestion(question);
  if (named) return named;
  const asked = spaced(question);
  // With no word on which code it is, it is the one that was sent.
  if (CODE.test(spaced(name)) && THE_CODE.test(asked) && !NOT_SECRET.test(asked) && !OF_SOMETHING.test(asked))
    return 'pin';
  const wantsCard = CARD.name.test(spaced(name)) && (asked === '' || CARD.clause.test(asked));
  return wantsCard && !WHICH.test(asked) && !ASKS_OTHER.test(`${spaced(name)} ${asked}`) ? 'cardNumber' : undefined;
}

const inNameAndQuestion = remembering((words) => {
  const space = words.indexOf(' ');
  return inWords(words.slice(0, space), words.slice(space + 1));
});

/** Which secret a field asks for, by its type or else by its name or question. */
export function secretAskedBy(field: AskedField): SecretName | undefined {
  if (field.choices || CLOSED_TYPES.has(field.type)) return undefined;
  // The store files conversations under the customer's id, and limits and erasing go by it, so it cannot be a handle.
  if (field.name === 'customer_id') return BY_TYPE.get(field.type);
  return BY_TYPE.get(field.type) ?? inNameAndQuestion(`${field.name} ${field.question ?? ''}`);
}

/**
 * The kind of secret that a field holds: by its type, or because its name or question says PIN, password, card number or
 * social security number. A field with choices, or of type `yes/no`, holds none.
 */
export function secretKindOf(field: AskedField): SecretKind | undefined {
  const secret = secretAskedBy(field);
  return secret && KINDS[secret];
}

/**
 * Whether a text is a handle that can answer a secret field. A card is no PIN, a PIN is no card, and a field of type `card`
 * takes no number whose check digit is wrong.
 */
export function answersSecretField(text: string, field: AskedField): boolean {
  const [given, wanted] = [kindOfHandle(text), secretKindOf(field)];
  if (given === undefined || wanted === undefined) return false;
  if (wanted !== 'card') return wanted === 'secret' || given !== 'card';
  return given === 'card' && !(field.type === 'card' && hasMark(text, 'mistyped'));
}
