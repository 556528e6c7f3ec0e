import { isList, isObject, type Json, type JsonObject, own, sameJson } from '../json.ts';
import { vocabularyFor } from '../language/vocabulary.ts';
import { hideHandles } from '../secrets/handles.ts';
import { DAY_MS, formatOf, partsOf, readIsoDate, todayOf } from './calendar.ts';
import { ADDRESS_PARTS, type Field, type Setting } from './field.ts';

const ADDRESS_KEYS = new Set<string>(ADDRESS_PARTS);
const LABEL_KEYS = ['label', 'name', 'title', 'message', 'description'];

function showNumber(value: number): string {
  const text = String(value);
  return text.includes('e') ? value.toLocaleString('en-US', { useGrouping: false, maximumFractionDigits: 20 }) : text;
}

function showObject(value: JsonObject): string {
  const part = (key: string) => plain(own(value, key) ?? null);
  if (part('message') !== '') return part('message');
  const keys = Object.keys(value);
  if (keys.includes('street') && keys.every((key) => ADDRESS_KEYS.has(key))) {
    const region = `${part('state')} ${part('zip_code')}`.trim();
    return [part('street'), part('line2'), part('city'), region, part('country')].filter(Boolean).join(', ');
  }
  const entries = keys.map((key) => [key.replaceAll('_', ' '), part(key)]).filter(([, shown]) => shown !== '');
  return entries.map((entry) => entry.join(': ')).join(', ');
}

function plain(value: Json): string {
  if (value === null) return '';
  if (typeof value === 'string') return hideHandles(value);
  if (typeof value === 'number') return showNumber(value);
  if (typeof value === 'boolean') return String(value);
  if (!isList(value)) return showObject(value);
  const separator = value.some((item) => typeof item === 'object' && item !== null) ? '; ' : ', ';
  return value.map(plain).filter(Boolean).join(separator);
}

/** A value as a customer is shown it. Numbers are not grouped, because many are ids, and secrets are hidden. */
export function showValue(value: Json, setting: Setting): string {
  if (typeof value === 'boolean') return vocabularyFor(setting.locale).yesOrNo[value ? 0 : 1];
  return plain(value);
}

const MAX_CACHED_FORMATS = 200;
const formats = new Map<string, Intl.NumberFormat>();

/** An amount in the conversation's locale, and in its currency unless another is named. */
export function showMoney(amount: number, setting: Setting, currency: string = setting.currency): string {
  if (!/^[a-z]{3}$/i.test(currency)) return `${showNumber(amount)} ${currency}`.trim();
  const key = `${setting.locale} ${currency}`;
  let format = formats.get(key);
  if (!format) {
    if (formats.size >= MAX_CACHED_FORMATS) formats.clear();
    format = new Intl.NumberFormat(setting.locale, { style: 'currency', currency });
    formats.set(key, format);
  }
  return format.format(amount === 0 ? 0 : amount);
}

/** What a choice is called when its question has no `shown as`: its name or the like, else all of its fields. */
export function labelOf(value: Json): string {
  if (!isObject(value)) return plain(value);
  const named = LABEL_KEYS.map((key) => own(value, key)).find((each) => typeof each === 'string' && each !== '');
  return plain(named ?? value);
}

/** A time of the form `HH:MM` as the locale writes it: "7:30 PM" or "19:30". */
export function showTime(time: string, { locale }: Setting): string {
  const at = Date.parse(`1970-01-01T${time}Z`);
  return Number.isNaN(at)
    ? time
    : formatOf(locale, { timeZone: 'UTC', timeStyle: 'short' }).format(at).replace('\u202f', ' ');
}

/** A date of the form `YYYY-MM-DD` in words: "Friday, March 12", with its year unless that is this one. */
function showDate(date: string, setting: Setting): string {
  const day = readIsoDate(date);
  if (day === undefined) return date;
  const year = partsOf(day).year === partsOf(todayOf(setting)).year ? undefined : 'numeric';
  return formatOf(setting.locale, { timeZone: 'UTC', weekday: 'long', month: 'long', day: 'numeric', year }).format(
    day * DAY_MS,
  );
}

/** A field's value as the customer knows it: a choice by its label, and an amount, date or time in the locale's form. */
export function showAnswer(field: Field, value: Json, setting: Setting): string {
  if (field.type === 'money' && typeof value === 'number') return showMoney(value, setting);
  if (field.type === 'date' && typeof value === 'string') return showDate(value, setting);
  if (field.type === 'time' && typeof value === 'string') return showTime(value, setting);
  const label = (item: Json) =>
    field.choices?.find((choice) => sameJson(choice.value, item))?.label ?? showValue(item, setting);
  return field.type === 'some of' && isList(value) ? value.map(label).join(', ') : label(value);
}
