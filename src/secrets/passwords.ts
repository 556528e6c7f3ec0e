import { everyMatch } from '../language/text.ts';
import { before, type Found, REACH, type Span, spansOf } from './found.ts';
import { isReference } from './references.ts';
import { anyOf } from './words.ts';

const MAX_LENGTH = 200;
const [IS, NOT_SECRET] = [anyOf('is'), anyOf('notSecret')];

const secretAt = (text: string, { start, end }: Span): Found => ({
  start,
  end,
  kind: 'secret',
  value: text.slice(start, end),
});

/** Addresses, paths, code, amounts, dates and counts such as "12-character", which have digits and symbols too. */
const ORDINARY =
  /^[\w.+-]+@[\w-]+\.[a-z.]{2,}$|:\/\/|^[/~]|\w[([]|[{}<>⟦⟧•]|^[a-z_]+(?:\.[a-z_]\w*)+$|^[\p{Sc}#][a-z]?[\d.,-]+$|^\d\d?(?:-\d\d?)?-?[a-z-]+$/iu;

/** Whether a word is unlike those of a sentence: it has a digit among letters, or a symbol inside it. */
function isOdd(word: string): boolean {
  if (word.length < 5 || word.length > MAX_LENGTH || ORDINARY.test(word) || !/\p{L}/u.test(word)) return false;
  return /\d|[!@#$%^&*+][\p{L}\d]|\p{L}[@#$%^&+]/u.test(word);
}

/** Whether a word can hardly be anything but a password: it has letters, a digit and a symbol. */
function isStrong(word: string): boolean {
  // "Order AB1234!" only ends in an exclamation mark.
  return isOdd(word) && /\d/.test(word) && /[@#$%^&*]|![^!]|[a-z].*!/.test(word) && !word.includes('=');
}

/** The words of a part of a text, without the quotes and the punctuation around them. */
function wordsIn(text: string, { start, end }: Span): Span[] {
  const words = spansOf(text.slice(start, end), /[^\s"`\\“”]+/g);
  return words.map((word) => {
    const written = text.slice(start + word.start, start + word.end);
    let lead = 0;
    while (lead < written.length && "'(‘¿¡".includes(written.charAt(lead))) lead++;
    let length = written.length;
    while (length > lead && "'’).,;:?".includes(written.charAt(length - 1))) length--;
    return { start: start + word.start + lead, end: start + word.start + length };
  });
}

const TALK = new RegExp(`^(?:${anyOf('talk')}|${anyOf('topics')}|${anyOf('states')}|\\d\\d?|)!*$`);
const DESCRIBES = new RegExp(`^${anyOf('describes')}!*$`);

const TOPIC = new RegExp(`^${anyOf('topics')}!*$`);
const STATE = new RegExp(`^(?:${anyOf('linking')}|not|${anyOf('states')}|${anyOf('describes')})$`);

/** Whether a value only says how a password is doing: "expired", "NOT_SET". */
export function describesPassword(value: string): boolean {
  return value
    .toLowerCase()
    .split(/[ _]/)
    .every((word) => STATE.test(word));
}

/** Whether words are talk, such as "I forgot it", and so no password. A long sentence may have a few that are unknown. */
function isTalk(plain: string, words: readonly Span[]): boolean {
  const said = words.map(({ start, end }) => plain.slice(start, end));
  const [first = ''] = said;
  if (!TALK.test(first) || (said.length === 1 && TOPIC.test(first))) return false;
  const unknown = said.filter((word) => !TALK.test(word) && !DESCRIBES.test(word)).length;
  const asks = said.length > 2 && plain[words.at(-1)?.end ?? 0] === '?';
  return unknown === 0 || asks || (said.length > 4 && unknown <= said.length * 0.4);
}

const ANY_PASSWORD = new RegExp(anyOf('password'));
const PASSWORD = `(?<!\\b${NOT_SECRET}[ _-]?)(?<![a-z])${anyOf('password')}(?![a-z])`;
const PASSWORDS = new RegExp(PASSWORD, 'g');
const LEADS_TO = new RegExp(
  `^(?: [a-z]+(?= ${IS}\\b))?(?:\\\\?["']?\\s{0,3}[:=]|,? (?:${IS}|${anyOf('becomes')})\\b:?)\\s{0,3}|^ `,
);
const STATES = new RegExp(`\\b${IS}\\b|:`);
const QUOTED = /^\\?(?:"([^"\\\n]{1,200})\\?"|'([^'\\\n]{1,200})'|“([^”\n]{1,200})”)/d;
const OWNED = new RegExp(`\\b${anyOf('owner')} (?:[a-z]+ )?$`);
const CLAUSE_END = new RegExp(`[.,;?](?:\\s|$)|["\\\\\\n]| ${anyOf('and')} |$`);

function quotedAt(text: string, offset: number): Span | undefined {
  const [, ...groups] = QUOTED.exec(text.slice(offset, offset + MAX_LENGTH + 4))?.indices ?? [];
  const [start, end] = groups.find(Boolean) ?? [];
  return start === undefined || end === undefined ? undefined : { start: offset + start, end: offset + end };
}

/** The password that stands straight after its name. */
function passwordAfter(text: string, plain: string, cue: Span): Span | undefined {
  const [link] = LEADS_TO.exec(plain.slice(cue.end, cue.end + REACH)) ?? [];
  if (link === undefined) return undefined;
  const from = cue.end + link.length;
  const isSpeech = (span: Span) => isTalk(plain, wordsIn(text, span));
  const quoted = quotedAt(text, from);
  if (quoted) return ORDINARY.test(text.slice(quoted.start, quoted.end)) || isSpeech(quoted) ? undefined : quoted;
  const clause = { start: from, end: from + plain.slice(from, from + MAX_LENGTH).search(CLAUSE_END) };
  const [first, ...others] = wordsIn(text, clause);
  if (!first) return undefined;
  // In a query string, the next parameter is no part of it.
  const [word = ''] = text.slice(first.start, first.end).split(/&(?=\w+=)/);
  if (isOdd(word) || (link !== ' ' && /^\d{4,}$/.test(word)))
    return { start: first.start, end: first.start + word.length };
  // Plain words are the password only in "my password is …", and only if they say nothing about it.
  if (!STATES.test(link) || !OWNED.test(before(plain, cue.start)) || ORDINARY.test(word)) return undefined;
  const said = [first, ...others].map(({ start, end }) => plain.slice(start, end));
  const unknown = said.filter((each) => !TALK.test(each) && !DESCRIBES.test(each));
  return unknown.length > said.length / 2 ? { start: first.start, end: (others.at(-1) ?? first).end } : undefined;
}

/** The passwords that a text names as such: "my password is …", `password=…`, "… is the password". */
export function namedPasswords(text: string, plain: string): Found[] {
  // The plain word is much quicker to rule out than the word in its place.
  const cues = ANY_PASSWORD.test(plain) ? spansOf(plain, PASSWORDS) : [];
  if (cues.length === 0) return [];
  const direct = cues.flatMap((cue) => passwordAfter(text, plain, cue) ?? []).map((span) => secretAt(text, span));
  const isNearCue = ({ start, end }: Span) =>
    [before(plain, start), plain.slice(end, end + REACH)].some((words) => words.search(PASSWORDS) >= 0);
  return [...direct, ...passwordLike(text, false).filter(isNearCue)];
}

const NATIONAL_ID = new RegExp(anyOf('nationalId'));
const NATIONAL_IDS = new RegExp(
  `(?<![a-z])${anyOf('nationalId')}(?![a-z])[^\\d\\n⟦]{0,24}?((?<![a-z])[a-z]{2} ?(?:\\d\\d ?){3}[a-d]\\b|\\d(?:[ ./-]?\\d){8,11}(?!\\d))`,
  'dg',
);

/** Social security numbers and the like, after their name. */
export function namedNationalIds(text: string, plain: string): Found[] {
  return everyMatch(NATIONAL_IDS, plain).map(({ indices }) => {
    const [start = 0, end = 0] = indices?.[1] ?? [];
    return secretAt(text, { start, end });
  });
}

const SOCIAL_SECURITY = /(?<![\w-])\d{3}-\d\d-\d{4}(?![\w-])/g;
const ID_DIGITS = /(?<![a-z\d])(?:(?<![a-z])[a-z]{2} ?(?:\d\d ?){3}[a-d]\b|\d(?:[ ./-]?\d){5,11}(?![a-z\d]))/g;

/** Numbers in the groups of a social security number. `asked` says that one is due, so that any long number is one. */
export function nationalIdLike(text: string, plain: string, asked: boolean): Found[] {
  return spansOf(plain, asked ? ID_DIGITS : SOCIAL_SECURITY)
    .filter((span) => !isReference(plain, span, NATIONAL_ID))
    .map((span) => secretAt(text, span));
}

/** The words of a message that look like a password. `likely` says that one has been asked for, so that less will do. */
export function passwordLike(text: string, likely: boolean): Found[] {
  return wordsIn(text, { start: 0, end: text.length })
    .map((word) => secretAt(text, word))
    .filter(({ value }) => (likely ? isOdd(value) || /^\d[\d-]{4,}$/.test(value) : isStrong(value)));
}

const LEAD_IN = new RegExp(
  `^\\s*(?:${anyOf('courtesy')}[,.!]? )*(?:(?:[a-z']+ ){0,3}(?:${anyOf('password')}|${anyOf('nationalId')})(?: ${IS}:? |: ?| ${anyOf('becomes')} )|${anyOf('refersBack')}:? )\\s*`,
);

const SIGN_OFF = new RegExp(`(?:,|(?<=[^a-z\\s]\\S{0,30})) (?:${anyOf('courtesy')}|thank you)[.!]?$`);

/**
 * The answer in a message that replies to a question for a password, with its case and its spaces: all of it, or what
 * follows "it's" or "my password is". `undefined` when the message is talk, such as "cancel" or "I forgot it",
 * which in quotes it never is.
 */
export function wholeAnswer(text: string, plain: string): Found | undefined {
  const lead = LEAD_IN.exec(plain)?.[0].length ?? 0;
  const end = SIGN_OFF.exec(plain.trimEnd())?.index ?? text.trimEnd().length;
  const span = { start: lead || text.length - text.trimStart().length, end };
  const quoted = quotedAt(text, span.start);
  if (quoted && (lead > 0 || quoted.end === end - 1)) return secretAt(text, quoted);
  const words = wordsIn(text, span);
  const plainWords = words.filter(({ start, end }) => !isOdd(text.slice(start, end)));
  const isSentence = plainWords.length >= (plainWords.length < words.length ? 2 : 1) && isTalk(plain, plainWords);
  if (span.start >= span.end || (isSentence && /\p{L}/u.test(plain.slice(span.start)))) return undefined;
  return secretAt(text, lead > 0 && text[span.end - 1] === '.' ? { start: span.start, end: span.end - 1 } : span);
}
