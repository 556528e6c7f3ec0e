import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { prepare } from '../values/parsers/found.ts';
import { matchRules } from '../values/parsers/rules.ts';
import { readValue } from '../values/read.ts';
import { LANGUAGES } from './vocabulary.ts';

const now = Date.parse('2027-02-09T15:00:00Z');

function read(text, { type, name = 'value', question = undefined, locale, currency = 'USD' }) {
  const reading = readValue(text, { name, type, question }, { locale, currency, timeZone: 'UTC', now }, {});
  if (reading.status !== 'doubt') return reading.value;
  return reading.doubt.options?.map(({ value }) => value) ?? reading.doubt.reason;
}

describe.each(Object.entries(LANGUAGES))('the corpus of %s', (code, language) => {
  const groups = parse(readFileSync(new URL(`./${code}/corpus.yaml`, import.meta.url), 'utf8'));

  describe.each(groups)('$type in $locale', (group) => {
    it.each(Object.entries(group.reads))('reads %j as %j', (text, value) => expect(read(text, group)).toEqual(value));
    for (const text of group.refuses ?? []) it(`refuses "${text}"`, () => expect(read(text, group)).toBeUndefined());
  });

  it('has a case for every rule of numbers, amounts, dates and times', () => {
    const texts = groups.flatMap(({ reads, refuses = [] }) => [...Object.keys(reads), ...refuses]);
    const prepared = texts.map((text) => prepare(text, { locale: code, currency: 'USD', timeZone: 'UTC', now }));
    const unused = Object.entries(language.grammar).flatMap(([kind, rules]) => {
      const used = new Set(prepared.flatMap((text) => matchRules(text, kind).map(({ rule }) => rule)));
      return kind === 'positions' || kind === 'ranks' ? [] : Object.keys(rules).filter((rule) => !used.has(rule));
    });
    expect(unused).toEqual([]);
  });
});

describe('a language with no folder', () => {
  it.each([
    ['date', 'fr-FR', '3 mars 2027', '2027-03-03'],
    ['date', 'fr-FR', 'demain', '2027-02-10'],
    ['date', 'de-DE', 'Freitag', '2027-02-12'],
    ['time', 'fr-FR', '14h30', '14:30'],
    ['time', 'de-DE', '8:15', '08:15'],
    ['number', 'de-DE', '1.250,5', 1250.5],
    ['yes/no', 'fr-FR', 'oui, merci', true],
    ['yes/no', 'ko-KR', '아니요', false],
    ['time', 'de-DE', '14 Uhr 15', undefined],
    ['number', 'de-DE', '3 Millionen', undefined],
    ['yes/no', 'fr-FR', 'ok, pas maintenant', undefined],
  ])('reads the %s in %s %j as %j', (type, locale, text, value) => expect(read(text, { type, locale })).toEqual(value));
});
