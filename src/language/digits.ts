import type { Grammar } from './language.ts';

/** The rules of every language: figures, with the names that `Intl` gives. */
export const commonGrammar: Partial<Grammar> = {
  numbers: { 'a number': '{minus}?{number}' },
  notNumbers: { 'a fraction': '\\d+ \\d/\\d' },
  money: {
    'currency, then amount': '{minus}?{currency}(?:(?<=[a-z])\\.)? ?{minus}?{number}(?: ?{otherCurrency}(?! ?\\d))?',
    'amount, then currency': '{minus}?{number} ?{currency}(?! ?\\d)',
  },
  dates: {
    'year first': '{year}[-/.]{monthNumber}[-/.]{day}',
    'day and month in figures': '(?:{weekday},? )?{first}/{second}(?:/{year})?',
    'day, month and year in figures': '(?:{weekday},? )?{first}[-.]{second}[-.]{year}',
    'day, then month': '(?:{weekday}\\.?,? )?{day}\\.?(?:-| ?){month}(?:\\.?(?:-|,? ){year})?',
    'month, then day': '(?:{weekday}\\.?,? )?{month}\\.?(?:-| ?){day}(?:(?:-|, ?| ){year})?',
    'weekday and day': '{weekday},? {day}(?! ?(?:[ap]\\.?m|h\\b|[a-z]{3}))',
    'a weekday': '{weekday}',
    'a day near today': '{relative}',
  },
  times: {
    'hour and minute': '{hour}[:h]{minute}(?::00)?(?: ?{period})?',
    'hour and period': '{hour}(?:\\.?{minute})? ?{period}',
    'a whole hour': '{hour} ?h',
  },
  bareTimes: { 'an hour alone': '{hour}(?:\\.?{minute})?' },
  currencies: { 'a currency': '{currency}' },
  periods: { 'a part of the day': '(?![ap]m\\b.){period}' },
  positions: { 'a number': '#?{count}' },
};
