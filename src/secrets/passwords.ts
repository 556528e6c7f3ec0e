import { before, type Found, REACH, type Span, spansOf } from './found.ts';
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
    const lead = /^['(‘¿¡]*/.exec(written)?.[0].length ?? 0;
    let length = written.length;
    while (length > lead && "'’).,;:?".includes(written.charAt(length - 1))) length--;
    return { start: start + word.start + lead, end: start + word.start + length };
  });
}

const TALK = new RegExp(`^(?:${anyOf('talk')}|\\d\\d?|)!*$`);
const DESCRIBES = new RegExp(`^${anyOf('describes')}!*$`);

/** Whether words are talk, such as "I forgot it", and so no password. A long sentence may have a few that are unknown. */
function isTalk(plain: string, words: readonly Span[]): boolean {
  const said = words.map(({ start, end }) => plain.slice(start, end));
  const [first = ''] = said;
  if (!TALK.test(first)) return false;
  const unknown = said.filter((word) => !TALK.test(word) && !DESCRIBES.test(word)).length;
  const asks = said.length > 2 && plain[words.at(-1)?.end ?? 0] === '?';
  return unknown === 0 || asks || (said.length > 4 && unknown <= said.length * 0.4);
}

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

/** The words of a part of a text that pass a test, as secrets. */
function wordsThat(text: string, span: Span, test: (word: string) => boolean): Found[] {
  return wordsIn(text, span)
    .map((word) => secretAt(text, word))
    .filter(({ value }) => test(value));
}

/** The passwords that a text names as such: "my password is …", `password=…`, "… is the password". */
export function namedPasswords(text: string, plain: string): Found[] {
  return spansOf(plain, PASSWORDS).flatMap((cue) => {
    const direct = passwordAfter(text, plain, cue);
    // Whole words only, so that no password is cut in two.
    const start = Math.max(0, cue.start - REACH);
    const near = wordsThat(text, { start, end: cue.end + REACH + MAX_LENGTH }, isStrong).filter(
      (word) =>
        (start === 0 || word.start > start) &&
        word.start < cue.end + REACH &&
        (word.end <= cue.start || word.start >= cue.end),
    );
    return direct ? [secretAt(text, direct), ...near] : near;
  });
}

const NATIONAL_IDS = new RegExp(
  `(?<![a-z])${anyOf('nationalId')}(?![a-z])[^\\d\\n⟦]{0,24}?((?<![a-z])[a-z]{2} ?(?:\\d\\d ?){3}[a-d]\\b|\\d(?:[ ./-]?\\d){8,11}(?!\\d))`,
  'dg',
);

/** Social security numbers and the like, after their name. */
export function namedNationalIds(text: string, plain: string): Found[] {
  return [...plain.matchAll(NATIONAL_IDS)].map(({ indices }) => {
    const [start = 0, end = 0] = indices?.[1] ?? [];
    return secretAt(text, { start, end });
  });
}

/** The words of a message that look like a password. `likely` says that one has been asked for, so that less will do. */
export function passwordLike(text: string, likely: boolean): Found[] {
  return wordsThat(
    text,
    { start: 0, end: text.length },
    likely ? (word) => isOdd(word) || /^\d[\d-]{4,}$/.test(word) : isStrong,
  );
}

const LEAD_IN = new RegExp(
  `^\\s*(?:${anyOf('courtesy')}[,.!]? )*(?:(?:[a-z']+ ){0,3}(?:${anyOf('password')}|${anyOf('nationalId')})(?: ${IS}:? |: ?| ${anyOf('becomes')} )|${anyOf('refersBack')}:? )\\s*`,
);

/**
 * The answer in a message that replies to a question for a password, with its case and its spaces: all of it, or what
 * follows "it's" or "my password is". `undefined` when the message is talk, such as "cancel" or "I forgot it".
 */
export function wholeAnswer(text: string, plain: string): Found | undefined {
  const lead = LEAD_IN.exec(plain)?.[0].length ?? 0;
  const span = { start: lead || text.length - text.trimStart().length, end: text.trimEnd().length };
  const quoted = lead > 0 ? quotedAt(text, lead) : undefined;
  if (quoted) return secretAt(text, quoted);
  const words = wordsIn(text, span);
  const plainWords = words.filter(({ start, end }) => !isOdd(text.slice(start, end)));
  const isSentence = plainWords.length >= (plainWords.length < words.length ? 2 : 1) && isTalk(plain, plainWords);
  if (span.start >= span.end || (isSentence && /\p{L}/u.test(plain.slice(span.start)))) return undefined;
  return secretAt(text, lead > 0 && text[span.end - 1] === '.' ? { ...span, end: span.end - 1 } : span);
}
