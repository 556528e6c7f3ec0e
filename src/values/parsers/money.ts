import { longest } from '../../language/text.ts';
import type { Reading } from '../field.ts';
import { showMoney } from '../show.ts';
import { type Found, oneOf, read, type Text, UNREAD } from './found.ts';
import { isSpaced, readCount, readNumeral } from './numbers.ts';
import { exceptions, lookUp, type Match, matchRules } from './rules.ts';

const THREE_DECIMALS = /^(?:BHD|IQD|JOD|KWD|LYD|OMR|TND)$/;

/** Many codes are also words ("all", "try", "top"), so one that the language does not list must be in capitals. */
function isMeant({ raw, vocabulary }: Text, { slots, start, end }: Match): boolean {
  return [slots.currency, slots.otherCurrency].every((word = '') => {
    const isCode = vocabulary.table('currency').get(word) === word.toUpperCase() && /^[a-z]{3}$/.test(word);
    const alone = raw.length === word.length && !vocabulary.known.fills(word);
    return (
      !isCode ||
      alone ||
      vocabulary.words('currencyCode').fills(word) ||
      raw.slice(start, end).includes(word.toUpperCase())
    );
  });
}

/** The codes that a currency's name may mean. The conversation's own wins among them. */
function codesFor(codes: string | undefined, { setting }: Text): string[] {
  const all = codes?.split(' ') ?? [];
  return all.includes(setting.currency.toUpperCase()) ? [setting.currency.toUpperCase()] : all;
}

function readAmount(text: Text, { slots }: Match): Reading {
  const { setting, vocabulary } = text;
  const numeral = slots.number === undefined ? { value: 0 } : readNumeral(slots.number, text);
  if (!numeral || slots.minus || (slots.number ?? slots.cents) === undefined) return UNREAD;
  const named = [
    vocabulary.table('currency').get(slots.otherCurrency ?? ''),
    lookUp(text, slots, 'currency'),
    lookUp(text, slots, 'cent'),
  ];
  const currency = named
    .map((codes) => codesFor(codes, text)[0])
    .find((code) => code && code !== setting.currency.toUpperCase());
  if (currency) return { status: 'doubt', doubt: { reason: 'other-currency', currency } };
  const { value, otherwise } = numeral;
  const inCents = (amount: number) => Number(amount.toFixed(2));
  const among = (...amounts: number[]) =>
    oneOf(amounts.map((each) => ({ label: showMoney(each, setting), value: each })));
  const cents = readCount(slots.cents, text);
  if (cents !== undefined) {
    // "Forty dollars five" may be 40.05 or 40.50.
    const tenths = cents < 10 && !slots.cent && !slots.cents?.startsWith('0') ? [inCents(value + cents / 10)] : [];
    return Number.isInteger(value) ? among(inCents(value + cents / 100), ...tenths) : UNREAD;
  }
  if (THREE_DECIMALS.test(setting.currency)) return read(value);
  if (otherwise !== undefined) return among(inCents(value), otherwise);
  return inCents(value) === value ? read(value) : UNREAD;
}

/** Every number that could be an amount. A negative one is found, but unread. */
export function findAmounts(text: Text): Found[] {
  const marked = matchRules(text, 'money').filter((match) => isMeant(text, match));
  const matches = longest([...exceptions(text, 'notNumbers'), ...marked, ...matchRules(text, 'numbers')]);
  return matches.map((match) => ({
    ...match,
    reading: readAmount(text, match),
    marked: marked.includes(match),
    loose: isSpaced(match.slots.number, text),
  }));
}

/** Every currency in a text, as an ISO code. */
export function findCurrencies(text: Text): Found[] {
  const matches = matchRules(text, 'currencies').filter((match) => isMeant(text, match));
  return matches.map((match) => {
    const codes = codesFor(lookUp(text, match.slots, 'currency'), text);
    const meant = codes[0] === 'USD' ? ['USD'] : codes;
    return { ...match, reading: oneOf(meant.map((value) => ({ label: value, value }))), marked: true };
  });
}
